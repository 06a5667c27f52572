"""Cut texts into lines and sentences, and tell quickly which of them may recur."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

import numpy as np

from sknlpsim._core.arrays import Array
from sknlpsim.text._characters import lengths_of, letter_sums

# Line ends, sure sentence ends, and the marks that set off an outlet's name.
# It opens with one set of characters, which `re` can skip to.
_PIECE_END = re.compile(
    r"([\n。！？।۔\-–—|•·.!?…\]](?:(?<=[\n。！？।۔])|(?<= [-–—|•·]) "
    r"|(?<=[.!?…\]])(?<![A-Z].)(?<![A-Z]\w.)(?<![A-Z]\w\w.)[\"”’)]?\s))"
)
_EDGE_MARKS = ' .!?…[]()"“”«»'
_DIGITS = re.compile(r"\d\d*")


class Pieces:
    """The pieces of some texts, in one list.

    A piece is a line or a sentence, and its key is what `key_of` makes of it. Equal
    keys have equal `sums` of letters, which are much quicker to compute. So a key is
    made only for a piece whose sum recurs.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts, self.parts = texts, [*map(_PIECE_END.split, texts)]
        self._keys = [*chain.from_iterable(parts[::2] for parts in self.parts)]
        self._is_key = np.zeros(len(self._keys), bool)
        self.sums = letter_sums(self._keys)
        self.bounds = np.append(0, np.cumsum(lengths_of(self.parts) // 2 + 1))

    def keys(self, is_needed: Array) -> Iterable[list[str]]:
        """List each text's keys; where none was needed, the piece itself is listed."""
        for index in np.flatnonzero(is_needed & ~self._is_key).tolist():
            self._keys[index] = key_of(self._keys[index])
        self._is_key |= is_needed
        return (self._keys[a:b] for a, b in pairwise(self.bounds.tolist()))

    def last_of_each(self, is_eligible: Array) -> Array:
        """Mark the last eligible piece of each text."""
        eligible = np.flatnonzero(is_eligible)
        last = np.searchsorted(eligible, self.bounds[1:]) - 1
        is_last = np.zeros_like(is_eligible)
        is_last[eligible[last[last >= 0]]] = True
        return is_last


def key_of(piece: str) -> str:
    """Reduce a piece to what stays when an outlet repeats it."""
    return " ".join(_DIGITS.sub("0", piece).lower().split()).strip(_EDGE_MARKS)


def split_pieces(text: str) -> list[str]:
    """Give the pieces of one text, without what divides them."""
    return _PIECE_END.split(text)[::2]
