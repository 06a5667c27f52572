"""Find the phrases with which speakers change the subject."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from itertools import groupby, product

import numpy as np

from sknlpsim._core.arrays import Array
from sknlpsim.text._tokens import tokens_in

_QUESTION_MARK = re.compile(r"[?？؟]\W*$")


def says(kind: str, tokens: list[list[str]], lang: str) -> Array:
    """Whether each sentence holds a phrase of one kind in announcements.toml."""
    find = _pattern(kind, lang).search
    return np.array([find(f" {' '.join(row)} ") is not None for row in tokens])


def without_announcements(text: str, lang: str) -> str:
    """Put a mark in place of the phrases that announce a subject but do not name it."""
    return _announcing(lang).sub(";", text)


def without_opening(sentence: str, lang: str) -> str:
    """Drop what leads up to a question, such as "Okay, so"."""
    return _leading(lang).sub("", sentence)


def is_question(sentence: str) -> bool:
    """Whether a sentence ends in a question mark."""
    return _QUESTION_MARK.search(sentence[-8:]) is not None


@cache
def _pattern(kind: str, lang: str) -> re.Pattern[str]:
    phrases = [" ".join(tokens_in(phrase, lang)) for phrase in _phrases(lang, kind)]
    start = "^" if kind in ("opens", "continues") else ""
    return re.compile(f"{start} (?:{'|'.join(phrases) or '(?!)'}) ")


@cache
def _announcing(lang: str) -> re.Pattern[str]:
    edge = "" if lang == "zh" else r"\b"
    return re.compile(rf"(?i){edge}{_any_of(lang, 'next', 'moves', 'invites')}{edge}")


@cache
def _leading(lang: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)^(?:{_any_of(lang, 'opens', 'replies')}[,，\s]+)+")


def _any_of(lang: str, *kinds: str) -> str:
    """Match the longest phrase; branching on the first letter spares most attempts."""
    phrases = sorted(
        _phrases(lang, *kinds), key=lambda text: (text[0].lower(), -len(text))
    )
    branches = [
        f"{re.escape(first)}(?:{'|'.join(re.escape(text[1:]) for text in group)})"
        for first, group in groupby(phrases, lambda text: text[0].lower())
    ]
    return f"(?:{'|'.join(branches) or '(?!)'})".replace("'", "['’]")


def _phrases(lang: str, *kinds: str) -> list[str]:
    entries = ",".join(_lists().get(lang, {}).get(kind, "") for kind in kinds)
    return [
        " ".join(words)
        for entry in filter(None, entries.split(","))
        for words in product(*(choice.split("|") for choice in entry.split()))
    ]


@cache
def _lists() -> dict[str, dict[str, str]]:
    path = files("sknlpsim.segmentation.chapters") / "announcements.toml"
    return tomllib.loads(path.read_text("utf-8"))
