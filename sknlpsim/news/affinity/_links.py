"""A neighbour graph that grows: only new documents are compared, and edges are kept."""

from collections.abc import Iterable
from typing import NamedTuple, TypedDict

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim.news.affinity._base import nearest
from sknlpsim.news.affinity._calibration import (
    LOCAL_NEIGHBORS,
    best_matches,
    relative_to_best,
)


class Block(NamedTuple):
    """Some fitted rows, compared with all or with their shortlists."""

    columns: IntArray | None
    calibrated: Array


class Links(TypedDict):
    """The graph, as calibrated cosines.

    It does not hold similarities, since those change when a better match arrives.
    """

    edges: Sparse  # Each once, below the diagonal.
    best: Array  # The cosines of each document's best matches, even if those are gone.


def no_links() -> Links:
    """The graph of no documents."""
    edges = sparse.csr_matrix((0, 0), dtype=np.float32)
    return Links(edges=edges, best=np.empty((0, LOCAL_NEIGHBORS)))


def links_among(links: Links, rows: IntArray) -> Links:
    """Keep some documents, in their order."""
    return Links(edges=links["edges"][rows][:, rows], best=links["best"][rows])


def links_within(links: Links, groups: Array) -> Links:
    """Keep the edges inside each group, and find the best matches among those."""
    edges = links["edges"].copy()
    edges.data[groups.repeat(np.diff(edges.indptr)) != groups[edges.indices]] = 0
    edges.eliminate_zeros()
    best = _with_matches(np.zeros_like(links["best"]), edges + edges.T)
    return Links(edges=edges, best=best)


def extended(
    known: Links,
    blocks: Iterable[Block],
    days: Array,
    max_days: float | None,
    n_neighbors: int,
) -> Links:
    """Link the rows after the `known` ones with their nearest within `max_days`."""
    earlier, n_known = known["edges"].copy(), len(known["best"])
    earlier.resize(n_known, len(days))
    best, parts, start = [], [earlier], n_known
    for listed, calibrated in blocks:
        own = np.arange(start, start := start + len(calibrated))
        if max_days is not None:
            gaps = days[own, None] - (days if listed is None else days[listed])
            calibrated[np.abs(gaps) > max_days] = 0
        columns, values = nearest(own, listed, calibrated, n_neighbors)
        values[columns == own[:, None]] = 0
        ends = np.arange(len(own) + 1) * values.shape[1]
        cells = values.ravel().astype(np.float32), columns.ravel(), ends
        parts.append(sparse.csr_matrix(cells, (len(own), len(days))))
        best.append(best_matches(values))
    edges = sparse.vstack(parts, "csr")
    del parts
    best.insert(0, _with_matches(known["best"], edges[n_known:, :n_known]))
    return Links(
        edges=sparse.tril(edges.maximum(edges.T), -1, "csr"), best=np.vstack(best)
    )


def both_ways(links: Links, scales: Array) -> tuple[Sparse, Array]:
    """Judge the edges by today's scales; give them and their cosines, mirrored."""
    edges = links["edges"].sorted_indices()
    graph = edges.astype(np.float64)
    row_scales = scales.repeat(np.diff(graph.indptr))
    graph.data = relative_to_best(graph.data, row_scales, scales[graph.indices])
    return graph + graph.T, (edges + edges.T).data


def joined_edges(
    blocks: Iterable[tuple[IntArray, Array, Array]], n_columns: int
) -> tuple[Sparse, Array]:
    """Make a graph of each row's columns, similarities and cosines."""
    if not (parts := [*zip(*blocks, strict=True)]):
        return sparse.csr_matrix((0, n_columns)), np.empty(0)
    columns, similarities, cosines = map(np.vstack, parts)
    order = np.argsort(columns, axis=1)
    is_edge = np.take_along_axis(similarities, order, 1) > 0
    cells = is_edge.nonzero()[0], order[is_edge]
    ends = np.append(0, np.cumsum(is_edge.sum(axis=1)))
    data = similarities[cells].astype(np.float64), columns[cells], ends
    return sparse.csr_matrix(data, (len(columns), n_columns)), cosines[cells]


def _with_matches(best: Array, edges: Sparse) -> Array:
    """Let the edges that lead to each column count among its best matches."""
    documents, is_match = np.arange(len(best)), np.isfinite(edges.data)
    owners = np.append(documents.repeat(LOCAL_NEIGHBORS), edges.indices[is_match])
    values = np.append(best, edges.data[is_match])
    order = np.lexsort((-values, owners))
    firsts = np.searchsorted(owners[order], documents)
    return values[order[firsts[:, None] + np.arange(LOCAL_NEIGHBORS)]]
