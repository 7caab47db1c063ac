"""Seeded experiments that return plain tables and curves.

A `plan` says what to run. `samples` draws its rows, `fitting` fits a model to each sample, and one
of the `experiments` sums up the `fits` as an `outcome`. Reading a plan needs no numpy.
"""
