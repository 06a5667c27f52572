"""The words that texts write in lower case, and which are therefore no names."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.numbering import distinct, find, run_starts
from sknlpsim.text._characters import hashed_tokens

# A cell is a word's hash above these bits, and the row that holds it in them.
_ROW_BITS = np.uint64(16)


class WordCounts(NamedTuple):
    """How many texts hold each word, which is known by its hash."""

    hashes: Array  # Sorted.
    counts: IntArray

    @classmethod
    def total(cls, parts: Iterable[Self]) -> Self:
        """Add up the counts of several sets of texts."""
        hashes, counts = map(np.concatenate, zip(*parts, strict=True))
        hashes, word = np.unique(hashes, return_inverse=True)
        return cls(hashes, np.bincount(word, counts).astype(int))

    def in_lower_case(self, words: Sequence[str]) -> IntArray:
        """Count the texts that hold each of these words in lower case."""
        found = find(self.hashes, _lower_case_hashes(words))
        return np.append(self.counts, 0)[found]


class Words:
    """Whatever each of up to 65,536 texts has between its spaces."""

    def __init__(self, texts: Sequence[str]) -> None:
        rows, hashes = hashed_tokens(texts)
        self._cells = distinct(_as_cells(hashes >> _ROW_BITS, rows))

    def in_lower_case(
        self, words: Sequence[str], word: IntArray, row: IntArray
    ) -> Array:
        """Whether each row holds its word, an index into `words`, in lower case."""
        return find(self._cells, _as_cells(_lower_case_hashes(words)[word], row)) >= 0

    def counts(self) -> WordCounts:
        """Count the texts that hold each word."""
        hashes = self._cells >> _ROW_BITS
        starts = run_starts(hashes)
        return WordCounts(hashes[starts], np.diff(starts, append=len(hashes)))


def _as_cells(hashes: Array, rows: IntArray) -> Array:
    return hashes << _ROW_BITS | rows.astype(np.uint64)


def _lower_case_hashes(words: Sequence[str]) -> Array:
    """Give 0 for a phrase, and for a word of a script without lower case."""
    lowered = [word.lower() for word in words]
    rows, found = hashed_tokens(
        [w if w.islower() and " " not in w else "" for w in lowered]
    )
    hashes = np.zeros(len(words), np.uint64)
    hashes[rows] = found >> _ROW_BITS
    return hashes
