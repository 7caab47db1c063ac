"""Growing, cross-validation, ensembles and metrics, in numpy."""
