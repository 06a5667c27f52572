"""Agglomerative clustering of a sparse graph, in rounds of many merges at once."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from sknlpsim._core.arrays import Array, IntArray, Sparse, batches
from sknlpsim.news.stories._link import (
    Groups,
    LinkRule,
    average_link,
    measure_groups,
    take,
)

# The story linkage can rise as groups grow, so the order of merges matters. The bar
# falls by this factor whenever nothing reaches it, which keeps the strongest first.
_STEP = 0.88
# A group this many times larger than another hardly changes when they merge, so it may
# absorb many such groups in one round.
_MUCH_LARGER = 4
_BATCH_EDGES = 2**14  # A linkage makes many arrays of this length.

_Linkage = Callable[[Array, Groups, Groups], Array]


class Start(NamedTuple):
    """The groups from which merging begins, and what must stay apart."""

    labels: IntArray  # The earlier stories first, then the rest by their first rows.
    n_fixed: int  # The number of those stories.
    is_named: Array  # By row, whether a label binds its group. No two such merge.
    apart: IntArray  # Pairs of earlier stories, of shape (n_pairs, 2).


def agglomerate(
    weights: Sparse,
    start: Start,
    rule: LinkRule,
    *,
    threshold: float | None,
    n_clusters: int | None,
) -> IntArray:
    """Merge the closest groups while they pass `threshold`, then down to `n_clusters`.

    No group of `start` splits. The earlier stories merge where a fresh start would put
    them together, unless `n_clusters` is given. Groups keep their order.
    """
    if threshold is not None:
        link = partial(rule.link, n_articles=len(start.labels))
        labels = _merge_above(_Forest(weights, start, link), threshold)
        start = start._replace(labels=labels)
        if start.n_fixed > 1 and n_clusters is None:
            return _reunited(weights, start, link, threshold)
    if n_clusters is None:
        return start.labels
    forest = _Forest(weights.power(1 / rule.sharpness), start, average_link)
    labels = _merge_down_to(forest, n_clusters)
    return _pool_leftovers(start._replace(labels=labels), n_clusters)


def majorities(labels: IntArray, others: IntArray) -> tuple[IntArray, IntArray]:
    """Pair each group with the one of `others` that holds most of its rows, if any."""
    counts = sparse.csr_matrix((np.ones(len(labels)), (labels, others))).tocoo()
    is_most = 2 * counts.data > np.bincount(labels)[counts.row]
    return counts.row[is_most], counts.col[is_most]


def _reunited(
    weights: Sparse, start: Start, link: _Linkage, threshold: float
) -> IntArray:
    """Merge the stories of a feed that a fresh start would put together.

    Groups that are close to another are dissolved and formed again, and two merge if
    most of each ends in one new group. Their link alone is not enough, because a group
    that mixed two stories early on would draw in both.
    """
    labels, free = start.labels, start._replace(n_fixed=0)
    forest = _Forest(weights, free, link)
    close, n_groups = forest.links >= threshold, len(forest)
    is_loose = np.isin(labels, [forest.left[close], forest.right[close]])
    if not is_loose.any():
        return labels
    loose = np.where(is_loose, n_groups + np.arange(len(labels)), labels)
    loose = np.unique(loose, return_inverse=True)[1]
    free = free._replace(labels=loose, is_named=np.zeros_like(is_loose))
    groups, holders = majorities(
        labels, _merge_above(_Forest(weights, free, link), threshold)
    )
    is_shared = np.bincount(holders)[holders] > 1
    apart = {*map(frozenset, start.apart.tolist())}
    parties: dict[int, list[list[int]]] = {}
    leaders = np.arange(n_groups)
    for group, holder in zip(groups[is_shared], holders[is_shared], strict=True):
        own = parties.setdefault(holder, [])
        for party in own:
            are_named = forest.is_named[group] and forest.is_named[party].any()
            if not (are_named or any({group, other} in apart for other in party)):
                party.append(group)
                leaders[group] = party[0]
                break
        else:
            own.append([group])
    return components(np.arange(n_groups), leaders, n_groups)[labels]


def _edges_between(
    weights: Sparse, labels: IntArray
) -> tuple[IntArray, IntArray, Array]:
    """Give each edge once, by the groups of its ends, and its weight."""
    edges = weights.tocoo(copy=False)
    # A row that is left empty, since nothing near it has changed, stays as it is.
    counts = (edges.row < edges.col) & (np.diff(weights.indptr) > 0)[edges.col]
    return labels[edges.row[counts]], labels[edges.col[counts]], edges.data[counts]


class _Forest:
    """Groups in order of appearance, and the weight and the link between each two."""

    def __init__(self, weights: Sparse, start: Start, linkage: _Linkage) -> None:
        labels = start.labels
        self.labels, self.n_fixed, self.linkage = labels, start.n_fixed, linkage
        self.is_named = np.bincount(labels, start.is_named) > 0
        self.groups = measure_groups(weights, labels)
        self.left, self.right, self.cross, self.links = self._linked(
            *_edges_between(weights, labels.astype(np.int32))
        )

    def __len__(self) -> int:
        return len(self.groups["size"])

    def best_edges(self, minimum: float) -> tuple[IntArray, Array, Array]:
        """List the edges that reach `minimum`, and whether each is its ends' best."""
        edges = np.flatnonzero(self.links >= minimum)
        edges = edges[np.lexsort((self.right[edges], self.left[edges]))]
        links, ends = self.links[edges], (self.left[edges], self.right[edges])
        top, first = np.zeros(len(self)), np.full(len(self), len(edges))
        for end in ends:
            np.maximum.at(top, end, links)
        for end in ends:
            best = np.flatnonzero(links == top[end])
            np.minimum.at(first, end[best], best)
        places = np.arange(len(edges))
        return edges, first[ends[0]] == places, first[ends[1]] == places

    def merge(self, edges: IntArray) -> None:
        """Join the two ends of each of these edges, and link the new groups anew."""
        new = components(self.left[edges], self.right[edges], len(self))
        new = new.astype(self.left.dtype)
        is_new = (np.bincount(new) > 1)[new]
        changed = is_new[self.left] | is_new[self.right]
        left, right, cross = (a[changed] for a in (self.left, self.right, self.cross))
        left, right = new[left], new[right]
        inside = left == right
        joined = np.bincount(left[inside], 2 * cross[inside], new.max() + 1)
        self.groups = Groups(
            size=np.bincount(new, self.groups["size"]),
            inner=np.bincount(new, self.groups["inner"]) + joined,
            outer=np.maximum(np.bincount(new, self.groups["outer"]) - joined, 0),
        )
        self.is_named = np.bincount(new, self.is_named) > 0
        self.labels, stays = new[self.labels].astype(int), ~changed
        # The old arrays go first, since linking takes the most memory.
        self.left, self.right = new[self.left[stays]], new[self.right[stays]]
        self.cross, self.links = self.cross[stays], self.links[stays]
        left, right, cross, links = self._linked(left, right, cross)
        self.left, self.right = np.append(self.left, left), np.append(self.right, right)
        self.cross = np.append(self.cross, cross)
        self.links = np.append(self.links, links)

    def _linked(
        self, left: IntArray, right: IntArray, cross: Array
    ) -> tuple[IntArray, IntArray, Array, Array]:
        """Add up the edges between each two groups, and apply the linkage."""
        low, high = np.minimum(left, right), np.maximum(left, right)
        keep = (low != high) & (high >= self.n_fixed) & (cross > 0)
        keep &= ~(self.is_named[low] & self.is_named[high])
        low, high = low[keep], high[keep]
        edges = sparse.csr_matrix((cross[keep], (low, high)), (len(self), len(self)))
        del low, high, keep
        edges = edges.tocoo(copy=False)
        links = np.empty(edges.nnz)
        for part in batches(edges.nnz, _BATCH_EDGES):
            ends = (
                take(self.groups, edges.row[part]),
                take(self.groups, edges.col[part]),
            )
            links[part] = self.linkage(edges.data[part], *ends)
        return edges.row, edges.col, edges.data, links


