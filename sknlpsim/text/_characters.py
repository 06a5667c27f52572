"""Texts as arrays of characters, for work that a loop in Python would slow."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np
import regex

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim.text._tokens import UNSPACED

_TABLE_SIZE = 0x10000
# The arrays of this many characters stay in the processor's cache.
_CHUNK_CHARACTERS = 2**16
# A word's hash is a polynomial in this base, which is odd and so has an inverse.
_BASE = 0xD6E8FEB86659FD93
# Latin, Greek, Cyrillic and Armenian, with their extensions, all lie below this.
_END_OF_CASED_SCRIPTS = 0x2000
_LOWER, _CAPITAL = 1, 2
_CASED, _CASELESS, _SINGLE = 1, 2, 3


def code_points(text: str) -> IntArray:
    """View a text as numbers, a character each."""
    return np.array([text]).view(np.uint32)[: len(text)]


def lengths_of(texts: Sequence[Sequence[object]]) -> IntArray:
    """Measure each text, or each list."""
    return np.fromiter(map(len, texts), np.intp, len(texts))


def rows_at(positions: IntArray, texts: Sequence[str]) -> IntArray:
    """Tell in which text each position lies, when one character joins the texts."""
    ends = np.searchsorted(positions, np.cumsum(lengths_of(texts) + 1))
    return np.arange(len(texts)).repeat(np.diff(ends, prepend=0))


def chunks_of(texts: Sequence[str], size: int = _CHUNK_CHARACTERS) -> Iterator[slice]:
    """Group whole texts into runs of about `size` characters; there is always one."""
    groups = np.cumsum(lengths_of(texts) + 1) // size
    cuts = (np.flatnonzero(np.diff(groups)) + 1).tolist()
    return map(slice, [0, *cuts], [*cuts, len(texts)])


def among(codes: IntArray, characters: str) -> Array:
    """Whether each code is one of some characters."""
    return _marked(characters).take(codes, mode="clip")


class Words:
    """The runs of letters and digits in some texts; each array has an entry for each.

    Offsets are into `text`. A hash is of a word in lower case.
    In a script without spaces a word is a character, hashed together with the next.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        # The last line end also serves as what stands before the first word.
        self.text = "\n".join(texts) + "\n"
        self.codes = code_points(self.text)
        self.offsets = np.append(0, np.cumsum(lengths_of(texts) + 1))
        found = [
            _words(self.codes, self.offsets[c.start], self.offsets[c.stop])
            for c in chunks_of(texts)
        ]
        self.start, self.end, self.hash = map(np.concatenate, zip(*found, strict=True))
        self.n_words = np.diff(np.searchsorted(self.start, self.offsets))
        self.row = np.arange(len(texts)).repeat(self.n_words)
        case = _table(_case).take(self.codes[self.start], mode="clip")
        self.is_lower, self.is_capitalized = case == _LOWER, case == _CAPITAL

    def between(self, starts: IntArray, ends: IntArray) -> list[str]:
        """Cut out some stretches of the text."""
        return [*map(self.text.__getitem__, map(slice, starts.tolist(), ends.tolist()))]

    def has_lower_case(self, chosen: IntArray) -> Array:
        """Whether the second or the last letter of each chosen word is a small one."""
        letters = self.codes[[self.start[chosen] + 1, self.end[chosen] - 1]]
        return (_table(_case).take(letters, mode="clip") == _LOWER).any(axis=0)


def word_hashes(strings: Sequence[str]) -> Array:
    """Hash each string as `Words` does, in any case; all but single words give 0."""
    words, hashes = Words(strings), np.zeros(len(strings), np.uint32)
    is_whole = words.end - words.start == lengths_of(strings)[words.row]
    hashes[words.row[is_whole]] = words.hash[is_whole]
    return hashes


def spelled_out(text: str, spell: Callable[[int], bytes]) -> Array:
    """Give each character the bytes that `spell` makes of its code."""
    codes = code_points(text).astype(np.intp)
    present = np.flatnonzero(np.bincount(codes))
    letters = np.array([*map(spell, present.tolist())], "S")
    # NumPy gathers fastest at a width that is a power of two.
    width = 2 ** (letters.itemsize - 1).bit_length()
    table = np.zeros(codes.max(initial=0) + 1, f"S{width}")
    table[present] = letters
    return table.take(codes)


def _words(codes: IntArray, start: int, end: int) -> tuple[Array, ...]:
    """Give the starts, ends and hashes of the words in a stretch that a space ends."""
    folded = _table(_folded).take(codes[start:end], mode="clip")
    kinds = _kinds().take(folded)
    is_edge = kinds != np.roll(kinds, 1)
    is_single = kinds == _SINGLE
    edges = np.flatnonzero(is_edge | is_single)
    opening = np.flatnonzero(kinds[edges])
    starts, ends = edges[opening], edges[opening + 1]
    is_pair = is_single[starts] & is_single[ends]
    hashes = _hashes(folded, starts, ends + is_pair)
    return start + starts, start + ends, (hashes >> np.uint64(32)).astype(np.uint32)


def _hashes(codes: IntArray, starts: IntArray, ends: IntArray) -> Array:
    """Hash the codes of each span."""
    powers = np.full(len(codes), _BASE, np.uint64)
    np.multiply.accumulate(powers, out=powers)
    # A word's sum comes with the power of its start, which this undoes.
    undo = powers[::-1][starts] * np.uint64(pow(_BASE, -len(codes), 2**64))
    powers *= codes
    sums = np.cumsum(powers, out=powers)
    return (sums[ends - 1] - sums[starts - 1] * (starts > 0)) * undo


def _folded(character: str) -> int:
    return ord(character.lower()[0]) * (unicodedata.category(character)[0] in "LMN")


def _case(character: str) -> int:
    category = unicodedata.category(character)
    is_capital = category in ("Lu", "Lt") and ord(character) < _END_OF_CASED_SCRIPTS
    return _CAPITAL * is_capital + _LOWER * (category == "Ll")


@cache
def _marked(characters: str) -> Array:
    """Make a table by code point, whose last entry is False."""
    return np.bincount(code_points(characters), minlength=ord(max(characters)) + 2) > 0


@cache
def _table(code_of: Callable[[str], int]) -> IntArray:
    return np.array([*map(code_of, map(chr, range(_TABLE_SIZE)))], np.uint16)


@cache
def _kinds() -> Array:
    """By folded code. A word ends where the kind changes, as in "BTS가"."""
    characters = "".join(map(chr, range(_TABLE_SIZE)))
    kinds = np.full(_TABLE_SIZE, _CASELESS, np.uint8)
    kinds[1:0x590] = kinds[0x1D00:_END_OF_CASED_SCRIPTS] = _CASED
    unspaced = regex.sub(f"[{UNSPACED}]", " ", characters)
    kinds[code_points(unspaced) != np.arange(_TABLE_SIZE)], kinds[0] = _SINGLE, 0
    return kinds
