"""Array types, and operations that stay finite on empty rows and constant columns."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
IntArray: TypeAlias = NDArray[Any]  # Of integers; their width varies with the platform.
Sparse: TypeAlias = sparse.csr_matrix
Matrix: TypeAlias = Array | Sparse
Span: TypeAlias = tuple[int, int]

_BATCH_ROWS = 1_000

# Rounding gives a constant column a range of about this size.
_NO_RANGE = 1e-12


def batches(n: int, size: int) -> list[slice]:
    """Cut `n` items into slices, as `gen_batches` does, which refuses to cut none."""
    return [slice(start, min(start + size, n)) for start in range(0, n, size)]


def safe_divide(numerator: Array | float, denominator: Array | float) -> Array:
    """Divide, with zero wherever the denominator is zero."""
    return numerator / np.where(denominator == 0, np.inf, denominator)


def paired_products(left: Any, right: Any) -> Array:
    """The dot product of each row with the same row of the other matrix."""
    if sparse.issparse(left):
        products = left.power(2) if left is right else left.multiply(right)
        return np.ravel(products.sum(axis=1))
    return np.einsum("ij,ij->i", left, right)


def row_norms(matrix: Any) -> Array:
    """Measure each row in double precision, without a copy of the whole matrix."""
    squares = np.zeros(matrix.shape[0])
    is_plain = getattr(matrix, "format", "") == "csr" and matrix.has_canonical_format
    for start in range(0, len(squares), _BATCH_ROWS):
        if is_plain:
            ends = matrix.indptr[start : start + _BATCH_ROWS + 1]
            cells = np.square(matrix.data[ends[0] : ends[-1]], dtype=np.float64)
            filled = np.flatnonzero(np.diff(ends))
            squares[start + filled] = np.add.reduceat(cells, ends[filled] - ends[0])
        else:
            rows = matrix[start : start + _BATCH_ROWS].astype(np.float64)
            squares[start : start + _BATCH_ROWS] = paired_products(rows, rows)
    return np.sqrt(squares)


def unit_rows(matrix: Matrix) -> Matrix:
    """Scale the rows to length 1."""
    return sparse.diags(safe_divide(1, row_norms(matrix)), format="csr") @ matrix


def scaled_rows(matrix: Sparse, factors: Array) -> Sparse:
    """Multiply each row by its factor, in time that does not grow with the width."""
    values = matrix.data * factors.repeat(np.diff(matrix.indptr))
    return sparse.csr_matrix((values, matrix.indices, matrix.indptr), matrix.shape)


def row_sums(matrix: Sparse, is_counted: Array | None = None) -> Array:
    """Sum each row, or some of its stored values, into a flat array."""
    if is_counted is None:
        return matrix @ np.ones(matrix.shape[1])
    cells = matrix.data * is_counted, matrix.indices, matrix.indptr
    counted = sparse.csr_matrix(cells, matrix.shape)
    return counted @ np.ones(matrix.shape[1], matrix.dtype)


def only_cells(matrix: Sparse, is_kept: Array) -> Sparse:
    """Copy some of the stored values of a matrix."""
    cells = np.flatnonzero(is_kept)
    parts = matrix.data[cells], matrix.indices[cells], cells.searchsorted(matrix.indptr)
    return sparse.csr_matrix(parts, matrix.shape)


def column_frequencies(matrix: Sparse) -> Array:
    """Count the rows that hold each column; ``getnnz`` would copy every index."""
    frequencies = np.zeros(matrix.shape[1], np.int64)
    np.add.at(frequencies, matrix.indices, 1)
    return frequencies


def membership(
    labels: IntArray, n_groups: int | None = None, values: Array | None = None
) -> Sparse:
    """Make the matrix of rows by groups with a 1, or the row's value, in its group."""
    values = np.ones(len(labels)) if values is None else values
    shape = len(labels), labels.max(initial=-1) + 1 if n_groups is None else n_groups
    return sparse.csr_matrix((values, labels, np.arange(len(labels) + 1)), shape)


def count_columns(columns: Any, row_starts: Any, n_columns: int) -> Sparse:
    """Count each row's columns, given as one run that is cut at `row_starts`."""
    parts = np.ones(len(columns)), np.array(columns, np.int32), np.array(row_starts)
    counts = sparse.csr_matrix(parts, (len(row_starts) - 1, n_columns))
    counts.sum_duplicates()
    return counts


def members_of(labels: IntArray) -> list[IntArray]:
    """List the rows of each group."""
    return np.split(
        np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1]
    )


def as_shares(values: Array) -> Array:
    """Scale values to sum to one; all zeros become equal shares."""
    return values / values.sum() if values.any() else np.ones(len(values)) / len(values)


def standardize(values: Array) -> Array:
    """Give each column mean 0 and deviation 1; a constant one becomes zeros."""
    varies = np.ptp(values, axis=0) > _NO_RANGE
    return safe_divide(values - values.mean(axis=0), values.std(axis=0) * varies)


def unit_range(values: Array) -> Array:
    """Scale each column to [0, 1]; a constant one becomes ones."""
    ranges = np.ptp(values, axis=0)
    return 1 - safe_divide(values.max(axis=0) - values, ranges * (ranges > _NO_RANGE))
