"""Find the phrases with which speakers change the subject."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from itertools import product

import numpy as np

from sknlpsim._core.arrays import Array
from sknlpsim.text._tokens import tokens_in

_QUESTION_MARK = re.compile(r"[?？؟]\W*$")


def says(kind: str, tokens: list[list[str]], lang: str) -> Array:
    """Whether each sentence holds a phrase of one kind in announcements.toml."""
    find = _pattern(kind, lang).search
    return np.array([find(f" {' '.join(row)} ") is not None for row in tokens])


def is_question(sentence: str) -> bool:
    """Whether a sentence ends in a question mark."""
    return _QUESTION_MARK.search(sentence[-8:]) is not None


@cache
def _pattern(kind: str, lang: str) -> re.Pattern[str]:
    phrases = [
        " ".join(tokens_in(" ".join(words), lang))
        for entry in filter(None, _lists().get(lang, {}).get(kind, "").split(","))
        for words in product(*(choice.split("|") for choice in entry.split()))
    ]
    start = "^" if kind in ("opens", "continues") else ""
    return re.compile(f"{start} (?:{'|'.join(phrases) or '(?!)'}) ")


@cache
def _lists() -> dict[str, dict[str, str]]:
    path = files("sknlpsim.segmentation.chapters") / "announcements.toml"
    return tomllib.loads(path.read_text("utf-8"))
