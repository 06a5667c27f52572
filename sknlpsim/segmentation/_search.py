"""Find the cheapest boundaries by exact search.

Costs come as a band of shape (n_sentences, longest): ``costs[last, extra]`` is the cost
of the segment from sentence ``last - extra`` to sentence `last`. A boundary is the
first sentence of a segment other than the first.
"""

from typing import Any

import numpy as np
from sklearn.utils import gen_batches

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.compile import kernel
from sknlpsim._core.messages import option
from sknlpsim.segmentation._sentences import Sentences

# Bounding a segment's sentences makes time and memory linear in the document's.
LONGEST_SEGMENT = 1000
# The band of costs then takes 1 GB, and the search for a given count about a minute.
MAX_CANDIDATES = 250_000_000
MAX_SENTENCES = MAX_CANDIDATES // LONGEST_SEGMENT
MAX_STEPS = 50_000_000_000
# Ctrl-C is only heard between calls of a kernel, so each takes a tenth of a second.
_STEPS_A_CALL = 100_000_000


def check_search_size(
    sentences: Sentences, n_segments: int | None, steering: str
) -> None:
    """Refuse a count that takes too long to find; the error suggests `steering`."""
    n = len(sentences)
    candidates = n * longest_segment(n, n_segments)
    if candidates > MAX_CANDIDATES or candidates * int(n_segments or 1) > MAX_STEPS:
        raise ValueError(
            f"{sentences.where} has {n:,} sentences, too many for an exact search "
            f"with {option('n_segments')}={n_segments}. Leave that out, and steer "
            f"the count with {steering} or {option('max_words')}."
        )


def longest_segment(n_sentences: int, n_segments: int | None) -> int:
    """The most sentences in a segment, which a small `n_segments` may raise."""
    twice_the_mean = 2 * n_sentences // n_segments if n_segments else 0
    return min(n_sentences, max(LONGEST_SEGMENT, int(twice_the_mean)))


def count_within(n_segments: int | None, n_sentences: int) -> int | None:
    """The count for a training document, which may be too short for the given one."""
    return None if n_segments is None else min(n_segments, n_sentences)


def empty_band(n_sentences: int, longest: int) -> Array:
    """A band of zeros for segments of up to `longest` sentences."""
    return np.zeros((n_sentences, min(n_sentences, longest)), dtype=np.float32)


def search(costs: Array, penalty: float | Array, n_segments: int | None) -> IntArray:
    """Minimise the costs plus a penalty for each boundary, which may vary by gap.

    With `n_segments`, only segmentations into exactly so many count.
    """
    opening, boundaries = np.zeros(len(costs)), [len(costs)]
    opening[1:] = penalty
    if n_segments is None:
        starts = _best_starts(costs, opening)
        while start := starts[boundaries[-1] - 1]:
            boundaries.append(start)
    else:
        totals = np.full((len(costs) + 1, n_segments), np.inf)
        totals[0, 0] = 0.0
        n_rows = max(1, _STEPS_A_CALL // (costs.shape[1] * int(n_segments)))
        for rows in gen_batches(len(costs), n_rows):
            _fill_totals(totals, costs, opening, rows.start, rows.stop)
        for n_before in range(n_segments - 1, 0, -1):
            last = boundaries[-1] - 1
            starts = last - np.arange(min(costs.shape[1], last + 1))
            candidates = totals[starts, n_before] + costs[last, : len(starts)]
            boundaries.append(starts[np.argmin(candidates + opening[starts])])
    return np.array(boundaries[:0:-1], dtype=np.intp)


@kernel
def _best_starts(costs: Array, opening: Array) -> IntArray:
    """For each sentence, where the best segment that ends with it starts."""
    n, longest = costs.shape
    totals = np.zeros(n + 1)
    starts = np.zeros(n, dtype=np.intp)
    for last in range(n):
        best = np.inf
        # Longest first, so that a tie makes no boundary.
        for start in range(max(0, last + 1 - longest), last + 1):
            total = totals[start] + opening[start] + costs[last, last - start]
            if total < best:
                best, starts[last] = total, start
        totals[last + 1] = best
    return starts


@kernel
def _fill_totals(
    totals: Array, costs: Array, opening: Array, first: int, stop: int
) -> None:
    """Put the least cost of the first i sentences in k segments at [i, k]."""
    longest = costs.shape[1]
    for last in range(first, stop):
        best = totals[last + 1, 1:]
        for start in range(max(0, last + 1 - longest), last + 1):
            cost, before = opening[start] + costs[last, last - start], totals[start]
            for k in range(len(best)):
                best[k] = min(best[k], before[k] + cost)


@kernel
def boundary_log_odds(costs: Array, penalty: Any) -> Array:
    """At each gap, how much more the best segmentation costs without a boundary."""
    n, longest = costs.shape
    before, after = np.full(n + 1, np.inf), np.full(n + 1, np.inf)
    before[0] = after[n] = 0.0
    for last in range(n):
        for extra in range(min(longest, last + 1)):
            total = before[last - extra] + costs[last, extra] + penalty
            before[last + 1] = min(before[last + 1], total)
    without = np.full(n + 1, np.inf)
    for last in range(n - 1, -1, -1):
        covering = np.inf
        for start in range(max(0, last + 1 - longest), last + 1):
            without[start] = min(without[start], covering)
            rest = costs[last, last - start] + penalty + after[last + 1]
            after[start] = min(after[start], rest)
            covering = min(covering, before[start] + rest)
    return (without - before - after)[1:n]
