"""Small inputs, and the covariances written as their definitions read."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize


def blobs(n_rows=90, n_features=5, n_clusters=3):
    """Clusters of unequal sizes with correlated features."""
    random = np.random.default_rng(0)
    y = np.r_[np.arange(n_clusters), random.integers(n_clusters, size=n_rows)][:n_rows]
    noise = random.normal(size=(n_rows, n_features))
    mixing = random.normal(size=(n_features, n_features))
    return noise @ mixing + 2 * random.normal(size=(n_clusters, n_features))[y], y


def bags_of_words(n_rows=200, n_features=300, n_clusters=4):
    """Sparse unit rows with eight random words and three of their cluster's five."""
    random = np.random.default_rng(0)
    y = np.arange(n_rows) % n_clusters
    topics = random.integers(n_features, size=(n_clusters, 5))
    topical = topics[y[:, None], random.integers(5, size=(n_rows, 3))]
    words = np.c_[topical, random.integers(n_features, size=(n_rows, 8))]
    rows = np.repeat(np.arange(n_rows), words.shape[1])
    counts = (np.ones(words.size), (rows, words.ravel()))
    return normalize(sparse.csr_matrix(counts, (n_rows, n_features))), y


def naive_scatter(X, y, weights=None):
    scatter = np.zeros((X.shape[1], X.shape[1]))
    for label in set(y):
        offsets = X[y == label] - X[y == label].mean(axis=0)
        scatter += (weights[label] if weights else 1) * offsets.T @ offsets
    return scatter


def naive_covariances(X, y):
    within = naive_scatter(X, y) / len(X)
    return within, np.cov(X.T, bias=True) - within
