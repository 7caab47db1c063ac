"""The six stages as a pure state machine, and its store."""
