"""Likely neighbours from a pruned inverted index, in time linear in the corpus."""

from typing import TypedDict

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches

from sknlpsim._core.arrays import (
    Array,
    IntArray,
    Sparse,
    column_frequencies,
    row_norms,
    safe_divide,
)
from sknlpsim._core.compile import kernel
from sknlpsim.news.affinity._graph import keep_largest
from sknlpsim.news.affinity._rows import Rows

# These two bounds make the work for a document the same in a corpus of any size.
_FEATURES_PER_DOCUMENT = 64
_DOCUMENTS_PER_FEATURE = 200
_BATCH_ROWS = 1_000
_LEAST_VOTE = 1e-300  # Marks a document as seen.

_Arrays = tuple[IntArray, IntArray, Array]  # Of a CSR matrix.


class Index(TypedDict):
    """For each feature, the documents that weigh it most, and its rarity."""

    postings: Sparse
    rarity: Array


def build_index(features: Sparse) -> Index:
    """Index each document by its weightiest rare features."""
    frequencies = column_frequencies(features)
    # A feature of one document leads to no other.
    rarity = np.log1p(safe_divide(features.shape[0], frequencies)) * (frequencies > 1)
    top = [
        _top_features(features[rows], rarity)
        for rows in gen_batches(features.shape[0], _BATCH_ROWS)
    ]
    postings = keep_largest(sparse.vstack(top).T.tocsr(), _DOCUMENTS_PER_FEATURE)
    return Index(postings=postings, rarity=rarity)


def shortlist(
    rows: Rows,
    index: Index,
    count: int,
    fitted: Rows,
    gains: Array,
    time_scale: float | None,
) -> IntArray:
    """Name `count` indexed documents for each row, itself among them, and the rest."""
    postings, top = index["postings"], _top_features(rows.features, index["rarity"])
    rest = np.arange(postings.shape[1], len(fitted), dtype=np.int32)
    own = np.full(len(rows), -1) if rows.own is None else rows.own
    columns = np.empty((len(rows), min(count, postings.shape[1])), np.int32)
    time = rows.days / (time_scale or np.inf), fitted.days / (time_scale or np.inf)
    _vote(
        _arrays(top),
        _arrays(postings),
        np.where(own < postings.shape[1], own, -1),
        *time,
        gains[rows.languages],
        fitted.languages,
        columns,
    )
    return np.hstack([columns, np.tile(rest, (len(rows), 1))])


def shortlist_products(features: Sparse, fitted: Sparse, columns: IntArray) -> Array:
    """Multiply each row with the fitted rows on its shortlist, over all features."""
    products = np.empty(columns.shape, fitted.dtype)
    vector = np.zeros(features.shape[1], fitted.dtype)
    _multiply(_arrays(features), _arrays(fitted), columns, vector, products)
    return products


def _top_features(features: Sparse, rarity: Array) -> Sparse:
    to_unit = safe_divide(1, row_norms(features)).repeat(np.diff(features.indptr))
    weights = np.abs(features.data) * to_unit * rarity[features.indices]
    weighted = sparse.csr_matrix(
        (weights, features.indices, features.indptr), features.shape
    )
    return keep_largest(weighted, _FEATURES_PER_DOCUMENT)


def _arrays(matrix: Sparse) -> _Arrays:
    # Unsigned indices spare the compiled loops their checks for negative ones.
    indices = matrix.indices.view(f"u{matrix.indices.itemsize}")
    return matrix.indptr.astype(np.uint64), indices, matrix.data


@kernel
def _vote(
    rows: _Arrays,
    postings: _Arrays,
    own: IntArray,
    row_times: Array,
    times: Array,
    gains: Array,
    languages: IntArray,
    columns: IntArray,
) -> None:
    """Fill each row of `columns` with the documents that share most with it."""
    (row_ends, features, weights), (ends, documents, values) = rows, postings
    votes, seen = np.zeros(len(times)), np.empty(len(times) + 1, np.int64)
    count = columns.shape[1]
    for row in range(len(columns)):
        n_seen = 0
        if own[row] >= 0:
            seen[0], votes[own[row]], n_seen = own[row], np.inf, 1
        for cell in range(row_ends[row], row_ends[row + 1]):
            for entry in range(ends[features[cell]], ends[features[cell] + 1]):
                document = seen[n_seen] = documents[entry]
                n_seen += votes[document] == 0
                votes[document] += weights[cell] * values[entry] + _LEAST_VOTE
        filler = 0
        while n_seen < count:
            seen[n_seen] = filler
            n_seen, filler = n_seen + (votes[filler] == 0), filler + 1
        # The best so far, in order; few of the later ones get past the last.
        best = np.full(count, -1.0)
        for document in seen[:n_seen]:
            vote, votes[document] = votes[document] * gains[row, languages[document]], 0
            if vote > best[-1]:
                gap = abs(row_times[row] - times[document])
                vote /= 1 if np.isnan(gap) else (1 + gap) ** 2  # As `recency`.
                place = count
                while place and vote > best[place - 1]:
                    if place < count:
                        best[place] = best[place - 1]
                        columns[row, place] = columns[row, place - 1]
                    place -= 1
                if place < count:
                    best[place], columns[row, place] = vote, document


@kernel
def _multiply(
    rows: _Arrays, fitted: _Arrays, columns: IntArray, vector: Array, products: Array
) -> None:
    (row_ends, features, weights), (ends, indices, values) = rows, fitted
    for row in range(len(columns)):
        for cell in range(row_ends[row], row_ends[row + 1]):
            vector[features[cell]] = weights[cell]
        for place, column in enumerate(columns[row]):
            total = 0.0
            for entry in range(ends[column], ends[column + 1]):
                total += values[entry] * vector[indices[entry]]
            products[row, place] = total
        for cell in range(row_ends[row], row_ends[row + 1]):
            vector[features[cell]] = 0
