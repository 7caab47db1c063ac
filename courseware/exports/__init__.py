"""Write lessons for other systems."""
