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


def code_points(text: str) -> IntArray:
    """View a text as numbers, a character each."""
    return np.array([text]).view(np.uint32)[: len(text)]


def folded_codes(text: str) -> IntArray:
    """Give each letter, digit or mark its lower-case code, and all else 0."""
    return _table(_folded).take(code_points(text), mode="clip")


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


def hashed_words(texts: Sequence[str]) -> tuple[IntArray, Array]:
    """Give the row and a hash of each word, in lower case and in order.

    Scripts without spaces give overlapping pairs of characters.
    """
    return _hashed(texts, _words)


def hashed_tokens(texts: Sequence[str]) -> tuple[IntArray, Array]:
    """Give the row and a hash of whatever stands between spaces, as it is written."""
    return _hashed(texts, _tokens)


def letter_sums(texts: Sequence[str]) -> Array:
    """Hash the letters of each text, whatever their case and order; none give 0."""
    sums = [np.empty(0, np.uint64)]
    for chunk in chunks_of(texts):
        codes, sizes = (
            code_points("\n".join(texts[chunk]) + "\n"),
            lengths_of(texts[chunk]) + 1,
        )
        weights = _letter_weights().take(codes, mode="clip")
        sums.append(np.add.reduceat(weights, np.cumsum(sizes) - sizes))
    return np.concatenate(sums)


def _hashed(
    texts: Sequence[str], read: Callable[[str], tuple[IntArray, Array]]
) -> tuple[IntArray, Array]:
    rows, hashes = [], []
    for chunk in chunks_of(texts):
        starts, found = read("\n".join(texts[chunk]))
        rows.append(chunk.start + rows_at(starts, texts[chunk]))
        hashes.append(found)
    return np.concatenate(rows), np.concatenate(hashes)


def _tokens(text: str) -> tuple[IntArray, Array]:
    codes = _table(_printed).take(code_points(text), mode="clip")
    starts = _run_starts(codes > 0)
    return starts, _hash_from(starts, codes)


def _words(text: str) -> tuple[IntArray, Array]:
    codes = folded_codes(text)
    is_single = _unspaced().take(codes)
    starts = _run_starts((codes > 0) & ~is_single)
    if not is_single.any():
        return starts, _hash_from(starts, codes)
    starts = np.sort(np.append(starts, np.flatnonzero(is_single)))
    following = np.append(codes[1:] * (is_single[:-1] & is_single[1:]), np.uint16(0))
    return starts, _hash_from(starts, codes) + following[starts] * np.uint64(
        _BASE**2 % 2**64
    )


def _run_starts(mask: Array) -> IntArray:
    return np.flatnonzero(mask > np.append(False, mask[:-1]))


def _hash_from(starts: IntArray, codes: IntArray) -> Array:
    """Hash the codes from each start to the next; the zeros between add nothing."""
    powers = np.full(len(codes), _BASE, np.uint64)
    np.multiply.accumulate(powers, out=powers)
    # A word's sum comes with the power of its start, which this undoes.
    undo = powers[::-1][starts] * np.uint64(pow(_BASE, -len(codes), 2**64))
    powers *= codes
    sums = np.cumsum(powers, out=powers)
    return np.diff(np.append(sums[starts - 1] * (starts > 0), sums[-1:])) * undo


def _folded(character: str) -> int:
    return ord(character.lower()[0]) * (unicodedata.category(character)[0] in "LMN")


def _printed(character: str) -> int:
    return 0 if character.isspace() else ord(character)


@cache
def _table(code_of: Callable[[str], int]) -> IntArray:
    return np.array([*map(code_of, map(chr, range(_TABLE_SIZE)))], np.uint16)


@cache
def _letter_weights() -> Array:
    characters = [chr(code).casefold()[0] for code in range(_TABLE_SIZE)]
    weights = np.random.PCG64(0).random_raw(_TABLE_SIZE)[[*map(ord, characters)]]
    return weights * np.array([*map(str.isalpha, characters)])


@cache
def _unspaced() -> Array:
    characters = "".join(map(chr, range(_TABLE_SIZE)))
    return code_points(regex.sub(f"[{UNSPACED}]", " ", characters)) != np.arange(
        _TABLE_SIZE
    )
