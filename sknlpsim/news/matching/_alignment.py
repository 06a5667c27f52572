"""Link the words of two names, whatever their order and wherever spaces fall."""

from typing import NamedTuple

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.compile import kernel
from sknlpsim._core.numbering import ranges
from sknlpsim.news.matching._sounds import ALPHABETS, edit_costs
from sknlpsim.news.matching._table import Names
from sknlpsim.news.matching._words import Role, aliases

_ENDING_COST, _ALIAS_COST = 0.25, 0.4
# The most that may differ, for each sound, where words must be alike to be linked.
_ALIKE = 0.35
_TRANSPOSITION_COST = np.float32(0.6)


class Links(NamedTuple):
    """Runs of words that stand for each other; one of the two is a single word.

    They are in the order of the pairs of names, and then of the left name's words.
    """

    n_pairs: int
    pair: IntArray
    start: IntArray  # Of shape (2, n_links): the first word in each name.
    end: IntArray
    is_run: Array  # Whether several words stand for one.
    weight: Array  # The mean of the two sides'.
    cost: Array
    is_inflected: Array  # Whether that is the cost without their endings.

    def total(self, values: Array) -> Array:
        """Sum a value of each link over each pair of names."""
        return np.bincount(self.pair, values, self.n_pairs).astype(float)

    def any(self, marked: Array) -> Array:
        """Whether each pair of names has a marked link."""
        return self.total(marked) > 0

    def most(self, values: Array) -> Array:
        """Give the greatest value of each pair of names, or 0."""
        greatest = np.zeros(self.n_pairs)
        np.maximum.at(greatest, self.pair, values)
        return greatest


def align(names: Names, rows: IntArray) -> Links:
    """Link the words of each pair of names, the likest first."""
    links = _priced(names, rows.shape[1], *_possible_links(names, rows))
    bounds = np.searchsorted(links.pair, np.arange(links.n_pairs + 1))
    # A sound that is shared gains what one that differs loses.
    gain = links.weight - 2 * links.cost
    taken = np.flatnonzero(_greedy(bounds, links.start, links.end, gain))
    return Links(links.n_pairs, *(np.take(column, taken, -1) for column in links[1:]))


def _possible_links(names: Names, rows: IntArray) -> tuple[IntArray, ...]:
    """List each two words, and again with the shorter run on to the other's length."""
    n_left, n_right = names.count_words(rows)
    pair = np.arange(len(n_left)).repeat(n_left * n_right)
    cells = ranges(np.zeros_like(n_left), n_left * n_right)
    start = names.first_word[rows].take(pair, 1) + np.divmod(cells, n_right[pair])
    run_end = _run_ends(names, start, names.first_word[rows + 1].take(pair, 1))
    copies = 1 + (run_end > start + 1).any(axis=0)
    start = start.repeat(copies, axis=1)
    end = start + 1
    end[:, np.cumsum(copies) - 1] = run_end
    return pair.repeat(copies), start, end


def _run_ends(names: Names, start: IntArray, limit: IntArray) -> IntArray:
    """Add words to each side while that brings it near the other side's first word."""
    before = names.weight_before
    wanted = (before[start] + (before[start + 1] - before[start])[::-1]).ravel()
    end, limit = start.ravel() + 1, limit.ravel()
    growing = np.flatnonzero(end < limit)
    while len(growing):
        lack = wanted[growing] - before[end[growing]]
        excess = before[end[growing] + 1] - wanted[growing]
        growing = growing[(lack > 0) & (excess <= lack + 1)]
        end[growing] += 1
        growing = growing[end[growing] < limit[growing]]
    return end.reshape(start.shape)


def _priced(
    names: Names, n_pairs: int, pair: IntArray, start: IntArray, end: IntArray
) -> Links:
    """Give each link its cost, which is infinite for one that must not be made."""
    weight = (names.weight_before[end] - names.weight_before[start]).mean(axis=0)
    whole, stems = edit_distances(names, start, end)
    is_inflected = stems + _ENDING_COST < whole
    is_inflected &= (names.script[start] < len(ALPHABETS)).all(axis=0)
    cost = np.where(is_inflected, stems + _ENDING_COST, whole).astype(float)
    is_run = (end - start).max(axis=0) > 1
    cost[is_run & (whole > _ALIKE * weight)] = np.inf

    is_plain = (names.role[start] <= Role.COMMON).all(axis=0)
    at = np.flatnonzero(~is_run & (~is_plain | names.word_place[start].all(axis=0)))
    weight[at], cost[at] = _all_or_nothing(names, start[:, at], weight[at], whole[at])
    is_inflected[at] = False
    at = np.flatnonzero(~is_run & aliases()[1][*names.alias[start]])
    cost[at], is_inflected[at] = np.minimum(whole[at], _ALIAS_COST), False
    return Links(n_pairs, pair, start, end, is_run, weight, cost, is_inflected)


def _all_or_nothing(
    names: Names, word: IntArray, weight: Array, cost: Array
) -> tuple[Array, Array]:
    """Weigh and price the words that agree or do not: initials, numbers and places."""
    role, script, place = names.role[word], names.script[word], names.word_place[word]
    is_foreign = np.not_equal(*script)
    first_cost = edit_costs()[0][*script, *names.sound[names.first_sound[word]]]
    begins_alike = np.equal(*names.letter[word]) | (is_foreign & (first_cost < _ALIKE))
    is_initial = role.max(axis=0) == Role.INITIAL
    is_optional = role.max(axis=0) >= Role.MARK
    agrees = np.select(
        [is_initial, place.all(axis=0), is_optional & is_foreign],
        [begins_alike, np.equal(*place), cost < _ALIKE * weight],
        cost == 0,
    )
    weight = np.where(is_initial | is_optional, 1, weight)
    # A title is left out, and not held against another word; but Jr. is against Sr.
    is_unrelated = is_optional & (role != Role.MARK).any(axis=0)
    return weight, np.select([agrees, is_unrelated], [0, np.inf], weight + 1)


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


@kernel
def _greedy(bounds: IntArray, start: IntArray, end: IntArray, gain: Array) -> Array:
    """Take a pair's best link, strike those that share a word with it, and go on."""
    is_taken, gain = np.zeros(len(gain), np.bool_), gain.copy()
    for pair in range(len(bounds) - 1):
        while True:
            best, most = -1, -np.inf
            for link in range(bounds[pair], bounds[pair + 1]):
                if gain[link] > most:
                    best, most = link, gain[link]
            if best < 0:
                break
            is_taken[best] = True
            for link in range(bounds[pair], bounds[pair + 1]):
                for side in range(2):
                    first = max(start[side, link], start[side, best])
                    if first < min(end[side, link], end[side, best]):
                        gain[link] = -np.inf
    return is_taken
