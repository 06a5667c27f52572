"""NESM, the measure of Montalvo, Fresno and Martínez (2012).

Rows come scaled by `entity_weights`, so that the product of two is what they share.
"""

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
_SETTLING_ROWS = 128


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
        of_category[:-1] = _most_shared(entities, fitted.languages, n_languages)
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


def _most_shared(entities: Sparse, languages: IntArray, n_languages: int) -> Array:
    """Find the largest product of two different rows, for each pair of languages."""
    norms, maxima = row_norms(entities), np.zeros((n_languages, n_languages))
    # No product passes the product of the two norms, so the long rows settle it early.
    order = np.lexsort((-norms, languages))
    size = min(block_rows(len(norms)), _SETTLING_ROWS)
    order = order[norms[order] > 0]
    for start in range(0, len(order), size):
        rows, later = order[start : start + size], order[start:]
        least = (maxima[languages[rows]] / norms[rows, None]).min(axis=0)
        columns = later[norms[later] > least[languages[later]]]
        products = (entities[rows] @ entities[columns].T).tocoo()
        left, right = rows[products.row], columns[products.col]
        pairs = languages[left] * n_languages + languages[right]
        np.maximum.at(maxima.ravel(), pairs, products.data * (left != right))
    return np.maximum(maxima, maxima.T)
