from math import log, log2, sqrt

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sknlpsim.summarization import Topic
from sknlpsim.summarization.features._measures import (
    query_matches,
    relevance,
    spread,
    term_weights,
)
from sknlpsim.summarization.features._term_table import (
    merge_histories,
    reference_shares,
    term_features,
    topic_history,
)
from sknlpsim.summarization.topics._analysis import Analysis


def analysed(*documents, query=""):
    return Analysis(Topic(documents, query, lang="en"), "X[0]")


REVIEW = analysed("Loud fan. Fan fan. Lamp. Cord. Plug.", query="loud fan")
LOUD, FAN = sqrt(log(6 / 1.5)), sqrt(log(6 / 2.5))
MATCHES = np.array([LOUD + FAN, FAN, 0, 0, 0])


def test_query_word_counts_once_by_the_root_of_its_rarity():
    assert_allclose(query_matches(REVIEW), MATCHES)


def test_value_spreads_under_a_gaussian_for_three_widths():
    found = spread(analysed("Lamp. " * 9), np.eye(9)[0], 2)
    assert_allclose(found, np.r_[np.exp(-(np.arange(7) ** 2) / 8), 0, 0])


def test_relevance_mixes_own_matches_neighbours_and_general_interest():
    distances = np.subtract.outer(np.arange(5), np.arange(5))
    window = np.where(distances, 0.2 * np.exp(-(distances**2) / 32), 1)
    asked = (window @ MATCHES) ** 2
    assert_allclose(relevance(REVIEW), 0.8 * asked / asked.sum() + 0.2 / 5)


def test_term_weighs_by_its_share_its_recurrence_and_its_kind():
    once, often = 0.1 * sqrt(1 / 20), sqrt(19 / 20)
    words = {"the": 0.01 * once, "fan": 0.15 * once, "it": 0.01 * often}
    words["is"] = words["it"]
    pairs = {"the fan": once, "it is": 0.6 * often}
    found = term_weights(analysed("The fan.", *["It is."] * 19))
    assert_allclose(found, [*words.values(), *pairs.values()])


def test_history_holds_the_share_of_references_that_use_a_term():
    topic = analysed("Loud fan.")
    history = topic_history(topic, ["Loud fan.", "Fan, fan.", "Fan.", "Lamp."])
    assert reference_shares(topic, history).tolist() == [1 / 4, 3 / 4, 1 / 4]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("seen", 1 / 3),
        ("used", (1 / 2 + 1) / 3),
        ("use_rate", (1 / 2) / (1 + 2)),
        ("keyness", (1 / 4) / (1 / 2 / 3 + 0.1 / 4)),
    ],
)
def test_term_is_described_by_what_other_topics_did_with_it(name, expected):
    history = merge_histories(
        [
            topic_history(analysed("Fan.", "Lamp."), ["Fan.", "Lamp."]),
            topic_history(analysed("Cord."), ["Fan."]),
            topic_history(analysed("Plug."), ["Plug."]),
        ]
    )
    table = term_features(analysed("Fan.", "Lamp.", "Cord.", "Plug."), history)
    assert table[name][0] == round(4 * log2(expected))
