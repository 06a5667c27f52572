"""All that a dense fit needs to know about its rows, gathered in batches."""

from collections.abc import Iterator
from typing import TypedDict

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches

from sknlpsim._typing import Array, IntArray, Matrix, Sparse
from sknlpsim.metrics._retrieval import UNLABELLED

# Enough rows to keep BLAS busy, few enough to stay in the cache.
BATCH_ROWS = 2048


class Moments(TypedDict):
    """Clusters and their spread; a plain dict at run time, so skops can load it."""

    classes: Array
    sizes: IntArray
    weights: Array
    centroids: Array
    scatter: Array


def gather_moments(
    X: Array, labels: IntArray, classes: Array, sizes: IntArray, weights: Array
) -> Moments:
    """Summarise the labelled rows of X."""
    centroids = cluster_sums(X, labels, len(classes))
    centroids /= sizes[:, None]
    scatter = within_scatter(X, labels, centroids, weights[labels])
    return Moments(
        classes=classes,
        sizes=sizes,
        weights=weights,
        centroids=centroids,
        scatter=scatter,
    )


def merge_moments(old: Moments, new: Moments) -> Moments:
    """Return the moments of the rows behind `old` and `new` together."""
    classes, first, labels = np.unique(
        np.concatenate([old["classes"], new["classes"]]),
        return_index=True,
        return_inverse=True,
    )
    parts = np.vstack([old["centroids"], new["centroids"]])
    part_sizes = np.concatenate([old["sizes"], new["sizes"]])
    part_weights = np.concatenate([old["weights"], new["weights"]])
    sizes = np.bincount(labels, part_sizes).astype(int)
    centroids = membership(labels, len(classes), part_sizes / sizes[labels]) @ parts
    # Each part's scatter was taken around its own centroid, not the joint one.
    shift = within_scatter(parts, labels, centroids, part_sizes * part_weights)
    return Moments(
        classes=classes,
        sizes=sizes,
        weights=part_weights[first],
        centroids=centroids,
        scatter=old["scatter"] + new["scatter"] + shift,
    )


def membership(labels: IntArray, n_clusters: int, values: Array) -> Sparse:
    """Make the (n_clusters, n_rows) matrix with each row's value in its cluster."""
    columns = np.arange(len(labels) + 1)
    return sparse.csc_matrix((values, labels, columns), (n_clusters, len(labels)))


def cluster_sums(X: Array, labels: IntArray, n_clusters: int) -> Array:
    """Sum each cluster's rows, in float64."""
    sums = np.zeros((n_clusters, X.shape[1]))
    # Every batch touches all the sums, so it should not be smaller than they are.
    for rows in _labelled_batches(labels, max(BATCH_ROWS, n_clusters)):
        batch = labels[rows]
        sums += membership(batch, n_clusters, np.ones(len(batch))) @ X[rows]
    return sums


def within_scatter(
    X: Matrix,
    labels: IntArray,
    centroids: Array,
    row_weights: Array,
    basis: Array | None = None,
) -> Array:
    """Sum the weighted outer products of each row's offset from its centroid.

    With a `basis`, the rows are those of ``X @ basis``.
    """
    scatter = np.zeros((centroids.shape[1],) * 2)
    if basis is None:
        centroids = centroids.astype(X.dtype, copy=False)
    is_weighted = (row_weights != 1).any()
    # Offsets first: subtracting two large moment matrices loses the small eigenvalues.
    for rows in _labelled_batches(labels, BATCH_ROWS):
        offsets = centroids[labels[rows]]
        offsets -= X[rows] if basis is None else X[rows] @ basis
        if is_weighted:
            offsets *= np.sqrt(row_weights[rows, None])
        scatter += offsets.T @ offsets
    return scatter


def between_covariance(centroids: Array, shares: Array) -> Array:
    """Return the covariance of the centroids, given each cluster's share of rows."""
    one_cluster = np.zeros(len(centroids), dtype=int)
    return within_scatter(centroids, one_cluster, (shares @ centroids)[None], shares)


def _labelled_batches(labels: IntArray, size: int) -> Iterator[slice | IntArray]:
    for rows in gen_batches(len(labels), size):
        labelled = labels[rows] != UNLABELLED
        # A slice spares the copy.
        yield rows if labelled.all() else rows.start + np.flatnonzero(labelled)
