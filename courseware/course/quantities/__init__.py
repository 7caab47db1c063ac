"""The functions that formulas may call. A new family is one module and one line here."""

from courseware.course.quantities import (  # noqa: F401
    general,
    pictures,
    price,
    standard_error,
    subtree_path,
)
from courseware.course.quantities.base import QUANTITIES

__all__ = ["QUANTITIES"]
