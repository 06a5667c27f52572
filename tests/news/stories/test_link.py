from itertools import combinations

import numpy as np
import pytest
from scipy import sparse
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from sknlpsim.news.stories import _merging
from sknlpsim.news.stories._link import LinkRule, measure_groups

NONE_FIXED = np.empty(0, int)
RULE = LinkRule(other_articles=150)


def agglomerate(graph, fixed, *, named=(), apart=(), **options):
    n_fixed, n_rows = fixed.max(initial=-1) + 1, graph.shape[0]
    labels = np.append(fixed, n_fixed + np.arange(n_rows - len(fixed)))
    is_named = np.isin(np.arange(n_rows), named)
    start = _merging.Start(labels, n_fixed, is_named, np.reshape(apart, (-1, 2)))
    return _merging.agglomerate(graph.power(4), start, RULE, **options)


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


def naive_link(similarities, a, b):
    """The link between two lists of rows, written out plainly."""
    weights = similarities**4 * (1 - np.eye(len(similarities)))
    cross = weights[np.ix_(a, b)].sum()

    def inner(group):
        return weights[np.ix_(group, group)].sum()

    def cohesion(group):
        return (inner(group) + 0.85) / (len(group) ** 2 - len(group) + 1)

    def share(group, other):
        outer = weights[group].sum() - inner(group)
        chance = len(other) / (len(weights) + 150)
        return cross / (outer + 0.2 * len(group) + 0.38 * inner(group)) - chance

    n_pairs = len(a) * len(b)
    likeness = min(cross / n_pairs / (cohesion(a) * cohesion(b)) ** 0.58, 1)
    pull = max(share(a, b), share(b, a), 0) * n_pairs / (n_pairs + 5)
    value = likeness + pull - likeness * pull
    return np.interp(value, [0, 0.2, 0.25, 0.37, 1], [0, 0.2, 0.42, 0.6, 1])


def planted(seed):
    """Stories of many sizes, each looser than the one before, in noise."""
    stories = np.arange(6).repeat([14, 8, 4, 2, 1, 1])
    levels = np.where(stories[:, None] == stories, 0.85 - 0.05 * stories, 0.3)
    noise = np.random.default_rng(seed).uniform(0.7, 1, levels.shape)
    upper = np.triu(levels * noise, k=1)
    return upper + upper.T, stories


def groups_of(labels):
    return [np.flatnonzero(labels == label).tolist() for label in np.unique(labels)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("threshold", [0.2, 0.42, 0.6])
def test_a_threshold_equals_naive_greedy_merging(seed, threshold):
    similarities, _ = planted(seed)

    def link(pair):
        return naive_link(similarities, *pair)

    groups = [[row] for row in range(30)]
    while link(best := max(combinations(groups, 2), key=link)) >= threshold:
        groups = [group for group in groups if group not in best] + [best[0] + best[1]]
    graph = sparse.csr_matrix(similarities)
    labels = agglomerate(graph, NONE_FIXED, threshold=threshold, n_clusters=None)
    assert groups_of(labels) == sorted(map(sorted, groups))


@pytest.mark.parametrize("threshold", [0.65, 0.7, 0.8])
def test_merging_leaves_no_two_groups_above_the_threshold(threshold):
    similarities = random_similarities(1) ** 2
    graph = sparse.csr_matrix(similarities)
    groups = groups_of(
        agglomerate(graph, NONE_FIXED, threshold=threshold, n_clusters=None)
    )
    assert 1 < len(groups) < 30
    assert (
        max(naive_link(similarities, *p) for p in combinations(groups, 2)) < threshold
    )


def test_a_strength_is_the_link_with_the_rest_of_the_story():
    similarities, stories = planted(0)
    weights = sparse.csr_matrix(similarities).power(4)
    expected = [
        naive_link(similarities, [row], rest)
        if (rest := [r for r in group if r != row])
        else 0
        for group in groups_of(stories)
        for row in group
    ]
    strengths = RULE.strengths(weights, stories, measure_groups(weights, stories))
    np.testing.assert_allclose(strengths, expected)


def test_a_new_article_is_linked_as_if_it_had_been_in_the_graph():
    similarities, stories = planted(0)
    graph, fitted = sparse.csr_matrix(similarities), stories[1:]
    groups = measure_groups(graph[1:, 1:].power(4), fitted)
    closeness = RULE.closeness(graph[:1, 1:].power(4), fitted, groups).toarray()[0]
    others = [[row + 1 for row in group] for group in groups_of(fitted)]
    np.testing.assert_allclose(
        closeness, [naive_link(similarities, [0], g) for g in others]
    )


@pytest.mark.parametrize(("n_clusters", "second"), [(None, 0), (2, 1)])
def test_fixed_groups_that_are_one_merge_unless_a_count_is_given(n_clusters, second):
    similarities = np.full((12, 12), 0.9)
    similarities[:2] = similarities[:, :2] = 0.8
    graph, fixed = sparse.csr_matrix(similarities), np.array([0, 1])
    labels = agglomerate(graph, fixed, threshold=0.4, n_clusters=n_clusters)
    assert labels[:2].tolist() == [0, second]


def test_fixed_groups_grow_and_never_split():
    graph = sparse.csr_matrix(([0.9, 0.9], ([0, 3], [3, 0])), (5, 5))
    labels = agglomerate(graph, np.array([1, 0, 0]), threshold=0.4, n_clusters=None)
    assert labels.tolist() == [1, 0, 0, 1, 2]


def test_a_group_does_not_merge_by_a_minority_of_its_rows():
    similarities = np.zeros((6, 6))
    similarities[:3, :3] = similarities[3:, 3:] = 0.9
    graph, fixed = sparse.csr_matrix(similarities), np.array([0, 0, 1, 1, 1, 1])
    assert naive_link(similarities, [0, 1], [2, 3, 4, 5]) > 0.3
    labels = agglomerate(graph, fixed, threshold=0.3, n_clusters=None)
    assert labels.tolist() == fixed.tolist()


def test_a_given_count_is_met_without_any_edge():
    labels = agglomerate(
        sparse.csr_matrix((5, 5)), NONE_FIXED, threshold=None, n_clusters=3
    )
    assert labels.tolist() == [0, 1, 2, 2, 2]


@pytest.mark.parametrize("order", [1, -1])
def test_a_large_story_takes_its_fringe_in_few_rounds(monkeypatch, order):
    similarities = np.zeros((210, 210))
    similarities[:10] = similarities[:, :10] = 0.85
    similarities[:10, :10] = 0.99
    merge, rounds = _merging._Forest.merge, []
    monkeypatch.setattr(_merging._Forest, "merge", lambda *a: rounds.append(merge(*a)))
    graph = sparse.csr_matrix(similarities[::order, ::order])
    assert not agglomerate(graph, NONE_FIXED, threshold=0.3, n_clusters=None).any()
    assert len(rounds) < 20
