"""Tasks that are answered by hand, on a picture."""
