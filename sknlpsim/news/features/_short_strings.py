"""What the vectorizers of n-grams and of numbers share."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise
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
    Carryover,
    Frequencies,
    Ordinary,
    learn_weights,
)
from sknlpsim.news.features._weighting import weigh, with_unseen
from sknlpsim.text._characters import chunks_of

_BATCH_DOCUMENTS, _MAX_CHARACTERS = 250, 2**20
# A feature is up to eight bytes of UTF-8, held as one integer.
MAX_STRING_LENGTH = 8


class ShortStringVectorizer(DocumentVectorizer):
    """Log-TF-IDF of short strings, counted as integers."""

    _idf_power = 1.0
    _activity: str
    # Finds the columns in a language's ordinary text, if any occur there.
    _ordinary_of: Callable[..., Ordinary] | None = None

    @abstractmethod
    def _codes(self, texts: Sequence[str]) -> tuple[IntArray, IntArray]:
        """Give the row and the code of each occurrence of a feature."""

    def _check_parameters(self) -> None:
        """Refuse a wrong parameter."""

    def _fit_transform(self, articles: Articles, y: Any) -> EntityMatrix:
        self._check_parameters()
        batches = self._count(articles)
        self._vocabulary = distinct(np.concatenate(batches.codes))
        return self._learn(batches, articles, None, 0)

    def _update(self, articles: Articles, y: Any, window: Window) -> EntityMatrix:
        old = Carryover(self._frequencies, window.features(), self.idf_)
        batches, codes = self._count(articles), self._vocabulary[old.kept]
        self._vocabulary = distinct(np.concatenate([codes, *batches.codes]))
        places = np.searchsorted(self._vocabulary, codes)
        known = old.frequencies(places, len(self._vocabulary))
        features = self._learn(batches, articles, known, len(window.rows))
        parts = [old.rows(places, self.idf_), features]
        del old, batches, features
        return stacked(parts)

    def _learn(
        self,
        batches: "_Batches",
        articles: Articles,
        known: Frequencies | None,
        n_kept: int,
    ) -> EntityMatrix:
        counts = batches.on(self._vocabulary)
        languages = articles.languages(self.n_jobs)
        self._frequencies, self.idf_, self._background = learn_weights(
            counts, languages, known, n_kept, self._ordinary_of, self._idf_power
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
        unseen = counts[:, ~is_known], seen[~is_known]
        with_unseen(weights, *unseen, "log-tfidf", self.idf_)
        return self._labelled(weights)

    def _feature_names(self) -> list[str]:
        strings = self._vocabulary.astype("<i8").view("S8")
        return [string.decode() for string in strings]

    def _count(self, articles: Articles) -> "_Batches":
        found = map_batches(
            _count_batch,
            articles.texts,
            self,
            batch_size=_BATCH_DOCUMENTS,
            **workers(self, self._activity),
        )
        return _Batches(chain.from_iterable(found))


class _Batches:
    """Counts in each batch's own columns, in buffers that grow without a copy."""

    def __init__(self, batches: Iterable[tuple[Sparse, IntArray]]) -> None:
        self.codes: list[IntArray] = []  # Of each batch's columns.
        self._counts, self._columns = bytearray(), bytearray()
        self._row_ends, self._batch_ends = [0], [0]
        for counts, codes in batches:
            self.codes.append(codes)
            self._counts += counts.data.astype(np.float32).tobytes()
            self._columns += counts.indices.astype(np.int32).tobytes()
            start = np.int64(self._row_ends[-1])
            self._row_ends += (start + counts.indptr[1:]).tolist()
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
