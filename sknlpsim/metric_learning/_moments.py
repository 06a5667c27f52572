"""All that a dense fit needs to know about its rows, gathered in batches."""

from collections.abc import Iterator
from typing import TypedDict

import numpy as np
from scipy.linalg import get_blas_funcs
from sklearn.utils import gen_batches

from sknlpsim._labelled_rows import UNLABELLED, check_finite
from sknlpsim._linalg import membership
from sknlpsim._typing import Array, IntArray, Matrix

BATCH_ROWS = 4096
# Enough rows to keep BLAS busy, few enough for their offsets to stay in the cache.
_CACHED_ROWS = 384
# A longer sum would lose digits in float32.
_BATCHES_IN_ONE_SUM = 32


class Moments(TypedDict):
    """Clusters and their spread; a plain dict at run time, so skops can load it."""

    classes: Array
    sizes: IntArray
    weights: Array
    centroids: Array
    scatter: Array


# NaN and overflow are reported by row and column, not by NumPy's warnings.
@np.errstate(over="ignore", invalid="ignore")
def gather_moments(
    X: Array, labels: IntArray, classes: Array, sizes: IntArray, weights: Array
) -> Moments:
    """Summarise the labelled rows of X."""
    centroids = _cluster_sums(X, labels, len(classes))
    # Finite sums vouch for the labelled rows, which spares a pass over X.
    if sizes.sum() < len(X) or not np.isfinite(centroids).all():
        check_finite(X)
    centroids /= sizes[:, None]
    scatter = within_scatter(X, labels, centroids, weights[labels])
    return Moments(
        classes=classes,
        sizes=sizes,
        weights=weights,
        centroids=centroids,
        scatter=scatter,
    )


@np.errstate(over="ignore", invalid="ignore")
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
    centroids = membership(labels, values=part_sizes / sizes[labels]).T @ parts
    # Each part's scatter was taken around its own centroid, not the joint one.
    shift = within_scatter(parts, labels, centroids, part_sizes * part_weights)
    return Moments(
        classes=classes,
        sizes=sizes,
        weights=part_weights[first],
        centroids=centroids,
        scatter=old["scatter"] + new["scatter"] + shift,
    )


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
    if basis is None:
        centroids = centroids.astype(X.dtype, copy=False)
    # Unlike `+= offsets.T @ offsets`, syrk makes no square temporary for each batch.
    syrk = get_blas_funcs("syrk", [centroids])
    upper = np.zeros((centroids.shape[1],) * 2, order="F")
    recent = np.zeros_like(upper, dtype=centroids.dtype)
    is_weighted = (row_weights != 1).any()
    for count, rows in enumerate(_labelled_batches(labels, _CACHED_ROWS), start=1):
        # Offsets first: subtracting two large moment matrices loses small eigenvalues.
        offsets = centroids.take(labels[rows], axis=0)
        offsets -= X[rows] if basis is None else X[rows] @ basis
        if is_weighted:
            offsets *= np.sqrt(row_weights[rows, None])
        recent = syrk(1.0, offsets.T, beta=1.0, c=recent, overwrite_c=True)
        if count % _BATCHES_IN_ONE_SUM == 0:
            upper += recent
            recent.fill(0)
    upper += recent
    return upper + np.triu(upper, 1).T


def between_covariance(centroids: Array, shares: Array) -> Array:
    """Return the covariance of the centroids, given each cluster's share of rows."""
    one_cluster = np.zeros(len(centroids), dtype=int)
    return within_scatter(centroids, one_cluster, (shares @ centroids)[None], shares)


def _cluster_sums(X: Array, labels: IntArray, n_clusters: int) -> Array:
    """Sum each cluster's rows, in float64."""
    sums = np.zeros((n_clusters, X.shape[1]))
    # Every batch touches all the sums, so it should not be smaller than they are.
    for rows in _labelled_batches(labels, max(BATCH_ROWS, n_clusters)):
        sums += membership(labels[rows], n_clusters).T @ X[rows]
    return sums


def _labelled_batches(labels: IntArray, size: int) -> Iterator[slice | IntArray]:
    for rows in gen_batches(len(labels), size):
        labelled = labels[rows] != UNLABELLED
        if labelled.all():
            yield rows  # A slice spares the copy.
        elif labelled.any():
            yield rows.start + np.flatnonzero(labelled)
