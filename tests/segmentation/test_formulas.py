import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cosine

from sknlpsim.segmentation._search import search
from sknlpsim.segmentation._vectors import block_cosines


def test_search_cuts_at_the_gaps_that_pay():
    costs, penalties = np.zeros((6, 6), np.float32), np.array([3.0, -1, 4, -2, 5])
    assert search(costs, penalties, None).tolist() == [2, 4]


def test_search_for_a_count_cuts_at_the_cheapest_gaps():
    costs, penalties = np.zeros((6, 6), np.float32), np.array([3.0, 1, 4, 2, 5])
    assert search(costs, penalties, 3).tolist() == [2, 4]


@pytest.mark.parametrize("width", [1, 3, 8])
def test_block_cosine_compares_the_rows_on_either_side_of_a_gap(width):
    rows = np.random.default_rng(0).normal(size=(7, 4))
    expected = [
        1 - cosine(rows[:gap][-width:].sum(axis=0), rows[gap:][:width].sum(axis=0))
        for gap in range(1, 7)
    ]
    assert_allclose(block_cosines(rows, width), expected)
