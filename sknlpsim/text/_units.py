"""Units of bounded length, for text that has no sentence marks."""

import re

from sknlpsim._typing import Span
from sknlpsim.text._words import count_words, word_spans

_MAX_WORDS, _UNIT_WORDS = 100, 25
# Thai and Lao part sentences by spaces, and also names and items, which are shorter.
_THAI_SPACE = re.compile(
    r"(?<=[\u0e01-\u0e4e\u0e81-\u0ecd])\s+(?=[\u0e01-\u0e44\u0e81-\u0ec4])"
)
_THAI = re.compile("[\u0e01-\u0ecd]")
_LONGEST_WORD = 12  # On average.
_MIN_THAI_CHARACTERS = 15
_CLAUSE_MARKS = tuple(",;:，；、،")


def bounded_units(text: str, start: int, end: int) -> list[Span]:
    """Return a sentence as it is, or cut it where nothing marks its parts."""
    sentence = text[start:end]
    if not sentence.isascii() and _THAI.search(sentence):
        return [unit for span in _thai(text, start, end) for unit in _even(text, *span)]
    n_spaced = len(sentence) > 2 * _MAX_WORDS and len(sentence.split())
    # Counting exactly is slow, and needless where spaces part the words.
    is_short = not n_spaced or len(sentence) / _LONGEST_WORD < n_spaced <= _MAX_WORDS
    return [(start, end)] if is_short else _even(text, start, end)


def _thai(text: str, start: int, end: int) -> list[Span]:
    spans = []
    for space in _THAI_SPACE.finditer(text, start, end):
        if min(space.start() - start, end - space.end()) >= _MIN_THAI_CHARACTERS:
            spans.append((start, space.start()))
            start = space.end()
    return [*spans, (start, end)]


def _even(text: str, start: int, end: int) -> list[Span]:
    """Cut near each multiple of a unit: at a line end, or a clause's, or a word's."""
    if count_words(text[start:end]) <= _MAX_WORDS:
        return [(start, end)]
    words = list(word_spans(text, start, end))

    def badness(cut: int, ideal: int) -> tuple[bool, bool, int]:
        before, after = words[cut - 1][1], words[cut][0]
        ends_clause = text.endswith(_CLAUSE_MARKS, 0, before)
        return "\n" not in text[before:after], not ends_clause, abs(cut - ideal)

    spans, first, reach = [], 0, _UNIT_WORDS * 3 // 5
    while len(words) - first > _UNIT_WORDS + reach + 5:
        ideal = first + _UNIT_WORDS
        cut = min(range(ideal - reach, ideal + reach), key=lambda c: badness(c, ideal))
        spans.append((words[first][0], words[cut - 1][1]))
        first = cut
    return [*spans, (words[first][0], end)]
