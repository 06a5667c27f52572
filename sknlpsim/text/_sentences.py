"""Sentences as exact offsets into their text."""

import re
from collections.abc import Iterator

import sentencex

from sknlpsim._typing import Span
from sknlpsim.text._codes import base_language

_LINE_END = r"(?:\r\n|\r(?!\n)|[\n\x0b\x0c\x85\u2028])"
_LINE_BREAK = re.compile(rf"{_LINE_END}|\u2029")
_PARAGRAPH_BREAK = re.compile(rf"{_LINE_END}[ \t]*{_LINE_END}|\u2029")
# sentencex raises on lone surrogates, and a byte-order mark is no part of a sentence.
_UNREADABLE = re.compile(r"[\ud800-\udfff]")
_BYTE_ORDER_MARK = "\ufeff"


def sentence_spans(text: str, lang: str, *, split_lines: bool = False) -> list[Span]:
    """Find where each sentence starts and ends.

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
    text = _UNREADABLE.sub("\ufffd", text).replace(_BYTE_ORDER_MARK, " ")
    spans, lang = [], base_language(lang)
    for offset, block in _blocks(
        text, _LINE_BREAK if split_lines else _PARAGRAPH_BREAK
    ):
        for found in sentencex.get_sentence_boundaries(lang, block.replace("\r", " ")):
            sentence = block[found["start_index"] : found["end_index"]]
            if length := len(sentence.strip()):
                start = offset + found["start_index"]
                start += len(sentence) - len(sentence.lstrip())
                spans.append((start, start + length))
    return spans


def _blocks(text: str, separator: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    start = 0
    for match in separator.finditer(text):
        yield start, text[start : match.start()]
        start = match.end()
    yield start, text[start:]
