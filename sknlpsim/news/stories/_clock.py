"""Tell the day that a feed has reached, though some of its dates are mistyped."""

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
# One of this many is hardly ever a pause, and is believed only if all arrivals make it.
_LONG_LEAP = 3_000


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
    # A leap is confirmed when both the call before and this one have made it.
    confirmed = np.min(clock["arrivals"][-1:], initial=np.median(days))
    to_close, to_forget = _horizons(arrivals, clock["settled"], confirmed)
    believed, new = arrivals[arrivals <= to_forget], days[days <= to_close]
    now = settled = (
        _reached(believed, _TO_FORGET) if len(believed) else clock["settled"]
    )
    if len(new) >= _TO_CLOSE:
        now = max(settled, _reached(new, _TO_CLOSE))
    return Clock(now=now, settled=settled, arrivals=arrivals[-_MIN_ARRIVALS:])


def _horizons(arrivals: Array, settled: float, confirmed: float) -> list[float]:
    """Find the last dates to close and to forget by, each before a doubtful leap."""
    days = np.sort(arrivals if np.isnan(settled) else np.append(arrivals, settled))
    starts, gaps = days[:-1], np.diff(days)
    is_doubted = np.arange(1, len(days)) > len(days) / 2  # Only a minority make it.
    is_doubted |= (gaps > _LONG_LEAP) & (starts >= np.maximum(settled, arrivals.min()))
    is_unconfirmed = starts >= np.maximum(settled, confirmed)
    return [
        float(starts[(gaps > _LEAP) & doubt].min(initial=days[-1]))
        for doubt in (is_doubted, is_doubted | is_unconfirmed)
    ]


def _reached(days: Array, n_witnesses: int) -> float:
    last = min(int(_QUANTILE * (len(days) - 1)), len(days) - n_witnesses)
    return float(np.sort(days)[max(last, 0)])
