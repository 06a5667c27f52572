"""All that a dense fit needs to know about its rows, gathered in batches."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from operator import iadd
from typing import TypedDict

import numpy as np
from sklearn.utils import gen_batches
from threadpoolctl import ThreadpoolController

from sknlpsim._core.arrays import Array, IntArray, Matrix, membership
from sknlpsim._core.labelled_rows import UNLABELLED, check_finite

BATCH_ROWS = 4096
# BLAS gains little from threads when a matrix has few columns. Given enough batches of
# such a matrix, each thread takes whole batches instead.
_MAX_NARROW_FEATURES, _MIN_SHARED_BATCHES = 1000, 8


class Moments(TypedDict):
    """Each cluster's label, size, weight and centroid, and the scatter within clusters.

    It is a plain dict at run time, so that skops can load it.
    """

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
    # If all rows are labelled and their sums are finite, X needs no check of its own.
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
    is_weighted = (row_weights != 1).any()

    def scatter_of(rows: slice | IntArray) -> Array:
        # Offsets first: subtracting two large moment matrices loses small eigenvalues.
        offsets = centroids.take(labels[rows], axis=0)
        offsets -= X[rows] if basis is None else X[rows] @ basis
        if is_weighted:
            offsets *= np.sqrt(row_weights[rows, None])
        return offsets.T @ offsets

    return _sum_batches(scatter_of, labels, BATCH_ROWS, (centroids.shape[1],) * 2)


def between_covariance(centroids: Array, shares: Array) -> Array:
    """Return the covariance of the centroids, given each cluster's share of rows."""
    one_cluster = np.zeros(len(centroids), dtype=int)
    return within_scatter(centroids, one_cluster, (shares @ centroids)[None], shares)


def _cluster_sums(X: Array, labels: IntArray, n_clusters: int) -> Array:
    """Sum each cluster's rows, in float64."""
    return _sum_batches(
        lambda rows: membership(labels[rows], n_clusters).T @ X[rows],
        labels,
        # Every batch touches all the sums, so it should not be smaller than they are.
        max(BATCH_ROWS, n_clusters),
        (n_clusters, X.shape[1]),
    )


def _sum_batches(
    function: Callable[[slice | IntArray], Array],
    labels: IntArray,
    size: int,
    shape: tuple[int, ...],
) -> Array:
    """Sum a function over batches of the labelled rows, on as many threads as BLAS has.

    The batches are added in order, so the result is the same on any number of threads.
    """
    total, batches = np.zeros(shape), _labelled_batches(labels, size)
    if shape[1] > _MAX_NARROW_FEATURES or len(labels) < _MIN_SHARED_BATCHES * size:
        return reduce(iadd, map(function, batches), total)
    blas = ThreadpoolController().select(user_api="blas")
    n_threads = min((library["num_threads"] for library in blas.info()), default=1)
    with blas.limit(limits=1), ThreadPoolExecutor(n_threads) as pool:
        function = np.errstate(**np.geterr())(function)  # Threads do not inherit it.
        return reduce(iadd, pool.map(function, batches), total)


def _labelled_batches(labels: IntArray, size: int) -> Iterator[slice | IntArray]:
    for rows in gen_batches(len(labels), size):
        labelled = labels[rows] != UNLABELLED
        if labelled.all():
            yield rows  # A slice spares the copy.
        elif labelled.any():
            yield rows.start + np.flatnonzero(labelled)
