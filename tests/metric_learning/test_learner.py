import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import skops.io
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.datasets import load_digits, load_iris, load_wine

from sknlpsim.metric_learning import MetricLearner
from sknlpsim.metrics import r_precision
from tests.contract import with_scikit_learn_checks
from tests.metric_learning.samples import bags_of_words, blobs

PUBLISHED = {"objective": "distortion", "shrinkage": 0}
SOLVERS = pytest.mark.parametrize(
    ("parameters", "container"),
    [({}, np.asarray), (PUBLISHED, np.asarray), ({}, sparse.csr_matrix)],
    ids=["dense", "published", "sparse"],
)


# parametrize_with_checks of scikit-learn 1.6 hands pytest a generator, which warns.
@with_scikit_learn_checks(MetricLearner(), MetricLearner(**PUBLISHED))
def test_scikit_learn_check(estimator, check):
    needs_sparse = "weight_equivalence_on_sparse_data" in repr(check)
    if needs_sparse and estimator.objective == "distortion":
        pytest.skip("scikit-learn 1.6.0 runs this whatever the tags say")
    check(estimator)


@SOLVERS
@pytest.mark.parametrize(
    "data",
    [
        load_digits(return_X_y=True),
        ([[0], [1], [1]], [0, 1, 1]),
        blobs(n_rows=10, n_features=150),
        (np.zeros((4, 3)), [0, 0, 1, 1]),
        (np.tile(blobs(2, 150, 2)[0], (2, 1)), [0, 0, 1, 1]),
    ],
    ids=["digits", "no scatter", "wide", "zeros", "equal centroids"],
)
def test_degenerate_input_gives_finite_output(parameters, container, data):
    mapped = MetricLearner(**parameters).fit_transform(container(data[0]), data[1])
    assert np.isfinite(mapped).all()


def test_the_published_objective_ignores_unlabelled_rows():
    X, y = blobs(900)
    y[:800] = -1
    assert_allclose(
        MetricLearner(**PUBLISHED).fit(X, y).transform(X),
        MetricLearner(**PUBLISHED).fit(X[800:], y[800:]).transform(X),
    )


@SOLVERS
@pytest.mark.parametrize("n_unlabelled", [0, 30])
def test_weights_repeat_rows(parameters, container, n_unlabelled):
    X, y = blobs()
    y[:n_unlabelled], weights = -1, np.arange(len(y)) % 4
    weighted = MetricLearner(**parameters).fit(container(X), y, weights)
    X_long, y_long = X.repeat(weights, axis=0), y.repeat(weights)
    repeated = MetricLearner(**parameters).fit(container(X_long), y_long)
    assert_allclose(weighted.transform(X), repeated.transform(X), atol=1e-8)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, -1, 1, 1], r"sample_weight\[1\] is -1"),
        ([1, 1, np.nan, 1], r"sample_weight\[2\] is nan"),
        ([1, 1], "X has 4 rows"),
        ([0, 0, 0, 0], "is zero"),
        (["a"] * 4, "must hold numbers"),
    ],
)
def test_bad_weights_are_named(weights, message):
    with pytest.raises(ValueError, match=message):
        MetricLearner().fit(np.eye(4), [0, 0, 1, 1], weights)


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("n_unlabelled", [0, 20])
@pytest.mark.parametrize("spread", [1e-9, 1e-6, 1e-3])
def test_column_that_separates_nothing_cannot_decide(container, n_unlabelled, spread):
    X, y = load_wine(return_X_y=True)
    noise, known = np.random.default_rng(0).normal(size=len(y)), y[::2].copy()
    known[::4][:n_unlabelled] = -1
    learner = MetricLearner().fit(container(np.c_[X, spread * noise][::2]), known)
    mapped = learner.transform(container(np.c_[X, noise][1::2]))
    assert r_precision(y[1::2], mapped) > 0.87


@pytest.mark.parametrize(
    "container",
    [
        list,
        np.array,
        pd.Series,
        lambda y: pd.Series(y, dtype="category"),
        lambda y: pd.DataFrame({"label": y}),
        lambda y: pl.Series(map(str, y)),
    ],
)
def test_string_labels_mixed_with_minus_one_equal_integers(container):
    X, y = blobs()
    y[::7] = -1
    names = container([["c", "a", "b", -1][label] for label in y])
    expected = MetricLearner().fit_transform(X, y)
    assert_allclose(MetricLearner().fit_transform(X, names), expected, atol=1e-9)


@SOLVERS
@pytest.mark.parametrize("kind", [int, float, str])
def test_minus_one_and_one_are_two_classes(parameters, container, kind):
    X, y = blobs(n_clusters=2)
    signs = (2 * y - 1).astype(kind)
    assert_allclose(
        MetricLearner(**parameters).fit_transform(container(X), signs),
        MetricLearner(**parameters).fit_transform(container(X), y),
    )


@SOLVERS
def test_clusters_of_one_count_as_labelled_rows(parameters, container):
    X, y = blobs()
    y[:5] = [10, 11, 12, 13, 14]
    learner = MetricLearner(**parameters).fit(container(X), y)
    assert_allclose(learner.mean_, X.mean(axis=0))


