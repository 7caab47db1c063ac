"""The functions that formulas may call. A new family is one module and one line here."""

from courseware.course.quantities import (  # noqa: F401
    cp,
    effective_alpha,
    fit,
    general,
    lab,
    pictures,
    price,
    selection,
    standard_error,
    subtree_path,
    whole_tree,
)
from courseware.course.quantities.base import QUANTITIES

__all__ = ["QUANTITIES"]
