import numpy as np
import pytest
from nltk.tokenize import texttiling
from numpy.testing import assert_allclose

from sknlpsim.datasets import make_segmented_documents
from sknlpsim.segmentation import TextTilingSegmenter
from sknlpsim.segmentation._sentences import find_boundaries, number_terms
from sknlpsim.segmentation._texttiling import (
    depth_scores,
    gap_scores,
    smooth,
    valleys,
)
from sknlpsim.text import stop_words
from tests.segmentation.samples import BREAD, STORM

STOP_WORDS = stop_words("en")


def sentences_of_ten(seed):
    """Forty sentences of ten words, on four subjects that overlap."""
    rng = np.random.default_rng(seed)
    names = [f"zo{a}{b}" for a in "abcde" for b in "abcdef"]
    return [
        " ".join(rng.choice(["the", "of", *names[start : start + 12]], 10))
        for start in np.repeat([0, 6, 12, 18], [9, 13, 7, 11])
    ]


def by_nltk(sentences, run_length, block_size, policy=texttiling.HC):
    return texttiling.TextTilingTokenizer(
        run_length,
        block_size,
        stopwords=STOP_WORDS,
        cutoff_policy=policy,
        demo_mode=True,
    ).tokenize("\n\n".join(sentences))


@pytest.mark.parametrize(("run_length", "block_size"), [(20, 10), (7, 4), (30, 1)])
def test_scores_equal_nltks(run_length, block_size):
    sentences = sentences_of_ten(run_length)
    raw, smoothed, depths, _ = by_nltk(sentences, run_length, block_size)
    terms, words, _ = number_terms([text.split() for text in sentences])
    is_content = np.array([term not in STOP_WORDS for term in terms])
    scores = gap_scores(words, is_content, run_length, block_size)
    assert_allclose(scores, raw)
    assert_allclose(smooth(scores), smoothed)
    assert_allclose(depth_scores(smooth(scores)), depths, atol=1e-12)


@pytest.mark.parametrize(
    ("cutoff", "policy"), [("conservative", texttiling.HC), ("liberal", texttiling.LC)]
)
def test_boundaries_are_nltks_that_have_any_depth(cutoff, policy):
    sentences = sentences_of_ten(0)
    *_, depths, chosen = by_nltk(sentences, 10, 4, policy)
    segmenter = TextTilingSegmenter(run_length=10, block_size=4, cutoff=cutoff)
    labels = segmenter.fit_predict([{"text": sentences, "lang": "en"}])[0]
    assert np.diff(labels).tolist() == (np.multiply(depths, chosen) > 0).tolist()


def test_depth_climbs_over_level_ground():
    scores = np.array([0.0, 9, 5, 5, 1, 4, 4, 6, 2])
    assert depth_scores(scores).tolist() == [0, 0, 4, 4, 13, 2, 2, 0, 0]


def test_valleys_come_deepest_first_and_four_apart():
    depths = np.array([0.0, 5, 0, 0, 7, 9, 0, 0, 6, 2, 0, 0, 0, 1])
    assert valleys(depths, 1.5).tolist() == [5, 1, 9]


def test_a_valley_moves_to_the_nearest_sentence_end():
    # The subject changes at word 205, and the nearest gap between runs is at 200.
    sentences = ["storm harbour ship sea wind"] * 38 + ["storm harbour ship " * 5]
    sentences += ["dough oven bread flour salt"] * 40
    labels = TextTilingSegmenter(n_segments=2).fit_predict([sentences])[0]
    assert find_boundaries(labels).tolist() == [39]


@pytest.mark.parametrize("n_segments", [1, 2, 17, 60])
def test_any_given_count_is_met(n_segments):
    labels = TextTilingSegmenter(n_segments=n_segments).fit_predict(
        [(STORM + BREAD) * 10]
    )
    assert labels[0][-1] + 1 == n_segments


def test_long_planted_segments_are_found():
    X, y = make_segmented_documents(
        4, n_segments=4, segment_length=(20, 30), random_state=0
    )
    assert TextTilingSegmenter(n_segments=4).fit(X).score(X, y) > 0.85
