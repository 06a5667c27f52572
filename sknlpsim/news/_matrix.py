"""A sparse matrix that knows its rows' languages and its columns' categories."""

from typing import Any, Self

import numpy as np
from scipy import sparse

from sknlpsim._typing import Array
from sknlpsim.text._codes import normalize_language
from sknlpsim.text.names._ner import category_of


class EntityMatrix(sparse.csr_matrix):
    """A CSR matrix with a language for each row and a category for each column.

    Only a matrix passes between the steps of a Pipeline, so the labels that the
    affinities need ride on it. They survive indexing, copying and pickling; arithmetic
    and most transformers drop them. Any other estimator sees a plain CSR matrix.

    Parameters
    ----------
    X : {array-like, sparse matrix} of shape (n_documents, n_features)
        Counts, weights or embeddings.
    *args, **kwargs
        As for ``scipy.sparse.csr_matrix``.
    languages : array-like of str of shape (n_documents,), default=None
        A language code for each row.
    categories : array-like of str of shape (n_features,), default=None
        "PER", "ORG", "LOC" or "MISC" for each column, or a tagger's label for them.

    Examples
    --------
    >>> from sknlpsim.news import EntityMatrix
    >>> X = EntityMatrix([[0.2, 0.9], [0.1, 0.8]], languages=["en-GB", "es"])
    >>> X[:1].languages.tolist()
    ['en']
    """

    languages: Array | None = None
    categories: Array | None = None
    # From a vectorizer's transform: each row's length in features that fit never saw.
    _unseen_norms: Array | float = 0.0

    def __init__(
        self,
        X: Any,
        *args: Any,
        languages: Any = None,
        categories: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(X, *args, **kwargs)
        if languages is not None:
            self.languages = _labels(languages, "languages", self.shape[0], "row")
        if categories is not None:
            self.categories = _labels(categories, "categories", self.shape[1], "column")

    def __getitem__(self, key: Any) -> Any:
        part = super().__getitem__(key)
        axes = (*key, slice(None)) if isinstance(key, tuple) else (key, slice(None))
        rows, columns = axes[:2]
        # Two index arrays, or a matrix as a mask, pick single cells, not whole rows.
        is_block = isinstance(part, EntityMatrix) and not sparse.issparse(rows)
        if is_block:
            part.languages = _take(self.languages, rows)
            part.categories = _take(self.categories, columns)
        return part

    def copy(self) -> Self:
        """Copy the matrix with its labels."""
        duplicate = super().copy()
        duplicate.languages = _take(self.languages, slice(None))
        duplicate.categories = _take(self.categories, slice(None))
        return duplicate


def _take(labels: Array | None, index: Any) -> Array | None:
    return None if labels is None else np.array(labels[index]).ravel()


def _labels(values: Any, name: str, count: int, unit: str) -> Array:
    if np.shape(values) != (count,):
        raise ValueError(
            f"{name} has shape {np.shape(values)}; expected one label for each {unit}, "
            f"{count} in all."
        )
    canonical: dict[Any, str] = {}
    for index, value in enumerate(values):
        if value in canonical:
            continue
        if name == "languages":
            canonical[value] = normalize_language(value, f"{name}[{index}]")
        elif isinstance(value, str):
            canonical[value] = category_of(value) or "MISC"
        else:
            raise ValueError(f"{name}[{index}] is {value!r}; expected a string.")
    return np.array([canonical[value] for value in values], dtype=str)
