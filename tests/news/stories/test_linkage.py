from itertools import combinations

import numpy as np
import pytest
from scipy import sparse
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from sknlpsim.news.stories._linkage import agglomerate

NONE_FIXED = np.empty(0, int)


def random_similarities(seed, size=30):
    upper = np.triu(np.random.default_rng(seed).random((size, size)) ** 2, k=1)
    return upper + upper.T


@pytest.mark.parametrize("n_clusters", [1, 4, 30])
def test_a_given_count_equals_average_link(n_clusters):
    similarities = random_similarities(0)
    peer = AgglomerativeClustering(n_clusters, metric="precomputed", linkage="average")
    labels = agglomerate(
        sparse.csr_matrix(similarities),
        NONE_FIXED,
        threshold=None,
        n_clusters=n_clusters,
    )
    assert adjusted_rand_score(peer.fit_predict(1 - similarities), labels) == 1


@pytest.mark.parametrize("threshold", [0.3, 0.42, 0.6])
def test_a_threshold_equals_naive_greedy_merging(threshold):
    similarities = random_similarities(1)

    def link(groups):
        small, large = sorted(map(len, groups))
        n_pairs = small * min(large, 12)
        return (similarities[np.ix_(*groups)].sum() / n_pairs) ** (1 + 1 / n_pairs)

    groups = [[row] for row in range(30)]
    while (
        len(groups) > 1
        and link(best := max(combinations(groups, 2), key=link)) >= threshold
    ):
        groups = [group for group in groups if group not in best] + [best[0] + best[1]]
    labels = agglomerate(
        sparse.csr_matrix(similarities),
        NONE_FIXED,
        threshold=threshold,
        n_clusters=None,
    )
    found = [
        np.flatnonzero(labels == label).tolist() for label in range(labels.max() + 1)
    ]
    assert found == sorted(map(sorted, groups))


def test_fixed_groups_grow_but_never_merge():
    graph = sparse.csr_matrix(
        [[0, 1, 0.9, 0], [1, 0, 0.8, 0], [0.9, 0.8, 0, 0], [0] * 4]
    )
    labels = agglomerate(graph, np.array([1, 0]), threshold=0.4, n_clusters=None)
    assert labels.tolist() == [1, 0, 1, 2]


def test_a_given_count_is_met_without_any_edge():
    labels = agglomerate(
        sparse.csr_matrix((5, 5)), NONE_FIXED, threshold=None, n_clusters=3
    )
    assert labels.tolist() == [0, 1, 2, 2, 2]