def _merge_above(forest: _Forest, threshold: float) -> IntArray:
    bar = 1.0
    while (top := forest.links.max(initial=0)) >= threshold:
        while bar > top:
            bar = max(bar * _STEP, threshold)
        edges, of_left, of_right = forest.best_edges(bar)
        left, right = forest.left[edges], forest.right[edges]
        ratios = forest.groups["size"][right] / forest.groups["size"][left]
        # Two fixed or named groups must not end in one.
        is_free = ~forest.is_named & (np.arange(len(forest)) >= forest.n_fixed)
        is_absorbed = of_left & (ratios >= _MUCH_LARGER) & is_free[left]
        is_absorbed |= of_right & (ratios <= 1 / _MUCH_LARGER) & is_free[right]
        forest.merge(edges[of_left & of_right | is_absorbed])
    return forest.labels


def _merge_down_to(forest: _Forest, n_clusters: int) -> IntArray:
    """Cut the average-link tree, in which mutual nearest neighbours always merge."""
    start, n_groups = forest.labels, len(forest)
    n_merges = max(n_groups - n_clusters, 0)
    members, heights, pairs = np.arange(n_groups), np.empty(0), np.empty((0, 2), int)
    while len(links := forest.links):
        if np.sum(heights >= links.max()) >= n_merges:
            break
        edges, of_left, of_right = forest.best_edges(0)
        edges = edges[of_left & of_right]
        left, right = forest.left[edges], forest.right[edges]
        heights = np.append(heights, links[edges])
        pairs = np.vstack([pairs, np.column_stack([members[left], members[right]])])
        members = np.delete(members, right)
        forest.merge(edges)
    left, right = pairs[np.argsort(-heights, kind="stable")[:n_merges]].T
    return components(left, right, n_groups)[start]


def _pool_leftovers(start: Start, n_clusters: int) -> IntArray:
    """Pool the smallest groups if too many are left with nothing in common."""
    labels = start.labels
    sizes: Array = np.bincount(labels).astype(float)
    sizes[: start.n_fixed] = sizes[labels[start.is_named]] = np.inf
    n_kept = max(n_clusters, np.isinf(sizes).sum())
    pooled = np.argsort(-sizes, kind="stable")[n_kept - 1 :]
    return components(pooled[:-1], pooled[1:], len(sizes))[labels]


def components(left: IntArray, right: IntArray, size: int) -> IntArray:
    """Number the connected components in the order of their first nodes."""
    graph = sparse.coo_matrix((np.ones(len(left)), (left, right)), (size, size))
    return connected_components(graph, directed=False)[1].astype(int)
