"""Count words, for every limit on length."""

from collections.abc import Iterator
from itertools import islice

import regex

from sknlpsim._typing import Span
from sknlpsim.text._tokens import UNSPACED, may_be_unspaced

# A run between spaces, so that a limit holds for `str.split`, which also cuts at \x1c
# to \x1f. Without spaces, a word is two characters, about the mean in Chinese.
_WORD = regex.compile(
    rf"(?:[{UNSPACED}]\p{{M}}*){{1,2}}\p{{P}}*|[^\s\x1c-\x1f\ufeff{UNSPACED}]+"
)


def count_words(text: str) -> int:
    """Count the words of a text."""
    return len(_WORD.findall(text) if may_be_unspaced(text) else text.split())


def word_spans(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """Find where each word of a stretch of text starts and ends."""
    return (word.span() for word in _WORD.finditer(text, start, end))


def first_words(text: str, n_words: int) -> str:
    """Cut a text after its first `n_words` words."""
    return text[: max((end for _, end in islice(word_spans(text), n_words)), default=0)]
