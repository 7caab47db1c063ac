import pytest

from tests.classroom.term import Term


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path / "class")
