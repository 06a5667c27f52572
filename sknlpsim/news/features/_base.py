"""What the vectorizers of news share."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from sknlpsim._estimator import atomic
from sknlpsim._parameters import check_not_empty
from sknlpsim._typing import Array
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.text._documents import Document, TextTransformer, as_documents


class DocumentVectorizer(TextTransformer, ABC):
    """Read documents from any container, and describe them in an EntityMatrix."""

    @abstractmethod
    def _fit_transform(self, documents: list[Document], y: Any) -> EntityMatrix:
        """Check the parameters, learn the features and weigh them."""

    @abstractmethod
    def _transform(self, documents: list[Document]) -> EntityMatrix:
        """Weigh the fitted features."""

    @abstractmethod
    def _feature_names(self) -> list[str]:
        """Name the columns."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the features of a corpus.

        Parameters
        ----------
        X : documents of shape (n_documents,)
            Anything that :func:`sknlpsim.text.as_documents` reads.
        y : array-like of shape (n_documents,), default=None
            Passed to the sources of a :class:`SourceUnion`, and otherwise ignored.

        Returns
        -------
        self : object
            The fitted vectorizer.
        """
        self.fit_transform(X, y)
        return self

    @atomic
    def fit_transform(self, X: Any, y: Any = None) -> EntityMatrix:
        """Learn the features of a corpus and weigh them, reading it once.

        Parameters
        ----------
        X, y : iterable of shape (n_documents,)
            As for :meth:`fit`.

        Returns
        -------
        features : EntityMatrix of shape (n_documents, n_features)
            As from :meth:`transform`.
        """
        documents = as_documents(X)
        check_not_empty(documents)
        return self._fit_transform(documents, y)

    def transform(self, X: Any) -> EntityMatrix:
        """Weigh the fitted features of each document.

        Parameters
        ----------
        X : documents of shape (n_documents,)
            Anything that :func:`sknlpsim.text.as_documents` reads.

        Returns
        -------
        features : EntityMatrix of shape (n_documents, n_features)
            With the documents' languages, and the categories of any names.
        """
        check_is_fitted(self)
        return self._transform(as_documents(X))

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
