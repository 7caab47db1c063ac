"""The exact mathematics of pruning."""
