import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.exceptions import NotFittedError

from sknlpsim.metric_learning import MetricLearner
from tests.metric_learning.samples import blobs


@pytest.mark.parametrize("n_features", [5, 80])
@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"n_components": 4},
        {"cluster_weight": {2: 3}},
        {"objective": "distortion", "shrinkage": 0},
    ],
)
def test_batches_equal_one_fit(parameters, n_features):
    X, y = blobs(60, n_features)
    learner = MetricLearner(**parameters)
    # In this order the first batch has one class and later ones bring new labels.
    for rows in np.array_split(np.argsort(-y), 7):
        learner.partial_fit(X[rows], y[rows])
    expected = MetricLearner(**parameters).fit_transform(X, y)
    assert_allclose(learner.transform(X), expected, atol=1e-6)


def test_single_rows_with_string_labels_and_gaps_equal_one_fit():
    X, y = blobs(20)
    names = [-1, *(["a", "longer", "c"][label] for label in y[1:-1]), -1]
    learner = MetricLearner()
    for row, name in zip(X, names, strict=True):
        learner.partial_fit([row], [name])
    expected = MetricLearner().fit(X, [None, *y[1:-1], None])
    assert_allclose(learner.components_, expected.components_, atol=1e-9)


def test_partial_fit_continues_a_fit_and_fit_starts_afresh():
    X, y = blobs()
    learner = MetricLearner().fit(X[::-1] + 1, y).fit(X[:40], y[:40])
    learner.partial_fit(X[40:], y[40:])
    assert_allclose(learner.components_, MetricLearner().fit(X, y).components_)


def test_refused_batch_leaves_no_trace():
    X, y = blobs()
    learner = MetricLearner().partial_fit(X[:40], y[:40])
    with pytest.raises(ValueError, match="overflows"):
        learner.partial_fit(1e200 * X, y)
    learner.partial_fit(X[40:], y[40:])
    assert_allclose(learner.components_, MetricLearner().fit(X, y).components_)


def test_transform_says_what_the_batches_still_lack():
    learner = MetricLearner().partial_fit([[0], [1]], ["a", "a"])
    with pytest.raises(NotFittedError, match="one class"):
        learner.transform([[0]])


def test_sparse_batches_are_refused():
    X, y = blobs()
    with pytest.raises(ValueError, match="TruncatedSVD"):
        MetricLearner().partial_fit(sparse.csr_matrix(X), y)


def test_sparse_fit_cannot_be_continued():
    X, y = blobs()
    with pytest.raises(ValueError, match="Call fit with all"):
        MetricLearner().fit(X, y).fit(sparse.csr_matrix(X), y).partial_fit(X, y)


def test_balanced_weights_are_refused():
    with pytest.raises(ValueError, match="final cluster sizes"):
        MetricLearner(cluster_weight="balanced").partial_fit(*blobs())


@pytest.mark.parametrize("kind", [int, str])
def test_minus_one_stays_a_class_after_fit_took_it_as_one(kind):
    X, y = blobs(n_clusters=2)
    signs = (2 * y - 1).astype(kind)
    learner = MetricLearner().fit(X[:40], signs[:40])
    for label in 0, 1:
        rows = 40 + np.flatnonzero(y[40:] == label)
        learner.partial_fit(X[rows], signs[rows])
    assert_allclose(learner.transform(X), MetricLearner().fit_transform(X, y))


def test_batch_of_minus_one_and_one_does_not_make_a_class_of_unlabelled_rows():
    X, y = blobs()
    y[::5] = -1
    first = abs(y) == 1
    learner = MetricLearner().partial_fit(X[first], y[first])
    learner.partial_fit(X[~first], y[~first])
    assert_allclose(learner.transform(X), MetricLearner().fit_transform(X, y))


def test_weighted_and_wholly_unlabelled_batches_equal_one_fit():
    X, y = blobs()
    y, weights = np.where(np.arange(90) < 40, np.nan, y), 1 + np.arange(90) % 3
    learner = MetricLearner()
    for rows in np.array_split(np.arange(90), 4):
        learner.partial_fit(X[rows], y[rows], weights[rows])
    expected = MetricLearner().fit(X, y, weights).transform(X)
    assert_allclose(learner.transform(X), expected, atol=1e-9)


def test_minus_one_zero_and_one_are_refused_across_batches():
    X, _ = blobs(4)
    learner = MetricLearner().partial_fit(X, [-1, -1, 1, 1])
    with pytest.raises(ValueError, match="rename the classes"):
        learner.partial_fit(X, [0, 0, 0, 0])
