"""Answer files in, one result record out."""
