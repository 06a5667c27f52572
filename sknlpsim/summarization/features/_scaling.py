"""Scalings that stay finite on constant columns."""

import numpy as np

from sknlpsim._linalg import safe_divide
from sknlpsim._typing import Array

# Rounding gives a constant column a range of about this size.
_NO_RANGE = 1e-12


def as_shares(values: Array) -> Array:
    """Scale values to sum to one; all zeros become equal shares."""
    return values / values.sum() if values.any() else np.ones(len(values)) / len(values)


def standardize(values: Array) -> Array:
    """Give each column mean 0 and deviation 1; a constant one becomes zeros."""
    varies = np.ptp(values, axis=0) > _NO_RANGE
    return safe_divide(values - values.mean(axis=0), values.std(axis=0) * varies)


def unit_range(values: Array) -> Array:
    """Scale each column to [0, 1]; a constant one becomes ones."""
    ranges = np.ptp(values, axis=0)
    return 1 - safe_divide(values.max(axis=0) - values, ranges * (ranges > _NO_RANGE))
