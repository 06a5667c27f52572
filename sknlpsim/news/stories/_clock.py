"""Tell the day that a feed has reached, though some of its dates are mistyped."""

from time import time
from typing import TypedDict

import numpy as np

from sknlpsim._core.arrays import Array

# The feed's day is a high quantile of the dates in the latest batch, or in this many
# latest articles. The highest date would follow every typing error.
_MIN_ARRIVALS, _QUANTILE = 30, 0.9
# So many articles must have reached a day before stories close by it, and before their
# articles are forgotten. Forgetting needs more, since it cannot be undone.
_TO_CLOSE, _TO_FORGET = 2, 3
# A leap of this many days is more often a mistyped year than a pause.
_LEAP = 300
_SECONDS_PER_DAY = 86_400


class Clock(TypedDict):
    """In days since 1970; NaN until a date is seen."""

    now: float
    # The day by which articles are forgotten. It is never later than `now`, and needs
    # more evidence, so that a mistyped date loses nothing.
    settled: float
    arrivals: Array  # The dates of the latest articles.


def stopped_clock() -> Clock:
    """The clock before the first date."""
    return Clock(now=np.nan, settled=np.nan, arrivals=np.empty(0))


def advanced(clock: Clock, days: Array) -> Clock:
    """Read the time off the latest arrivals, and not off the highest date."""
    if not len(days := days[~np.isnan(days)]):
        return clock
    arrivals = np.append(clock["arrivals"], days)[-max(len(days), _MIN_ARRIVALS) :]
    horizon = _horizon(arrivals, clock["settled"])
    believed, new = arrivals[arrivals <= horizon], days[days <= horizon]
    now = settled = (
        _reached(believed, _TO_FORGET) if len(believed) else clock["settled"]
    )
    if len(new) >= _TO_CLOSE:
        now = max(settled, _reached(new, _TO_CLOSE))
    return Clock(now=now, settled=settled, arrivals=arrivals[-_MIN_ARRIVALS:])


def _horizon(arrivals: Array, settled: float) -> float:
    """Find the last date to believe, which is the one before a doubtful leap.

    A leap is doubtful if only a minority make it, or if it goes far into the future.
    """
    days = np.sort(arrivals if np.isnan(settled) else np.append(arrivals, settled))
    today = time() / _SECONDS_PER_DAY
    is_minority = np.arange(1, len(days)) > len(days) / 2
    is_doubted = is_minority | ((days[1:] > today + _LEAP) & (days[:-1] <= today))
    leaps = np.flatnonzero((np.diff(days) > _LEAP) & is_doubted)
    return float(days[leaps[0] if len(leaps) else -1])


def _reached(days: Array, n_witnesses: int) -> float:
    last = min(int(_QUANTILE * (len(days) - 1)), len(days) - n_witnesses)
    return float(np.sort(days)[max(last, 0)])
