from math import log, sqrt

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.special import expit, logit
from scipy.stats import zscore
from sklearn.linear_model import LogisticRegression

from sknlpsim.segmentation._search import boundary_log_odds
from sknlpsim.segmentation._sentences import Sentences, count_terms
from sknlpsim.segmentation.cohesion._boundary_model import (
    expected_pk_costs,
    fit_boundary_model,
    gap_log_odds,
)
from sknlpsim.segmentation.cohesion._gap_features import GapFeatures, gap_features
from sknlpsim.segmentation.cohesion._priors import (
    _local_vocabulary,
    stiff_word_costs,
    untrained_costs,
)
from sknlpsim.text._reading import as_documents


def sentences(*texts):
    [document] = as_documents([{"text": texts, "lang": "en"}], allow_sentences=True)
    return Sentences(document)


# Each sentence has one stop word and two stems.
TWO_TOPICS = sentences(
    "The storm harbour.", "The storm ships.", "A dough oven.", "A dough bread."
)
ONE_TOPIC = sentences(*["The storm harbour."] * 6)
# With no boundary the overlap is 1, of which 0.13 is put down to chance.
ONE_TOPIC_STIFFNESS = 1 + 8 * (1 - 0.13)

CHANCES = np.array([0.1, 0.05, 0.2, 0.1, 0.1, 0.7, 0.1, 0.05, 0.1, 0.2, 0.1, 0.1])


def test_segment_costs_its_stems_and_its_stop_words():
    stiffness = 2
    # Sixty sentences of two stems, for a document a fifth of the full length.
    mass, storm = stiffness * 60 * 2 / 5, stiffness * 1.1
    stems = sum(log(1 + earlier / mass) for earlier in range(4)) - log(1 + 1 / storm)
    mass, the = stiffness * 150, stiffness * 150 / 2
    stop_words = log(1 + 1 / mass) - log(1 + 1 / the)
    costs = stiff_word_costs(TWO_TOPICS, 4, stiffness).segments
    assert costs[1, 1] == pytest.approx(stems + stop_words, abs=1e-6)


@pytest.mark.parametrize("penalty", [0.5, 1, 2])
def test_word_boundary_costs_more_with_overlap_and_penalty(penalty):
    expected = penalty * (1.5 * sqrt(2 / 10) + 5 * (ONE_TOPIC_STIFFNESS - 1))
    assert untrained_costs(ONE_TOPIC, None, 6, penalty)[0].boundary == pytest.approx(
        expected
    )


def test_vectors_add_their_scatter_and_a_margin_to_the_words():
    words = untrained_costs(ONE_TOPIC, None, 6, 1)[0]
    both = untrained_costs(ONE_TOPIC, np.eye(2).repeat(3, axis=0), 6, 1)[0]
    # One of five steps has a squared length of 2, and the variance is a half.
    noise, scatter, weight = 2 / 5 / 2, 6 / 2, 5 / ONE_TOPIC_STIFFNESS
    added = both.segments - words.segments
    assert added[5, [2, 5]] == pytest.approx([0, weight * scatter / noise], abs=1e-4)
    assert_allclose(both.boundary - words.boundary, weight + 5 * ONE_TOPIC_STIFFNESS)


def test_sliver_costs_the_square_of_its_log_shortfall():
    plain = stiff_word_costs(ONE_TOPIC, 6, ONE_TOPIC_STIFFNESS).segments
    added = untrained_costs(ONE_TOPIC, None, 6, 1)[0].segments - plain
    expected = [16 * ONE_TOPIC_STIFFNESS * log(3 * n / 18) ** 2 for n in range(1, 7)]
    assert added[5] == pytest.approx(expected, abs=1e-3)


def test_vocabulary_of_a_book_is_the_mean_over_its_stretches():
    rows = [[f"a{n % 10}"] for n in range(100)] + [[f"b{n % 30}"] for n in range(100)]
    assert _local_vocabulary(count_terms(rows), 200) == (10 + 30) / 2


def test_boundary_model_is_a_logistic_regression_on_scaled_features():
    rng = np.random.default_rng(0)
    measures, cues = rng.normal([5, -2], [3, 0.1], (200, 2)), rng.random((200, 3)) < 0.3
    is_boundary = measures[:, 0] + 4 * cues[:, 0] + rng.normal(size=200) > 8
    features = GapFeatures(
        {"wide": measures[:, 0], "narrow": measures[:, 1]},
        sparse.csr_matrix(cues, dtype=float),
    )
    table = np.c_[0.1 * zscore(measures), 0.25 * cues]
    peer = LogisticRegression(tol=1e-8).fit(table, is_boundary)
    found = gap_log_odds(fit_boundary_model(features, is_boundary), features)
    assert_allclose(found, peer.decision_function(table), atol=0.02)


def test_segment_costs_the_chance_that_its_windows_are_parted():
    window = 2  # Half of 13 sentences over the 2.9 segments that are expected.
    costs = expected_pk_costs(logit(CHANCES), 13, has_count=False).segments
    for first, last in [(0, 1), (0, 2), (3, 8), (0, 12)]:
        parted = [
            1 - np.prod(1 - CHANCES[start : start + window])
            for start in range(first, last - window + 1)
        ]
        expected = sum(2 * (chance - 0.45) / window for chance in parted)
        assert costs[last, last - first] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("has_count", "weight"), [(False, 0.01), (True, 0.25)])
def test_boundary_costs_its_surprise(has_count, weight):
    log_odds = np.array([-3.0, 0, 2])
    found = expected_pk_costs(log_odds, 4, has_count=has_count).boundary
    assert_allclose(found, weight * (0.1 - np.log(expit(log_odds))))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("vectors_cosine_1_root", np.sqrt([0.6, 0.8, 1])),
        ("vectors_cosine_1_z", [-sqrt(3 / 2), 0, sqrt(3 / 2)]),
        ("vectors_cosine_1_dip", [0, 0.2, 0.4]),
        ("start_log_distance", np.log([1, 2, 3])),
        ("end_log_distance", np.log([3, 2, 1])),
        # The second and fourth sentence have 1 / (2 + 2), less the mean of all four.
        ("just_used_after", [1 / 8, -1 / 8, 1 / 8]),
        ("used_next_after", [-1 / 8, 1 / 8, -1 / 8]),
    ],
)
def test_gap_feature_equals_its_value_worked_by_hand(name, expected):
    vectors = np.array([[1.0, 0], [3, 4], [0, 1], [0, 2]])
    found = gap_features(TWO_TOPICS, vectors).measures[name]
    assert_allclose(found, expected, atol=1e-4)


def test_subject_is_the_three_commonest_stems():
    document = sentences(
        "Storm ship port.", "Storm ship port.", "Storm oven.", "Bread."
    )
    named = np.log1p([3, 3, 1, 0])
    found = gap_features(document, None).measures["commonest_stems_after"]
    assert_allclose(found, (named - named.mean())[1:])


def test_odds_dip_is_the_distance_from_the_likeliest_gap_nearby():
    odds = boundary_log_odds(*stiff_word_costs(TWO_TOPICS, 4, 1.0))
    found = gap_features(TWO_TOPICS, None).measures["odds_1_dip"]
    assert_allclose(np.sinh(found), odds.max() - odds)
