"""The separation objective on sparse rows: find a subspace, then solve within it."""

from collections.abc import Iterator

import numpy as np
from scipy import linalg
from scipy.stats import gmean
from sklearn.utils import gen_batches

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim.metric_learning._axes import (
    axis_weights,
    discriminant_axes,
    orient,
    whitening,
)
from sknlpsim.metric_learning._clusters import Examples
from sknlpsim.metric_learning._columns import select_columns, used_columns
from sknlpsim.metric_learning._dense import MIN_WITHIN_SHARE
from sknlpsim.metric_learning._limits import check_basis_size
from sknlpsim.metric_learning._moments import (
    BATCH_ROWS,
    between_covariance,
    within_scatter,
)
from sknlpsim.metric_learning._operators import SparseCovariances, conjugate_gradients

# Two clusters differ along one axis only, on which every cosine is 1 or -1. So the
# principal axes of the rows fill the output up to the minimum. Beyond the maximum,
# further axes cost time and retrieve no better.
MIN_AXES, MAX_AXES = 100, 512

# A dense fit keeps every axis that separates no clusters. Here a few principal axes
# stand in for them all, so each gets a higher weight.
_MIN_AXIS_WEIGHT = 0.1
# How the ridge grows with a feature's variance. At 1, as for dense rows, a word seen
# once would count as much as any; at 0, rare words would hardly count at all.
_RIDGE_EXPONENT = 0.25
# Steps that turn random vectors towards the principal axes. More would make the vectors
# too alike, since they are not orthogonalised between steps.
_POWER_ITERATIONS = 2
_RANK_TOLERANCE = 1e-10
_BLOCK_ENTRIES = 2**19


def solve_sparse(
    examples: Examples,
    cluster_weights: Array,
    *,
    shrinkage: float,
    n_components: int | None,
) -> tuple[Array, Array, IntArray]:
    """Return the mean, the components, and the columns of X that both refer to.

    All the rows must be labelled.
    """
    X, classes, labels, row_weights = examples
    n_axes = max(np.clip(len(classes) - 1, MIN_AXES, MAX_AXES), n_components or 0)
    n_axes, n_rows = min(n_axes, X.shape[1]), examples.sizes().sum()
    used = used_columns(X)
    X = select_columns(X, used)
    check_basis_size(max(X.shape[1], len(classes)), n_axes)
    row_weights = row_weights * cluster_weights[labels]
    row_shares = row_weights / row_weights.sum()
    covariances = SparseCovariances(X, labels, row_weights)
    features = covariances.features
    # This is the only large array. It is rotated in place to become the result.
    basis = np.zeros((X.shape[1], n_axes))
    if len(features):
        ridge = _ridge(covariances, n_rows)
        for columns, block in _directions(covariances, ridge, shrinkage, n_axes):
            basis[features, columns] = block * covariances.scale[:, None]

        centroids = covariances.centroids @ basis
        within = within_scatter(X, labels, centroids, row_shares, basis)
        between = between_covariance(centroids, covariances.shares)
        target = _weighted_gram(basis, features, ridge / covariances.scale**2)
        rotation = _rotation(within, between, target, shrinkage)
        for rows in gen_batches(len(features), BATCH_ROWS):
            basis[features[rows]] = basis[features[rows]] @ rotation
    width = n_components or min(n_axes, int(n_rows) - 1)
    return covariances.mean, orient(np.ascontiguousarray(basis[:, :width]).T), used


def principal_axes(covariances: SparseCovariances, out: Array) -> None:
    """Fill `out` with orthogonal axes along which the scaled rows vary most.

    Unlike scikit-learn's randomised SVD, this holds no dense array as long as the rows.
    """
    features, n_axes = covariances.features, out.shape[1]
    if not len(features):
        return
    blocks = _blocks(0, n_axes, max(covariances.rows.shape))
    # Starting among the features, the result is the same if rows are moved or repeated.
    for columns in _blocks(0, n_axes, len(features)):
        out[features, columns] = _noise(len(features), columns)
    for _ in range(_POWER_ITERATIONS):
        for columns in blocks:
            out[features, columns] = covariances.total(out[features, columns])
        whitener = whitening(out.T @ out, _RANK_TOLERANCE)
        whitener = np.pad(whitener, [(0, 0), (0, n_axes - whitener.shape[1])])
        for rows in gen_batches(len(out), BATCH_ROWS):
            out[rows] = out[rows] @ whitener
    scale = np.zeros((len(out), 1))
    scale[features, 0] = covariances.scale
    out *= scale


