import numpy as np
import pytest
from sklearn.base import BaseEstimator

from sknlpsim.summarization import OpinionSummarizer, Topic

RULES = ["coverage", "threshold", "mmr", "clustering", "qr"]
SCORES = {
    "The battery lasts all day.": 1.0,
    "The battery lasts all day long.": 0.9,
    "The screen is too dim.": 0.6,
    "The keys feel cheap.": 0.5,
    "The box was brown.": 0.1,
}
BATTERY, BATTERY_AGAIN, SCREEN, KEYS, BOX = SCORES


class GivenScores(BaseEstimator):
    def __init__(self, scores):
        self.scores = scores

    def fit(self, X, y=None):
        return self

    def predict(self, X):
        return [self.scores[sentence.text] for sentence in X]


def chosen(scores=SCORES, documents=None, **parameters):
    parameters = {"scorer": GivenScores(scores), "order": "score", **parameters}
    topic = Topic(documents or list(scores), lang="en")
    return [s.text for s in OpinionSummarizer(**parameters).fit_transform([topic])[0]]


@pytest.mark.parametrize("selection", RULES)
def test_new_subject_beats_a_better_scored_paraphrase(selection):
    assert chosen(selection=selection, max_words=11) == [BATTERY, SCREEN]


@pytest.mark.parametrize("selection", RULES)
def test_negative_scores_rank_like_any_others(selection):
    scores = {text: score - 5 for text, score in SCORES.items()}
    assert chosen(scores, selection=selection, max_words=11) == [BATTERY, SCREEN]


@pytest.mark.parametrize("selection", RULES)
def test_sentence_that_does_not_fit_gives_way_to_one_that_does(selection):
    assert chosen(selection=selection, max_words=9) == [BATTERY, KEYS]


@pytest.mark.parametrize("selection", RULES)
def test_same_sentence_in_forty_documents_is_chosen_once(selection):
    documents = [f"{BATTERY} {SCREEN}", f"However, {BATTERY.lower()}"] * 20
    summarizer = OpinionSummarizer(selection=selection, threshold=1, diversity=0)
    [summary] = summarizer.fit_transform([Topic(documents)])
    assert sorted(s.edited for s in summary) == [BATTERY, SCREEN]


def test_lax_threshold_and_no_diversity_follow_the_scores():
    assert chosen(selection="threshold", threshold=1) == list(SCORES)
    assert chosen(selection="mmr", diversity=0) == list(SCORES)


def test_clustering_takes_the_centre_of_the_heaviest_group():
    scores = {
        "A dim screen here.": 1.0,
        "Battery life is long.": 0.8,
        "Battery life is long indoors.": 0.9,
        "Battery life is long outdoors.": 0.9,
        BOX: 0.0,
    }
    assert chosen(scores, selection="clustering", threshold=0.3, max_sentences=2) == [
        "Battery life is long.",
        "A dim screen here.",
    ]


def test_coverage_does_not_pad_the_last_words_with_a_poor_sentence():
    scores = {BATTERY: 1.0, SCREEN: 0.6, BOX: 0.1}
    assert chosen(scores, max_words=9) == [BATTERY]
    assert chosen(scores, max_words=14) == [BATTERY, SCREEN, BOX]


def test_fragments_are_chosen_only_if_there_is_nothing_else():
    assert chosen({"Thanks!": 9, "So it is then.": 9, BOX: 1}) == [BOX]
    assert chosen({"Great food.": 2, BOX: 1}) == ["Great food.", BOX]
    assert chosen({"Thanks!": 1}) == ["Thanks!"]


def test_own_rule_is_kept_within_the_budget():
    def worst_first(scores, vectors, lengths):
        return np.r_[scores.argmin(), scores.argsort()]

    assert chosen(selection=worst_first, max_words=9) == [BOX, KEYS]


def test_minus_infinity_rules_a_sentence_out_and_nan_is_refused():
    assert chosen({BOX: -np.inf, KEYS: 0}) == [KEYS]
    with pytest.raises(ValueError, match=r"each sentence of X\[0\]"):
        chosen({BOX: np.nan})


@pytest.mark.parametrize("selection", ["clustering", "qr"])
def test_too_many_pairs_are_refused(selection):
    scores = {f"Part {number} broke.": 1 for number in range(3001)}
    with pytest.raises(ValueError, match=r"limit is 3,000. Lower max_words"):
        chosen(scores, selection=selection, max_words=2000)


@pytest.mark.parametrize(
    ("order", "expected"),
    [("score", "ABCD"), ("source", "BDAC"), ("coherent", "DACB")],
)
def test_order_of_sentences(order, expected):
    texts = {
        "A": "The battery is weak.",
        "B": "The screen is dim.",
        "C": "A spare battery costs little.",
        "D": "It came on Monday.",
    }
    scores = dict(zip(texts.values(), [4, 3, 2, 1], strict=True))
    documents = [texts["B"], f"{texts['D']} {texts['A']}", texts["C"]]
    found = chosen(scores, documents, selection="threshold", order=order)
    assert found == [texts[letter] for letter in expected]
