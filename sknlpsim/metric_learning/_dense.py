"""Both objectives in closed form, from the moments of dense rows."""

import numpy as np
from numpy.typing import DTypeLike
from scipy.stats import gmean

from sknlpsim._core.arrays import Array, IntArray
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

# More rows never lower the shrinkage below this. Less retrieves hardly better, and a
# feature that is constant within clusters would weigh more with every row.
_LASTING_SHRINKAGE = 0.15

# A column that varies less is constant. The limit is absolute, because beside a column
# of times in nanoseconds every other variance looks negligible.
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
    if objective == "separation":
        shrinkage = _eased(shrinkage, n_features, moments["sizes"])
    shrunk = (1 - shrinkage) * within + np.diag(shrinkage * target)
    whitener = whitening(shrunk, n_features * _EPSILON + 4 * np.finfo(dtype).eps)
    if objective == "distortion":
        whitener, rotation = _unit_determinant_root(shrunk, whitener)
        if n_components is None:
            return mean, whitener @ rotation.T

    # Axes that separate no clusters are ordered by the variance of the standardised
    # rows along them. The slight ramp over the features breaks exact ties.
    preference = within - np.diag(target * np.linspace(1, 1.001, n_features))
    separations, axes = discriminant_axes(whitener, between, preference)
    if objective == "separation":
        axes *= np.sqrt(axis_weights(separations))
    components = np.zeros((n_components or n_features, n_features))
    components[: axes.shape[1]] = axes.T[:n_components]
    return mean, orient(components)


def _eased(shrinkage: float, n_features: int, sizes: IntArray) -> float:
    """Lower the shrinkage as the rows come to outnumber the features.

    The diagonal acts as a prior. At a shrinkage of 0.5 it is worth one row for each
    feature, which is the fewest rows that could measure a whole covariance matrix.
    """
    free_rows = sizes.sum() - len(sizes)  # Each centroid uses up one row.
    # The lower limit lets a high shrinkage have an effect on any number of rows.
    prior = shrinkage * np.clip(n_features / free_rows, _LASTING_SHRINKAGE, 1)
    return max(prior / (prior + 1 - shrinkage), min(shrinkage, _LASTING_SHRINKAGE))


@np.errstate(over="ignore", invalid="ignore")
def _covariances(moments: Moments) -> tuple[Array, Array, Array]:
    """Return the mean and the covariances within and between clusters."""
    centroids, masses = moments["centroids"], moments["sizes"] * moments["weights"]
    shares = masses / masses.sum()
    within = moments["scatter"] / masses.sum()
    between = between_covariance(centroids, shares)
    variances = within.diagonal() + between.diagonal()
    check_no_overflow(variances)
    # Constant columns are set to zero. Whitening would blow up their rounding errors,
    # and the tiny values that an embedding model leaves in a dimension it never uses.
    magnitudes = np.maximum(centroids.max(axis=0), -centroids.min(axis=0))
    rounding = moments["sizes"].sum() * _EPSILON * magnitudes
    noise = np.maximum(rounding**2, _DEAD_VARIANCE * min(variances.max(), 1))
    for covariance in (within, between):
        is_constant = covariance.diagonal() <= noise
        covariance[is_constant] = covariance[:, is_constant] = 0
    return shares @ centroids, within, between


def _unit_determinant_root(covariance: Array, whitener: Array) -> tuple[Array, Array]:
    """Factor the published metric: the pseudo-inverse, scaled to determinant 1.

    Return the metric's eigenvectors twice: first multiplied by the roots of their
    eigenvalues, and then at unit length.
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
