"""What the vectorizers of news share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim._core.checks import check_not_empty
from sknlpsim._core.estimator import FitTransformMixin
from sknlpsim.news._articles import Articles, read_articles
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.text._reading import TextTransformer


class Window(NamedTuple):
    """The earlier articles of a feed that new ones are compared with."""

    matrix: Sparse  # As the last call gave it; a union has rescaled each source's rows.
    rows: IntArray
    columns: slice  # Those of the source at hand.
    languages: list[str]
    read: Callable[[], Articles]  # For a source that can only learn from scratch.

    def features(self) -> Sparse:
        """Copy the window's part of the matrix."""
        return self.matrix[:, self.columns][self.rows]

    def narrowed(self, columns: slice) -> "Window":
        """Keep some of its columns."""
        kept = range(self.matrix.shape[1])[self.columns][columns]
        return self._replace(columns=slice(kept.start, kept.stop))


class DocumentVectorizer(FitTransformMixin, TextTransformer, ABC):
    """Read documents from any container, and describe them in an EntityMatrix."""

    n_jobs: int | None
    verbose: int

    @abstractmethod
    def _learn(self, articles: Articles, y: Any, window: Window | None) -> EntityMatrix:
        """Learn the features and weigh them, afresh or going on from a window.

        Then the window's articles come first, in `y` and in the result. It replaces
        attributes and changes none in place.
        """

    @abstractmethod
    def _transform(self, articles: Articles) -> EntityMatrix:
        """Weigh the fitted features."""

    def _check_parameters(self) -> None:
        """Refuse a wrong parameter."""

    @abstractmethod
    def _feature_names(self) -> list[str]:
        """Name the columns."""

    def _vector_columns(self) -> list[str]:
        """Name the columns of vectors that must be read beside the text."""
        return []

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the features of a corpus.

        Parameters
        ----------
        X : documents of shape (n_documents,)
            Anything that :func:`sknlpsim.text.as_documents` reads. A title counts
            as the first line of its text, and leftover markup is ignored.
        y : array-like of shape (n_documents,), default=None
            Passed to the sources of a :class:`SourceUnion`, and otherwise ignored.

        Returns
        -------
        self : object
            The fitted vectorizer.
        """
        self.fit_transform(X, y)
        return self

    def _fit_and_transform(self, X: Any, y: Any) -> EntityMatrix:
        articles = read_articles(X, self._vector_columns())
        self._day_first = articles.day_first
        check_not_empty(articles)
        self._check_parameters()
        return with_labels(self._learn(articles, y, None), articles, self.n_jobs)

    def transform(self, X: Any) -> EntityMatrix:
        """Weigh the fitted features of each document.

        Parameters
        ----------
        X : documents of shape (n_documents,)
            Anything that :func:`sknlpsim.text.as_documents` reads.

        Returns
        -------
        features : EntityMatrix of shape (n_documents, n_features)
            With the documents' languages and dates, and the categories of any names.
        """
        check_is_fitted(self)
        articles = read_articles(X, self._vector_columns(), self._day_first)
        return with_labels(self._transform(articles), articles, self.n_jobs)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Let a Pipeline ask its steps for DataFrames; this one's rows stay sparse.

        Parameters
        ----------
        transform : {"default", "pandas", "polars"}, default=None
            Ignored, as the global ``transform_output`` is.

        Returns
        -------
        self : object
            This vectorizer.
        """
        return self

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Name each column.

        Parameters
        ----------
        input_features : None
            Ignored.

        Returns
        -------
        names : ndarray of str of shape (n_features,)
            In column order.
        """
        check_is_fitted(self)
        return np.array(self._feature_names(), dtype=object)


def with_labels(
    features: EntityMatrix, articles: Articles, n_jobs: int | None = None
) -> EntityMatrix:
    """Give the rows their articles' languages, dates and hashes, if they lack them."""
    if features.languages is None:
        features.languages = np.array(articles.languages(n_jobs), str)
    if features.dates is None and not np.isnat(articles.dates).all():
        features.dates = articles.dates
    if features.fingerprints is None:
        features.fingerprints = articles.fingerprints
    return features
