"""Features of the running text that carry over between languages."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from sknlpsim._parallel import map_batches
from sknlpsim._parameters import check_count, check_not_empty, check_number
from sknlpsim._typing import Array, IntArray, Sparse
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news._weighting import (
    column_frequencies,
    inverse_frequencies,
    unseen_norms,
    weigh,
)
from sknlpsim.text._documents import Document, TextTransformer, as_documents
from sknlpsim.text._skeleton import romanize, skeleton
from sknlpsim.text._tokens import leading_text

_BATCH_DOCUMENTS = 250
# A feature is up to eight ASCII characters, held as the bytes of one integer.
_MAX_CHARACTERS = 8
_DIGITS = re.compile(r"\d\d*")


class _CodeVectorizer(TextTransformer, ABC):
    """Log-TF-IDF of short ASCII strings, counted as integers."""

    n_jobs: int | None
    verbose: int
    _idf_power = 1.0
    _activity: str

    @abstractmethod
    def _codes(self, text: str) -> IntArray:
        """List the features of a text."""

    def _check_parameters(self) -> None:
        """Refuse a wrong parameter."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the features of a corpus.

        Parameters
        ----------
        X : documents of shape (n_documents,)
            Anything that :func:`sknlpsim.text.as_documents` reads.
        y : None
            Ignored.

        Returns
        -------
        self : object
            The fitted vectorizer.
        """
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> EntityMatrix:
        """Learn the features of a corpus and weigh them, reading it once.

        Parameters
        ----------
        X : documents of shape (n_documents,)
            Anything that :func:`sknlpsim.text.as_documents` reads.
        y : None
            Ignored.

        Returns
        -------
        weights : EntityMatrix of shape (n_documents, n_features)
            In single precision, with the documents' languages.
        """
        self._check_parameters()
        documents = as_documents(X)
        check_not_empty(documents)
        batches = self._count(documents)
        self._vocabulary = np.unique(np.concatenate([codes for _, codes, _ in batches]))
        counts, languages = _stack(batches, self._vocabulary)
        idf = inverse_frequencies(column_frequencies(counts), len(documents), "bm25")
        self.idf_ = idf**self._idf_power
        weigh(counts, "log-tfidf", self.idf_)
        return EntityMatrix(counts, languages=languages)

    def transform(self, X: Any) -> EntityMatrix:
        """Weigh the fitted features.

        Parameters
        ----------
        X : documents of shape (n_documents,)
            Anything that :func:`sknlpsim.text.as_documents` reads.

        Returns
        -------
        weights : EntityMatrix of shape (n_documents, n_features)
            In single precision, with the documents' languages.
        """
        check_is_fitted(self)
        batches = self._count(as_documents(X))
        unseen = [
            unseen_norms(
                counts[:, ~np.isin(codes, self._vocabulary)], "log-tfidf", self.idf_
            )
            for counts, codes, _ in batches
        ]
        counts, languages = _stack(batches, self._vocabulary)
        weigh(counts, "log-tfidf", self.idf_)
        weights = EntityMatrix(counts, languages=languages)
        weights._unseen_norms = np.concatenate([[], *unseen])
        return weights

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Spell out each column.

        Parameters
        ----------
        input_features : None
            Ignored.

        Returns
        -------
        names : ndarray of str of shape (n_features,)
            The features.
        """
        check_is_fitted(self)
        return self._vocabulary.astype("<i8").view("S8").astype(str).astype(object)

    def _count(self, documents: list[Document]) -> list["_Batch"]:
        batches = map_batches(
            _count_batch,
            documents,
            self,
            batch_size=_BATCH_DOCUMENTS,
            n_jobs=self.n_jobs,
            verbose=self.verbose,
            description=self._activity,
        )
        return list(batches)


