import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from threadpoolctl import threadpool_limits

from sknlpsim.metric_learning import MetricLearner, _moments
from sknlpsim.metric_learning._operators import SparseCovariances, conjugate_gradients
from tests.metric_learning.samples import bags_of_words, blobs, naive_covariances


def covariances_of(X, y):
    return SparseCovariances(sparse.csr_matrix(X), y, np.full(len(y), 1 / len(y)))


def test_largest_entry_of_each_component_is_positive():
    components = MetricLearner().fit(*blobs()).components_
    assert_allclose(components.max(axis=1), np.abs(components).max(axis=1))


def test_tight_feature_is_shrunk_towards_a_hundredth_of_its_total_variance():
    learner = MetricLearner(shrinkage=1).fit([[-21], [-19], [19], [21]], [0, 0, 1, 1])
    within, between = 1, 400
    shrunk = (within + between) / 100
    expected = 1.01 / shrunk - 1 / (shrunk + between)
    assert learner.get_mahalanobis_matrix().item() == pytest.approx(expected)


def test_axes_that_separate_nothing_come_in_order_of_variance():
    mapped = MetricLearner().fit_transform(*blobs(n_clusters=2))
    assert (np.diff(mapped[:, 1:].var(axis=0)) < 0).all()


def test_sparse_product_is_that_of_the_total_covariance():
    X, y = bags_of_words(n_features=20)
    product = covariances_of(X, y).total(np.eye(20))
    assert_allclose(product, np.cov(X.toarray().T, bias=True), atol=1e-12)


def test_sparse_factors_are_those_of_the_covariance_between_clusters():
    X, y = bags_of_words(n_features=20)
    covariances = covariances_of(X, y)
    _, between = naive_covariances(X.toarray(), y)
    factor = covariances.to_clusters(np.eye(20))
    assert_allclose(factor.T @ factor, between, atol=1e-12)
    assert_allclose(covariances.from_clusters(np.eye(4)), factor.T, atol=1e-12)


def test_wide_column_is_scaled_to_a_deviation_of_two_typical_entries():
    X = [[3, 0, 0], [3, 3, 0], [0, 3, 100], [0, 0, 100]]
    covariances = covariances_of(X, np.array([0, 0, 1, 1]))
    assert_allclose(np.sqrt(covariances.total_variances), [1.5, 1.5, 2 * 3])


def test_conjugate_gradients_need_one_step_for_each_unknown():
    matrix = np.array([[4.0, 3, 2], [3, 4, 3], [2, 3, 5]])
    steps = []

    def multiply(vectors):
        steps.append(vectors)
        return matrix @ vectors

    solution = conjugate_gradients(multiply, matrix.diagonal(), np.eye(3))
    assert_allclose(solution, np.linalg.inv(matrix))
    assert len(steps) == 3


def test_scatter_is_the_same_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(_moments, "BATCH_ROWS", 3)
    X, y = blobs()
    centroids = np.array([X[y == label].mean(axis=0) for label in np.unique(y)])
    scatters = []
    for n_threads in 1, 2:
        with threadpool_limits(n_threads):
            scatters.append(_moments.within_scatter(X, y, centroids, np.ones(len(y))))
    np.testing.assert_array_equal(*scatters)
    assert_allclose(scatters[0] / len(y), naive_covariances(X, y)[0])
