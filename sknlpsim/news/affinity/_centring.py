"""Cosines of rows after subtracting what their language explains.

A language has two means: that of its documents, and that of ordinary text. Each row is
scaled to length 1, and a blend of its language's two means is subtracted from it. The
centred rows would be dense, so they are never formed. For rows x, y and blends m, n,
(x - m)·(y - n) = x·y - x·n - m·(y - n), a low-rank correction of the sparse product.
"""

from collections.abc import Iterator
from typing import Any, TypedDict

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches
from sklearn.utils.extmath import safe_sparse_dot

from sknlpsim._core.arrays import (
    Array,
    IntArray,
    Sparse,
    column_frequencies,
    membership,
    only_cells,
    paired_products,
    row_norms,
    safe_divide,
    unit_rows,
)
from sknlpsim._core.numbering import find
from sknlpsim.news._matrix import Background
from sknlpsim.news.affinity._rows import Rows
from sknlpsim.news.affinity._shortlist import shortlist_products

# Each language's mean includes this many imagined empty documents. Otherwise the only
# document of a language would be its own mean, and nothing would be left of it.
_PRIOR_DOCUMENTS = 10
# BLAS beats a sparse product on the columns that this share of the documents hold.
_DENSE_SHARE = 0.1
# So many whole rows stay in the processor's cache from one step to the next.
_CACHED_ROWS = 128
_BATCH_FEATURES = 10_000


class Means(TypedDict):
    """The means of the languages' documents, then those of their ordinary text.

    Each half ends in a zero, for a language that was not seen.
    """

    columns: Sparse  # Features by means.
    products: Array  # Means by means.


class CentringTerms(TypedDict):
    """What the correction needs of each row."""

    languages: IntArray
    blend: Array  # How much it loses of each of its language's two means.
    to_unit: Array  # 1 / its norm.
    centred_to_unit: Array  # 1 / the norm of the centred unit row.
    along_means: Array  # The unit row's product with each mean.
    centred_along_means: Array


class Centred(TypedDict):
    """The fitted documents, ready for products."""

    features: Sparse
    means: Means
    terms: CentringTerms
    is_dense: Array  # The columns that go through BLAS.
    dense_features: Array


def centred_cosines(rows: Rows, fitted: Centred, columns: IntArray | None) -> Array:
    """Compare rows with all fitted ones, or each with its shortlist.

    An empty row gives 0.
    """
    right = fitted["terms"]
    if rows.own is None:
        left = _centring_terms(rows, fitted["means"])
    else:
        left = take_terms(right, rows.own)
    if columns is None:
        products = _products(rows.features, fitted)
    else:
        products = shortlist_products(rows.features, fitted["features"], columns)
    return _as_cosines(products, left, right, columns)


def own_cosines(fitted: Centred) -> Iterator[Array]:
    """Compare the fitted rows with each other, and yield a few rows at a time."""
    terms, dense = fitted["terms"], fitted["dense_features"]
    # BLAS sees that this product is symmetric, and works out only half of it.
    products, rare = dense @ dense.T, _rare_part(fitted["features"], fitted["is_dense"])
    postings = rare.T.tocsr()
    for rows in gen_batches(len(products), _CACHED_ROWS):
        products[rows] += safe_sparse_dot(rare[rows], postings, dense_output=True)
        yield _as_cosines(products[rows], take_terms(terms, rows), terms, None)


def centre(
    rows: Rows, names: Array, background: Background | None, *, for_shortlists: bool
) -> Centred:
    """Measure the fitted documents against the means of the languages in `names`."""
    features, means = rows.features, _language_means(rows, names, background)
    is_dense = np.zeros(features.shape[1], bool)
    dense = np.empty((features.shape[0], 0), features.dtype)
    if not for_shortlists:
        is_dense = column_frequencies(features) > _DENSE_SHARE * features.shape[0]
        dense = features[:, is_dense].toarray()
    return Centred(
        features=features,
        means=means,
        terms=_centring_terms(rows, means),
        is_dense=is_dense,
        dense_features=dense,
    )


def with_more(fitted: Centred, new: Rows, features: Sparse) -> Centred:
    """Measure more rows against the same means; `features` holds all, the new last."""
    terms: Any = fitted["terms"]
    more: Any = _centring_terms(new, fitted["means"])
    terms = {name: np.concatenate([terms[name], more[name]]) for name in terms}
    dense = new.features[:, fitted["is_dense"]].astype(features.dtype).toarray()
    dense = np.vstack([fitted["dense_features"], dense])
    return fitted | {"features": features, "terms": terms, "dense_features": dense}


def by_pair(table: Array, left: IntArray, right: IntArray) -> Array:
    """Look up each of `left` with all of `right`, or with its own row of `right`."""
    return table[:, right][left] if right.ndim == 1 else table[left[:, None], right]


def take_terms(terms: Any, rows: IntArray | slice) -> Any:
    """Select the terms of some rows."""
    return {name: values[rows] for name, values in terms.items()}


