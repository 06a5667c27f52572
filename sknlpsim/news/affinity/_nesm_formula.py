"""NESM, the measure of Montalvo, Fresno and Martínez (2012).

Rows come scaled by `entity_weights`, so that the product of two is what they share.
"""

from itertools import combinations_with_replacement
from typing import TypedDict

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, Sparse, membership, row_norms
from sknlpsim.news.affinity._rows import Rows, block_rows

# This replaces a maximum of 0, so that 0/0 gives 0 and any other share is clipped to 1.
TINY = 1e-12
# The maxima of a language with hardly any documents are too low, which would make those
# the nearest neighbours of all. So it borrows the largest, as an unseen one does, if
# another language has this many times the square of its documents: 10 for 1, 90 for 3.
_HARDLY_ANY = 10


class NESMModel(TypedDict):
    """What NESM needs of the fitted documents."""

    categories: IntArray  # Of each entity.
    weights: Array  # Of each category.
    maxima: Array  # By category and two languages; the last row is for an unseen one.
    postings: Sparse  # For each entity and language, the documents that hold it.


def nesm(rows: Rows, model: NESMModel) -> Array:
    """Sum over categories what two documents share, over the most that any two do."""
    result = np.zeros((len(rows), model["postings"].shape[1]))
    for category, weight in enumerate(model["weights"]):
        share = _shared_over_maxima(rows, model, model["categories"] == category)
        result += weight * np.minimum(share, 1)
    return result


def nesm_of_fitted(rows: Rows, model: NESMModel) -> Array:
    """Compute `nesm` for fitted documents, in one product for all categories.

    No two of them share more than the maximum, so only the diagonal needs clipping.
    """
    categories, weights = model["categories"], model["weights"]
    result = _shared_over_maxima(rows, model, weights[categories])
    own = (rows.features.power(2) @ membership(categories, len(weights))).toarray()
    own /= model["maxima"][:, rows.languages, rows.languages].T
    result[np.arange(len(rows)), rows.own] = np.minimum(own, 1) @ weights
    return np.minimum(result, weights.sum(), out=result)


def fit_nesm(fitted: Rows, categories: IntArray, weights: Array) -> NESMModel:
    """Find the maxima of each category, and index the documents."""
    n_languages, cells = fitted.languages.max() + 1, fitted.features.tocoo()
    maxima = np.zeros((len(weights), n_languages + 1, n_languages))
    sizes = np.bincount(fitted.languages, minlength=n_languages + 1)
    borrows = _HARDLY_ANY * sizes**2 <= sizes.max()
    for category, of_category in enumerate(maxima):
        entities = fitted.features[:, categories == category]
        parts = [entities[fitted.languages == code] for code in range(n_languages)]
        for a, b in combinations_with_replacement(range(n_languages), 2):
            of_category[a, b] = of_category[b, a] = _most_shared(parts[a], parts[b])
        of_category[borrows] = of_category[:, borrows[:-1]] = of_category.max()
    lists = cells.col * np.int64(n_languages) + fitted.languages[cells.row]
    shape = len(categories) * n_languages, len(fitted)
    return NESMModel(
        categories=categories,
        weights=weights,
        maxima=np.maximum(maxima, TINY),
        postings=sparse.csr_matrix((cells.data, (lists, cells.row)), shape),
    )


def entity_weights(features: Sparse, idf: Array, *, use_counts: bool) -> Sparse:
    """Give each entity the root of what it counts for."""
    weighted = features.astype(np.float64)
    counts = weighted.data if use_counts else 1
    weighted.data = np.sqrt(counts * idf[weighted.indices])
    return weighted


def _shared_over_maxima(rows: Rows, model: NESMModel, factors: Array) -> Array:
    """Sum the shared entities, each times its factor and over its maximum."""
    cells = rows.features.tocoo()
    maxima = model["maxima"][model["categories"][cells.col], rows.languages[cells.row]]
    # With a posting list for each language, this side can carry every divisor.
    terms = cells.data[:, None] / maxima * factors[cells.col, None]
    cell, language = np.nonzero(terms)
    lists = cells.col[cell] * np.int64(terms.shape[1]) + language
    shape = len(rows), model["postings"].shape[0]
    queries = sparse.csr_matrix(
        (terms[cell, language], (cells.row[cell], lists)), shape
    )
    return (queries @ model["postings"]).toarray()


def _most_shared(left: Sparse, right: Sparse) -> float:
    """Find the largest product of a row of `left` and another row of `right`."""
    is_same = left is right
    # No product passes the product of the two norms, so the long rows settle it early.
    (left, left_norms), (right, right_norms) = map(_longest_first, (left, right))
    best, start = 0.0, 0
    while start < len(left_norms):
        first = start if is_same else 0
        last = int(np.sum(right_norms * left_norms[start] > best))
        if last <= first:
            break
        end = start + block_rows(last - first)
        products = left[start:end] @ right[first:last].T
        if is_same:
            row_of = np.repeat(np.arange(products.shape[0]), np.diff(products.indptr))
            products.data[products.indices == row_of] = 0
        best, start = max(best, products.data.max(initial=0)), end
    return best


def _longest_first(matrix: Sparse) -> tuple[Sparse, Array]:
    norms = row_norms(matrix)
    order: IntArray = np.argsort(-norms, kind="stable")
    return matrix[order], norms[order]
