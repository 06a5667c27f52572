"""Sums and scalings that stay finite on empty rows and constant columns."""

import numpy as np

from sknlpsim._typing import Array, Sparse

# Rounding gives a constant column a range of about this size.
_NO_RANGE = 1e-12


def row_sums(matrix: Sparse) -> Array:
    """Sum each row into a flat array."""
    return matrix @ np.ones(matrix.shape[1])


def ratio(numerator: Array | float, denominator: Array | float) -> Array:
    """Divide, with zero wherever the denominator is zero."""
    return numerator / np.where(denominator == 0, np.inf, denominator)


def as_shares(values: Array) -> Array:
    """Scale values to sum to one; all zeros become equal shares."""
    return values / values.sum() if values.any() else np.ones(len(values)) / len(values)


def standardize(values: Array) -> Array:
    """Give each column mean 0 and deviation 1; a constant one becomes zeros."""
    varies = np.ptp(values, axis=0) > _NO_RANGE
    return ratio(values - values.mean(axis=0), values.std(axis=0) * varies)


def unit_range(values: Array) -> Array:
    """Scale each column to [0, 1]; a constant one becomes ones."""
    ranges = np.ptp(values, axis=0)
    return 1 - ratio(values.max(axis=0) - values, ranges * (ranges > _NO_RANGE))
