"""Decision trees in numpy: growing, pruning, cross-validation, ensembles and their scores."""

from courseware.trees import draws
from courseware.trees.boosting import Boosted, boost
from courseware.trees.forest import Forest, grow_forest
from courseware.trees.metrics import auc, error_rate, log_loss, mean_squared_error
from courseware.trees.training import Options
from courseware.trees.tree import Family, Path, Tree, grow, grow_many
from courseware.trees.validation import Row, Table, cross_validate

__all__ = [
    "Boosted",
    "Family",
    "Forest",
    "Options",
    "Path",
    "Row",
    "Table",
    "Tree",
    "auc",
    "boost",
    "cross_validate",
    "draws",
    "error_rate",
    "grow",
    "grow_forest",
    "grow_many",
    "log_loss",
    "mean_squared_error",
]