def _ridge(covariances: SparseCovariances, n_rows: float) -> Array:
    """Return the diagonal that the covariance within clusters is shrunk towards."""
    variances = covariances.total_variances
    trace = max(covariances.within_variances.sum(), MIN_WITHIN_SHARE * variances.sum())
    # No column is trusted more than a word seen once. One that hardly varies would be
    # magnified, and would decide every distance if it varied later.
    variances = variances.clip(min=covariances.typical_entry**2 / n_rows)
    return trace / n_rows * (variances / gmean(variances)) ** _RIDGE_EXPONENT


def _directions(
    covariances: SparseCovariances, ridge: Array, shrinkage: float, n_axes: int
) -> Iterator[tuple[slice, Array]]:
    """Yield the basis in blocks: first separating directions, then principal axes."""
    n_features = len(ridge)
    if n_features <= n_axes:
        yield slice(n_features), np.eye(n_features)
        return

    def shrunk(vectors: Array) -> Array:
        product = covariances.within(vectors)
        product *= 1 - shrinkage
        product += (shrinkage * ridge)[:, None] * vectors
        return product

    diagonal = (1 - shrinkage) * covariances.within_variances + shrinkage * ridge
    contrasts = _contrasts(covariances, diagonal, n_axes)
    for columns in _blocks(0, contrasts.shape[1], n_features):
        targets = covariances.from_clusters(contrasts[:, columns])
        yield columns, conjugate_gradients(shrunk, diagonal, targets)
    for columns in _blocks(contrasts.shape[1], n_axes, n_features):
        vectors = _noise(n_features, columns)
        for _ in range(_POWER_ITERATIONS):
            vectors = covariances.total(vectors) / covariances.total_variances.sum()
        yield columns, vectors


def _contrasts(covariances: SparseCovariances, diagonal: Array, n_axes: int) -> Array:
    """Choose at most `n_axes` combinations of clusters for the solver to separate."""
    n_clusters, n_features = len(covariances.shares), len(diagonal)
    if n_clusters - 1 <= n_axes:
        return np.eye(n_clusters, n_clusters - 1)
    # There are too many clusters for an axis each, so a randomised range finder picks
    # the strongest combinations. The diagonal stands in for the costly full covariance.
    contrasts = np.empty((n_clusters, n_axes), order="F")
    for columns in _blocks(0, n_axes, n_features):
        vectors = _noise(n_features, columns) / np.sqrt(diagonal)[:, None]
        vectors = covariances.from_clusters(covariances.to_clusters(vectors))
        contrasts[:, columns] = covariances.to_clusters(vectors / diagonal[:, None])
    return linalg.qr(contrasts, mode="economic", overwrite_a=True)[0]


def _rotation(within: Array, between: Array, target: Array, shrinkage: float) -> Array:
    """Return the square matrix that turns the basis into the weighted axes."""
    shrunk = (1 - shrinkage) * within + shrinkage * target
    whitener = whitening(shrunk, _RANK_TOLERANCE)
    # The slight ramp orders the axes along which no row varies.
    ramp = np.diag(target.diagonal() * np.linspace(0, 0.001, len(target)))
    separations, axes = discriminant_axes(whitener, between, within - target - ramp)
    axes *= np.sqrt(axis_weights(separations).clip(min=_MIN_AXIS_WEIGHT))
    return np.pad(axes, [(0, 0), (0, len(axes) - axes.shape[1])])


def _weighted_gram(basis: Array, features: IntArray, weights: Array) -> Array:
    gram = np.zeros((basis.shape[1],) * 2)
    for rows in gen_batches(len(features), BATCH_ROWS):
        scaled = basis[features[rows]] * np.sqrt(weights[rows, None])
        gram += scaled.T @ scaled
    return gram


def _blocks(start: int, stop: int, n_features: int) -> list[slice]:
    """Cut a range of columns into blocks that take a few megabytes each."""
    width = int(np.clip(_BLOCK_ENTRIES // n_features, 4, 32))
    return [slice(at, min(at + width, stop)) for at in range(start, stop, width)]


def _noise(n_features: int, columns: slice) -> Array:
    """Draw starting vectors; the seed is fixed, since any would do as well."""
    random = np.random.default_rng(columns.start)
    return random.standard_normal((n_features, columns.stop - columns.start))
