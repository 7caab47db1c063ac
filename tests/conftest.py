import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# The tests' matrices are small, and threads only slow them down.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def progress_home(tmp_path_factory, monkeypatch):
    """No test touches the progress of whoever runs it."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("COURSEWARE_HOME", str(home))
    return home
