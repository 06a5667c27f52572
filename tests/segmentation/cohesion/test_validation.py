import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import make_pipeline

from sknlpsim import MetricLearner, TopicSegmenter
from sknlpsim.metrics import pk
from sknlpsim.segmentation._sentences import Sentences, find_boundaries
from sknlpsim.segmentation.cohesion._boundary_model import (
    fit_validated_model,
    gap_log_odds,
    held_out_log_odds,
    learned_boundaries,
    stacked,
)
from sknlpsim.segmentation.cohesion._gap_features import GapFeatures, gap_features
from sknlpsim.text import as_documents
from tests.contract import assert_same_rows
from tests.segmentation.samples import BREAD, STORM, X, Y

LABELS = [np.repeat([0, 1], [start, 40 - start]) for start in range(2, 38, 3)]
WRONG = [np.arange(2, 40, 2)] * len(LABELS)


def described(measure):
    return [
        GapFeatures({"only": measure(row)}, sparse.csr_matrix((39, 1)))
        for row in LABELS
    ]


def test_a_model_that_beats_the_untrained_search_is_kept():
    features = described(np.diff) * 8
    model, errors = fit_validated_model(stacked(features), LABELS * 8, WRONG * 8, None)
    assert errors["learned"] == 0
    assert learned_boundaries(gap_log_odds(model, features[3]), None).tolist() == [11]


@pytest.mark.parametrize("n_segments", [None, 2, 50])
def test_a_model_that_does_not_is_dropped(n_segments):
    features, true = described(lambda _: np.zeros(39)), [*map(find_boundaries, LABELS)]
    model, errors = fit_validated_model(stacked(features), LABELS, true, n_segments)
    assert model is None
    assert errors["untrained"] == 0


def test_a_win_within_the_noise_is_not_enough():
    features, true = described(np.diff) * 8, [*map(find_boundaries, LABELS * 8)]
    model, errors = fit_validated_model(
        stacked(features), LABELS * 8, [true[0] + 1, *true[1:]], None
    )
    assert errors["learned"] < errors["untrained"]
    assert model is None


@pytest.mark.parametrize(("n_documents", "is_kept"), [(8, False), (24, True)])
def test_a_small_win_counts_only_on_many_documents(n_documents, is_kept):
    labels = [np.repeat([0, 1, 2, 3], 10)] * n_documents
    gaps = GapFeatures({"only": np.diff(labels[0])}, sparse.csr_matrix((39, 1)))
    untrained = [np.array([10, 20, 32])] * n_documents
    model, errors = fit_validated_model(
        stacked([gaps] * n_documents), labels, untrained, 4
    )
    assert (errors["learned"], errors["untrained"]) == pytest.approx((0, 4 / 35))
    assert (model is not None) == is_kept


def test_where_nothing_helps_no_cut_is_made():
    features = described(lambda _: np.zeros(39))
    model, errors = fit_validated_model(stacked(features), LABELS, WRONG, None)
    expected = np.mean([pk(row, 0 * row) for row in LABELS])
    assert errors["learned"] == errors["no boundary"] == pytest.approx(expected)
    assert not len(learned_boundaries(gap_log_odds(model, features[0]), None))


def test_held_out_odds_do_not_see_their_own_labels():
    rng = np.random.default_rng(0)
    features = GapFeatures({"only": rng.random(50)}, sparse.csr_matrix((50, 1)))
    truth = rng.random(50) < 0.3
    before = held_out_log_odds(features, truth)
    after = held_out_log_odds(features, truth ^ (np.arange(50) < 10))
    assert (before == after).tolist() == [True] * 10 + [False] * 40


def test_too_few_labels_to_validate_leave_it_untrained():
    y = [[0, 1, 1, 1, 1, 1]]
    segmenter = TopicSegmenter().fit([STORM + BREAD], y)
    assert segmenter.validation_pk_ == {}
    assert_same_rows(segmenter.predict(X[:2]), TopicSegmenter().fit_predict(X[:2]))


def test_validation_reports_the_untrained_error():
    errors = TopicSegmenter().fit(X[:4], Y[:4]).validation_pk_
    untrained = TopicSegmenter().fit(X[:4]).score(X[:4], Y[:4])
    assert errors["untrained"] == pytest.approx(1 - untrained)


def test_gaps_know_how_near_the_untrained_cut_is():
    (document,) = as_documents([STORM + BREAD], allow_sentences=True)
    measures = gap_features(Sentences(document), None).measures
    assert np.log(measures["cut_within_1"]) == pytest.approx([-2, -1, 0, -1, -2])


def test_labels_can_train_the_vectorizer_alone():
    metric = make_pipeline(TfidfVectorizer(), MetricLearner(n_components=6))
    segmenter = TopicSegmenter(vectorizer=metric, learn_boundaries=False)
    segmenter.fit(X[:8], Y[:8])
    frozen = TopicSegmenter(vectorizer=FrozenEstimator(segmenter.vectorizer_))
    assert_same_rows(segmenter.predict(X[8:]), frozen.fit_predict(X[8:]))
    assert segmenter.validation_pk_ == {}
