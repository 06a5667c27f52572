"""NESMAffinity: the measure of Montalvo, Fresno and Martínez (2012)."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.checks import check_number, check_option
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news.affinity._base import BaseAffinity
from sknlpsim.news.affinity._nesm_formula import (
    TINY,
    entity_weights,
    fit_nesm,
    nesm,
    nesm_of_fitted,
)
from sknlpsim.news.affinity._rows import Rows
from sknlpsim.news.features._weighting import inverse_frequencies
from sknlpsim.text.names._ner import CATEGORIES


class NESMAffinity(BaseAffinity):
    """Compare documents by the entities that they share, as published.

    Choose `output` by the next step. A Pipeline that would take a similarity for a
    distance, or the reverse, is refused.

    NESM sums, over the categories, the entities that two documents share, divided by
    the most that any two fitted documents in that pair of languages share. Each term is
    clipped at 1. A language that `fit` did not see, or hardly saw beside another, takes
    the largest maximum of all. :class:`CrossLingualAffinity` clusters better.

    Parameters
    ----------
    output : {"similarity", "distance", "kernel"}, default="similarity"
        NESM itself, or 1 - NESM / the summed weights of the fitted categories. The
        kernel is the nearest positive semidefinite matrix, for up to 10,000 documents.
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

    def _shares(self, row: Rows, column: int) -> tuple[IntArray, Array]:
        left, right = self._weighted(row), self._weighted(self._fitted[[column]])
        shared = left.features.multiply(right.features).tocoo()
        categories = self._model["categories"][shared.col]
        weights = self._model["weights"]
        totals = np.bincount(categories, shared.data, len(weights))
        maxima = self._model["maxima"][:, left.languages[0], right.languages[0]]
        factors = weights / np.maximum(totals, maxima)
        return shared.col, shared.data * factors[categories]

    def _learn(self, rows: Rows, X: Any) -> None:
        check_option(self.weighting, "weighting", ("binary", "tf", "idf", "tfidf"))
        categories = X.categories if isinstance(X, EntityMatrix) else None
        if categories is None:
            categories = np.full(self.n_features_in_, "MISC")
        self.categories_, codes = np.unique(categories, return_inverse=True)
        weights = _category_weights(self.category_weights, self.categories_)
        self._upper_bound = float(weights.sum()) or 1.0
        rarity = "bm25" if "idf" in self.weighting else "tf"
        self._idf = inverse_frequencies(rows.features.getnnz(axis=0), len(rows), rarity)
        self._model = fit_nesm(self._weighted(rows), codes, weights)
        maxima = self._model["maxima"][:, :-1]
        self.maxima_ = np.where(maxima > TINY, maxima, 0)

    def _weighted(self, rows: Rows) -> Rows:
        use_counts = "tf" in self.weighting
        if use_counts and (rows.features.data < 0).any():
            raise ValueError(
                f"weighting={self.weighting!r} needs counts, but X has negative values."
            )
        features = entity_weights(rows.features, self._idf, use_counts=use_counts)
        return replace(rows, features=features)

    def _similarities(self, rows: Rows) -> Array:
        formula = nesm if rows.own is None else nesm_of_fitted
        return formula(self._weighted(rows), self._model)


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
