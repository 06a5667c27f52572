"""The separation objective on sparse rows: find a subspace, then solve within it."""

from collections.abc import Iterator

import numpy as np
from scipy import linalg
from scipy.stats import gmean
from sklearn.utils import gen_batches

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim.metric_learning._dense import (
    MIN_WITHIN_SHARE,
    axis_weights,
    discriminant_axes,
    orient,
    whitening,
)
from sknlpsim.metric_learning._examples import (
    BATCH_ROWS,
    Examples,
    check_array_size,
    select_columns,
    used_columns,
)
from sknlpsim.metric_learning._moments import covariances_of, gather_moments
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
# too alike, unless they are orthogonalised between steps.
_POWER_ITERATIONS = 2
_RANK_TOLERANCE = 1e-10
# Vectors may depend on each other, so this share of their length is added as noise.
_JITTER = 1e-12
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
    X = select_columns(X, used := used_columns(X))
    basis = empty_basis(len(used), n_axes, len(classes))
    row_weights = row_weights * cluster_weights[labels]
    covariances = SparseCovariances(X, labels, row_weights)
    target = np.zeros((n_axes, n_axes))
    if covariances.scale.any():
        ridge = _ridge(covariances, n_rows)
        for columns, block in _directions(covariances, ridge, shrinkage, n_axes):
            basis[:, columns] = block
        for rows in gen_batches(len(basis), BATCH_ROWS):
            scaled = basis[rows] * np.sqrt(ridge[rows, None])
            target += scaled.T @ scaled
        basis *= covariances.scale[:, None]

    moments = gather_moments(examples._replace(X=X), cluster_weights, basis)
    assert moments is not None
    _, within, between = covariances_of(moments)
    whitener = whitening((1 - shrinkage) * within + shrinkage * target, _RANK_TOLERANCE)
    # The slight ramp orders the axes along which no row varies.
    ramp = np.diag(target.diagonal() * np.linspace(0, 0.001, n_axes))
    separations, axes = discriminant_axes(whitener, between, within - target - ramp)
    axes *= np.sqrt(axis_weights(separations).clip(min=_MIN_AXIS_WEIGHT))
    components = rotate(basis, axes, n_components or min(n_axes, int(n_rows) - 1))
    return row_weights @ X / row_weights.sum(), components, used


def empty_basis(n_features: int, n_axes: int, n_clusters: int) -> Array:
    """Make the only large array of a sparse fit; the centroids are as wide."""
    advice = (
        "Keep fewer features (min_df, max_features or n_features of the vectorizer), "
        "or fit on a sample of the rows."
    )
    check_array_size(
        "The solver's basis", (max(n_features, n_clusters), n_axes), advice
    )
    return np.zeros((n_features, n_axes))


def rotate(basis: Array, axes: Array, width: int) -> Array:
    """Make components of the first columns of ``basis @ axes``, in the same memory."""
    axes = np.pad(axes, [(0, 0), (0, len(axes) - axes.shape[1])])[:, :width]
    # The narrower result fills the memory from its start, behind the rows read.
    result = basis.ravel()[: len(basis) * width].reshape(-1, width)
    for rows in gen_batches(len(basis), BATCH_ROWS):
        result[rows] = basis[rows] @ axes
    # A view would keep all that memory for a few axes.
    return orient((result.copy() if 2 * width < len(axes) else result).T)


def principal_axes(covariances: SparseCovariances, out: Array) -> None:
    """Fill `out` with orthogonal axes along which the scaled rows vary most.

    Unlike scikit-learn's randomised SVD, this holds no dense array as long as the rows.
    """
    n_features, n_axes = out.shape
    if n_features <= n_axes or not covariances.scale.any():
        np.fill_diagonal(out, covariances.scale)
        return
    # Starting among the features, the result is the same if rows are moved or repeated.
    for step in range(_POWER_ITERATIONS):
        for columns in _blocks(0, n_axes, n_features):
            vectors = out[:, columns] if step else _noise(n_features, columns)
            out[:, columns] = covariances.total(vectors)
        gram = out.T @ out
        factor = linalg.cholesky(
            gram + _JITTER * gram.diagonal().max() * np.eye(n_axes)
        )
        for rows in gen_batches(n_features, BATCH_ROWS):
            out[rows] = linalg.blas.dtrsm(1, factor, out[rows].T, trans_a=True).T
    out *= covariances.scale[:, None]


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
        yield slice(n_features), np.diag(np.sign(covariances.scale))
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


def _blocks(start: int, stop: int, n_features: int) -> list[slice]:
    """Cut a range of columns into blocks that take a few megabytes each."""
    width = int(np.clip(_BLOCK_ENTRIES // n_features, 4, 32))
    return [slice(at, min(at + width, stop)) for at in range(start, stop, width)]


def _noise(n_features: int, columns: slice) -> Array:
    """Draw starting vectors; the seed is fixed, since any would do as well."""
    random = np.random.default_rng(columns.start)
    return random.standard_normal((n_features, columns.stop - columns.start))
