"""A text as an array of characters, for work that a loop in Python would slow."""

import unicodedata
from functools import cache

import numpy as np

from sknlpsim._typing import IntArray

_TABLE_SIZE = 0x10000


def code_points(text: str) -> IntArray:
    """View a text as numbers, a character each."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def folded_codes(text: str) -> IntArray:
    """Give each letter, digit or mark its lower-case code, and all else 0."""
    return _folding().take(code_points(text), mode="clip")


@cache
def _folding() -> IntArray:
    characters = map(chr, range(_TABLE_SIZE))
    codes = [
        ord(c.lower()[0]) * (unicodedata.category(c)[0] in "LMN") for c in characters
    ]
    return np.array(codes, np.uint16)
