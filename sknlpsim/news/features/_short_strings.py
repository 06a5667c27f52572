"""What the vectorizers of n-grams and of numbers share."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from itertools import chain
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
from sknlpsim.news.features._weighting import UNSEEN, weigh_new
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
        counts, self._vocabulary = self._count(articles)
        return self._learn(counts, articles, None, 0)

    def _update(self, articles: Articles, y: Any, window: Window) -> EntityMatrix:
        old = Carryover(self._frequencies, window.features(), self.idf_)
        codes = self._vocabulary[old.kept]
        counts, self._vocabulary = self._count(articles, codes)
        places = np.searchsorted(self._vocabulary, codes)
        known = old.frequencies(places, len(self._vocabulary))
        features = self._learn(counts, articles, known, len(window.rows))
        parts = [old.rows(places, self.idf_), features]
        del old, counts, features
        return stacked(parts)

    def _learn(
        self, counts: Sparse, articles: Articles, known: Frequencies | None, n_kept: int
    ) -> EntityMatrix:
        languages = articles.languages(self.n_jobs)
        self._frequencies, self.idf_, self._background = learn_weights(
            counts, languages, known, n_kept, self._ordinary_of, self._idf_power
        )
        return EntityMatrix(counts, background=self._background)

    def _transform(self, articles: Articles) -> EntityMatrix:
        counts, codes = self._count(articles)
        columns = find(self._vocabulary, codes)
        columns[columns < 0] = UNSEEN
        weights = weigh_new(counts, columns, codes[columns < 0], "log-tfidf", self.idf_)
        weights.background = self._background
        return weights

    def _feature_names(self) -> list[str]:
        strings = self._vocabulary.astype("<i8").view("S8")
        return [string.decode() for string in strings]

    def _count(self, articles: Articles, *known: IntArray) -> tuple[Sparse, IntArray]:
        """Count in a column for each code, found or `known`; also return the codes."""
        options = workers(self, self._activity) | {"batch_size": _BATCH_DOCUMENTS}
        found = map_batches(_count_batch, articles.texts, self, **options)
        # These buffers grow without a copy. At first each batch has its own columns.
        values, columns, ends, batches = bytearray(), bytearray(), [0], []
        for counts, codes in chain.from_iterable(found):
            values += counts.data.astype(np.float32).tobytes()
            columns += counts.indices.astype(np.int32).tobytes()
            batches.append((codes, slice(ends[-1], ends[-1] + counts.nnz)))
            ends += (np.int64(ends[-1]) + counts.indptr[1:]).tolist()
        every = [np.empty(0, np.int64), *known, *(codes for codes, _ in batches)]
        vocabulary = distinct(np.concatenate(every))
        indices = np.frombuffer(columns, np.int32)
        for codes, cells in batches:
            indices[cells] = np.searchsorted(vocabulary, codes).take(indices[cells])
        parts = np.frombuffer(values, np.float32), indices, ends
        return sparse.csr_matrix(parts, (len(articles), len(vocabulary))), vocabulary


def _count_batch(
    texts: Sequence[str], first_row: int, vectorizer: ShortStringVectorizer
) -> list[tuple[Sparse, IntArray]]:
    """Count long texts a few at a time: each feature found takes tens of bytes."""
    return [
        count_codes(*vectorizer._codes(texts[chunk]), len(texts[chunk]))
        for chunk in chunks_of(texts, _MAX_CHARACTERS)
    ]
