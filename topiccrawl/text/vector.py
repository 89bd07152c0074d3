"""Sparse vectors over hashed words."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

DIMENSIONS = 2**18
# The IDF of the user's keywords and of English words, and the most that any word gets. It is about that of 算法.
DEFAULT_IDF = 8.0

Floats = NDArray[np.floating]


class Vector(NamedTuple):
    terms: NDArray[np.int32]
    weights: Floats
