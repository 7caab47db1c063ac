"""Lessons: their models, quantities and variants."""
