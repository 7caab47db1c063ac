"""A class for a term: its roster, assignments and gradebook."""
