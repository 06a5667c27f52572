from math import sqrt

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sknlpsim.summarization import (
    CLASSYScorer,
    CoverageScorer,
    LearnedCoverageScorer,
    PolyUScorer,
    Topic,
    sentence_dataset,
)
from sknlpsim.summarization.features._measures import term_weights
from sknlpsim.summarization.features._term_table import topic_history
from sknlpsim.summarization.scorers import _learned_coverage
from sknlpsim.summarization.topics._analysis import Analysis


def scores(scorer, *documents, query=""):
    X, _, _ = sentence_dataset([Topic(documents, query, lang="en")])
    return scorer.fit(X).predict(X)


def examples(*texts, reference):
    """The features, factors and sample weights of a topic for each text."""
    topics = [Analysis(Topic([text], lang="en"), "X") for text in texts]
    histories = [topic_history(topic, [reference]) for topic in topics]
    random_state = np.random.RandomState(0)
    return list(_learned_coverage._examples(topics, histories, random_state))


def test_coverage_discounts_a_personal_sentence():
    personal, plain = scores(CoverageScorer(), "My fan broke.", "The fan broke.")
    assert personal == pytest.approx(0.75 * plain)


def test_topic_does_not_learn_from_its_own_history():
    (fan, _, _), (lamp, _, _) = examples("Fan.", "Lamp.", reference="Fan.")
    # Features are four times the binary logarithm, of 1e-6 more than the value.
    assert fan["seen"].tolist() == lamp["seen"].tolist() == [-80]


def test_sampled_unused_terms_weigh_as_much_as_all_of_them(monkeypatch):
    monkeypatch.setattr(_learned_coverage, "_UNUSED_TERMS", 100)
    text = " ".join(f"w{number}" for number in range(250))
    [(_, _, weights)] = examples(text, reference="Fan.")
    assert len(weights) < 150
    everything = term_weights(Analysis(Topic([text], lang="en"), "X"))
    assert len(everything) > 450
    assert weights.sum() == pytest.approx(everything.sum(), rel=0.25)


def test_learned_weight_is_the_rate_of_use_and_less_for_single_words():
    X, y, _ = sentence_dataset(
        [Topic(["Loud fan."], lang="en")], ["Loud fan."], target="references"
    )
    # Too few terms for a tree to split: all get the 3 uses over the untrained total.
    factor = 3 / (0.15 + 0.15 + 1)
    found, _, weights = (
        LearnedCoverageScorer(length_exponent=0.5).fit(X, y).score_terms(X)
    )
    expected = factor * np.array([0.03 * 0.15, 0.03 * 0.15, 1])
    assert_allclose(weights, expected, rtol=1e-5)
    assert_allclose(found, expected.sum() / sqrt(2), rtol=1e-5)


def test_classy_takes_its_feedback_from_the_best_sentences():
    scorer = CLASSYScorer(n_feedback=1)
    found = scores(scorer, "Fan cord plug.", "Fan hum.", "Hum.", query="fan")
    fan, hum = 1 / 4 + 1 / 2, 1 / 2
    assert_allclose(found, [fan / 3, (fan + hum) / 2, hum])


def test_polyu_mixes_the_signals_by_their_weights():
    scorer = PolyUScorer(
        weights={"positive": 4, "negative": 1},
        min_words=0,
        threshold=0,
        lexicon={"good": 1, "bad": -1},
    )
    assert_allclose(scores(scorer, "Good fan. Bad fan. Red fan."), [1, 1 / 4, 0])


def test_polyu_judges_a_paragraph_by_its_mean_and_not_its_length():
    scorer = PolyUScorer(weights={"opinion": 1}, min_words=0, lexicon={"good": 1})
    found = scores(scorer, "Good good.", "Good fan. Good box. Good cord. Red fan.")
    assert found.tolist() == [1, *[-np.inf] * 4]


def test_polyu_judges_a_paragraph_without_its_position():
    scorer = PolyUScorer(
        weights={"opinion": 1, "position": 9}, min_words=0, lexicon={"good": 1}
    )
    assert scores(scorer, "Red fan.\n\nGood fan.").tolist() == [-np.inf, 1]
