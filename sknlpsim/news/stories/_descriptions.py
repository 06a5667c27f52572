"""What a reader is told of each story."""

import numpy as np

from sknlpsim._linalg import membership, unit_rows
from sknlpsim._typing import Array, IntArray, Sparse
from sknlpsim.news.affinity._graph import keep_largest

_NAMES_PER_STORY = 5


def top_names(weights: Sparse, names: Array, labels: IntArray) -> list[list[str]]:
    """List the names that weigh most in each story's documents."""
    weights = unit_rows(weights)
    members = membership(labels).T
    # A name that several of the story's documents use tells more than one's favourite.
    totals = (members @ weights).multiply(members @ weights.sign()).tocsr()
    best = keep_largest(totals, _NAMES_PER_STORY)
    rows = map(slice, best.indptr[:-1], best.indptr[1:])
    return [
        names[best.indices[row][np.argsort(-best.data[row], kind="stable")]].tolist()
        for row in rows
    ]


def central_documents(graph: Sparse, labels: IntArray) -> IntArray:
    """Index the document of each story that is most similar to its others."""
    edges = graph.tocoo()
    inside = (labels[edges.row] == labels[edges.col]) & (edges.row != edges.col)
    totals = np.bincount(edges.row[inside], edges.data[inside], len(labels))
    order = np.argsort(-totals, kind="stable")
    return order[np.unique(labels[order], return_index=True)[1]]
