import pytest

from courseware.tui.lesson import turns


@pytest.fixture(autouse=True)
def patient_keys(monkeypatch):
    """Keys typed ahead wait for the page that they are meant for, however slow the machine."""
    monkeypatch.setattr(turns, "PATIENCE", 30)
    monkeypatch.setattr(turns, "LAB_PATIENCE", 30)
