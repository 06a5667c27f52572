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
# A leap of this many days is more often a mistyped year than a pause. Any leap past the
# window is doubted before it makes the feed forget, and so is one inside a single call.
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


def advanced(clock: Clock, days: Array, window: float) -> Clock:
    """Read the time off the latest arrivals, and not off the highest date."""
    if not len(days := days[~np.isnan(days)]):
        return clock
    arrivals = np.append(clock["arrivals"], days)[-max(len(days), _MIN_ARRIVALS) :]
    # A leap is confirmed when both the call before and this one have made it.
    last, leap = clock["arrivals"][-1:], min(window, _LEAP)
    confirmed = np.min(last, initial=np.median(days))
    to_close = min(
        _horizon(arrivals, clock["settled"], _LEAP),
        _horizon(days, np.nan, leap),
    )
    to_forget = _horizon(arrivals, clock["settled"], leap, confirmed)
    believed, new = arrivals[arrivals <= to_forget], days[days <= to_close]
    now = settled = (
        _reached(believed, _TO_FORGET) if len(believed) else clock["settled"]
    )
    if len(new) >= _TO_CLOSE:
        now = max(settled, _reached(new, _TO_CLOSE))
    return Clock(now=now, settled=settled, arrivals=arrivals[-_MIN_ARRIVALS:])


def _horizon(
    arrivals: Array, settled: float, leap: float, confirmed: float = np.nan
) -> float:
    """Find the last date before a leap that only a minority, or one call, has made."""
    known = [day for day in (settled, confirmed) if not np.isnan(day)]
    days = np.sort(np.append(arrivals, known))
    starts, gaps = days[:-1], np.diff(days)
    is_doubted = np.arange(1, len(days)) > len(days) / 2
    is_doubted |= (gaps > _LONG_LEAP) & (starts >= np.maximum(settled, arrivals.min()))
    is_doubted |= starts >= np.maximum(settled, confirmed)
    return float(starts[(gaps > leap) & is_doubted].min(initial=days[-1]))


def _reached(days: Array, n_witnesses: int) -> float:
    last = min(int(_QUANTILE * (len(days) - 1)), len(days) - n_witnesses)
    return float(np.sort(days)[max(last, 0)])
