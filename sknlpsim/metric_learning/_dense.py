"""Both objectives in closed form, from the moments of dense rows."""

import numpy as np
from numpy.typing import DTypeLike
from scipy.stats import gmean

from sknlpsim._core.arrays import Array
from sknlpsim.metric_learning._axes import (
    axis_weights,
    discriminant_axes,
    orient,
    whitening,
)
from sknlpsim.metric_learning._limits import check_no_overflow
from sknlpsim.metric_learning._moments import Moments, between_covariance

# A feature that is constant within clusters separates them perfectly. Crediting it
# with this share of its total variance keeps it, at a finite weight.
MIN_WITHIN_SHARE = 0.01

# Not relative to larger variances: beside nanoseconds, any other column would be dead.
_DEAD_VARIANCE = 1e-60
_EPSILON = np.finfo(np.float64).eps


def solve_dense(
    moments: Moments,
    *,
    objective: str,
    shrinkage: float,
    n_components: int | None,
    dtype: DTypeLike,
) -> tuple[Array, Array]:
    """Return the mean and the components; `dtype` is the precision of the rows."""
    mean, within, between = _covariances(moments)
    n_features = len(mean)
    variances = within.diagonal()
    target = np.maximum(variances, MIN_WITHIN_SHARE * (variances + between.diagonal()))
    shrunk = (1 - shrinkage) * within + np.diag(shrinkage * target)
    whitener = whitening(shrunk, n_features * _EPSILON + 4 * np.finfo(dtype).eps)
    if objective == "distortion":
        whitener, rotation = _unit_determinant_root(shrunk, whitener)
        if n_components is None:
            return mean, whitener @ rotation.T

    # Principal axes of the standardised rows first; the ramp settles exact ties.
    preference = within - np.diag(target * np.linspace(1, 1.001, n_features))
    separations, axes = discriminant_axes(whitener, between, preference)
    if objective == "separation":
        axes *= np.sqrt(axis_weights(separations))
    components = np.zeros((n_components or n_features, n_features))
    components[: axes.shape[1]] = axes.T[:n_components]
    return mean, orient(components)


@np.errstate(over="ignore", invalid="ignore")
def _covariances(moments: Moments) -> tuple[Array, Array, Array]:
    """Return the mean and the covariances within and between clusters."""
    centroids, masses = moments["centroids"], moments["sizes"] * moments["weights"]
    shares = masses / masses.sum()
    within = moments["scatter"] / masses.sum()
    between = between_covariance(centroids, shares)
    variances = within.diagonal() + between.diagonal()
    check_no_overflow(variances)
    # Whitening would blow up a constant column's rounding errors, and the traces
    # that an embedding model leaves in a dead dimension.
    magnitudes = np.maximum(centroids.max(axis=0), -centroids.min(axis=0))
    rounding = moments["sizes"].sum() * _EPSILON * magnitudes
    noise = np.maximum(rounding**2, _DEAD_VARIANCE * min(variances.max(), 1))
    for covariance in (within, between):
        is_constant = covariance.diagonal() <= noise
        covariance[is_constant] = covariance[:, is_constant] = 0
    return shares @ centroids, within, between


def _unit_determinant_root(covariance: Array, whitener: Array) -> tuple[Array, Array]:
    """Factor the pseudo-inverse of `covariance`, scaled to determinant 1.

    Return its eigenvectors times the roots of their eigenvalues, and the vectors.
    """
    n_features, rank = whitener.shape
    if rank == 0:  # No metric distorts anything, so keep the Euclidean one.
        return np.eye(n_features), np.eye(n_features)
    if rank < n_features:
        # Of all generalised inverses, Moore and Penrose's stays within the range.
        span = np.linalg.qr(covariance @ whitener)[0]
        whitener = span @ (span.T @ whitener)
    vectors, roots, _ = np.linalg.svd(whitener, full_matrices=False)
    # The determinant itself leaves the range of floats at a few hundred features.
    return vectors * (roots / gmean(roots)), vectors
