import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from sklearn.datasets import load_wine
from sklearn.metrics import rand_score

from sknlpsim.metric_learning import MetricLearner
from sknlpsim.metrics import r_precision
from tests.metric_learning.samples import blobs, naive_covariances


@pytest.mark.parametrize(
    ("n_rows", "shrinkage", "share"),
    [
        # Three centroids leave 4, 20 and 200 free rows for the five features.
        (7, 0.5, 0.5),
        (23, 0.5, 5 / (5 + 20)),
        (23, 0.8, 4 * 5 / (4 * 5 + 20)),
        (203, 0.5, 0.15),
        (203, 0.9, 9 * 15 / (9 * 15 + 100)),
        (203, 0.05, 0.05),
        (203, 0, 0),
        (203, 1, 1),
    ],
)
def test_matrix_follows_the_formula(n_rows, shrinkage, share):
    X, y = blobs(n_rows)
    # Standardised within clusters, no column is small enough to be distrusted.
    X /= np.sqrt(naive_covariances(X, y)[0].diagonal())
    within, between = naive_covariances(X, y)
    shrunk = (1 - share) * within + share * np.diag(within.diagonal())
    # Weighing whitened axes by b / (1 + b) + 0.01, without the eigenvectors.
    expected = 1.01 * np.linalg.inv(shrunk) - np.linalg.inv(shrunk + between)
    learner = MetricLearner(shrinkage=shrinkage).fit(X, y)
    assert_allclose(learner.get_mahalanobis_matrix(), expected)


def test_transform_turns_the_learned_distance_into_the_euclidean():
    X, y = blobs()
    learner = MetricLearner().fit(X, y)
    expected = pdist(X, "mahalanobis", VI=learner.get_mahalanobis_matrix())
    assert_allclose(pdist(learner.transform(X)), expected)


def test_output_is_centred_on_the_training_mean():
    assert_allclose(MetricLearner().fit_transform(*blobs()).mean(axis=0), 0, atol=1e-12)


def test_units_and_origin_of_columns_do_not_matter():
    X, y = blobs()
    unscaled = X * [1e-6, 1, 1e6, 1, 1] + [0, 0, 0, 1e8, 0]
    assert_allclose(
        pdist(MetricLearner().fit_transform(unscaled, y)),
        pdist(MetricLearner().fit_transform(X, y)),
        rtol=1e-6,
    )


def test_fewer_components_are_the_leading_ones():
    X, y = blobs()
    assert_allclose(
        MetricLearner(n_components=3).fit_transform(X, y),
        MetricLearner().fit_transform(X, y)[:, :3],
    )


def test_feature_that_is_constant_within_classes_keeps_them_apart():
    X = [[0, 0], [1, 0], [0, 5], [1, 5]]
    a, b, c, _ = MetricLearner().fit_transform(X, [0, 0, 1, 1])
    assert np.linalg.norm(a - c) > 10 * np.linalg.norm(a - b) > 0


@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_constant_and_dead_columns_get_no_weight(dtype):
    X, y = blobs()
    X = np.c_[X, np.full(len(X), 0.1), 1e-33 * X[::-1, 0]].astype(dtype)
    assert not MetricLearner().fit(X, y).components_[:, -2:].any()


def test_doubling_a_weight_equals_repeating_the_cluster():
    X, y = blobs()
    repeated = MetricLearner().fit(np.r_[X, X[y == 1]], np.r_[y, y[y == 1]])
    weighted = MetricLearner(cluster_weight={1: 2}).fit(X, y)
    assert_allclose(weighted.transform(X), repeated.transform(X), atol=1e-9)


@pytest.mark.parametrize(
    ("learner", "least"),
    [
        (MetricLearner(), 0.96),
        (MetricLearner(objective="distortion", shrinkage=0), 0.97),
    ],
)
def test_kmeans_finds_the_cultivars_in_unscaled_wine(learner, least):
    X, y = load_wine(return_X_y=True)
    found = KMeans(3, n_init=5, random_state=0).fit_predict(learner.fit_transform(X, y))
    assert rand_score(y, found) >= least


@pytest.mark.parametrize("scale", [1e-18, 1, 1e18])
@pytest.mark.parametrize("n_columns", [1, 20])
def test_columns_of_noise_do_no_harm_in_any_unit(scale, n_columns):
    X, y = load_wine(return_X_y=True)
    times = 1.7 + np.random.default_rng(0).random((len(X), n_columns)) / 30
    alone = r_precision(y, MetricLearner().fit_transform(X, y))
    mapped = MetricLearner().fit_transform(np.c_[X, times * scale], y)
    assert r_precision(y, mapped) > alone - 0.002


def test_few_rows_of_a_few_classes_leave_other_classes_their_neighbours():
    random, y = np.random.default_rng(0), np.arange(400) % 20
    X = random.normal(size=(400, 150)) + 0.6 * random.normal(size=(20, 150))[y]
    mapped = MetricLearner().fit(X[y < 3][:30], y[y < 3][:30]).transform(X)
    others, known = y >= 3, (y < 3) & (np.arange(400) >= 200)
    plain = r_precision(y[others], X[others])
    assert r_precision(y[others], mapped[others]) > plain - 0.15
    assert r_precision(y[known], mapped[known]) >= r_precision(y[known], X[known])
