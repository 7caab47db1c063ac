import pytest

from courseware.web import guards
from tests.web.serving import serving


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """Tests are faster than any learner."""
    monkeypatch.setattr(guards, "EACH_SECOND", 10_000)


@pytest.fixture
def served():
    with serving() as served:
        yield served


@pytest.fixture
def at_work(served):
    served.send("predict", option="4")
    served.send("visit", stage="work")
    return served
