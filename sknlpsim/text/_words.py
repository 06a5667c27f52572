"""Count words, for a limit on length."""

import re
from itertools import islice

import regex

from sknlpsim.text._tokens import UNSPACED

# One match for each run between spaces that has a letter or digit. Without spaces,
# a word is two characters, about the mean in Chinese. Only `str.split` takes the
# separators \x1c to \x1f for spaces.
_WORD = regex.compile(
    rf"(?:[{UNSPACED}]\p{{M}}*){{1,2}}|[\p{{L}}\p{{N}}][^\s\x1c-\x1f{UNSPACED}]*"
)
_ASCII_WORD = re.compile(r"[^\W_]\S*")  # The same, several times as fast.


def count_words(text: str) -> int:
    """Count the words of a text."""
    return len((_ASCII_WORD if text.isascii() else _WORD).findall(text))


def first_words(text: str, n_words: int) -> str:
    """Cut a text after its first `n_words` words."""
    ends = [word.end() for word in islice(_WORD.finditer(text), n_words)]
    return text[: max(ends, default=0)]
