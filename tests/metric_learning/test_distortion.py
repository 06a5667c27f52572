import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist
from sklearn.datasets import load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from sknlpsim.metric_learning import MetricLearner
from tests.metric_learning.samples import blobs, naive_scatter


def published(**parameters):
    return MetricLearner(objective="distortion", shrinkage=0, **parameters)


def formula(scatter):
    return np.linalg.det(scatter) ** (1 / len(scatter)) * np.linalg.inv(scatter)


def test_matrix_worked_by_hand():
    # The scatter is diag(2, 8), whose determinant has the root 4.
    learner = published().fit([[0, 0], [2, 0], [5, 0], [5, 4]], [0, 0, 1, 1])
    assert_allclose(learner.get_mahalanobis_matrix(), np.diag([2, 0.5]), atol=1e-12)


@pytest.mark.parametrize("data", [blobs(), blobs(15_000), load_wine(return_X_y=True)])
def test_matrix_follows_the_formula(data):
    M = published().fit(*data).get_mahalanobis_matrix()
    assert_allclose(M, formula(naive_scatter(*data)), rtol=1e-7)
    assert np.linalg.det(M) == pytest.approx(1)


def test_map_is_the_symmetric_root():
    X, y = blobs()
    root = published().fit(X, y).components_
    assert_allclose(root @ root, formula(naive_scatter(X, y)))
    assert_allclose(root, root.T)


def test_no_other_matrix_of_determinant_one_distorts_less():
    X, y = blobs()
    learner, scatter = published().fit(X, y), naive_scatter(X, y)
    least = np.trace(learner.get_mahalanobis_matrix() @ scatter)
    random = np.random.default_rng(0)
    for step in np.geomspace(1e-3, 10, 200):
        root = learner.components_ + step * random.normal(size=scatter.shape)
        rival = root.T @ root
        rival /= np.linalg.det(rival) ** (1 / len(rival))
        assert np.trace(rival @ scatter) > least


def test_weights_scale_each_clusters_scatter():
    X, y = blobs()
    weights = {0: 0.7, 1: 0.2, 2: 0.1}
    M = published(cluster_weight=weights).fit(X, y).get_mahalanobis_matrix()
    assert_allclose(M, formula(naive_scatter(X, y, weights)))


def test_balanced_weights_are_inverse_sizes():
    X, y = blobs()
    M = published(cluster_weight="balanced").fit(X, y).get_mahalanobis_matrix()
    assert_allclose(M, formula(naive_scatter(X, y, list(1 / np.bincount(y)))))


@pytest.mark.parametrize(("dtype", "tolerance"), [("f8", 1e-9), ("f4", 1e-3)])
def test_singular_scatter_takes_the_pseudo_inverse(dtype, tolerance):
    X, y = blobs(n_rows=9, n_features=12)
    scatter = naive_scatter(X, y)
    positive = np.linalg.eigvalsh(scatter)[-6:]
    expected = positive.prod() ** (1 / 6) * np.linalg.pinv(scatter, rcond=1e-10)
    M = published().fit(X.astype(dtype), y).get_mahalanobis_matrix()
    assert_allclose(M, expected, atol=tolerance)


def test_no_scatter_at_all_keeps_the_euclidean_metric():
    learner = published().fit([[0], [1], [1]], [0, 1, 1])
    assert_allclose(learner.get_mahalanobis_matrix(), [[1]])


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_determinant_of_300_dimensions_neither_overflows_nor_underflows(scale):
    X, y = blobs(n_rows=500, n_features=300)
    M = published().fit(scale * X, y).get_mahalanobis_matrix()
    assert_allclose(np.linalg.slogdet(M), (1, 0), atol=1e-6)


def test_shrinkage_moves_the_scatter_towards_its_diagonal():
    X, y = blobs()
    scatter = naive_scatter(X, y)
    learner = MetricLearner(objective="distortion", shrinkage=0.3).fit(X, y)
    expected = formula(0.7 * scatter + 0.3 * np.diag(scatter.diagonal()))
    assert_allclose(learner.get_mahalanobis_matrix(), expected)


def test_fewer_components_are_the_linear_discriminants():
    X, y = blobs()
    ours = pdist(published(n_components=2).fit_transform(X, y))
    theirs = pdist(LinearDiscriminantAnalysis().fit_transform(X, y))
    assert_allclose(ours / ours.mean(), theirs / theirs.mean())
