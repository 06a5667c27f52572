"""Cut texts into lines and sentences, and hash them to tell which recur."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim.text._characters import chunks_of, code_points, lengths_of

# Line ends, sure sentence ends, and the marks that set off an outlet's name.
# It opens with one set of characters, which `re` can skip to.
PIECE_END = re.compile(
    r"([\n。！？।۔\-–—|•·.!?…\]](?:(?<=[\n。！？।۔])|(?<= [-–—|•·]) "
    r"|(?<=[.!?…\]])(?<![A-Z].)(?<![A-Z]\w.)(?<![A-Z]\w\w.)[\"”’)]?\s))"
)
_EDGE_MARKS = ' .!?…[]()"“”«»'
_DIGITS = re.compile(r"\d\d*")


class Pieces:
    """The lines and sentences of some texts; each array has an entry for each.

    A piece is known by the sum of its characters' weights, which is that of its key.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        found = zip(*(_cut(texts[chunk]) for chunk in chunks_of(texts)), strict=True)
        n_pieces, sizes, self.sums = map(np.concatenate, found)
        self.row = np.arange(len(texts)).repeat(n_pieces)
        self._firsts = np.append(0, np.cumsum(n_pieces)).tolist()
        self._starts = np.cumsum(sizes)[::2] - sizes[::2]
        self._starts -= self._starts[self._firsts[:-1]][self.row]
        self._ends = self._starts + sizes[::2]

    def of(self, row: int) -> slice:
        """Index the pieces of a text."""
        return slice(self._firsts[row], self._firsts[row + 1])

    def written(self, chosen: slice | IntArray) -> list[str]:
        """Cut out some pieces."""
        spans = (
            array[chosen].tolist() for array in (self.row, self._starts, self._ends)
        )
        return [self.texts[row][a:b] for row, a, b in zip(*spans, strict=True)]

    def last_keys(self, is_eligible: Array) -> dict[int, str]:
        """Give, by row, the key of each text's last eligible piece."""
        eligible = np.flatnonzero(is_eligible & (self.sums != 0))
        last = eligible[np.diff(self.row[eligible], append=-1) != 0]
        keys = map(key_of, self.written(last))
        return dict(zip(self.row[last].tolist(), keys, strict=True))


def key_of(piece: str) -> str:
    """Reduce a piece to what stays when an outlet repeats it."""
    return " ".join(_DIGITS.sub("0", piece).lower().split()).strip(_EDGE_MARKS)


def sums_of(pieces: Sequence[str]) -> Array:
    """Add up the weights in each string; a run of digits counts as one."""
    weights = _weights().take(code_points("\n".join(pieces) + "\n"), mode="clip")
    is_digit = weights == _weights()[ord("0")]
    weights[1:][is_digit[1:] & is_digit[:-1]] = 0
    sizes = lengths_of(pieces) + 1
    return np.add.reduceat(weights, np.cumsum(sizes) - sizes)


def _cut(texts: Sequence[str]) -> tuple[IntArray, IntArray, Array]:
    """Count each text's pieces, measure each and the mark after it, and sum them."""
    by_text = [[*PIECE_END.split(text), ""] for text in texts]
    parts = [*chain.from_iterable(by_text)]
    return lengths_of(by_text) // 2, lengths_of(parts), sums_of(parts[::2])


@cache
def _weights() -> Array:
    """By code point. Past the first plane, only digits are told from the rest."""
    folded = np.array([chr(code).casefold() for code in range(2**16)], "U1")
    codes = np.pad(folded.view(np.uint32), (0, 2**16), "edge")
    weights = np.random.PCG64(0).random_raw(2**16)[codes]
    characters = np.arange(len(codes), dtype=np.uint32).view("U1")
    weights[np.strings.isdecimal(characters)] = weights[ord("0")]
    weights[np.strings.isspace(characters)] = 0
    weights[code_points(_EDGE_MARKS + "\u0307")] = 0  # lower() takes a dot off "İ".
    return weights
