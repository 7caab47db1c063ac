"""The screen on which a lesson is worked."""
