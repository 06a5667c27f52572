"""A sparse matrix that knows its rows' languages and its columns' categories."""

import reprlib
from typing import Any, Self, TypedDict

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, Sparse, membership
from sknlpsim._core.checks import is_collection
from sknlpsim._core.numbering import find
from sknlpsim.text._codes import normalize_language
from sknlpsim.text._dates import as_days, parse_dates
from sknlpsim.text.names._ner import category_of


class Background(TypedDict):
    """Sums, by language, over articles that are not among a matrix's rows.

    They are imagined articles of ordinary text, and those that left a feed's window.
    """

    languages: Array  # Sorted.
    sums: Sparse  # Languages by columns: the sum of those articles' rows at length 1.
    ordinary: Sparse  # Likewise, the row of an article of ordinary text.
    sizes: Array  # Languages by sources: how many articles they are.
    source: IntArray  # Of each column.


def widening(some: Array, languages: Array) -> Sparse:
    """Make the matrix that moves rows for `some` languages to their places in all."""
    return membership(find(languages, some), len(languages)).T.tocsr()


class EntityMatrix(sparse.csr_matrix):
    """A CSR matrix with a language and a date for each row, a category for each column.

    Only a matrix passes between the steps of a Pipeline, so the labels that the
    affinities need ride on it. They survive indexing, copying and pickling; arithmetic
    and most transformers drop them. Any other estimator sees a plain CSR matrix.

    Parameters
    ----------
    X : {array-like, sparse matrix} of shape (n_documents, n_features)
        Counts, weights or embeddings. An EntityMatrix keeps those of its labels that
        are not given here.
    *args, **kwargs
        As for ``scipy.sparse.csr_matrix``.
    languages : array-like of str of shape (n_documents,), default=None
        A language code for each row.
    categories : array-like of str of shape (n_features,), default=None
        "PER", "ORG", "LOC" or "MISC" for each column, or a tagger's label for them.
    dates : array-like of shape (n_documents,), default=None
        Dates, datetimes or strings, kept as ``datetime64`` in UTC. A missing one is
        NaT; so is one that cannot be read, with a warning.
    mentions : sequence of shape (n_documents,), default=None
        For each row, a list of its names as it writes them, or None if they are not
        known. :class:`StoryClusterer` names stories by them.
    fingerprints : array-like of int of shape (n_documents,), default=None
        A hash of each row's text, by which an affinity tells a fitted document from
        another that has the same features.
    unseen_norms : array-like of shape (n_documents,), default=None
        Each row's length in features that its vectorizer's `fit` never saw.
    background : dict, default=None
        What its vectorizer knows of other text in each language.
        :class:`CrossLingualAffinity` counts it in the languages' means.

    Examples
    --------
    >>> from sknlpsim.news import EntityMatrix
    >>> X = EntityMatrix([[0.2, 0.9], [0.1, 0.8]], languages=["en-GB", "es"])
    >>> X[:1].languages.tolist()
    ['en']
    """

    languages: Array | None = None
    categories: Array | None = None
    dates: Array | None = None
    mentions: Array | None = None
    fingerprints: IntArray | None = None
    unseen_norms: Array | float = 0.0
    unseen: Sparse | None = None  # Those features themselves, in hashed columns.
    background: Background | None = None

    def __init__(
        self,
        X: Any,
        *args: Any,
        languages: Any = None,
        categories: Any = None,
        dates: Any = None,
        mentions: Any = None,
        fingerprints: Any = None,
        unseen_norms: Any = None,
        background: Background | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(X, *args, **kwargs)
        if isinstance(X, EntityMatrix):
            self._label_as(X, slice(None), slice(None))
        if languages is not None:
            self.languages = _labels(languages, "languages", self.shape[0], "row")
        if categories is not None:
            self.categories = _labels(categories, "categories", self.shape[1], "column")
        if dates is not None:
            dates = _one_each(dates, "dates", self.shape[0], "row")
            self.dates = parse_dates(dates, "dates[{}]".format)[0]
        if mentions is not None:
            mentions = _one_each(mentions, "mentions", self.shape[0], "row")
            self.mentions = np.fromiter(mentions, object)
        if fingerprints is not None:
            hashes = _one_each(fingerprints, "fingerprints", self.shape[0], "row")
            self.fingerprints = np.array(hashes).astype(np.uint64)
        if unseen_norms is not None:
            norms = _one_each(unseen_norms, "unseen_norms", self.shape[0], "row")
            self.unseen_norms = np.array(norms, float)
        self.background = background or self.background

    def __getitem__(self, key: Any) -> Any:
        part = super().__getitem__(key)
        axes = (*key, slice(None)) if isinstance(key, tuple) else (key, slice(None))
        rows, columns = axes[:2]
        # Two index arrays, or a matrix as a mask, pick single cells, not whole rows.
        is_block = isinstance(part, EntityMatrix) and not sparse.issparse(rows)
        if is_block:
            part._label_as(self, rows, columns)
        return part

    def copy(self) -> Self:
        """Copy the matrix with its labels."""
        duplicate = super().copy()
        duplicate._label_as(self, slice(None), slice(None))
        return duplicate

    def _label_as(self, other: "EntityMatrix", rows: Any, columns: Any) -> None:
        for name in ("languages", "dates", "mentions", "fingerprints"):
            setattr(self, name, _take(getattr(other, name), rows))
        if np.ndim(other.unseen_norms):
            self.unseen_norms = _take(other.unseen_norms, rows)
        if other.unseen is not None:
            self.unseen = other.unseen[_take(np.arange(other.shape[0]), rows)]
        self.categories = _take(other.categories, columns)
        self.background = other.background
        is_whole = isinstance(columns, slice) and columns == slice(None)
        if other.background is not None and not is_whole:
            chosen = np.arange(other.shape[1])[columns].ravel()
            self.background = other.background | {
                "sums": other.background["sums"][:, chosen],
                "ordinary": other.background["ordinary"][:, chosen],
                "source": other.background["source"][chosen],
            }


def days_of(X: Any, n_rows: int | None = None) -> Array:
    """Give each row's day, or NaN; `n_rows` serves where `X` has no shape."""
    if isinstance(X, EntityMatrix) and X.dates is not None:
        return as_days(X.dates)
    return np.full(X.shape[0] if n_rows is None else n_rows, np.nan)


def stacked(parts: list[EntityMatrix]) -> EntityMatrix:
    """Put earlier rows above later ones, and keep the labels of the later ones.

    It empties `parts`, so that their memory can be freed on the way.
    """
    earlier, later = parts
    n_earlier, shape = (
        earlier.shape[0],
        (earlier.shape[0] + later.shape[0], later.shape[1]),
    )
    known: dict[str, Any] = {
        "categories": later.categories,
        "background": later.background,
    }
    if later.mentions is not None:
        known["mentions"] = np.append(np.full(n_earlier, None), later.mentions)
    if np.any(later.unseen_norms):
        known["unseen_norms"] = np.append(np.zeros(n_earlier), later.unseen_norms)
    ends = np.append(earlier.indptr, later.indptr[1:] + np.int64(earlier.nnz))
    cells: list[Any] = [[earlier.data, later.data], [earlier.indices, later.indices]]
    del earlier, later, parts[:]
    # One array at a time, so that its parts are freed before the next is made.
    cells[0] = np.concatenate(cells[0])
    cells[1] = np.concatenate(cells[1])
    rows = EntityMatrix((*cells, ends), shape)
    for name, value in known.items():
        setattr(rows, name, value)
    return rows


def _take(labels: Any, index: Any) -> Any:
    return None if labels is None else labels[np.arange(len(labels))[index].ravel()]


def _one_each(values: Any, name: str, count: int, unit: str) -> list[Any]:
    listed = list(values) if is_collection(values) else None
    if listed is None or len(listed) != count:
        raise ValueError(
            f"{name} is {reprlib.repr(values)}; expected one label for each {unit}, "
            f"{count} in all."
        )
    return listed


def _labels(values: Any, name: str, count: int, unit: str) -> Array:
    values = _one_each(values, name, count, unit)
    canonical: dict[Any, str] = {}
    for index, value in enumerate(values):
        if isinstance(value, str) and value in canonical:
            continue
        if name == "languages":
            canonical[value] = normalize_language(value, f"{name}[{index}]")
        elif isinstance(value, str):
            canonical[value] = category_of(value) or "MISC"
        else:
            raise ValueError(f"{name}[{index}] is {value!r}; expected a string.")
    return np.array([canonical[value] for value in values], dtype=str)
