"""NESMAffinity: the measure of Montalvo, Fresno and Martínez (2012)."""

from collections.abc import Mapping
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from sknlpsim._linalg import row_norms
from sknlpsim._parameters import check_count, check_number, check_option
from sknlpsim._typing import Array, IntArray, Sparse
from sknlpsim.news.affinity._base import BaseAffinity, Rows, block_rows
from sknlpsim.news.features._weighting import inverse_frequencies
from sknlpsim.text.names._ner import CATEGORIES

# With this for a maximum of 0, nothing shared gives 0 and anything shared is clipped.
_TINY = 1e-12


class NESMAffinity(BaseAffinity):
    """Compare documents by the entities that they share, as published.

    For AgglomerativeClustering and the silhouette, ask for ``output="distance"``: given
    a similarity they return nonsense without an error.

    NESM sums, over the categories, the entities that two documents share, divided by
    the most that any two fitted documents in that pair of languages share. Each term is
    clipped at 1. A language that `fit` did not see takes the largest maximum of all.
    :class:`CrossLingualAffinity` clusters better.

    Parameters
    ----------
    output : {"similarity", "distance"}, default="similarity"
        NESM itself, or 1 - NESM / the summed weights of the fitted categories.
    n_neighbors : int, default=None
        If set, a sparse graph of each document and at least this many neighbours.
        Dense output is refused past 30,000 documents.
    category_weights : mapping of str to float, default=None
        Weights for "PER", "ORG", "LOC" and "MISC"; 1 where not given.
    weighting : {"binary", "tf", "idf", "tfidf"}, default="binary"
        What a shared entity counts for: 1, the geometric mean of its two values in `X`,
        its inverse document frequency, or the product of the last two.
    n_jobs : int, default=None
        Processes that compare blocks of rows. None is 1 and -1 is all cores.
    verbose : int, default=0
        Whether to show a progress bar.

    Attributes
    ----------
    languages_ : ndarray of str of shape (n_languages,)
        The fitted languages, sorted.
    categories_ : ndarray of str of shape (n_categories,)
        The fitted categories, sorted.
    maxima_ : ndarray of shape (n_categories, n_languages, n_languages)
        The most that two different documents share.
    n_samples_fit_ : int
        The number of fitted documents.
    n_features_in_ : int
        The number of entities.

    Examples
    --------
    >>> from sknlpsim import NESMAffinity
    >>> from sknlpsim.news import EntityMatrix
    >>> X = EntityMatrix(
    ...     [[1, 1, 1], [1, 1, 0], [1, 0, 1]],
    ...     languages=["en", "es", "es"],
    ...     categories=["PER", "PER", "LOC"],
    ... )
    >>> NESMAffinity().fit_transform(X)[0, 1:]
    array([1. , 1.5])
    """

    def __init__(
        self,
        *,
        output: str = "similarity",
        n_neighbors: int | None = None,
        category_weights: Mapping[str, float] | None = None,
        weighting: str = "binary",
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.output = output
        self.n_neighbors = n_neighbors
        self.category_weights = category_weights
        self.weighting = weighting
        self.n_jobs = n_jobs
        self.verbose = verbose

    def explain(
        self, X: Any, row: int, column: int, *, feature_names: Any = None
    ) -> dict[Any, float]:
        """Split one similarity among the entities that the two documents share.

        Parameters
        ----------
        X : EntityMatrix of shape (n_documents, n_features)
            Documents, as for `transform`.
        row : int
            One of them.
        column : int
            A fitted document.
        feature_names : array-like of shape (n_features,), default=None
            The vectorizer's ``get_feature_names_out()``. None gives column indices.

        Returns
        -------
        shares : dict of name to float
            Largest first; they add up to the pair's similarity.
        """
        check_is_fitted(self)
        rows = self._rows(X)
        for index, name, size in [
            (row, "row", len(rows)),
            (column, "column", self.n_samples_fit_),
        ]:
            check_count(index, name, minimum=0)
            check_number(index, name, high=size - 1)
        names = range(self.n_features_in_) if feature_names is None else feature_names
        if len(names) != self.n_features_in_:
            raise ValueError(
                f"feature_names has {len(names)} names; expected {self.n_features_in_}."
            )
        fitted = self._weighted(self._fit_features[column])
        shared = self._weighted(rows.features[row]).multiply(fitted).tocoo()
        categories = self._category_of[shared.col]
        totals = np.bincount(categories, shared.data, len(self.categories_))
        maxima = self._divisors[:, rows.languages[row], self._fit_languages[column]]
        shares = shared.data * (self._weights / np.maximum(totals, maxima))[categories]
        order = np.argsort(-shares, kind="stable")
        return {names[shared.col[i]]: float(shares[i]) for i in order}

    def _learn(self, rows: Rows, categories: Array | None) -> None:
        check_option(self.weighting, "weighting", ("binary", "tf", "idf", "tfidf"))
        if categories is None:
            categories = np.full(self.n_features_in_, "MISC")
        self.categories_, self._category_of = np.unique(categories, return_inverse=True)
        self._weights = _category_weights(self.category_weights, self.categories_)
        self._upper_bound = float(self._weights.sum()) or 1.0
        self._idf = inverse_frequencies(
            rows.features.getnnz(axis=0),
            len(rows),
            "bm25" if "idf" in self.weighting else "tf",
        )
        features, n_languages = self._weighted(rows.features), len(self.languages_)
        self.maxima_ = np.zeros((len(self.categories_), n_languages, n_languages))
        for category, maxima in enumerate(self.maxima_):
            entities = features[:, self._category_of == category]
            by_language = [
                entities[rows.languages == code] for code in range(n_languages)
            ]
            for a, b in combinations_with_replacement(range(n_languages), 2):
                maxima[a, b] = maxima[b, a] = most_shared(
                    by_language[a], by_language[b]
                )
        unseen = self.maxima_.max(axis=(1, 2), keepdims=True).repeat(
            n_languages, axis=2
        )
        self._divisors = np.maximum(np.hstack([self.maxima_, unseen]), _TINY)
        # One posting list for each entity and language lets the other side of a product
        # carry the divisor of each pair of languages.
        cells = features.tocoo()
        self._postings = sparse.csr_matrix(
            (
                cells.data,
                (
                    cells.col * np.int64(n_languages) + rows.languages[cells.row],
                    cells.row,
                ),
            ),
            shape=(self.n_features_in_ * n_languages, len(rows)),
        )

    def _weighted(self, features: Sparse) -> Sparse:
        """Scale so that the product of two rows is what they share."""
        weighted = features.astype(np.float64)
        if "tf" not in self.weighting:
            weighted.data[:] = 1
        elif (weighted.data < 0).any():
            raise ValueError(
                f"weighting={self.weighting!r} needs counts, but X has negative values."
            )
        weighted.data = np.sqrt(weighted.data * self._idf[weighted.indices])
        return weighted

    def _similarities(self, rows: Rows) -> Array:
        cells = self._weighted(rows.features).tocoo()
        categories = self._category_of[cells.col]
        divisors = self._divisors[categories, rows.languages[cells.row]]
        terms = cells.data[:, None] / divisors
        if rows.own is not None:
            # No two fitted documents pass a maximum, so only the diagonal is clipped.
            block = self._sum_shared(cells, terms * self._weights[categories, None])
            own = np.zeros((len(rows), len(self.categories_)))
            np.add.at(own, (cells.row, categories), cells.data**2)
            own /= self._divisors[:, rows.languages, rows.languages].T
            block[np.arange(len(rows)), rows.own] = np.minimum(own, 1) @ self._weights
            return np.minimum(block, self._upper_bound, out=block)
        block = np.zeros((len(rows), self.n_samples_fit_))
        for category, weight in enumerate(self._weights):
            term = self._sum_shared(cells, terms * (categories == category)[:, None])
            block += weight * np.minimum(term, 1, out=term)
        return block

    def _sum_shared(self, cells: sparse.coo_matrix, terms: Array) -> Array:
        """Sum, over shared entities, the term for each fitted document's language."""
        cell, language = np.nonzero(terms)
        lists = cells.col[cell] * np.int64(terms.shape[1]) + language
        queries = sparse.csr_matrix(
            (terms[cell, language], (cells.row[cell], lists)),
            shape=(cells.shape[0], self._postings.shape[0]),
        )
        return (queries @ self._postings).toarray()


def most_shared(left: Sparse, right: Sparse) -> float:
    """Find the largest product of a row of `left` and another row of `right`."""
    is_same = left is right
    # No product passes the product of the two norms, so the long rows settle it early.
    (left, left_norms), (right, right_norms) = (
        _longest_first(left),
        _longest_first(right),
    )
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


def _category_weights(given: Any, categories: Array) -> Array:
    given = {} if given is None else given
    if not isinstance(given, Mapping):
        raise ValueError(
            f"category_weights must be a mapping such as {{'PER': 2}}; got {given!r}."
        )
    for category, weight in given.items():
        check_option(category, "A key of category_weights", CATEGORIES)
        check_number(weight, f"category_weights[{category!r}]")
    weights = np.array([given.get(category, 1) for category in categories], float)
    if len(weights) and not weights.any():
        raise ValueError("category_weights are 0 for every category in X.")
    return weights
