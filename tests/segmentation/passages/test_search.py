from itertools import combinations, pairwise

import numpy as np
import pytest

from sknlpsim.segmentation.passages._costs import word_agreement
from sknlpsim.segmentation.passages._search import cheapest_cuts


@pytest.mark.parametrize("seed", range(30))
def test_the_search_finds_the_cheapest_of_all_cuts(seed):
    rng = np.random.default_rng(seed)
    lengths, costs = rng.integers(0, 8, 11), rng.normal(0.3, 0.4, 11)
    longest, shortest, overlap = rng.integers(10, 30), seed % 3 * 4, seed % 4
    ends = np.cumsum(lengths)
    starts = np.maximum(ends - lengths - overlap, 0)

    def total(firsts):
        sizes = np.array([ends[b - 1] - starts[a] for a, b in pairwise([*firsts, 11])])
        shortfall = 1000 * np.maximum(shortest - sizes, 0)
        own = np.where(sizes > longest, np.inf, (sizes / longest) ** 2 + shortfall)
        return own.sum() + costs[list(firsts[1:])].sum()

    every = ((0, *cuts) for n in range(11) for cuts in combinations(range(1, 11), n))
    found = cheapest_cuts(starts, ends, costs, longest, shortest)
    assert total(found) == pytest.approx(min(map(total, every)))


def test_a_cost_of_minus_infinity_forces_a_cut():
    costs = np.array([-np.inf, 5, -np.inf, 5])
    assert cheapest_cuts(np.arange(4), np.arange(1, 5), costs, 9, 4).tolist() == [0, 2]


def test_agreement_is_the_weighted_cosine_of_word_beginnings():
    # "storm" comes three times, "ship" and 港 once each; "the" is too short.
    first, second = "Storms, the storm; ship ", "STORMY 港"
    [cosine] = word_agreement([first, second])
    common, rare = np.log1p(2 / 3), np.log1p(2)
    expected = 2 * common**2 / np.hypot(2 * common, rare) / np.hypot(common, rare)
    assert cosine == pytest.approx(expected)
