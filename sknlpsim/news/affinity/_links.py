"""A neighbour graph that grows: only new documents are compared, and edges are kept."""

from typing import TypedDict

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news.affinity._base import nearest
from sknlpsim.news.affinity._calibration import (
    LOCAL_NEIGHBORS,
    best_matches,
    local_scales,
    relative_to_best,
)
from sknlpsim.news.affinity._centring import take_terms
from sknlpsim.news.affinity._cross_lingual import CrossLingualAffinity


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


def fit_links(
    affinity: CrossLingualAffinity,
    X: EntityMatrix,
    known: Links,
    max_days: float | None,
) -> Links:
    """Fit an affinity, and link the rows after the `known` ones within `max_days`."""
    rows, n_known = affinity._keep(X), len(known["best"])
    affinity._measure(rows, X)
    earlier = known["edges"].copy()
    earlier.resize(n_known, len(rows))
    best, parts, start = [known["best"]], [earlier], n_known
    for listed, calibrated in affinity._compare_fitted(n_known):
        own = np.arange(start, start := start + len(calibrated))
        if max_days is not None:
            gaps = rows.days[own, None] - (
                rows.days if listed is None else rows.days[listed]
            )
            calibrated[np.abs(gaps) > max_days] = 0
        columns, values = nearest(own, listed, calibrated, affinity.n_neighbors or 0)
        values[columns == own[:, None]] = 0
        ends = np.arange(len(own) + 1) * values.shape[1]
        cells = values.ravel().astype(np.float32), columns.ravel(), ends
        parts.append(sparse.csr_matrix(cells, (len(own), len(rows))))
        best.append(best_matches(values))
    edges = sparse.vstack(parts, "csr")
    del parts
    best[0] = _with_matches(known["best"], edges[n_known:, :n_known])
    links = Links(
        edges=sparse.tril(edges.maximum(edges.T), -1, "csr"), best=np.vstack(best)
    )
    affinity._calibration["scales"] = local_scales(
        links["best"], rows, affinity._centred["means"]
    )
    return links


def keep_fitted(affinity: CrossLingualAffinity, rows: IntArray) -> None:
    """Make a fitted affinity forget all but some documents; its statistics stay."""
    kept, centred, calibration = (
        affinity._fitted[rows],
        affinity._centred,
        affinity._calibration,
    )
    affinity.n_samples_fit_ = affinity._n_features_out = len(rows)
    affinity._fit_features = centred["features"] = kept.features
    affinity._fit_days = calibration["days"] = kept.days
    affinity._fit_languages = kept.languages
    centred["terms"] = take_terms(centred["terms"], rows)
    centred["dense_features"] = centred["dense_features"][rows]
    calibration["scales"] = calibration["scales"][rows]
    if affinity._index:
        affinity._index["postings"] = affinity._index["postings"][:, rows]


def similarity_graph(affinity: CrossLingualAffinity, links: Links) -> Sparse:
    """Judge the edges by today's scales, and hold them in both directions."""
    graph, scales = links["edges"].astype(np.float64), affinity._calibration["scales"]
    row_scales = scales.repeat(np.diff(graph.indptr))
    graph.data = relative_to_best(graph.data, row_scales, scales[graph.indices])
    return graph + graph.T


def _with_matches(best: Array, edges: Sparse) -> Array:
    """Let the edges that lead to each column count among its best matches."""
    documents, is_match = np.arange(len(best)), np.isfinite(edges.data)
    owners = np.append(documents.repeat(LOCAL_NEIGHBORS), edges.indices[is_match])
    values = np.append(best, edges.data[is_match])
    order = np.lexsort((-values, owners))
    firsts = np.searchsorted(owners[order], documents)
    return values[order[firsts[:, None] + np.arange(LOCAL_NEIGHBORS)]]
