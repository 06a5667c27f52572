"""Agglomerative clustering of a sparse graph, in rounds of many merges at once."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from sknlpsim._typing import Array, IntArray, Sparse
from sknlpsim.news.stories._linkage import (
    Groups,
    average_link,
    edge_weights,
    measure_groups,
    story_link,
    take,
)

# The story linkage can rise as groups grow, so the order of merges matters. The bar
# falls by this factor whenever nothing reaches it, which keeps the strongest first.
_STEP = 0.88
# A group this many times larger hardly changes by a merge, so it takes many a round.
_MUCH_LARGER = 4


def agglomerate(
    graph: Sparse,
    fixed: IntArray,
    *,
    threshold: float | None,
    n_clusters: int | None,
) -> IntArray:
    """Merge the closest groups while they pass `threshold`, then down to `n_clusters`.

    `fixed` labels the first rows from 0 up. Their groups only grow, and keep their
    labels; new groups are numbered after them, in order of appearance.
    """
    n_fixed = fixed.max(initial=-1) + 1
    labels = np.append(fixed, n_fixed + np.arange(graph.shape[0] - len(fixed)))
    if threshold is not None:
        labels = _merge_above(_Forest(edge_weights(graph), labels, n_fixed), threshold)
    if n_clusters is not None:
        labels = _merge_down_to(_Forest(graph, labels, n_fixed), n_clusters)
        labels = _pool_leftovers(labels, n_fixed, n_clusters)
    return labels


class _Forest:
    """Groups in order of appearance, and the summed weight between each two."""

    def __init__(self, weights: Sparse, labels: IntArray, n_fixed: int) -> None:
        self.labels, self.n_fixed = labels, n_fixed
        self.groups = measure_groups(weights, labels)
        edges = sparse.triu(weights, k=1)
        self._set_edges(labels[edges.row], labels[edges.col], edges.data)

    def __len__(self) -> int:
        return len(self.groups["size"])

    def links(self, linkage: Callable[[Array, Groups, Groups, int], Array]) -> Array:
        """Apply a linkage to each edge."""
        ends = take(self.groups, self.left), take(self.groups, self.right)
        return linkage(self.cross, *ends, len(self.labels))

    def best_edges(self, links: Array, minimum: float) -> tuple[IntArray, Array, Array]:
        """List the edges that reach `minimum`, and whether each is its ends' best."""
        edges = np.flatnonzero(links >= minimum)
        ends = self.left[edges], self.right[edges]
        top, first = np.zeros(len(self)), np.full(len(self), len(links))
        for end in ends:
            np.maximum.at(top, end, links[edges])
        for end in ends:
            is_top = links[edges] == top[end]
            np.minimum.at(first, end[is_top], edges[is_top])
        return edges, first[ends[0]] == edges, first[ends[1]] == edges

    def merge(self, edges: IntArray) -> None:
        """Join the two ends of each of these edges."""
        new = _components(self.left[edges], self.right[edges], len(self))
        left, right = new[self.left], new[self.right]
        joined = np.bincount(left, 2 * self.cross * (left == right), new.max() + 1)
        self.groups = Groups(
            size=np.bincount(new, self.groups["size"]),
            inner=np.bincount(new, self.groups["inner"]) + joined,
            outer=np.maximum(np.bincount(new, self.groups["outer"]) - joined, 0),
        )
        self.labels = new[self.labels]
        self._set_edges(left, right, self.cross)

    def _set_edges(self, left: IntArray, right: IntArray, cross: Array) -> None:
        low, high = np.minimum(left, right), np.maximum(left, right)
        keep = (low != high) & (high >= self.n_fixed) & (cross > 0)
        shape = len(self), len(self)
        edges = sparse.csr_matrix((cross[keep], (low[keep], high[keep])), shape).tocoo()
        self.left, self.right, self.cross = edges.row, edges.col, edges.data


def _merge_above(forest: _Forest, threshold: float) -> IntArray:
    bar = 1.0
    while (top := (links := forest.links(story_link)).max(initial=0)) >= threshold:
        while bar > top:
            bar = max(bar * _STEP, threshold)
        edges, of_left, of_right = forest.best_edges(links, bar)
        left, right = forest.left[edges], forest.right[edges]
        ratios = forest.groups["size"][right] / forest.groups["size"][left]
        # Two fixed groups must not end in one; only a left end can be fixed.
        is_absorbed = of_left & (ratios >= _MUCH_LARGER) & (left >= forest.n_fixed)
        is_absorbed |= of_right & (ratios <= 1 / _MUCH_LARGER)
        forest.merge(edges[of_left & of_right | is_absorbed])
    return forest.labels


def _merge_down_to(forest: _Forest, n_clusters: int) -> IntArray:
    """Cut the average-link tree, in which mutual nearest neighbours always merge."""
    start, n_groups = forest.labels, len(forest)
    n_merges = max(n_groups - n_clusters, 0)
    members, heights, pairs = np.arange(n_groups), np.empty(0), np.empty((0, 2), int)
    while len(links := forest.links(average_link)):
        if np.sum(heights >= links.max()) >= n_merges:
            break
        edges, of_left, of_right = forest.best_edges(links, 0)
        edges = edges[of_left & of_right]
        left, right = forest.left[edges], forest.right[edges]
        heights = np.append(heights, links[edges])
        pairs = np.vstack([pairs, np.column_stack([members[left], members[right]])])
        members = np.delete(members, right)
        forest.merge(edges)
    left, right = pairs[np.argsort(-heights, kind="stable")[:n_merges]].T
    return _components(left, right, n_groups)[start]


def _pool_leftovers(labels: IntArray, n_fixed: int, n_clusters: int) -> IntArray:
    """Pool the smallest groups if too many are left with nothing in common."""
    sizes: Array = np.bincount(labels).astype(float)
    sizes[:n_fixed] = np.inf
    pooled = np.argsort(-sizes, kind="stable")[max(n_clusters, n_fixed) - 1 :]
    return _components(pooled[:-1], pooled[1:], len(sizes))[labels]


def _components(left: IntArray, right: IntArray, size: int) -> IntArray:
    """Number the connected components in the order of their first nodes."""
    graph = sparse.coo_matrix((np.ones(len(left)), (left, right)), (size, size))
    return connected_components(graph, directed=False)[1].astype(int)
