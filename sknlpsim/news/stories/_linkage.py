"""Average-link clustering of a sparse similarity graph, where no edge counts as 0."""

import heapq
from collections.abc import Callable

import numpy as np
from scipy import sparse

from sknlpsim._linalg import membership
from sknlpsim._typing import Array, IntArray, Sparse

# A document need only be close to this many of a larger story's members. A long-running
# story drifts, and the graph could not hold all its pairs anyway.
STORY_REACH = 12


def agglomerate(
    graph: Sparse,
    fixed: IntArray,
    *,
    threshold: float | None,
    n_clusters: int | None,
) -> IntArray:
    """Merge the closest groups while they pass `threshold`, then down to `n_clusters`.

    `fixed` labels the first rows. Their groups only grow, and keep their labels; new
    groups are numbered after them, in order of appearance.
    """
    n_fixed = fixed.max(initial=-1) + 1
    labels = np.append(fixed, n_fixed + np.arange(graph.shape[0] - len(fixed)))
    if threshold is not None:
        labels = _merge(graph, labels, n_fixed, threshold, story_link, 1)
    if n_clusters is not None:
        labels = _merge(graph, labels, n_fixed, 0, _average_link, n_clusters)
        labels = _pool_leftovers(labels, n_fixed, n_clusters)
    return labels


def story_link(total: float, size: int, other_size: int) -> float:
    """Average the similarity of two groups, discounted where few pairs back it.

    The similarity of a lone pair is squared; from ten pairs on the discount is slight.
    """
    n_pairs = min(size, other_size) * min(max(size, other_size), STORY_REACH)
    return (total / n_pairs) ** (1 + 1 / n_pairs)


def _average_link(total: float, size: int, other_size: int) -> float:
    return total / (size * other_size)


def closeness_to_stories(similarities: Sparse, labels: IntArray) -> Sparse:
    """Apply the linkage between each row, as a group of one, and each story."""
    totals = similarities @ membership(labels)
    sizes = np.bincount(labels)[totals.indices]
    totals.data = np.vectorize(story_link, otypes=[float])(totals.data, 1, sizes)
    return totals


def _merge(
    graph: Sparse,
    labels: IntArray,
    n_fixed: int,
    threshold: float,
    linkage: Callable[[float, int, int], float],
    n_clusters: int,
) -> IntArray:
    """Keep merging the closest two groups; `linkage` takes their sum and sizes."""
    members = membership(labels)
    links = _adjacency(members.T @ graph @ members)
    sizes = np.bincount(labels).tolist()
    parents = np.arange(len(sizes))

    def offer(a: int, b: int) -> None:
        if (
            max(a, b) >= n_fixed
            and (value := linkage(links[a][b], sizes[a], sizes[b])) >= threshold
        ):
            heapq.heappush(queue, (-value, a, b))

    queue: list[tuple[float, int, int]] = []
    for a, neighbors in enumerate(links):
        for b in neighbors:
            if a < b:
                offer(a, b)
    remaining = len(sizes)
    while queue and remaining > n_clusters:
        negated, a, b = heapq.heappop(queue)
        if b not in links[a]:
            continue
        # Growth only lowers a linkage, so a stale entry can wait until it comes up.
        if linkage(links[a][b], sizes[a], sizes[b]) < -negated:
            offer(a, b)
            continue
        # A fixed group survives; otherwise the one with more links, which is cheaper.
        if b < n_fixed or (a >= n_fixed and len(links[b]) > len(links[a])):
            a, b = b, a
        parents[b], remaining = a, remaining - 1
        sizes[a] += sizes[b]
        moved, links[b] = links[b], {}
        del moved[a], links[a][b]
        for other, total in moved.items():
            del links[other][b]
            links[a][other] = links[other][a] = links[a].get(other, 0) + total
            offer(a, other)
    while (parents[parents] != parents).any():
        parents = parents[parents]
    return _renumber(parents[labels], n_fixed)


def _adjacency(totals: Sparse) -> list[dict[int, float]]:
    links: list[dict[int, float]] = [{} for _ in range(totals.shape[0])]
    # Both directions of an edge share their number objects, which halves the memory.
    nodes = list(range(len(links)))
    upper = sparse.triu(totals, k=1, format="csr")
    for a in nodes:
        row = slice(*upper.indptr[a : a + 2])
        for b, total in zip(
            upper.indices[row].tolist(), upper.data[row].tolist(), strict=True
        ):
            links[a][nodes[b]] = links[b][a] = total
    return links


def _pool_leftovers(labels: IntArray, n_fixed: int, n_clusters: int) -> IntArray:
    """Pool the smallest groups if too many are left with nothing in common."""
    sizes: Array = np.bincount(labels).astype(float)
    sizes[:n_fixed] = np.inf
    pooled = np.argsort(-sizes, kind="stable")[max(n_clusters, n_fixed) - 1 :]
    if len(pooled) > 1:
        labels = np.where(np.isin(labels, pooled), pooled[0], labels)
    return _renumber(labels, n_fixed)


def _renumber(labels: IntArray, n_fixed: int) -> IntArray:
    groups, first_rows, labels = np.unique(
        labels, return_index=True, return_inverse=True
    )
    order = np.argsort(np.where(groups < n_fixed, groups - n_fixed, first_rows))
    return np.argsort(order)[labels]
