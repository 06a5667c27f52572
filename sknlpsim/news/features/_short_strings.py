"""What the vectorizers of n-grams and of numbers share."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import IntArray, Sparse
from sknlpsim._core.numbering import count_codes, distinct, find
from sknlpsim._core.parallel import map_batches, workers
from sknlpsim.news._articles import Articles
from sknlpsim.news._matrix import EntityMatrix, stacked
from sknlpsim.news.features._base import DocumentVectorizer, Window
from sknlpsim.news.features._frequencies import (
    Frequencies,
    Ordinary,
    learn_weights,
    moved_frequencies,
    moved_rows,
    no_frequencies,
    remembered_columns,
)
from sknlpsim.news.features._weighting import unseen_norms, weigh
from sknlpsim.text._characters import chunks_of

_BATCH_DOCUMENTS, _MAX_CHARACTERS = 250, 2**20
# A feature is up to eight bytes of UTF-8, held as one integer.
MAX_STRING_LENGTH = 8


class ShortStringVectorizer(DocumentVectorizer):
    """Log-TF-IDF of short strings, counted as integers."""

    _idf_power = 1.0
    _activity: str

    @abstractmethod
    def _codes(self, texts: Sequence[str]) -> tuple[IntArray, IntArray]:
        """Give the row and the code of each occurrence of a feature."""

    def _check_parameters(self) -> None:
        """Refuse a wrong parameter."""

    def _prior(self) -> Callable[[str], Ordinary] | None:
        """Give what finds the columns in a language's ordinary text, if any occur."""
        return None

    def _fit_transform(self, articles: Articles, y: Any) -> EntityMatrix:
        self._check_parameters()
        batches = self._count(articles)
        self._vocabulary = distinct(np.concatenate(batches.codes))
        return self._learn(batches, articles, no_frequencies(len(self._vocabulary)))

    def _update(self, articles: Articles, y: Any, window: Window) -> EntityMatrix:
        earlier, known, old_idf = window.features(), self._frequencies, self.idf_
        batches, kept = self._count(articles), remembered_columns(known, earlier)
        codes = self._vocabulary[kept]
        self._vocabulary = distinct(np.concatenate([codes, *batches.codes]))
        move = earlier, kept, np.searchsorted(self._vocabulary, codes)
        known = moved_frequencies(known, *move, len(self._vocabulary))
        features = self._learn(batches, articles, known, len(window.rows))
        parts = [moved_rows(*move, old_idf, self.idf_), features]
        del earlier, move, batches, features
        return stacked(parts)

    def _learn(
        self,
        batches: "_Batches",
        articles: Articles,
        known: Frequencies,
        n_kept: int = 0,
    ) -> EntityMatrix:
        counts = batches.on(self._vocabulary)
        languages = articles.languages(self.n_jobs)
        self._frequencies, self.idf_, self._background = learn_weights(
            counts, languages, known, n_kept, self._prior(), self._idf_power
        )
        return self._labelled(EntityMatrix(counts))

    def _labelled(self, weights: EntityMatrix) -> EntityMatrix:
        weights.background = self._background
        return weights

    def _transform(self, articles: Articles) -> EntityMatrix:
        batches = self._count(articles)
        seen = distinct(np.concatenate([self._vocabulary[:0], *batches.codes]))
        counts, columns = batches.on(seen), find(self._vocabulary, seen)
        is_known = columns >= 0
        known = counts[:, is_known]
        weights = EntityMatrix(
            (known.data, columns[is_known][known.indices], known.indptr),
            (len(articles), len(self._vocabulary)),
        )
        weigh(weights, "log-tfidf", self.idf_)
        weights.unseen_norms = unseen_norms(
            counts[:, ~is_known], "log-tfidf", self.idf_
        )
        return self._labelled(weights)

    def _feature_names(self) -> list[str]:
        strings = self._vocabulary.astype("<i8").view("S8")
        return [string.decode() for string in strings]

    def _count(self, articles: Articles) -> "_Batches":
        batches = _Batches()
        for chunks in map_batches(
            _count_batch,
            articles.texts,
            self,
            batch_size=_BATCH_DOCUMENTS,
            **workers(self, self._activity),
        ):
            for chunk in chunks:
                batches.add(*chunk)
        return batches


class _Batches:
    """Counts in each batch's own columns, in buffers that grow without a copy."""

    def __init__(self) -> None:
        self.codes: list[IntArray] = []  # Of each batch's columns.
        self._counts, self._columns = bytearray(), bytearray()
        self._row_ends, self._batch_ends = [0], [0]

    def add(self, counts: Sparse, codes: IntArray) -> None:
        """Append the rows of a batch."""
        self.codes.append(codes)
        self._counts += counts.data.astype(np.float32).tobytes()
        self._columns += counts.indices.astype(np.int32).tobytes()
        self._row_ends += (counts.indptr[1:] + np.int64(self._row_ends[-1])).tolist()
        self._batch_ends.append(self._row_ends[-1])

    def on(self, vocabulary: IntArray) -> Sparse:
        """Move the counts, once, to the columns of sorted codes that hold all."""
        columns = np.frombuffer(self._columns, np.int32)
        for codes, (start, end) in zip(
            self.codes, pairwise(self._batch_ends), strict=True
        ):
            columns[start:end] = np.searchsorted(vocabulary, codes)[columns[start:end]]
        parts = np.frombuffer(self._counts, np.float32), columns, self._row_ends
        return sparse.csr_matrix(parts, (len(self._row_ends) - 1, len(vocabulary)))


def _count_batch(
    texts: Sequence[str], first_row: int, vectorizer: ShortStringVectorizer
) -> list[tuple[Sparse, IntArray]]:
    """Count long texts a few at a time: each feature found takes tens of bytes."""
    return [
        count_codes(*vectorizer._codes(texts[chunk]), len(texts[chunk]))
        for chunk in chunks_of(texts, _MAX_CHARACTERS)
    ]
