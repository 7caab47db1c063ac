"""Typed numbers and formulas, as rationals."""
