"""All that a fit needs to know about its rows, gathered in batches."""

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
from sknlpsim.metric_learning._examples import BATCH_ROWS, Examples

# BLAS gains little from threads when a matrix has few columns. Given enough batches of
# such a matrix, each thread takes whole batches instead.
_MAX_NARROW_FEATURES, _MIN_SHARED_BATCHES = 1000, 8

# A column that varies less is constant. The limit is absolute, because beside a column
# of times in nanoseconds every other variance looks negligible.
_DEAD_VARIANCE = 1e-60
EPSILON = np.finfo(np.float64).eps
# Rounding grows with the rows that are summed, and a higher count comes from weights.
_MAX_SUMMED_ROWS = 1e9


class Moments(TypedDict):
    """Each cluster's label, counts and centroid, and the scatter within clusters.

    `sizes` and `masses` are those of `Examples`, and `weights` are the clusters' own.
    It is a plain dict at run time, so that skops can load it.
    """

    classes: Array
    sizes: Array
    masses: Array
    weights: Array
    centroids: Array
    scatter: Array


# NaN and overflow are reported by row and column, not by NumPy's warnings.
@np.errstate(over="ignore", invalid="ignore")
def gather_moments(
    examples: Examples, cluster_weights: Array, basis: Array | None = None
) -> Moments | None:
    """Summarise the labelled rows, if there are any; sparse ones, times a `basis`."""
    X, classes, labels, row_weights = examples
    if not len(classes):
        return None

    def sums_of(rows: slice | IntArray) -> Array:
        sums = membership(labels[rows], len(classes), row_weights[rows]).T @ X[rows]
        return sums if basis is None else sums @ basis

    # Every batch touches all the sums, so it should not be smaller than they are.
    size, width = (
        max(BATCH_ROWS, len(classes)),
        (X if basis is None else basis).shape[1],
    )
    centroids = _sum_batches(sums_of, labels, size, (len(classes), width))
    # If all rows are labelled and their sums are finite, X needs no check of its own.
    if labels.min() == UNLABELLED or not np.isfinite(centroids).all():
        check_finite(X)
    centroids /= examples.masses()[:, None]
    weights = row_weights * cluster_weights[labels]
    return Moments(
        classes=classes,
        sizes=examples.sizes(),
        masses=examples.masses(),
        weights=cluster_weights,
        centroids=centroids,
        scatter=within_scatter(X, labels, centroids, weights, basis),
    )


@np.errstate(over="ignore", invalid="ignore")
def merge_moments(old: Moments | None, new: Moments | None) -> Moments | None:
    """Return the moments of the rows behind `old` and `new` together."""
    if old is None or new is None:
        return old or new
    classes, first, labels = np.unique(
        np.concatenate([old["classes"], new["classes"]]),
        return_index=True,
        return_inverse=True,
    )
    parts = np.vstack([old["centroids"], new["centroids"]])
    part_masses = np.concatenate([old["masses"], new["masses"]])
    part_weights = np.concatenate([old["weights"], new["weights"]])
    masses = np.bincount(labels, part_masses)
    centroids = membership(labels, values=part_masses / masses[labels]).T @ parts
    # Each part's scatter was taken around its own centroid, not the joint one.
    shift = within_scatter(parts, labels, centroids, part_masses * part_weights)
    return Moments(
        classes=classes,
        sizes=np.bincount(labels, np.concatenate([old["sizes"], new["sizes"]])),
        masses=masses,
        weights=part_weights[first],
        centroids=centroids,
        scatter=old["scatter"] + new["scatter"] + shift,
    )


@np.errstate(over="ignore", invalid="ignore")
def covariances_of(moments: Moments) -> tuple[Array, Array, Array]:
    """Return the mean and the covariances within and between clusters."""
    centroids, masses = moments["centroids"], moments["masses"] * moments["weights"]
    shares, one_cluster = masses / masses.sum(), np.zeros(len(masses), dtype=int)
    mean, within = shares @ centroids, moments["scatter"] / masses.sum()
    between = within_scatter(centroids, one_cluster, mean[None], shares)
    drop_constant_columns([within, between], centroids, moments["sizes"].sum())
    return mean, within, between


@np.errstate(over="ignore", invalid="ignore")
def drop_constant_columns(parts: list[Array], centroids: Array, n_rows: float) -> None:
    """Set to zero, in place, what is only noise in the parts of a covariance.

    Whitening would blow up rounding errors, and the tiny values that an embedding model
    leaves in a dimension it never uses.
    """
    variances = np.sum([part.diagonal() for part in parts], axis=0)
    check_no_overflow(variances)
    magnitudes = np.maximum(centroids.max(axis=0), -centroids.min(axis=0))
    rounding = min(n_rows, _MAX_SUMMED_ROWS) * EPSILON * magnitudes
    noise = np.maximum(rounding**2, _DEAD_VARIANCE * min(variances.max(), 1))
    for part in parts:
        is_constant = part.diagonal() <= noise
        part[is_constant] = part[:, is_constant] = 0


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


def check_no_overflow(variances: Array) -> None:
    """Name the first column whose variance has left the range of floats."""
    if not np.isfinite(variances).all():
        raise ValueError(
            f"The variance of X[:, {np.argmin(np.isfinite(variances))}] overflows. "
            "Scale the column down."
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
