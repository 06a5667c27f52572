from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy import sparse
from scipy.special import gammaln
from sklearn.feature_extraction.text import TfidfVectorizer

from sknlpsim.datasets import make_segmented_documents
from sknlpsim.segmentation import TopicSegmenter
from sknlpsim.segmentation._costs import (
    add_scatter_costs,
    add_word_costs,
)
from sknlpsim.segmentation._search import (
    boundary_log_odds,
    empty_band,
    search,
)
from sknlpsim.segmentation._sentences import count_terms
from sknlpsim.segmentation.cohesion import _gap_features
from sknlpsim.segmentation.cohesion._priors import overlap
from tests.contract import assert_same_rows
from tests.segmentation.samples import BREAD, STORM, X, Y

BAND = np.random.default_rng(0).normal(size=(9, 4)).astype(np.float32)


def all_segmentations(penalty):
    """The cost of every segmentation that BAND allows."""
    return {
        cuts: sum(BAND[end - 1, end - 1 - start] for start, end in runs) + penalty * k
        for k in range(9)
        for cuts in combinations(range(1, 9), k)
        for runs in [list(pairwise([0, *cuts, 9]))]
        if max(end - start for start, end in runs) <= 4
    }


@pytest.mark.parametrize("penalty", [0.0, 0.5, 9.0])
def test_search_equals_brute_force(penalty):
    costs = all_segmentations(penalty)
    assert tuple(search(BAND, penalty, None)) == min(costs, key=costs.get)


@pytest.mark.parametrize("n_segments", [3, 5, 9])
def test_search_for_a_count_equals_brute_force(n_segments):
    costs = {c: v for c, v in all_segmentations(0).items() if len(c) == n_segments - 1}
    found = search(BAND, 0.0, n_segments)
    assert tuple(found) == min(costs, key=costs.get)


def test_log_odds_equal_brute_force():
    costs = all_segmentations(0.5)
    expected = [
        min(cost for cuts, cost in costs.items() if gap not in cuts)
        - min(cost for cuts, cost in costs.items() if gap in cuts)
        for gap in range(1, 9)
    ]
    np.testing.assert_allclose(boundary_log_odds(BAND, 0.5), expected, atol=1e-5)


def test_word_cost_is_the_dirichlet_multinomial():
    rng = np.random.default_rng(0)
    present, priors = rng.random((12, 6)) < 0.4, rng.random(6) + 0.1
    total, costs = priors.sum(), empty_band(12, 5)
    add_word_costs(costs, sparse.csr_matrix(present), priors, total, once=True)
    for last, extra in [(0, 0), (4, 4), (9, 2), (11, 4)]:
        counts = present[last - extra : last + 1].sum(axis=0)
        likelihood = (gammaln(counts + priors) - gammaln(priors)).sum()
        likelihood -= gammaln(counts.sum() + total) - gammaln(total)
        shared = counts @ np.log(priors / total)
        assert costs[last, extra] == pytest.approx(shared - likelihood, abs=1e-5)


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_matrix])
def test_vector_cost_is_the_scatter(container):
    vectors, costs = np.random.default_rng(0).normal(size=(300, 3)), empty_band(300, 20)
    add_scatter_costs(costs, container(vectors))
    for last, extra in [(0, 0), (19, 19), (256, 19), (299, 5)]:
        rows = vectors[last - extra : last + 1]
        scatter = ((rows - rows.mean(axis=0)) ** 2).sum()
        assert costs[last, extra] == pytest.approx(scatter, abs=1e-4)


def test_overlap_compares_matches_across_and_within():
    counts = count_terms([list("ab"), list("ac"), list("bd"), list("de")])
    # Across, 1 of 16 pairs match; within, 4 of 16 ordered pairs. One is added to each.
    assert overlap(counts, np.array([2])) == pytest.approx((2 / 17) / (5 / 17))


