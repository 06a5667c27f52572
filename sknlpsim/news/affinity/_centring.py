"""Cosines of rows less their language's mean, without forming the centred rows.

For unit rows x, y and their languages' means m, n:
(x - m)·(y - n) = x·y - x·n - m·(y - n), a low-rank correction of the sparse product.
"""

from typing import TypedDict

import numpy as np

from sknlpsim._linalg import membership, row_norms, safe_divide
from sknlpsim._typing import Array, IntArray, Sparse

# Imaginary empty documents in each language's mean, so that a small one keeps its rows.
_PRIOR_DOCUMENTS = 10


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


def language_means(features: Sparse, languages: IntArray) -> Means:
    """Average the unit rows of each language, shrunk towards zero."""
    to_unit = safe_divide(1, row_norms(features))
    sizes = np.bincount(languages, to_unit > 0) + _PRIOR_DOCUMENTS
    shares = (to_unit / sizes[languages]).astype(features.dtype)
    averaging = membership(languages, len(sizes) + 1, shares).T.tocsr()
    columns = (averaging @ features).T.tocsr()
    return Means(columns=columns, products=(columns.T @ columns).toarray())


def centring_terms(
    features: Sparse, languages: IntArray, means: Means
) -> CentringTerms:
    """Measure rows against the means."""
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


def centred_cosines(
    products: Array, left: CentringTerms, right: CentringTerms, columns: IntArray
) -> Array:
    """Correct the products of the `left` rows with the `right` rows in `columns`.

    `columns` has one row for each left row, or one for all. An empty row gives 0.
    """
    rows = np.arange(len(products))[:, None]
    cosines = products * left["to_unit"][rows]
    cosines *= right["to_unit"][columns]
    cosines -= left["along_means"][rows, right["languages"][columns]]
    cosines -= right["centred_along_means"][columns, left["languages"][rows]]
    cosines *= left["centred_to_unit"][rows]
    cosines *= right["centred_to_unit"][columns]
    return cosines
