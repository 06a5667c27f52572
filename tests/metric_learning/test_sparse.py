import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg, sparse
from scipy.spatial.distance import pdist
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize

from sknlpsim.metric_learning import MetricLearner, _operators, _sparse
from sknlpsim.metrics import r_precision
from tests.metric_learning.samples import bags_of_words, naive_covariances


def dense_discriminants(X, y, shrinkage):
    """Map the rows by the documented sparse metric, with every matrix written out."""
    X = X.toarray()[:, X.getnnz(axis=0) > 0]
    within, between = naive_covariances(X, y)
    variances = X.var(axis=0).clip(min=np.median(X[X > 0]) ** 2 / len(X))
    relative = variances / np.exp(np.log(variances).mean())
    ridge = np.diag(within.trace() / len(X) * relative**0.25)
    b, axes = linalg.eigh(between, (1 - shrinkage) * within + shrinkage * ridge)
    weights = np.maximum(b / (1 + b) + 0.01, 0.1)
    return ((X - X.mean(axis=0)) @ axes * np.sqrt(weights))[:, ::-1]


@pytest.mark.parametrize("shrinkage", [0.2, 0.5, 1])
def test_leading_axes_match_a_dense_eigensolver(shrinkage):
    X, y = bags_of_words()
    mapped = MetricLearner(shrinkage=shrinkage, n_components=3).fit_transform(X, y)
    expected = dense_discriminants(X, y, shrinkage)[:, :3]
    assert_allclose(pdist(mapped), pdist(expected), atol=0.02)


def test_few_features_are_solved_exactly():
    X, y = bags_of_words(n_features=40)
    mapped = MetricLearner().fit_transform(X, y)
    assert_allclose(pdist(mapped), pdist(dense_discriminants(X, y, 0.5)))


def test_two_classes_leave_a_cosine_that_ranks_within_each_class():
    X, fine = bags_of_words(n_rows=400, n_clusters=10)
    mapped = MetricLearner().fit(X[:200], fine[:200] % 2).transform(X[200:])
    assert r_precision(fine[200:] % 2, mapped) > r_precision(fine[200:] % 2, X[200:])
    # One axis would tie the five fine classes within each coarse one, at about 0.2.
    assert r_precision(fine[200:], mapped) > 2 * 0.2


def test_more_clusters_than_axes_keep_the_best_axes(monkeypatch):
    monkeypatch.setattr(_sparse, "MIN_AXES", 10)
    monkeypatch.setattr(_sparse, "MAX_AXES", 40)
    X, y = bags_of_words(n_rows=400, n_clusters=100)
    mapped, best = MetricLearner().fit_transform(X, y), dense_discriminants(X, y, 0.5)
    assert mapped.shape == (400, 40)
    kept = naive_covariances(mapped, y)[1].trace()
    assert 0.8 < kept / naive_covariances(best[:, :40], y)[1].trace() <= 1


@pytest.mark.parametrize(
    ("shape", "n_components", "width"),
    [
        ((200, 300, 2), None, 100),
        ((300, 300, 120), None, 119),
        ((200, 30, 2), None, 30),
        ((8, 300, 2), None, 7),
        ((200, 300, 2), 150, 150),
    ],
)
def test_width_of_the_output(shape, n_components, width):
    learner = MetricLearner(n_components=n_components).fit(*bags_of_words(*shape))
    assert learner.components_.shape == (width, shape[1])


def test_wide_input_costs_little_more_than_the_components():
    X, y = bags_of_words(n_rows=500, n_features=50_000)
    tracemalloc.start()
    learner = MetricLearner().fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * learner.components_.nbytes


def test_refit_is_identical_and_leaves_the_input_alone():
    X, y = bags_of_words()
    first, second = MetricLearner().fit(X, y), MetricLearner().fit(X, y)
    assert_array_equal(first.components_, second.components_)
    assert_array_equal(X.data, bags_of_words()[0].data)


def test_order_of_rows_does_not_matter():
    X, y = bags_of_words()
    backwards = MetricLearner().fit(X[::-1], y[::-1]).transform(X)
    assert_allclose(backwards, MetricLearner().fit_transform(X, y), atol=1e-5)


@pytest.mark.parametrize(
    "container", [sparse.csr_array, sparse.coo_matrix, sparse.csc_array]
)
def test_format_does_not_matter(container):
    X, y = bags_of_words()
    expected = MetricLearner().fit_transform(X, y)
    assert_allclose(MetricLearner().fit_transform(container(X), y), expected, atol=1e-5)


def test_duplicate_entries_add_up():
    X, y = bags_of_words()
    halves = (np.repeat(X.data / 2, 2), np.repeat(X.indices, 2), 2 * X.indptr)
    mapped = MetricLearner().fit_transform(sparse.csr_matrix(halves, X.shape), y)
    assert_allclose(mapped, MetricLearner().fit_transform(X, y), atol=1e-5)


def test_dense_rows_map_like_sparse_ones():
    X, y = bags_of_words()
    learner = MetricLearner().fit(X, y)
    assert_allclose(learner.transform(X.toarray()), learner.transform(X), atol=1e-9)


def test_weights_move_the_mean():
    X, y = bags_of_words()
    learner = MetricLearner(cluster_weight={0: 3}).fit(X, y)
    expected = np.average(X.toarray(), axis=0, weights=np.where(y == 0, 3, 1))
    assert_allclose(learner.mean_, expected)


@pytest.mark.parametrize("unit", [1e3, 1e9])
def test_unscaled_column_beside_the_words_does_not_drown_them(unit):
    X, y = bags_of_words()
    lengths = unit * np.random.default_rng(0).uniform(1, 2, size=(200, 1))
    X = sparse.hstack([X, lengths], format="csr")
    mapped = MetricLearner().fit(X[:100], y[:100]).transform(X[100:])
    assert r_precision(y[100:], mapped) > 0.9


def test_clusters_of_identical_rows_stay_apart():
    X, y = bags_of_words(n_rows=40, n_clusters=40)
    X, y = sparse.vstack([X, X]), np.r_[y, y]
    assert r_precision(y, normalize(MetricLearner().fit_transform(X, y))) == 1


@pytest.mark.parametrize("parameters", [{"objective": "distortion"}, {"shrinkage": 0}])
def test_other_settings_ask_for_truncated_svd(parameters):
    with pytest.raises(ValueError, match="TruncatedSVD first"):
        MetricLearner(**parameters).fit(*bags_of_words())


def test_solver_that_stops_early_warns(monkeypatch):
    monkeypatch.setattr(_operators, "_MAX_ITERATIONS", 1)
    with pytest.warns(ConvergenceWarning, match="Raise shrinkage"):
        MetricLearner().fit(*bags_of_words())


def test_banking_queries_retrieve_their_intent(corpus):
    records = corpus("metric/banking77.jsonl.gz")
    train, test = (
        [[r[key] for r in records if r["split"] == split] for key in ("text", "label")]
        for split in ("train", "test")
    )
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True), MetricLearner())
    assert r_precision(test[1], model.fit(*train).transform(test[0])) >= 0.67


def test_components_cover_the_columns_that_no_row_uses():
    X, y = bags_of_words(n_rows=30)
    learner, unused = MetricLearner().fit(X, y), X.getnnz(axis=0) == 0
    assert unused.any()
    assert not learner.components_[:, unused].any()
    assert_allclose(learner.mean_, X.toarray().mean(axis=0))
    expected = (X.toarray() - learner.mean_) @ learner.components_.T
    assert_allclose(learner.transform(X), expected, atol=1e-9)
