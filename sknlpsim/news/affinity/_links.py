"""A neighbour graph that grows: only new documents are compared, and edges are kept."""

from collections.abc import Iterable
from typing import NamedTuple, TypedDict

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, Sparse, only_cells
from sknlpsim._core.numbering import distinct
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

    def relative(self, own_scales: Array, scales: Array) -> Array:
        """Give the similarities, from the scales of these rows and of all fitted."""
        theirs = scales if self.columns is None else scales[self.columns]
        return relative_to_best(self.calibrated, own_scales[:, None], theirs)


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
    edges = links["edges"]
    edges = only_cells(
        edges, groups.repeat(np.diff(edges.indptr)) == groups[edges.indices]
    )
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
    n_known = start = len(known["best"])
    best, parts = [], [sparse.csr_matrix((0, len(days)), dtype=np.float32)]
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
    new = sparse.vstack(parts, "csr")
    del parts
    back, among = new[:, :n_known], new[:, n_known:]
    among = sparse.tril(among.maximum(among.T), -1, "csr")
    earlier = known["edges"].copy()
    earlier.resize(n_known, len(days))
    edges = sparse.vstack([earlier, sparse.hstack([back, among])], "csr")
    edges.eliminate_zeros()
    return Links(
        edges=edges, best=np.vstack([_with_matches(known["best"], back), *best])
    )


def both_ways(
    links: Links, scales: Array, is_wanted: Array | None
) -> tuple[Sparse, Array]:
    """Judge the edges by today's scales; give some rows of them, and their cosines."""
    edges = links["edges"]
    if is_wanted is not None:
        is_from = is_wanted.repeat(np.diff(edges.indptr))
        edges = only_cells(edges, is_from | is_wanted.take(edges.indices))
    edges = edges.sorted_indices()
    graph = edges.astype(np.float64)
    row_scales = scales.repeat(np.diff(graph.indptr))
    graph.data = relative_to_best(graph.data, row_scales, scales[graph.indices])
    graph, cosines = graph + graph.T, (edges + edges.T).data
    if is_wanted is None:
        return graph, cosines
    is_from = is_wanted.repeat(np.diff(graph.indptr))
    return only_cells(graph, is_from), cosines[is_from]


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
    is_match = np.isfinite(edges.data)
    documents, best = distinct(edges.indices), best.copy()
    owners = np.append(documents.repeat(LOCAL_NEIGHBORS), edges.indices[is_match])
    values = np.append(best[documents], edges.data[is_match])
    order = np.lexsort((-values, owners))
    firsts = np.searchsorted(owners[order], documents)
    best[documents] = values[order[firsts[:, None] + np.arange(LOCAL_NEIGHBORS)]]
    return best
