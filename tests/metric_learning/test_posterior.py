"""PosteriorEmbedding."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn import config_context
from sklearn.datasets import load_wine
from sklearn.feature_extraction.text import HashingVectorizer, TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.svm import LinearSVC

from sknlpsim import MetricLearner, PosteriorEmbedding
from sknlpsim._core.estimator import logistic_regression
from sknlpsim.metrics import r_precision
from tests.contract import with_scikit_learn_checks
from tests.metric_learning.samples import bags_of_words

X, y = load_wine(return_X_y=True)


@with_scikit_learn_checks(
    PosteriorEmbedding(), PosteriorEmbedding(classifier=GaussianNB())
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_cosine_is_the_bhattacharyya_coefficient():
    embedding = PosteriorEmbedding(classifier=KNeighborsClassifier(4))
    embedding.fit(np.arange(8)[:, None], list("aaabbbcc"))
    # The four nearest are "aaab" and "bbcc".
    left, right = embedding.transform([[0], [7]])
    assert_allclose(left**2, [3 / 4, 1 / 4, 0])
    assert left @ right == pytest.approx(np.sqrt(1 / 4 * 2 / 4))
    assert embedding.classes_.tolist() == ["a", "b", "c"]


@pytest.mark.parametrize("as_input", [np.asarray, sparse.csr_matrix])
def test_unlabelled_rows_are_ignored(as_input):
    labels = np.where(np.arange(len(y)) % 2, -1, y)
    both = PosteriorEmbedding().fit(as_input(X), labels)
    alone = PosteriorEmbedding().fit(as_input(X[::2]), y[::2])
    assert_allclose(both.transform(as_input(X)), alone.transform(as_input(X)))


def test_the_units_of_dense_columns_do_not_matter():
    units = np.logspace(-4, 4, X.shape[1])
    rows = [PosteriorEmbedding().fit_transform(Z, y) for Z in (X, X * units)]
    assert_allclose(*rows, atol=1e-3)


def test_a_frozen_classifier_keeps_its_own_classes():
    frozen = FrozenEstimator(GaussianNB().fit(X, y))
    rows = PosteriorEmbedding(classifier=frozen).fit_transform(X[y < 2], y[y < 2])
    assert_allclose(rows**2, frozen.predict_proba(X[y < 2]))


def test_it_retrieves_known_classes_better_than_the_metric():
    ours, metric = (
        r_precision(y[1::2], kind().fit(X[::2], y[::2]).transform(X[1::2]))
        for kind in (PosteriorEmbedding, MetricLearner)
    )
    assert ours > metric


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="CalibratedClassifierCV"):
        PosteriorEmbedding(classifier=LinearSVC()).fit(X, y)
    with pytest.raises(ValueError, match=r"X\[5\] contains NaN"):
        PosteriorEmbedding().fit(np.where(X[5, 12] == X, np.nan, X), y)
    pairs = sparse.eye(20_000, format="csr"), np.arange(20_000) // 2
    with pytest.raises(ValueError, match="use MetricLearner"):
        PosteriorEmbedding().fit(*pairs)


@pytest.mark.parametrize("model", [MetricLearner(), PosteriorEmbedding()])
@pytest.mark.parametrize("vectorizer", [TfidfVectorizer(), HashingVectorizer()])
def test_a_text_without_a_known_word_resembles_nothing(vectorizer, model):
    texts = [
        "I lost my card",
        "my card was stolen",
        "show my balance",
        "I need my balance",
    ]
    pipeline = make_pipeline(vectorizer, model).fit(texts, [0, 0, 1, 1])
    cosines = cosine_similarity(pipeline.transform(["tell me a joke", "card", *texts]))
    assert cosines[0].tolist() == [0] * 6
    assert cosines[1, 2:4].min() > cosines[1, 4:].max()


def test_minus_one_and_one_are_two_classes():
    signed = PosteriorEmbedding().fit(X, np.where(y == 0, -1, 1))
    assert signed.classes_.tolist() == [-1, 1]
    assert_allclose(signed.transform(X), PosteriorEmbedding().fit_transform(X, y > 0))


@pytest.mark.parametrize("kind", [MetricLearner, PosteriorEmbedding])
def test_a_million_empty_columns_change_nothing_and_cost_little(kind):
    narrow, labels = bags_of_words(n_clusters=30)
    wide = sparse.hstack([sparse.csr_matrix((len(labels), 2**20)), narrow], "csr")
    model = kind().fit(wide, labels)
    expected = kind().fit_transform(narrow, labels)
    assert_allclose(model.transform(wide), expected, atol=1e-6)
    # Weights for every column would take 800 MB.
    assert len(pickle.dumps(model)) < 20e6


def test_it_predicts_the_most_probable_class_and_scores_the_labelled_rows():
    model = PosteriorEmbedding(classifier=KNeighborsClassifier(3))
    model.fit(np.arange(7)[:, None], [*"aabbbb", None])
    assert_allclose(model.predict_proba([[0], [6]]), [[2 / 3, 1 / 3], [0, 1]])
    assert model.predict([[0], [6]]).tolist() == ["a", "b"]
    rows, truth = [[0], [0], [0], [6]], ["a", None, -1, "a"]
    assert model.score(rows, truth, sample_weight=[3, 1, 1, 1]) == 3 / 4
    with pytest.raises(ValueError, match="no labelled row"):
        model.score(rows, [None] * 4)


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize(
    "classifier", [None, make_pipeline(StandardScaler(), LogisticRegression())]
)
def test_weights_repeat_rows(classifier, routing):
    weights, model = np.arange(len(y)) % 3, PosteriorEmbedding(classifier=classifier)
    expected = model.fit(X.repeat(weights, axis=0), y.repeat(weights)).transform(X)
    with config_context(enable_metadata_routing=routing):
        assert_allclose(model.fit(X, y, weights).transform(X), expected, atol=1e-6)


def test_weights_that_the_classifier_cannot_take_are_refused():
    model = PosteriorEmbedding(classifier=KNeighborsClassifier())
    with pytest.raises(ValueError, match="takes no sample_weight"):
        model.fit(X, y, sample_weight=1 + y)


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("is_sparse", [False, True])
def test_the_default_is_the_mean_of_two_pipelines(n_classes, is_sparse):
    rows, labels = bags_of_words(60, 40, n_classes)
    rows = 3 * (rows if is_sparse else rows.toarray())
    given = make_pipeline(
        Normalizer() if is_sparse else StandardScaler(),
        logistic_regression(30 if is_sparse else 30 / 40),
    )
    mapped = make_pipeline(MetricLearner(), Normalizer(), logistic_regression(10))
    both = [one.fit(rows, labels).predict_proba(rows) for one in (given, mapped)]
    model = PosteriorEmbedding().fit(rows, labels)
    assert_allclose(model.predict_proba(rows), np.mean(both, axis=0), atol=1e-6)
    assert model.classifier_.score(rows, labels) == model.score(rows, labels)
