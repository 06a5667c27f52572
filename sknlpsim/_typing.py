"""Names for the array types in signatures."""

from typing import Any, TypeAlias

from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
IntArray: TypeAlias = NDArray[Any]  # Of integers; their width varies with the platform.
Sparse: TypeAlias = sparse.csr_matrix
Matrix: TypeAlias = Array | Sparse
Span: TypeAlias = tuple[int, int]
