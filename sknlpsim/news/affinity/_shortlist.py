"""Likely neighbours from a pruned inverted index, in time linear in the corpus."""

from typing import TypedDict

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches

from sknlpsim._linalg import column_frequencies, safe_divide, unit_rows
from sknlpsim._typing import Array, IntArray, Sparse
from sknlpsim.news.affinity._graph import keep_largest
from sknlpsim.news.affinity._rows import Rows
from sknlpsim.news.affinity._time import recency, scaled_gaps

_FEATURES_PER_DOCUMENT = 64
_DOCUMENTS_PER_FEATURE = 200
MAX_COMPARISONS = _FEATURES_PER_DOCUMENT * _DOCUMENTS_PER_FEATURE
_BATCH_ROWS = 5_000


class Index(TypedDict):
    """For each feature, the documents that weigh it most, and its rarity."""

    postings: Sparse
    rarity: Array


def build_index(features: Sparse) -> Index:
    """Index each document by its weightiest rare features."""
    frequencies = column_frequencies(features)
    # A feature of one document leads to no other.
    rarity = np.log1p(features.shape[0] * safe_divide(1, frequencies)) * (
        frequencies > 1
    )
    top = [
        _top_features(features[rows], rarity)
        for rows in gen_batches(features.shape[0], _BATCH_ROWS)
    ]
    postings = keep_largest(sparse.vstack(top).T.tocsr(), _DOCUMENTS_PER_FEATURE)
    return Index(postings=postings, rarity=rarity)


def shortlist(
    rows: Rows, index: Index, count: int, days: Array, time_scale: float | None
) -> IntArray:
    """Name `count` different fitted documents for each row, itself among them."""
    count = min(count, index["postings"].shape[1])
    votes = _top_features(rows.features, index["rarity"]) @ index["postings"]
    own_days = rows.days.repeat(np.diff(votes.indptr))
    if (gaps := scaled_gaps(own_days, days[votes.indices], time_scale)) is not None:
        votes.data *= recency(gaps)
    found, columns = keep_largest(votes, count), np.empty((len(rows), count), int)
    filler = np.arange(count)
    for row, likely in enumerate(np.split(found.indices, found.indptr[1:-1])):
        if rows.own is not None and rows.own[row] not in likely:
            likely = np.append(rows.own[row], likely)
        if len(likely) < count:
            likely = np.append(likely, np.setdiff1d(filler, likely))
        columns[row] = likely[:count]
    return columns


def shortlist_products(features: Sparse, fitted: Sparse, columns: IntArray) -> Array:
    """Multiply each row with the fitted rows on its shortlist, over all features."""
    products = np.empty(columns.shape)
    vector = np.zeros(features.shape[1], fitted.dtype)
    for row, chosen in enumerate(columns):
        cells = slice(*features.indptr[row : row + 2])
        vector[features.indices[cells]] = features.data[cells]
        products[row] = fitted[chosen] @ vector
        vector[features.indices[cells]] = 0
    return products


def _top_features(features: Sparse, rarity: Array) -> Sparse:
    scaled: Sparse = unit_rows(abs(features))
    scaled.data *= rarity[scaled.indices]
    return keep_largest(scaled, _FEATURES_PER_DOCUMENT)
