"""Self-grading lessons on decision-tree pruning."""
