"""How the days between two articles count against their being one story."""

from typing import Any

import numpy as np

from sknlpsim._parameters import check_number
from sknlpsim._typing import Array

TIME_SCALE = 7.0
# The same text after this many time scales is a new event told in old words.
COPY_SCALES = 4


def check_days(days: Any, name: str) -> None:
    """Require None or a positive number of days."""
    if days is not None:
        check_number(days, name, above_low=True)


def scaled_gaps(left: Array, right: Array, time_scale: float | None) -> Array | None:
    """Count the time scales between days: 0 for a missing date, None if all are."""
    if time_scale is None or np.isnan(left).all() or np.isnan(right).all():
        return None
    return np.nan_to_num(np.abs(left - right) / time_scale, copy=False)


def recency(gaps: Array) -> Array:
    """Fall from 1, to a quarter at one time scale; a long story keeps some weight."""
    return 1 / (1 + gaps) ** 2
