"""The edit distance of sounds, in which each edit has a cost of its own."""

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.compile import kernel
from sknlpsim.news.matching._sounds import edit_costs
from sknlpsim.news.matching._table import Names

_TRANSPOSITION_COST = np.float32(0.6)


def edit_distances(names: Names, start: IntArray, end: IntArray) -> Array:
    """Give the distance of each two runs of words, and the least without endings."""
    first, last = names.first_sound[start], names.first_sound[end]
    spans = first, last, names.ending[end - 1], names.script[start]
    size = int((last - first).max(initial=0)) + 1
    return _distances(names.sound, names.drop_share, *spans, *edit_costs(), size)


@kernel
def _distances(
    sound: Array,
    drop_share: Array,
    starts: IntArray,
    ends: IntArray,
    endings: IntArray,
    scripts: IntArray,
    swaps: Array,
    drops: Array,
    size: int,
) -> Array:
    costs = np.zeros((2, starts.shape[1]), np.float32)
    table, added = np.zeros((size, size), np.float32), np.zeros(size, np.float32)
    for link in range(starts.shape[1]):
        a, b = starts[0, link], starts[1, link]
        n, m = ends[0, link] - a, ends[1, link] - b
        own, other = scripts[0, link], scripts[1, link]
        for j in range(m):
            added[j] = drops[other, own, sound[b + j]] * drop_share[b + j]
            table[0, j + 1] = table[0, j] + added[j]
        for i in range(n):
            x = sound[a + i]
            dropped = drops[own, other, x] * drop_share[a + i]
            table[i + 1, 0] = cost = table[i, 0] + dropped
            for j in range(m):
                y = sound[b + j]
                swapped = table[i, j] + swaps[own, other, x, y]
                cost = min(cost + added[j], min(swapped, table[i, j + 1] + dropped))
                if i and j and x == sound[b + j - 1] and y == sound[a + i - 1]:
                    cost = min(cost, table[i - 1, j - 1] + _TRANSPOSITION_COST)
                table[i + 1, j + 1] = cost
        i, j = n - endings[0, link], m - endings[1, link]
        costs[0, link] = table[n, m]
        costs[1, link] = min(table[i, j], table[i, m], table[n, j])
    return costs
