import pytest

from courseware.tui.lesson import controller


@pytest.fixture(autouse=True)
def patient_keys(monkeypatch):
    """Keys typed ahead wait for the page that they are meant for, however slow the machine."""
    monkeypatch.setattr(controller, "PATIENCE", 30)
    monkeypatch.setattr(controller, "LAB_PATIENCE", 30)
