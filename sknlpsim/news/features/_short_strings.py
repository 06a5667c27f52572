"""What the vectorizers of n-grams and of numbers share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from sknlpsim._linalg import column_frequencies
from sknlpsim._numbering import count_codes, distinct
from sknlpsim._parallel import map_batches
from sknlpsim._typing import IntArray, Sparse
from sknlpsim.news._articles import Article
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news.features._base import DocumentVectorizer
from sknlpsim.news.features._weighting import inverse_frequencies, unseen_norms, weigh

_BATCH_DOCUMENTS = 250
# A feature is up to eight bytes of UTF-8, held as one integer.
MAX_STRING_LENGTH = 8


class ShortStringVectorizer(DocumentVectorizer):
    """Log-TF-IDF of short strings, counted as integers."""

    n_jobs: int | None
    verbose: int
    _idf_power = 1.0
    _activity: str

    @abstractmethod
    def _codes(self, texts: Sequence[str]) -> tuple[IntArray, IntArray]:
        """Give the row and the code of each occurrence of a feature."""

    def _check_parameters(self) -> None:
        """Refuse a wrong parameter."""

    def _fit_transform(self, documents: list[Article], y: Any) -> EntityMatrix:
        self._check_parameters()
        batches = self._count(documents)
        self._vocabulary = distinct(np.concatenate([codes for _, codes, _ in batches]))
        counts, languages = _stack(batches, self._vocabulary)
        idf = inverse_frequencies(column_frequencies(counts), len(documents), "bm25")
        self.idf_ = idf**self._idf_power
        weigh(counts, "log-tfidf", self.idf_)
        return EntityMatrix(counts, languages=languages)

    def _transform(self, documents: list[Article]) -> EntityMatrix:
        batches = self._count(documents)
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

    def _feature_names(self) -> list[str]:
        strings = self._vocabulary.astype("<i8").view("S8")
        return [string.decode() for string in strings]

    def _count(self, documents: list[Article]) -> list["_Batch"]:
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


# A batch's counts, the code of each of their columns, and its languages.
_Batch = tuple[Sparse, IntArray, list[str]]


def _count_batch(
    documents: Sequence[Article], first_row: int, vectorizer: ShortStringVectorizer
) -> _Batch:
    rows, codes = vectorizer._codes([document.text for document in documents])
    matrix, codes = count_codes(rows, codes, len(documents))
    return matrix, codes, [document.lang for document in documents]


def _stack(batches: list[_Batch], vocabulary: IntArray) -> tuple[Sparse, list[str]]:
    """Move each batch to the vocabulary's columns; empties `batches` to save memory."""
    blocks = [sparse.csr_matrix((0, len(vocabulary)), dtype=np.float32)]
    languages: list[str] = []
    while batches:
        counts, codes, batch_languages = batches.pop(0)
        columns = np.searchsorted(vocabulary, codes)
        known = np.append(vocabulary, 0)[columns] == codes
        if not known.all():
            counts, columns = counts[:, known], columns[known]
        parts = counts.data, columns.astype(np.int32)[counts.indices], counts.indptr
        blocks.append(sparse.csr_matrix(parts, (counts.shape[0], len(vocabulary))))
        languages += batch_languages
    return sparse.vstack(blocks, format="csr"), languages
