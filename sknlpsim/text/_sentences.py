"""Sentences as exact offsets into their text."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

import regex
import sentencex

from sknlpsim._core.arrays import Span
from sknlpsim.text._codes import base_language
from sknlpsim.text._masking import LINE_END, TRAILER, mask
from sknlpsim.text._tokens import count_words, word_spans

# These open with the set of characters, so that the scan skips all others.
_LINE_BREAK = re.compile(r"[\r\n\x0b\x0c\x85\u2028\u2029](?:(?<=\r)\n)?+")
_PARAGRAPH_BREAK = re.compile(rf"{_LINE_BREAK.pattern}(?:(?<=\u2029)|[ \t]*{LINE_END})")
_BYTE_ORDER_MARK = "\ufeff"
# sentencex takes quadratic time, so it reads this much at once.
_WINDOW_CHARACTERS = 2000
# A sentence that ends this near the window's edge may turn out to go on.
_MARGIN_CHARACTERS = 50

_HEADLINE_CHARACTERS = 200
_MAX_WORDS, _UNIT_WORDS = 100, 25
# Thai and Lao part sentences by spaces, and also names and items, which are shorter.
_THAI_SPACE = re.compile(
    r"(?<=[\u0e01-\u0e4e\u0e81-\u0ecd])\s+(?=[\u0e01-\u0e44\u0e81-\u0ec4])"
)
_THAI = re.compile("[\u0e01-\u0ecd]")
_LONGEST_WORD = 12  # On average.
_MIN_THAI_CHARACTERS = 15
_CLAUSE_MARKS = tuple(",;:，；、،")
_CLOSED = regex.compile(r"[\p{Sentence_Terminal}…]\W*$")
_CLOSED_SHARE = 0.6


def sentence_spans(text: str, lang: str, *, split_lines: bool = False) -> list[Span]:
    """Find where each sentence starts and ends.

    A closing quotation mark, a footnote mark or an emoji stays with the sentence before
    it. Over 100 words without a sentence mark are cut into units of about 25, and Thai
    is cut at its spaces.

    Parameters
    ----------
    text : str
        The text.
    lang : str
        Its language code, which chooses the abbreviations and the punctuation.
    split_lines : bool, default=False
        Whether every line end closes a sentence. A blank line always does.

    Returns
    -------
    spans : list of (int, int)
        Increasing offsets: ``text[start:end]`` is a sentence without the white space
        around it.

    Examples
    --------
    >>> from sknlpsim.text import sentence_spans
    >>> sentence_spans("Es kostet ca. 40 Euro. Das ist viel.", "de")
    [(0, 22), (23, 36)]
    """
    # Each replacement keeps the length, and so the offsets.
    text = text.replace(_BYTE_ORDER_MARK, " ")
    separator = _LINE_BREAK if split_lines else _PARAGRAPH_BREAK
    lang, cuts = base_language(lang), [0]
    masked = mask(text, lang)
    gaps = [(0, 0), *(gap.span() for gap in separator.finditer(masked)), (len(text), 0)]
    for (_, start), (stop, _) in pairwise(gaps):
        ends = [start + end for end in _sentence_ends(masked[start:stop], lang)]
        cuts += [TRAILER.match(text, end).end() for end in ends]  # type: ignore[union-attr]
        # Marks that stand alone on a line belong to no sentence of another.
        cuts[-1:] = [*cuts[-1:] * (not ends), max(cuts[-1], stop)]
    spans = []
    for start, end in pairwise([*accumulate(cuts, max), len(text)]):
        if sentence := text[start:end].strip():
            start = text.index(sentence[0], start)
            spans += _bounded_units(text, start, start + len(sentence))
    return spans


def is_punctuated(sentences: list[str]) -> bool:
    """Whether a fair share of some sentences end as sentences do."""
    n_closed = sum(_CLOSED.search(text[-8:]) is not None for text in sentences)
    return n_closed >= _CLOSED_SHARE * len(sentences)


def opening_of(text: str, lang: str) -> str:
    """Take the first line, or as much of its first sentence as a headline holds."""
    line = text.lstrip()[: _HEADLINE_CHARACTERS + 1].partition("\n")[0]
    if len(line) > _HEADLINE_CHARACTERS:
        line = line[: sentence_spans(line, lang)[0][1]]
    if len(line) > _HEADLINE_CHARACTERS:
        line = line[: _HEADLINE_CHARACTERS - 1].rsplit(" ", 1)[0] + "…"
    return " ".join(line.split())


def _sentence_ends(block: str, lang: str) -> Iterator[int]:
    """Yield the offset after each sentence's last character."""
    start, block = 0, block.replace("\r", " ")
    while start < len(block):
        window = block[start : start + _WINDOW_CHARACTERS]
        is_last = start + len(window) == len(block)
        limit = len(window) - _MARGIN_CHARACTERS * (not is_last)
        done = 0
        for found in sentencex.get_sentence_boundaries(lang, window):
            first, end = found["start_index"], found["end_index"]
            if end <= limit and (length := len(window[first:end].rstrip())):
                done = first + length
                yield start + done
        start += len(window) if is_last else done or limit - _MARGIN_CHARACTERS


def _bounded_units(text: str, start: int, end: int) -> list[Span]:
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
