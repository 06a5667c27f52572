"""Cut sentences into clauses, each of which makes one point and takes one side."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from sknlpsim._core.arrays import Span
from sknlpsim.sentiment._language_file import language
from sknlpsim.sentiment._phrases import split_words
from sknlpsim.summarization.clauses._words import theme_list
from sknlpsim.summarization.topics._editing import fold_spaces
from sknlpsim.summarization.topics._parsing import ParsedSentence
from sknlpsim.summarization.topics._sides import Sides, classify
from sknlpsim.text._markup import as_written
from sknlpsim.text._tokens import count_words, may_be_unspaced

# The semicolon of "&#39;" or ";)" parts nothing, nor does the comma of "1,000".
_MARKS = r"(?P<skip>&#?\w+;|<[^<>]{1,200}>)|(?P<stop>;(?![-)])|；|\s[-–—]+\s|\.{3}\s)"
_COMMA = r"(?P<comma>,(?!\d)|，)"
# The words that each side of a cut needs: "light, small and cheap" is one remark.
_MIN_WORDS = {"stop": 1, "contrast": 1, "concession": 1, "comma": 2, "and": 3}
_EDGES = " \t\r\n\xa0,;，；-–—"
_OPPOSITES = {"positive": "negative", "negative": "positive", "neutral": "neutral"}


class Clause(NamedTuple):
    """A part of a sentence, and where it stands in its document's main text."""

    text: str
    document: int
    start: int
    end: int
    sentence: int
    lang: str
    trimmed: str  # Without markup, on one line.
    words: list[str]
    turns: bool  # Whether it follows a "but".


def cut_clauses(sentences: Iterable[ParsedSentence]) -> list[Clause]:
    """Cut at marks and before words of contrast, and then at commas and "and"."""
    return [
        clause
        for row, sentence in enumerate(sentences)
        for clause in _clauses_of(sentence, row)
    ]


def clause_sides(
    classifier: Any, clauses: list[Clause], where: str, *, to_count: bool = False
) -> Sides:
    """Judge each clause. A neutral one takes a neighbour's side, with confidence 0."""
    labels, confidence = classify(classifier, clauses, where, to_count=to_count)
    own, sides = labels.tolist(), labels.tolist()
    for _, group in groupby(range(len(own)), lambda row: clauses[row].sentence):
        pairs = [*pairwise(group)]
        for row, after in reversed(pairs):
            if sides[row] == "neutral" and not clauses[after].turns:
                sides[row] = sides[after]
        for before, row in pairs:
            if sides[row] == "neutral":
                side = sides[before]
                sides[row] = _OPPOSITES[side] if clauses[row].turns else side
    return Sides(np.array(sides, dtype=object), confidence * (labels != "neutral"))


def _clauses_of(sentence: ParsedSentence, row: int) -> Iterator[Clause]:
    text, lang = sentence.text, sentence.lang
    spans = [*_spans(text, lang)]
    for start, end, turns in spans:
        part = text[start:end].lstrip(_EDGES)
        start, part = end - len(part), part.rstrip(_EDGES)
        trimmed = sentence.trimmed if len(spans) == 1 else fold_spaces(as_written(part))
        if words := split_words(trimmed, lang):
            start += sentence.start
            place = sentence.document, start, start + len(part), row
            yield Clause(part, *place, lang, trimmed, words, turns)


def _spans(text: str, lang: str) -> Iterator[tuple[int, int, bool]]:
    """Give each clause's offsets, less the "and" or "but" that leads to it."""
    found = [m for m in _cuts(lang).finditer(text) if m.lastgroup != "skip"]
    start, turns = 0, False
    for at, cut in enumerate(found):
        kind = str(cut.lastgroup)
        needed = _MIN_WORDS[kind]
        # A weaker cut that follows may not be made, so it does not bound this clause.
        firm = (
            m for m in found[at + 1 : at + 4] if _MIN_WORDS[str(m.lastgroup)] <= needed
        )
        limit = next((m.start() for m in firm), len(text))
        if _has_words(text, (start, cut.start()), needed) and (
            needed == 1 or _has_words(text, (cut.end(), limit), needed)
        ):
            yield start, cut.start(), turns
            start, turns = cut.start(), False
        elif text[start : cut.start()].strip(_EDGES):
            continue
        if kind != "concession":
            start = cut.end()
        turns |= kind == "contrast"
    yield start, len(text), turns


def _has_words(text: str, span: Span, n_words: int) -> bool:
    return count_words(text[span[0] : span[1]].strip(_EDGES)) >= n_words


@cache
def _cuts(lang: str) -> re.Pattern[str]:
    words = {kind: language(lang).under(kind) for kind in ("contrast", "concession")}
    words["and"] = theme_list(lang).cues["and"]
    spelled = {kind: [e.lstrip("=") for e in listed] for kind, listed in words.items()}
    patterns = [
        rf"(?P<{kind}>{'|'.join(map(_pattern, sorted(listed, key=len, reverse=True)))})"
        for kind, listed in spelled.items()
        if listed
    ]
    # Most characters open no cut, and one look rules them out.
    initials = "".join({word[0] for listed in spelled.values() for word in listed})
    return re.compile(
        rf"(?=[&<;；,，.]|\s[-–—]|(?<![a-z])[;{re.escape(initials)}])"
        rf"(?:{'|'.join([_MARKS, _COMMA, *patterns])})",
        re.IGNORECASE,
    )


def _pattern(word: str) -> str:
    return re.escape(word) if may_be_unspaced(word) else rf"\b{re.escape(word)}\b"
