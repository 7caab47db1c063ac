"""Short names for the array types that this package passes around."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
# Told the share of the work that is done. It cancels the work by raising.
Progress = Callable[[float], None]