@SOLVERS
def test_integers_equal_floats(parameters, container):
    X, y = blobs()
    X = np.abs(20 * X).astype(np.uint8)
    assert_allclose(
        MetricLearner(**parameters).fit_transform(container(X), y),
        MetricLearner(**parameters).fit_transform(container(X.astype(float)), y),
    )


@SOLVERS
def test_float32_is_kept(parameters, container):
    X, y = load_iris(return_X_y=True)
    learner = MetricLearner(**parameters)
    mapped = learner.fit_transform(container(X.astype(np.float32)), y)
    assert mapped.dtype == learner.components_.dtype == np.float32
    assert_allclose(mapped, learner.fit_transform(container(X), y), atol=1e-4)


def test_data_frames_keep_their_index_and_get_named_columns():
    X, y = blobs()
    frame = pd.DataFrame(X, columns=list("abcde"), index=range(90, 0, -1))
    learner = MetricLearner(n_components=2).set_output(transform="pandas")
    mapped = learner.fit_transform(frame, y)
    assert list(learner.feature_names_in_) == list("abcde")
    assert list(mapped.columns) == ["metriclearner0", "metriclearner1"]
    assert mapped.index.equals(frame.index)


@pytest.mark.parametrize("data", [blobs(), bags_of_words()], ids=["dense", "sparse"])
def test_fitted_state_survives_pickle_and_skops(data):
    X, y = data
    learner = MetricLearner().fit(X, pd.Series(y).astype(str))
    trusted = [f"{MetricLearner.__module__}.MetricLearner"]
    for loaded in (
        pickle.loads(pickle.dumps(learner)),
        skops.io.loads(skops.io.dumps(learner), trusted=trusted),
    ):
        assert_array_equal(loaded.transform(X), learner.transform(X))


@SOLVERS
@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("label", [0, -1])
def test_row_that_is_not_finite_is_named(parameters, container, value, label):
    X, y = blobs()
    learner = MetricLearner(**parameters).fit(container(X), y)
    X[3, 1], y[3] = value, label
    with pytest.raises(ValueError, match=r"X\[3\] contains NaN or inf"):
        learner.transform(container(X))
    with pytest.raises(ValueError, match=r"X\[3\] contains NaN or inf"):
        learner.fit(container(X), y)


@SOLVERS
def test_column_whose_variance_overflows_is_named(parameters, container):
    X, y = blobs()
    X[:, 2] *= 1e200
    with pytest.raises(ValueError, match=r"X\[:, 2\] overflows"):
        MetricLearner(**parameters).fit(container(X), y)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([0, 0, 0, 0], "one class"),
        ([0, 0, -1, -1], "Use None or NaN"),
        ([-1, 0, 1, 1], "Use None or NaN for unlabelled rows, or rename the classes"),
        ([-1, -1, -1, -1], "no labelled row"),
        ([0, 1, 2, 3], "size one"),
        ([None, np.nan, None, ""], "no labelled row"),
        ([[0], [0, 1], [1], [1]], "one string or number a row"),
        ([0, 0, 1], "X has 4 rows"),
        (None, "requires y"),
    ],
)
def test_useless_labels_are_refused(y, message):
    with pytest.raises(ValueError, match=message):
        MetricLearner().fit(np.eye(4), y)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("objective", "nca"),
        ("shrinkage", 1.5),
        ("shrinkage", "auto"),
        ("n_components", 0),
        ("n_components", 6),
        ("cluster_weight", [1, 2, 3]),
        ("cluster_weight", {0: -1}),
        ("cluster_weight", {"0": 2}),
    ],
)
def test_bad_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        MetricLearner(**{name: value}).fit(*blobs())


def test_weights_may_name_clusters_that_a_fold_lacks():
    X, y = blobs()
    learner = MetricLearner(cluster_weight=dict.fromkeys(range(9), 2)).fit(X, y)
    assert_allclose(learner.mean_, X.mean(axis=0))


def test_dense_input_that_is_too_wide_is_refused():
    with pytest.raises(ValueError, match=r"limit is 10,000.*TruncatedSVD"):
        MetricLearner().fit(np.eye(4, 200_000), [0, 0, 1, 1])


def test_sparse_input_that_is_too_wide_is_refused():
    X = sparse.csr_matrix(np.ones((4, 30_000)))
    with pytest.raises(ValueError, match=r"limit is 4 GiB.*max_features"):
        MetricLearner(n_components=30_000).fit(X, [0, 0, 1, 1])


def test_mahalanobis_matrix_of_a_large_vocabulary_is_refused():
    learner = MetricLearner().fit(sparse.eye(4, 23_171), [0, 0, 1, 1])
    with pytest.raises(ValueError, match=r"limit is 4 GiB.*components_"):
        learner.get_mahalanobis_matrix()


def test_output_that_is_too_large_is_refused():
    learner = MetricLearner().fit(*bags_of_words())
    with pytest.raises(ValueError, match=r"limit is 4 GiB.*batches"):
        learner.transform(sparse.csr_matrix((6_000_000, 300)))
