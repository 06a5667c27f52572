"""Spellings reduced to what survives a change of language or script."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from anyascii import anyascii

from sknlpsim._core.arrays import Array
from sknlpsim.text._characters import chunks_of, code_points

_DIGRAPHS = {b"ph": b"f", b"th": b"t", b"kh": b"h", b"ou": b"u", b"x": b"ks"}
_NEAR_SOUNDS = bytes.maketrans(b"cqwyjz", b"kkviis")
_NOT_ALPHANUMERIC = re.compile(r"[^a-z0-9]")
_SPACE = ord(" ")


def romanized(texts: Sequence[str]) -> bytes:
    """Write normalised texts in lower-case ASCII letters and digits, a line each.

    Single spaces part the words, and one stands at each end of every line.
    """
    lines = b"".join(_transliterate(texts[chunk]) for chunk in chunks_of(texts))
    codes = np.frombuffer(lines, np.uint8)
    return _without_repeats(codes, codes == _SPACE)


def skeleton(lines: bytes) -> bytes:
    """Fold the near-sounding letters of romanized text, and collapse doubled ones."""
    for digraph, sound in _DIGRAPHS.items():
        lines = lines.replace(digraph, sound)
    codes = np.frombuffer(lines.translate(_NEAR_SOUNDS), np.uint8)
    return _without_repeats(codes, codes >= ord("a"))


def as_strings(lines: bytes) -> list[str]:
    """Split romanized text back into its texts, without the spaces at their ends."""
    return [*map(str.strip, lines.decode().splitlines())]


def _transliterate(texts: Sequence[str]) -> bytes:
    lines = "".join([f" {line} \n" for line in (t.replace("\n", " ") for t in texts)])
    codes = code_points(lines).astype(np.intp)
    present = np.flatnonzero(np.bincount(codes))
    letters = np.array([*map(_letters, present.tolist())], "S")
    # NumPy gathers fastest at a width that is a power of two.
    width = 2 ** (letters.itemsize - 1).bit_length()
    table = np.zeros(codes.max(initial=0) + 1, f"S{width}")
    table[present] = letters
    return table.take(codes).tobytes().translate(None, b"\0")


@lru_cache(maxsize=2**16)
def _letters(code: int) -> str:
    character = chr(code)
    letters = anyascii(character).lower()
    if unicodedata.category(character)[0] in "LM":
        return _NOT_ALPHANUMERIC.sub("", letters)  # Soft signs, glottal stops.
    if character.isdigit():
        return _NOT_ALPHANUMERIC.sub(" ", letters)
    return "\n" if character == "\n" else " "  # anyascii would spell out emoji.


def _without_repeats(codes: Array, may_go: Array) -> bytes:
    may_go[1:] &= codes[1:] == codes[:-1]
    may_go[:1] = False
    return codes[~may_go].tobytes()
