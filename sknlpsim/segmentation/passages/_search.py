"""The exact search for the cheapest cuts within a limit on length."""

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.compile import kernel

# The cost of each unit by which a passage is too short. It is more than any cut costs.
SHORTFALL_COST = 1000.0


def cheapest_cuts(
    starts: Array, ends: Array, costs: Array, longest: float, shortest: float = 0
) -> IntArray:
    """Return the index of each passage's first piece, starting with 0.

    A passage from piece i to piece j has the length ``ends[j] - starts[i]``, and costs
    ``costs[i] + (length / longest) ** 2``. Both arrays rise, and each piece fits alone.
    A cost of minus infinity forces a cut.
    """
    is_forced = costs == -np.inf
    shifts = np.cumsum(is_forced) * (longest + 1.0)
    starts, ends, costs = (
        starts + shifts,
        ends + shifts,
        np.where(is_forced, 0.0, costs),
    )
    best_first = _best_firsts(starts, ends, costs, float(longest), float(shortest))
    firsts = [len(costs)]
    while firsts[-1]:
        firsts.append(best_first[firsts[-1] - 1])
    return np.array(firsts[:0:-1], np.intp)


@kernel
def _best_firsts(
    starts: Array, ends: Array, costs: Array, longest: float, shortest: float
) -> IntArray:
    """For each piece, where the best passage that ends with it begins.

    The cost is convex in the length, so a later beginning that is once the better one
    stays so. A queue of beginnings then gives n log n time, whatever the limit.
    """
    n = len(costs)
    opening, best = np.zeros(n), np.zeros(n, np.intp)
    queue, wins_from = np.zeros(n, np.intp), np.zeros(n, np.intp)

    def total(first: int, last: int) -> float:
        length = ends[last] - starts[first]
        if length > longest + 1e-6 and first < last:
            return np.inf
        shortfall = SHORTFALL_COST * max(shortest - length, 0.0)
        return opening[first] + (length / longest) ** 2 + shortfall

    def is_better(later: int, earlier: int, last: int) -> bool:
        rival = total(earlier, last)
        return rival == np.inf or total(later, last) < rival - 1e-9

    head = tail = 0
    for piece in range(n):
        if piece:
            opening[piece] = total(best[piece - 1], piece - 1) + costs[piece]
        while tail > head and is_better(
            piece, queue[tail - 1], max(piece, wins_from[tail - 1])
        ):
            tail -= 1
        low, high = piece, n if tail > head else piece
        while low < high:
            middle = (low + high) // 2
            if is_better(piece, queue[tail - 1], middle):
                high = middle
            else:
                low = middle + 1
        if low < n:
            queue[tail], wins_from[tail] = piece, low
            tail += 1
        while head + 1 < tail and wins_from[head + 1] <= piece:
            head += 1
        best[piece] = queue[head]
    return best
