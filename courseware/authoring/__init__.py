"""Check and scaffold lessons."""
