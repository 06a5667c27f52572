from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from sknlpsim.news import cognate_pairs
from sknlpsim.news.features import _cognates
from tests.strategies import any_text


def scanned_pairs(names, threshold):
    scores = cdist(
        names, names, scorer=Levenshtein.normalized_similarity, dtype=np.float64
    )
    return np.argwhere(np.triu(scores >= threshold - 1e-9, k=1))


@given(st.lists(st.text("abé", max_size=7) | any_text, max_size=12), st.integers(1, 20))
def test_pairs_equal_the_definition(names, twentieths):
    expected = [
        [i, j]
        for (i, a), (j, b) in combinations(enumerate(names), 2)
        if 1 - Fraction(Levenshtein.distance(a, b), max(len(a), len(b), 1))
        >= Fraction(twentieths, 20)
    ]
    assert cognate_pairs(names, threshold=twentieths / 20).tolist() == expected


@pytest.mark.parametrize("threshold", [0.5, 0.7, 0.8, 1.0])
def test_the_piece_filter_misses_no_pair(threshold, monkeypatch):
    monkeypatch.setattr(_cognates, "_LOOKUP_COST", 0)
    monkeypatch.setattr(_cognates, "_BLOCK_PAIRS", 500)
    rng = np.random.default_rng(0)
    names = ["".join(rng.choice(list("abя"), rng.integers(13))) for _ in range(700)]
    np.testing.assert_array_equal(
        cognate_pairs(names, threshold=threshold), scanned_pairs(names, threshold)
    )


def test_real_names_equal_a_scan(corpus):
    names = [record["name"] for record in corpus("news/names_slavic.jsonl.gz")][:3000]
    np.testing.assert_array_equal(
        cognate_pairs(names, threshold=0.8), scanned_pairs(names, 0.8)
    )


def test_too_many_pairs_are_refused(monkeypatch):
    monkeypatch.setattr(_cognates, "MAX_PAIRS", 10)
    with pytest.raises(ValueError, match="Raise threshold"):
        cognate_pairs(["same"] * 10, threshold=0.8)


@pytest.mark.parametrize(
    ("names", "threshold", "message"),
    [
        (["a", None], 0.8, r"names\[1\]"),
        (["a" * 200_001], 0.8, r"names\[0\] has 200,001 characters"),
        ("ab", 0.8, "one string"),
        (["a"], 80, "threshold"),
    ],
)
def test_bad_input_is_named(names, threshold, message):
    with pytest.raises(ValueError, match=message):
        cognate_pairs(names, threshold=threshold)


@pytest.mark.parametrize("n_names", [5, 200])
def test_the_nearest_cognate_is_the_first_of_the_best(n_names):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abc"), rng.integers(3, 9))) for _ in range(500)]
    names, choices = words[:n_names], words[200:]
    scores = cdist(names, choices, scorer=Levenshtein.normalized_similarity)
    expected = np.where(scores.max(axis=1) >= 0.75, scores.argmax(axis=1), -1)
    assert _cognates.nearest_cognates(names, choices, 0.75).tolist() == [*expected]
