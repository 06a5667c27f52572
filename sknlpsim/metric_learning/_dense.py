"""Both objectives in closed form, from the moments of dense rows."""

import numpy as np
from numpy.typing import DTypeLike
from scipy.special import fdtrc
from scipy.stats import gmean

from sknlpsim._core.arrays import Array
from sknlpsim.metric_learning._axes import (
    axis_weights,
    discriminant_axes,
    orient,
    whitening,
)
from sknlpsim.metric_learning._moments import EPSILON, Moments, covariances_of

# A feature that is constant within clusters separates them perfectly. Crediting it
# with this share of its total variance keeps it, at a finite weight.
MIN_WITHIN_SHARE = 0.01

# More rows never lower the shrinkage below this. Less retrieves hardly better, and a
# feature that is constant within clusters would weigh more with every row.
_LASTING_SHRINKAGE = 0.15

# Between these p-values, a column goes from one that separates clusters to noise.
_SIGNIFICANT, _INSIGNIFICANT = 0.001, 0.1


def solve_dense(
    moments: Moments,
    *,
    objective: str,
    shrinkage: float,
    n_components: int | None,
    dtype: DTypeLike,
) -> tuple[Array, Array]:
    """Return the mean and the components; `dtype` is the precision of the rows."""
    mean, within, between = covariances_of(moments)
    n_features = len(mean)
    variances = within.diagonal()
    target = np.maximum(variances, MIN_WITHIN_SHARE * (variances + between.diagonal()))
    ridge = shrinkage * target
    if objective == "separation":
        sizes = moments["sizes"]
        shrinkage = _eased(shrinkage, n_features, sizes)
        unearned = _unearned_variances(target, variances, between.diagonal(), sizes)
        ridge = shrinkage * target + unearned
    shrunk = (1 - shrinkage) * within + np.diag(ridge)
    whitener = whitening(shrunk, n_features * EPSILON + 4 * np.finfo(dtype).eps)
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


def _eased(shrinkage: float, n_features: int, sizes: Array) -> float:
    """Lower the shrinkage as the rows come to outnumber the features.

    The diagonal acts as a prior. At a shrinkage of 0.5 it is worth one row for each
    feature, which is the fewest rows that could measure a whole covariance matrix.
    """
    free_rows = sizes.sum() - len(sizes)  # Each centroid uses up one row.
    # The lower limit lets a high shrinkage have an effect on any number of rows.
    prior = shrinkage * np.clip(n_features / free_rows, _LASTING_SHRINKAGE, 1)
    return max(prior / (prior + 1 - shrinkage), min(shrinkage, _LASTING_SHRINKAGE))


def _unearned_variances(
    target: Array, within: Array, between: Array, sizes: Array
) -> Array:
    """Return what to add to the variances, so that only evidence magnifies a column.

    Whitening magnifies a column that hardly varies, and if it varies later it decides
    every distance. So as far as an F-test doubts that a column separates clusters, it
    is credited with the variance of a typical column that does.
    """
    varies = target > 0
    if not varies.any():
        return np.zeros_like(target)
    of_between, of_within = len(sizes) - 1, sizes.sum() - len(sizes)
    with np.errstate(divide="ignore"):
        ratios = (between[varies] / of_between) / (within[varies] / of_within)
    p_values = fdtrc(of_between, of_within, ratios)
    doubt = np.interp(p_values, [_SIGNIFICANT, _INSIGNIFICANT], [0, 1])
    typical = np.median(target[varies][(doubt == 0) | doubt.all()])
    unearned = np.zeros_like(target)
    unearned[varies] = (doubt * typical - target[varies]).clip(min=0)
    return unearned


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
