"""Seeded experiments that return plain tables and curves."""
