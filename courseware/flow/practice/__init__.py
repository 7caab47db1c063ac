"""Finished exercises, brought back on new numbers: which, when, and how they went."""