def _as_cosines(
    products: Array, left: CentringTerms, right: CentringTerms, columns: IntArray | None
) -> Array:
    """Correct the products in place, in their own precision."""
    j, dtype = slice(None) if columns is None else columns, products.dtype
    products *= left["to_unit"][:, None].astype(dtype)
    products *= right["to_unit"][j].astype(dtype)
    # Two texts are not alike for lacking the same ordinary words.
    shared = products.copy() if right["blend"][:, 1].any() else np.inf
    along, centred_along = left["along_means"], right["centred_along_means"]
    if columns is None:
        # A row has two means. Sparse products also leave BLAS's threads asleep.
        products -= (_blends(right).astype(dtype) @ along.T.astype(dtype, "C")).T
        products -= _blends(left).astype(dtype) @ centred_along.T.astype(dtype, "C")
    else:
        for part, offset in enumerate([0, along.shape[1] // 2]):
            theirs = np.take_along_axis(along, offset + right["languages"][j], axis=1)
            products -= theirs * right["blend"][j, part]
            ours = centred_along[j, offset + left["languages"][:, None]]
            products -= ours * left["blend"][:, [part]]
    np.minimum(products, shared, out=products)
    products *= left["centred_to_unit"][:, None].astype(dtype)
    products *= right["centred_to_unit"][j].astype(dtype)
    return products


def _blends(terms: CentringTerms) -> Sparse:
    """Spell out how much each row loses of every mean."""
    return _spread(terms["blend"], terms["languages"], terms["along_means"].shape[1])


def _spread(blend: Array, languages: IntArray, n_means: int) -> Sparse:
    columns = languages[:, None] + [0, n_means // 2]
    cells = blend.ravel(), columns.ravel(), np.arange(0, blend.size + 1, 2)
    return sparse.csr_matrix(cells, (len(blend), n_means))


def _products(features: Sparse, fitted: Centred) -> Array:
    right, is_dense = fitted["features"], fitted["is_dense"]
    features = features.astype(right.dtype, copy=False)
    products = features[:, is_dense].toarray() @ fitted["dense_features"].T
    if (rare := _rare_part(features, is_dense)).nnz:
        products += safe_sparse_dot(right, rare.T.tocsr(), dense_output=True).T
    return products


def _rare_part(features: Sparse, is_dense: Array) -> Sparse:
    return only_cells(features, (~is_dense).take(features.indices))


def _language_means(rows: Rows, names: Array, background: Background | None) -> Means:
    """Average the unit rows of each language with those of its background."""
    features, languages = rows.features, rows.languages
    to_unit = safe_divide(1, row_norms(features)).astype(features.dtype)
    sums = membership(languages, len(names) + 1, to_unit).T.tocsr() @ features
    sizes = (
        np.bincount(languages, to_unit > 0, len(names) + 1)[:, None] + _PRIOR_DOCUMENTS
    )
    source = np.zeros(features.shape[1], int)
    ordinary = sparse.csr_matrix(sums.shape, dtype=sums.dtype)
    if background is not None:
        found = np.append(find(background["languages"], names), -1)
        select = membership(found.clip(0), len(background["languages"]), found >= 0)
        sums, source = sums + select @ background["sums"], background["source"]
        sizes = sizes + select @ background["sizes"]
        ordinary = select @ background["ordinary"]
    cells = sums.tocoo()
    cells.data /= sizes[cells.row, source[cells.col]]
    columns = sparse.vstack([cells, ordinary]).T.tocsr()
    products = np.zeros((columns.shape[1], columns.shape[1]))
    for start in range(0, columns.shape[0], _BATCH_FEATURES):
        part = columns[start : start + _BATCH_FEATURES].toarray()
        products += part.T @ part
    return Means(columns=columns, products=products)


def _centring_terms(rows: Rows, means: Means) -> CentringTerms:
    features, languages = rows.features, rows.languages
    to_unit = safe_divide(1, row_norms(features))
    columns = means["columns"].astype(features.dtype, copy=False)
    if np.prod(columns.shape) < 4 * features.nnz:
        columns = columns.toarray()  # Quicker, and about the size of the features.
    along = safe_sparse_dot(features, columns, dense_output=True) * to_unit[:, None]
    blend = _blend(along, languages, means["products"])
    blends = _spread(blend, languages, along.shape[1])
    centred_along = along - blends @ means["products"]
    lost = paired_products(blends.toarray(), along + centred_along)
    squared_norms = np.maximum(1 - lost, 0) * (to_unit > 0)
    return CentringTerms(
        languages=languages,
        blend=blend,
        to_unit=to_unit,
        centred_to_unit=safe_divide(1, np.sqrt(squared_norms)),
        along_means=along,
        centred_along_means=centred_along,
    )


def _blend(along: Array, languages: IntArray, products: Array) -> Array:
    """Choose by least squares how much of its two means to subtract from each row.

    At most the whole of the documents' mean is subtracted, and little of it from a row
    that is unlike the others. Otherwise all such rows would point away from that mean
    together, and look alike.
    """
    rows, own, ordinary = (
        np.arange(len(along)),
        languages,
        languages + len(products) // 2,
    )
    overlap, size = products[own, ordinary], products[ordinary, ordinary]
    explained = safe_divide(overlap, size)
    of_own = safe_divide(
        along[rows, own] - explained * along[rows, ordinary],
        products[own, own] - explained * overlap,
    ).clip(0, 1)
    of_ordinary = safe_divide(along[rows, ordinary] - of_own * overlap, size)
    # A small corpus has columns for only part of ordinary text. Least squares would
    # then subtract too much of that part, so its share is capped.
    return np.column_stack([of_own, np.minimum(of_ordinary, 1 - of_own * explained)])


def shared_products(row: Rows, fitted: Centred, column: int) -> tuple[IntArray, Array]:
    """List the features that two documents hold, and the centred product in each."""
    pair = sparse.vstack([row.features, fitted["features"][column]], "csr")
    shared = np.flatnonzero(column_frequencies(pair) == 2)
    terms = (
        _centring_terms(row, fitted["means"]),
        take_terms(fitted["terms"], np.array([column])),
    )
    blends = sparse.vstack([*map(_blends, terms)]).toarray()
    means = blends @ fitted["means"]["columns"][shared].T
    return shared, (
        sparse.csr_matrix(unit_rows(pair))[:, shared].toarray() - means
    ).prod(axis=0)
