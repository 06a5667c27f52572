"""Both objectives in closed form, from the moments of dense rows."""

import numpy as np
from numpy.typing import DTypeLike
from scipy.special import fdtrc
from scipy.stats import gmean

from sknlpsim._core.arrays import Array, safe_divide
from sknlpsim.metric_learning._moments import EPSILON, Moments, covariances_of

# A feature that is constant within clusters separates them perfectly. Crediting it
# with this share of its total variance keeps it, at a finite weight.
MIN_WITHIN_SHARE = 0.01

# More rows never lower the shrinkage below this. Less retrieves hardly better, and a
# feature that is constant within clusters would weigh more with every row.
_LASTING_SHRINKAGE = 0.15

# Between these p-values, a column goes from one that separates clusters to noise.
_SIGNIFICANT, _INSIGNIFICANT = 0.001, 0.1

# The weight of an axis along which no training clusters differ. It is not 0, because
# clusters that training has not seen may differ along it.
_UNSEEN_WEIGHT = 0.01
# It rises by this, times the share of all directions that the rows are too few to span.
_UNSPANNED_WEIGHT = 0.25
# A separation below this share of the largest is a rounding error.
_NEGLIGIBLE = 1e-10


def solve_dense(
    moments: Moments,
    *,
    objective: str,
    shrinkage: float,
    n_components: int | None,
    dtype: DTypeLike,
    is_blended: bool,
) -> tuple[Array, Array]:
    """Return the mean and the components; `dtype` is the precision of the rows.

    A metric that `is_blended` leaves it to the blend to serve unseen clusters.
    """
    mean, within, between = covariances_of(moments)
    n_features, sizes, variances = len(mean), moments["sizes"], within.diagonal()
    target = np.maximum(variances, MIN_WITHIN_SHARE * (variances + between.diagonal()))
    ridge = shrinkage * target
    if objective == "separation":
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
        unspanned = (
            0 if is_blended else 1 - sizes.sum() / max(axes.shape[1], sizes.sum())
        )
        axes *= np.sqrt(axis_weights(separations) + _UNSPANNED_WEIGHT * unspanned)
    components = np.zeros((n_components or n_features, n_features))
    components[: axes.shape[1]] = axes.T[:n_components]
    return mean, orient(components)


def whitening(covariance: Array, tolerance: float) -> Array:
    """Return W of shape (n, rank) with ``W.T @ covariance @ W`` the identity.

    The rank is judged on the correlations, so it does not depend on units.
    """
    scale = safe_divide(1, np.sqrt(covariance.diagonal()))
    values, vectors = np.linalg.eigh(covariance * scale * scale[:, None])
    kept = values > tolerance * values[-1]
    return scale[:, None] * vectors[:, kept] / np.sqrt(values[kept])


def discriminant_axes(
    whitener: Array, between: Array, preference: Array
) -> tuple[Array, Array]:
    """Rotate a whitener's columns so that those that separate clusters come first.

    Return the variance of the centroids along each axis, and the axes. Axes that
    separate nothing are ordered by the quadratic form `preference`. Otherwise rounding
    errors would choose them, and two fits on the same rows would differ.
    """
    separations, axes = _principal_axes(between, whitener)
    idle = separations <= _NEGLIGIBLE * separations.max(initial=1)
    separations[idle] = 0
    axes[:, idle] = _principal_axes(preference, axes[:, idle])[1]
    return separations, axes


def axis_weights(separations: Array) -> Array:
    """Weigh each squared difference by the share of it that lies between clusters."""
    return separations / (1 + separations) + _UNSEEN_WEIGHT


def orient(components: Array) -> Array:
    """Make each row's largest entry positive, in place: eigenvectors have no sign."""
    is_negative = components.max(axis=1) < -components.min(axis=1)
    components *= np.where(is_negative, -1, 1)[:, None]
    return components


def _principal_axes(form: Array, axes: Array) -> tuple[Array, Array]:
    values, rotation = np.linalg.eigh(axes.T @ form @ axes)
    return values[::-1], axes @ rotation[:, ::-1]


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
