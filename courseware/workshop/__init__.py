"""Runs a learner's own file, on their own machine. Nothing that grades or serves imports this."""
