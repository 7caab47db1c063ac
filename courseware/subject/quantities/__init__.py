"""The quantities that are about trees, each with its working and its slips."""
