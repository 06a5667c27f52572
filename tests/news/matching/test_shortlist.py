import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from sknlpsim import match_names
from sknlpsim.news.matching._scores import score_pairs
from sknlpsim.news.matching._shortlist import nearest_columns
from sknlpsim.news.matching._table import read_names
from tests.news.matching.pairs import SAME, invented


@pytest.mark.parametrize("size", [1, 7, 99])
def test_the_nearest_columns_are_those_of_the_dense_product(size):
    rng = np.random.default_rng(0)
    # Whole numbers, so that there are exact ties.
    a, b = (rng.poisson(0.3, shape).astype(np.float32) for shape in [(30, 9), (9, 40)])
    found = nearest_columns(sparse.csr_matrix(a), sparse.csr_matrix(b), size)
    assert_array_equal(found, np.argsort(-a @ b, kind="stable")[:, :size])


def test_the_shortlist_holds_the_match_that_scoring_every_pair_finds():
    left, right = map(list, zip(*SAME, strict=True))
    right = invented(1000, seed=0) + right
    rows = np.indices((len(left), len(right))).reshape(2, -1)
    rows[1] += len(left)
    scores = score_pairs(read_names(left + right), rows).reshape(len(left), -1)
    assert_array_equal(match_names(left, right)["score"], scores.max(axis=1))


@pytest.mark.parametrize(
    ("name", "wanted"),
    [("Smith", "SMITH"), ("John Smith", "Smith John"), ("Kim 7", "kim 7")],
)
def test_a_crowd_of_near_names_does_not_hide_the_same_one(name, wanted):
    crowd = [f"{name} {'the ' * n}" for n in range(1, 60)]
    assert match_names([name], [*crowd, wanted])["right"].tolist() == [len(crowd)]


def test_an_initial_is_found_among_hundreds_of_one_surname():
    crowd = [f"{name.split()[0]} Smith" for name in invented(500, seed=0)]
    found = match_names(["E. Smith"], [*crowd, "Ermengarde Smith"])
    assert found["right"].tolist() == [len(crowd)]