class SkeletonNgramVectorizer(_CodeVectorizer):
    """Describe documents by character n-grams that look alike across languages.

    The text is transliterated and put in lower case, near-sounding letters are folded
    and doubled ones collapsed, so "philosophy", "filosofía" and "философия" share most
    of their n-grams. The weight is ``1 + ln(tf)`` times the root of the inverse
    document frequency.

    Parameters
    ----------
    ngram_size : int in [1, 8], default=4
        Characters in an n-gram, spaces included.
    max_characters : int or None, default=1200
        How much of the start of each text to read. The lead of an article tells its
        story, and the bound keeps the matrix small. None reads everything.
    n_jobs : int, default=None
        Processes that read texts. None is 1 and -1 is all cores.
    verbose : int, default=0
        Whether to show a progress bar.

    Attributes
    ----------
    idf_ : ndarray of shape (n_features,)
        The factor of each column.

    Examples
    --------
    >>> from sknlpsim import SkeletonNgramVectorizer
    >>> vectorizer = SkeletonNgramVectorizer().fit(["Photo", "фото"])
    >>> sorted(vectorizer.get_feature_names_out())
    [' fot', 'foto', 'oto ']
    """

    # Common n-grams carry the subject; the full IDF leaves little but the rare ones.
    _idf_power = 0.5
    _activity = "Counting n-grams"

    def __init__(
        self,
        *,
        ngram_size: int = 4,
        max_characters: int | None = 1200,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.ngram_size = ngram_size
        self.max_characters = max_characters
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _check_parameters(self) -> None:
        check_count(self.ngram_size, "ngram_size")
        check_number(self.ngram_size, "ngram_size", low=1, high=_MAX_CHARACTERS)
        check_count(self.max_characters, "max_characters", optional=True)

    def _codes(self, text: str) -> IntArray:
        lead = skeleton(romanize(leading_text(text, self.max_characters)))
        letters = np.frombuffer(f" {lead} ".encode(), np.uint8).astype(np.int64)
        codes = np.zeros(
            max(0, len(letters) - self.ngram_size + 1) if lead else 0, np.int64
        )
        for offset in range(self.ngram_size):
            codes |= letters[offset : offset + len(codes)] << 8 * offset
        return codes


class NumberVectorizer(_CodeVectorizer):
    """Describe documents by their numbers, which survive any translation.

    A number is a run of digits in any script, known by its first eight. Separators
    split it, so "1,250.5" and "1.250,5" agree. The weight is ``1 + ln(tf)`` times the
    inverse document frequency.

    Parameters
    ----------
    n_jobs : int, default=None
        Processes that read texts. None is 1 and -1 is all cores.
    verbose : int, default=0
        Whether to show a progress bar.

    Attributes
    ----------
    idf_ : ndarray of shape (n_features,)
        The factor of each column.

    Examples
    --------
    >>> from sknlpsim import NumberVectorizer
    >>> vectorizer = NumberVectorizer().fit(["Flight 752 is late.", "الرحلة ٧٥٢"])
    >>> vectorizer.get_feature_names_out().tolist()
    ['752']
    """

    _activity = "Counting numbers"

    def __init__(self, *, n_jobs: int | None = None, verbose: int = 0) -> None:
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _codes(self, text: str) -> IntArray:
        numbers = [str(int(run[:_MAX_CHARACTERS])) for run in _DIGITS.findall(text)]
        return np.array(numbers, "S8").view("<i8")


# A batch's counts, the code of each of their columns, and its languages.
_Batch = tuple[Sparse, IntArray, list[str]]


def _count_batch(
    documents: Sequence[Document], first_row: int, vectorizer: _CodeVectorizer
) -> _Batch:
    rows = [np.unique(vectorizer._codes(d.text), return_counts=True) for d in documents]
    codes, counts = map(np.concatenate, zip(*rows, strict=True))
    codes, columns = np.unique(codes, return_inverse=True)
    row_ends = np.cumsum([0, *(len(row[0]) for row in rows)])
    matrix = sparse.csr_matrix(
        (counts.astype(np.float32), columns, row_ends), (len(rows), len(codes))
    )
    return matrix, codes, [document.lang for document in documents]


def _stack(batches: list[_Batch], vocabulary: IntArray) -> tuple[Sparse, list[str]]:
    """Move each batch to the vocabulary's columns; empties `batches` to save memory."""
    blocks = [sparse.csr_matrix((0, len(vocabulary)), dtype=np.float32)]
    languages: list[str] = []
    while batches:
        counts, codes, batch_languages = batches.pop(0)
        columns = np.searchsorted(vocabulary, codes)
        known = np.append(vocabulary, 0)[columns] == codes
        counts = counts[:, known]
        parts = counts.data, columns[known][counts.indices], counts.indptr
        blocks.append(sparse.csr_matrix(parts, (counts.shape[0], len(vocabulary))))
        languages += batch_languages
    return sparse.vstack(blocks, format="csr"), languages
