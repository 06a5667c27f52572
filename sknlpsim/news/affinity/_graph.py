"""Neighbour graphs in the form that scikit-learn's estimators take."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from sknlpsim._core.arrays import Array, IntArray, Sparse, only_cells
from sknlpsim._core.numbering import run_starts

# Edges: the row, the column and the value of each.
Edges = tuple[IntArray, IntArray, Array]


def largest_in_rows(values: Array, count: int) -> IntArray:
    """Index the `count` largest values of each row, in no order."""
    if count >= values.shape[1]:
        return np.broadcast_to(np.arange(values.shape[1]), values.shape)
    return np.argpartition(-values, count, axis=1)[:, :count].copy()


def keep_largest(matrix: Sparse, count: int) -> Sparse:
    """Keep the `count` largest stored values of each row."""
    keep = np.ones(matrix.nnz, bool)
    for row in np.flatnonzero(np.diff(matrix.indptr) > count):
        start, end = matrix.indptr[row : row + 2]
        keep[start + np.argpartition(-matrix.data[start:end], count)[count:]] = False
    return only_cells(matrix, keep)


def links_to_first_row(edges: Edges, first_row: Array) -> Edges:
    """Tie each other component to row 0, by its member most similar to that row."""
    rows, columns, _ = edges
    shape = len(first_row), len(first_row)
    graph = sparse.coo_matrix((np.ones(len(rows), bool), (rows, columns)), shape)
    components = connected_components(graph, directed=False)[1]
    order = np.argsort(-first_row, kind="stable")
    members = order[np.unique(components[order], return_index=True)[1]]
    members = members[components[members] != components[0]]
    members = members.astype(rows.dtype)
    return np.zeros_like(members), members, first_row[members]


def mirrored(*parts: Edges) -> Edges:
    """Join sets of edges, and hold each edge once in each direction."""
    rows, columns, values = map(np.concatenate, zip(*parts, strict=True))
    low, high = np.minimum(rows, columns), np.maximum(rows, columns)
    del rows, columns
    codes = low * np.int64(high.max() + 1) + high
    order = np.argsort(codes, kind="stable")
    first = order[run_starts(codes[order])]
    del codes, order
    low, high, values = low[first], high[first], values[first]
    off_diagonal = low != high
    return (
        np.append(low, high[off_diagonal]),
        np.append(high, low[off_diagonal]),
        np.append(values, values[off_diagonal]),
    )


def as_graph(edges: Edges, shape: tuple[int, int], *, sort_by_value: bool) -> Sparse:
    """Store the edges as they are: scipy's own conversions sort by column."""
    rows, columns, values = edges
    order = np.argsort(rows * np.int64(shape[1]) + columns)
    if sort_by_value:
        order = order[np.lexsort((values[order], rows[order]))]
    row_ends = np.cumsum(np.bincount(rows, minlength=shape[0]))
    return sparse.csr_matrix(
        (values[order], columns[order], np.append(0, row_ends)), shape
    )
