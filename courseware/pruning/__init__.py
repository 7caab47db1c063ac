"""The exact mathematics of pruning."""

from courseware.pruning.path import Step, pruning_path
from courseware.pruning.selection import least_error, one_se

__all__ = ["Step", "least_error", "one_se", "pruning_path"]
