"""Spellings reduced to what survives a change of language or script."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from anyascii import anyascii

from sknlpsim._core.arrays import Array
from sknlpsim.text._characters import chunks_of, spelled_out

_DIGRAPHS = {b"ph": b"f", b"th": b"t", b"kh": b"h", b"ou": b"u"}
_NEAR_SOUNDS = bytes.maketrans(b"cqwyjz", b"kkviis")
_NOT_ALPHANUMERIC = re.compile(rb"[^a-z0-9]")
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
    codes = np.frombuffer(lines, np.uint8).copy()
    for (first, second), (sound,) in _DIGRAPHS.items():
        at = np.flatnonzero((codes[:-1] == first) & (codes[1:] == second))
        codes[at] = codes[at + 1] = sound
    lines = codes.tobytes().replace(b"x", b"ks").translate(_NEAR_SOUNDS)
    codes = np.frombuffer(lines, np.uint8)
    return _without_repeats(codes, codes >= ord("a"))


def as_strings(lines: bytes) -> list[str]:
    """Split romanized text back into its texts, without the spaces at their ends."""
    return [*map(str.strip, lines.decode().splitlines())]


def _transliterate(texts: Sequence[str]) -> bytes:
    lines = " \n ".join([text.replace("\n", " ") for text in texts])
    letters = spelled_out(f" {lines} \n" if texts else "", _letters)
    return letters.tobytes().translate(None, b"\0")


@lru_cache(maxsize=2**16)
def _letters(code: int) -> bytes:
    character = chr(code)
    letters = anyascii(character).lower().encode()
    if unicodedata.category(character)[0] in "LM":
        return _NOT_ALPHANUMERIC.sub(b"", letters)  # Soft signs, glottal stops.
    if character.isdigit():
        return _NOT_ALPHANUMERIC.sub(b" ", letters)
    return b"\n" if character == "\n" else b" "  # anyascii would spell out emoji.


def _without_repeats(codes: Array, may_go: Array) -> bytes:
    may_go[1:] &= codes[1:] == codes[:-1]
    may_go[:1] = False
    return codes[~may_go].tobytes()
