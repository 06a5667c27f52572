"""Names for the array types in signatures."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
IntArray: TypeAlias = NDArray[np.integer[Any]]
Sparse: TypeAlias = sparse.csr_matrix
Matrix: TypeAlias = Array | Sparse
Span: TypeAlias = tuple[int, int]
