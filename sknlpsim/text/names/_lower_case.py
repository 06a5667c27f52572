"""The words that texts write in lower case, and which are therefore no names."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.numbering import distinct, find, run_starts
from sknlpsim.text._characters import Words, word_hashes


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

    def of(self, words: Sequence[str]) -> IntArray:
        """Count the texts that hold each of these words."""
        return np.append(self.counts, 0)[find(self.hashes, word_hashes(words))]


class LowerCaseWords:
    """The words that each of some texts writes in lower case."""

    def __init__(self, words: Words) -> None:
        self._cells = distinct(_cells(words, np.flatnonzero(words.is_lower)))

    def holds(self, words: Words, chosen: IntArray) -> Array:
        """Whether the text of each chosen word also has it in lower case."""
        return find(self._cells, _cells(words, chosen)) >= 0

    def counts(self, is_counted: Array) -> WordCounts:
        """Count, among some of the texts, those that hold each word."""
        cells = self._cells[is_counted[self._cells.astype(np.uint32)]]
        hashes = (cells >> np.uint64(32)).astype(np.uint32)
        starts = run_starts(hashes)
        return WordCounts(hashes[starts], np.diff(starts, append=len(hashes)))


def _cells(words: Words, chosen: IntArray) -> Array:
    hashes, rows = words.hash[chosen], words.row[chosen]
    return hashes.astype(np.uint64) << np.uint64(32) | rows.astype(np.uint64)
