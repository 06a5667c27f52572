"""Likely neighbours from a pruned inverted index, in time linear in the corpus."""

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches

from sknlpsim._linalg import column_frequencies, safe_divide, unit_rows
from sknlpsim._typing import Array, IntArray, Sparse
from sknlpsim.news.affinity._graph import keep_largest

_FEATURES_PER_DOCUMENT = 64
_DOCUMENTS_PER_FEATURE = 200
MAX_COMPARISONS = _FEATURES_PER_DOCUMENT * _DOCUMENTS_PER_FEATURE
_BATCH_ROWS = 5_000


def build_index(features: Sparse) -> tuple[Sparse, Array]:
    """List under each feature the documents that weigh it most, and its rarity."""
    frequencies = column_frequencies(features)
    # A feature of one document leads to no other.
    rarity = np.log1p(features.shape[0] * safe_divide(1, frequencies)) * (
        frequencies > 1
    )
    top = [
        _top_features(features[rows], rarity)
        for rows in gen_batches(features.shape[0], _BATCH_ROWS)
    ]
    return keep_largest(sparse.vstack(top).T.tocsr(), _DOCUMENTS_PER_FEATURE), rarity


def shortlist(
    features: Sparse, index: Sparse, rarity: Array, count: int, own: IntArray | None
) -> IntArray:
    """Name `count` different fitted documents for each row, itself among them."""
    found = keep_largest(_top_features(features, rarity) @ index, count)
    columns = np.empty((features.shape[0], count), int)
    filler = np.arange(count)
    for row, likely in enumerate(np.split(found.indices, found.indptr[1:-1])):
        if own is not None and own[row] not in likely:
            likely = np.append(own[row], likely)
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
    scaled = unit_rows(abs(features))
    scaled.data *= rarity[scaled.indices]
    return keep_largest(scaled, _FEATURES_PER_DOCUMENT)
