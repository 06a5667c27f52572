"""Sentences as exact offsets into their text."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

import sentencex

from sknlpsim._typing import Span
from sknlpsim.text._codes import base_language
from sknlpsim.text._masking import LINE_END, TRAILER, mask
from sknlpsim.text._units import bounded_units

# These open with the set of characters, so that the scan skips all others.
_LINE_BREAK = re.compile(r"[\r\n\x0b\x0c\x85\u2028\u2029](?:(?<=\r)\n)?+")
_PARAGRAPH_BREAK = re.compile(rf"{_LINE_BREAK.pattern}(?:(?<=\u2029)|[ \t]*{LINE_END})")
_BYTE_ORDER_MARK = "\ufeff"
# sentencex takes quadratic time, so it reads this much at once.
_WINDOW_CHARACTERS = 2000
# A sentence that ends this near the window's edge may turn out to go on.
_MARGIN_CHARACTERS = 50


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
    for offset, block in _blocks(mask(text), separator):
        ends = [offset + end for end in _sentence_ends(block, lang)]
        cuts += [TRAILER.match(text, end).end() for end in ends]  # type: ignore[union-attr]
        # Marks that stand alone on a line belong to no sentence of another.
        cuts[-1:] = [*cuts[-1:] * (not ends), max(cuts[-1], offset + len(block))]
    spans = []
    for start, end in pairwise([*accumulate(cuts, max), len(text)]):
        if sentence := text[start:end].strip():
            start = text.index(sentence[0], start)
            spans += bounded_units(text, start, start + len(sentence))
    return spans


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


def _blocks(text: str, separator: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    start = 0
    for match in separator.finditer(text):
        yield start, text[start : match.start()]
        start = match.end()
    yield start, text[start:]
