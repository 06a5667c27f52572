"""What the vectorizers of n-grams and of numbers share."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import IntArray, Sparse, batches
from sknlpsim._core.numbering import count_codes, find
from sknlpsim._core.parallel import map_batches, workers
from sknlpsim.news._articles import Articles
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news.features._frequencies import Carryover, CountingVectorizer
from sknlpsim.news.features._weighting import BATCH_CELLS, UNSEEN, weigh_new
from sknlpsim.text._characters import chunks_of

_BATCH_DOCUMENTS, _MAX_CHARACTERS = 250, 2**20
# A feature is up to eight bytes of UTF-8, held as one integer.
MAX_STRING_LENGTH = 8


class ShortStringVectorizer(CountingVectorizer):
    """Log-TF-IDF of short strings, counted as integers."""

    _activity: str
    _vocabulary: IntArray

    @abstractmethod
    def _codes(self, texts: Sequence[str]) -> tuple[IntArray, IntArray]:
        """Give the row and the code of each occurrence of a feature."""

    def _extend(
        self, articles: Articles, old: Carryover | None
    ) -> tuple[EntityMatrix, IntArray]:
        kept = self._vocabulary[old.kept] if old else np.empty(0, np.int64)
        counts, self._vocabulary = self._count(articles, kept)
        return EntityMatrix(counts), np.searchsorted(self._vocabulary, kept)

    def _transform(self, articles: Articles) -> EntityMatrix:
        counts, codes = self._count(articles, self._vocabulary[:0])
        columns = find(self._vocabulary, codes)
        columns[columns < 0] = UNSEEN
        weights = weigh_new(counts, columns, codes[columns < 0], "log-tfidf", self.idf_)
        weights.background = self._background
        return weights

    def _feature_names(self) -> list[str]:
        strings = self._vocabulary.astype("<i8").view("S8")
        return [string.decode() for string in strings]

    def _count(self, articles: Articles, known: IntArray) -> tuple[Sparse, IntArray]:
        """Count in a column for each code, found or `known`; also return the codes."""
        size, options = _BATCH_DOCUMENTS, workers(self, self._activity)
        found = map_batches(
            _count_batch, articles.texts, self, batch_size=size, **options
        )
        values, indices = np.empty(0, np.float32), np.empty(0, np.int32)
        # Until all codes are known, each is numbered as it comes.
        ends, vocabulary, numbers = [0], known, np.arange(len(known))
        for counts, codes in chain.from_iterable(found):
            new = codes[find(vocabulary, codes) < 0]
            places = np.searchsorted(vocabulary, new)
            numbers = np.insert(numbers, places, len(numbers) + np.arange(len(new)))
            vocabulary = np.insert(vocabulary, places, new)
            cells = slice(ends[-1], ends[-1] + counts.nnz)
            # Growing in place needs no second copy.
            for array in (values, indices) if cells.stop > len(values) else ():
                array.resize(cells.stop + cells.start // 16, refcheck=False)
            values[cells] = counts.data
            indices[cells] = numbers[np.searchsorted(vocabulary, codes)][counts.indices]
            ends += (np.int64(cells.start) + counts.indptr[1:]).tolist()
        for array in values, indices:
            array.resize(ends[-1], refcheck=False)
        columns = np.argsort(numbers)
        for cells in batches(len(indices), BATCH_CELLS):
            indices[cells] = columns.take(indices[cells])
        shape = len(articles), len(vocabulary)
        return sparse.csr_matrix((values, indices, ends), shape), vocabulary


def _count_batch(
    texts: Sequence[str], first_row: int, vectorizer: ShortStringVectorizer
) -> list[tuple[Sparse, IntArray]]:
    """Count long texts a few at a time: each feature found takes tens of bytes."""
    return [
        count_codes(*vectorizer._codes(texts[chunk]), len(texts[chunk]))
        for chunk in chunks_of(texts, _MAX_CHARACTERS)
    ]
