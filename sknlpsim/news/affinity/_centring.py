"""Cosines of rows less their language's mean, without forming the centred rows.

For unit rows x, y and their languages' means m, n:
(x - m)·(y - n) = x·y - x·n - m·(y - n), a low-rank correction of the sparse product.
"""

from typing import TypedDict

import numpy as np
from scipy import sparse

from sknlpsim._linalg import (
    column_frequencies,
    membership,
    row_norms,
    safe_divide,
    unit_rows,
)
from sknlpsim._typing import Array, IntArray, Sparse
from sknlpsim.news.affinity._rows import Rows
from sknlpsim.news.affinity._shortlist import shortlist_products

# Imaginary empty documents in each language's mean, so that a small one keeps its rows.
_PRIOR_DOCUMENTS = 10
# BLAS beats a sparse product on the columns that this share of the documents hold.
_DENSE_SHARE = 0.1


class Means(TypedDict):
    """The languages' means; the last is zero, for a language that was not seen."""

    columns: Sparse  # Features by languages.
    products: Array  # Languages by languages.


class CentringTerms(TypedDict):
    """What the correction needs of each row."""

    languages: IntArray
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
    """Compare rows with fitted ones: all, some, or a 2-D shortlist for each row.

    An empty row gives 0.
    """
    cosines = _products(rows.features, fitted, columns)
    left, right = _centring_terms(rows, fitted["means"]), fitted["terms"]
    i = np.arange(len(rows))[:, None]
    j = np.arange(cosines.shape[1]) if columns is None else columns
    cosines = cosines * left["to_unit"][i]
    cosines *= right["to_unit"][j]
    cosines -= left["along_means"][i, right["languages"][j]]
    cosines -= right["centred_along_means"][j, left["languages"][i]]
    cosines *= left["centred_to_unit"][i]
    cosines *= right["centred_to_unit"][j]
    return cosines


def centre(rows: Rows, *, for_shortlists: bool) -> Centred:
    """Measure the fitted documents against their languages' means."""
    means = _language_means(rows.features, rows.languages)
    is_dense = column_frequencies(rows.features) > _DENSE_SHARE * len(rows)
    is_dense &= not for_shortlists
    return Centred(
        features=rows.features,
        means=means,
        terms=_centring_terms(rows, means),
        is_dense=is_dense,
        dense_features=rows.features[:, is_dense].toarray(),
    )


def _products(features: Sparse, fitted: Centred, columns: IntArray | None) -> Array:
    right, right_dense = fitted["features"], fitted["dense_features"]
    if columns is not None and columns.ndim == 2:
        return shortlist_products(features, right, columns)
    if columns is not None:
        right, right_dense = right[columns], right_dense[columns]
    rare = features.astype(right.dtype)
    rare.data[fitted["is_dense"][rare.indices]] = 0
    rare.eliminate_zeros()
    products = features[:, fitted["is_dense"]].toarray() @ right_dense.T
    if rare.nnz:
        products += (right @ rare.T).T.toarray()
    return products


def _language_means(features: Sparse, languages: IntArray) -> Means:
    """Average the unit rows of each language, shrunk towards zero."""
    to_unit = safe_divide(1, row_norms(features))
    sizes = np.bincount(languages, to_unit > 0) + _PRIOR_DOCUMENTS
    shares = (to_unit / sizes[languages]).astype(features.dtype)
    averaging = membership(languages, len(sizes) + 1, shares).T.tocsr()
    columns = (averaging @ features).T.tocsr()
    return Means(columns=columns, products=(columns.T @ columns).toarray())


def _centring_terms(rows: Rows, means: Means) -> CentringTerms:
    features, languages = rows.features, rows.languages
    to_unit = safe_divide(1, row_norms(features))
    along = (features @ means["columns"]).toarray() * to_unit[:, None]
    centred_along = along - means["products"][languages]
    own = np.arange(len(languages)), languages
    squared_norms = np.maximum(1 - along[own] - centred_along[own], 0) * (to_unit > 0)
    return CentringTerms(
        languages=languages,
        to_unit=to_unit,
        centred_to_unit=safe_divide(1, np.sqrt(squared_norms)),
        along_means=along,
        centred_along_means=centred_along,
    )


def shared_products(row: Rows, fitted: Centred, column: int) -> tuple[IntArray, Array]:
    """List the features that two documents hold, and the centred product in each."""
    pair = sparse.vstack([row.features, fitted["features"][column]], "csr")
    shared = np.flatnonzero(column_frequencies(pair) == 2)
    languages = [row.languages[0], fitted["terms"]["languages"][column]]
    means = fitted["means"]["columns"][shared][:, languages].T
    return shared, (unit_rows(pair)[:, shared] - means).toarray().prod(axis=0)