@pytest.mark.parametrize("vectorizer", [None, TfidfVectorizer()])
def test_count_is_estimated(vectorizer):
    assert TopicSegmenter(vectorizer=vectorizer).fit(X).score(X, Y) > 0.9


@pytest.mark.parametrize("vectorizer", [None, TfidfVectorizer()])
def test_one_topic_gets_no_boundary(vectorizer):
    documents, _ = make_segmented_documents(
        5, n_segments=1, segment_length=(20, 80), random_state=0
    )
    segments = TopicSegmenter(vectorizer=vectorizer).fit_transform(documents)
    assert [len(row) for row in segments] == [1] * 5


@pytest.mark.parametrize("y", [None, Y[:8]], ids=["untrained", "trained"])
def test_higher_penalty_gives_fewer_segments(y):
    segmenter = TopicSegmenter(learn_boundaries=True).fit(X[:8], y)
    low, usual, high = (
        len(segmenter.set_params(penalty=penalty).transform(X[8:9])[0])
        for penalty in (1e-4, 1, 1e4)
    )
    assert low > usual > high == 1


def test_book_is_cut_as_well_as_a_page():
    book, y = make_segmented_documents(1, n_segments=400, n_topics=200, random_state=0)
    assert TopicSegmenter().fit(book).score(book, y) > 0.95


def test_given_count_lifts_the_bound_on_a_segments_length():
    book, y = make_segmented_documents(
        1, n_segments=2, segment_length=(1010, 1100), sentence_length=3, random_state=0
    )
    assert TopicSegmenter(n_segments=2).fit(book).score(book, y) > 0.99


def test_cue_words_are_learned_from_labels():
    documents, _ = make_segmented_documents(
        40, n_segments=1, segment_length=(30, 30), random_state=0
    )
    opens = np.random.default_rng(0).random((40, 30)) < 0.12
    for row, index in zip(*np.nonzero(opens), strict=True):
        documents[row][index] = "Anyway, " + documents[row][index]
    y = opens.cumsum(axis=1)
    trained = TopicSegmenter().fit(documents[:30], y[:30])
    assert trained.score(documents[30:], y[30:]) > 0.85
    assert trained.fit(documents[:30]).score(documents[30:], y[30:]) < 0.7


def test_labels_without_a_boundary_are_refused():
    with pytest.raises(ValueError, match="y must show both"):
        TopicSegmenter().fit([STORM], [[0, 0, 0]])


def test_defaults_beat_no_boundary_on_wikipedia(corpus):
    records = corpus("segmentation/wiki300.jsonl.gz")[:60]
    documents = [record["sentences"] for record in records]
    y = [
        np.arange(len(r["segment_lengths"])).repeat(r["segment_lengths"])
        for r in records
    ]
    scores = [
        TopicSegmenter(n_segments=n).fit(documents).score(documents, y)
        for n in (None, 1)
    ]
    assert scores[0] > scores[1]


@pytest.mark.parametrize(
    "flags", [[1, 0, 0, 1, 0, 0], [False, False, True, False, False, False]]
)
def test_boundary_flags_as_labels_get_a_warning(flags):
    with pytest.warns(UserWarning, match="0/1 boundary flags"):
        TopicSegmenter().fit([STORM + BREAD], [flags])
    TopicSegmenter().fit([STORM + BREAD], [[0, 0, 1, 1, 0, 0]])


def test_a_new_feature_cannot_shift_the_learned_weights(monkeypatch):
    X, y = make_segmented_documents(4, n_segments=3, random_state=0)
    segmenter = TopicSegmenter(learn_boundaries=True).fit(X, y)
    expected, original = segmenter.predict(X), _gap_features._cosines
    monkeypatch.setattr(
        _gap_features,
        "_cosines",
        lambda name, rows: {"new": np.arange(rows.shape[0] - 1)} | original(name, rows),
    )
    assert_same_rows(segmenter.predict(X), expected)
