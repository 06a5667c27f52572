"""MetricLearner on growing dense and sparse input."""

import numpy as np
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_extraction.text import TfidfTransformer

from benchmarks.scale import Case
from sknlpsim.metric_learning import MetricLearner


def dense_rows(n_rows, n_features=300, n_clusters=100):
    random = np.random.default_rng(0)
    X = random.standard_normal((n_rows, n_features))
    y = random.integers(n_clusters, size=n_rows)
    X[np.arange(n_rows), y] += 3
    return X, y


def sparse_rows(n_rows, n_features=20_000, n_clusters=20, words_a_row=30):
    """TF-IDF rows of Zipf-distributed words; a third of them depend on the cluster."""
    random = np.random.default_rng(0)
    y = random.integers(n_clusters, size=n_rows)
    words = (n_features ** random.random((n_rows, words_a_row))).astype(int)
    words[:, ::3] += random.integers(n_features, size=n_clusters)[y, None]
    rows = np.repeat(np.arange(n_rows), words_a_row)
    counts = sparse.csr_matrix(
        (np.ones(words.size), (rows, words.ravel() % n_features)), (n_rows, n_features)
    )
    return TfidfTransformer().fit_transform(counts), y


def fit(data):
    return MetricLearner().fit(*data)


CASES = [
    Case(
        name="MetricLearner, dense",
        unit="rows of 300 features",
        size=5_000,
        make=dense_rows,
        run=fit,
        peer_name="LinearDiscriminantAnalysis",
        peer=lambda data: LinearDiscriminantAnalysis(solver="eigen").fit(*data),
    ),
    Case(
        name="MetricLearner, sparse",
        unit="rows of 20,000 features",
        size=1_000,
        make=sparse_rows,
        run=fit,
        peer_name="TruncatedSVD(100)",
        peer=lambda data: TruncatedSVD(100, random_state=0).fit(data[0]),
    ),
]
