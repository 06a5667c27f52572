"""From covariance matrices to the axes of a metric."""

import numpy as np

from sknlpsim._core.arrays import Array, safe_divide

# The weight of an axis along which no training clusters differ. It is not 0, because
# clusters that training has not seen may differ along it.
_UNSEEN_WEIGHT = 0.01
# A separation below this share of the largest is a rounding error.
_NEGLIGIBLE = 1e-10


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
