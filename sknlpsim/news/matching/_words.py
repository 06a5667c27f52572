"""From names as people write them to their words, each with its role."""

import html
import re
from enum import IntEnum
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain

import numpy as np
import regex

from sknlpsim._core.arrays import Array
from sknlpsim._core.numbering import numbered
from sknlpsim.text._tokens import normalize_text
from sknlpsim.text.names._places import place_in_any_language


class Role(IntEnum):
    """The part that a word plays in a name; words.txt explains those that it lists."""

    PROPER = 0
    COMMON = 1
    INITIAL = 2
    NUMBER = 3
    MARK = 4
    MINOR = 5
    LEGAL = 6


Word = tuple[str, Role]

_WORD = regex.compile(r"\p{N}+|\p{L}[\p{L}\p{M}]*")
# A possessive, a case ending in Turkish, that of an ordinal, or an index's ", The".
_SUFFIX = re.compile(
    r"(?<=\w\w)'(?:s|[dt][ae]n?|n?[ıiuü]n|y?[ıuü]|y[aei])\b|(?<=\d)(?:st|nd|rd|th)\b"
    r"|, ?the$|\(the\)"
)
_SILENT = regex.compile(r"['`‘׳״\p{Cf}]|(?<=\p{Hebrew})\"(?=\p{Hebrew})")
# In Chinese and Korean the first of two or three syllables is the family name.
_FAMILY_FIRST = regex.compile(r"\p{Han}{2,3}|\p{Hangul}{2,3}")
_SYLLABLE = regex.compile(r"[\p{Han}\p{Hangul}]")
# As journals cite authors: "Smith JA". A Roman numeral is no such pair.
_CITED = re.compile(r"([A-Z][^\W\dA-Z]+),? (?![IVX]{2})([A-Z]{2})")
_INITIAL = regex.compile(r"[^\p{Han}\p{Hangul}]|дж")  # The second is J.
_UNDOTTED_INITIALS = re.compile(r"[b-df-hj-np-tv-xz]{2,4}")
_KIND_OF_STATE = re.compile(
    r"^ ?(?:(?:the|arab|bolivarian|democratic|federal|federative|hashemite|islamic"
    r"|people.s|plurinational|socialist|united) )*"
    r"(?:republic|kingdom|state|commonwealth|sultanate|principality|grand duchy) of "
)
_ARABIC_ARTICLE = "ال"
_MAX_FORM_WORDS = 5


def words_of(name: str) -> list[Word]:
    """Read a name in lower case. A surname before a comma goes to its end."""
    name = normalize_text(html.unescape(name) if ";" in name else name)
    if cited := _CITED.fullmatch(name):
        name = f"{cited[1]}, {' '.join(cited[2])}"
    name = name.replace("İ", "i").casefold()
    if not name.replace(" ", "").isalpha():
        name = _SILENT.sub("", _SUFFIX.sub("", name))
    if not name.isascii():
        name = _unspaced_form().sub(r" \g<0> ", name)
    surname, rest = map(_split, name.partition(",")[::2])
    words = surname + rest
    if len(surname) > 2 and not _listed("common").keys().isdisjoint(surname):
        surname = words  # As in "University of California, Davis", it is none.
    forms, start, end = _legal_forms(words)
    cut = min(max(start, len(surname)), end)
    words = words[cut:end] + words[start:cut]
    if len(words) == 1 and _FAMILY_FIRST.fullmatch(words[0]):
        words = [words[0][0], words[0][1:]]
    inside = range(not name.startswith(("al-", "el-")), len(words) - 1)
    read = [part for i, word in enumerate(words) for part in _read(word, i in inside)]
    return read + [(form, Role.LEGAL) for form in forms]


def place_of(name: str) -> str | None:
    """Give the place that a whole name stands for, also as in "Korea, Republic of"."""
    name = name.casefold()
    if "," in name or "(" in name:
        if place := place_in_any_language(name):
            return place
        name = " ".join(re.split("[,(]", name.replace(")", ""), maxsplit=1)[::-1])
    letters = name.replace("’", "'").replace(" ", "").removeprefix("the")
    short = _listed("place").get(letters) or _KIND_OF_STATE.sub("", name)
    return place_in_any_language(short)


@cache
def aliases() -> tuple[dict[str, int], Array]:
    """Number the words that have an alias from 1, and mark each such pair."""
    pairs = [(forms[0], form) for forms in _groups("alias") for form in forms[1:]]
    words, word = numbered(["", *chain.from_iterable(pairs)])
    is_alias = np.zeros((len(words), len(words)), bool)
    is_alias[word[1::2], word[2::2]] = True
    return {text: number for number, text in enumerate(words)}, is_alias | is_alias.T


def _split(text: str) -> list[str]:
    return text.split() if text.replace(" ", "").isalpha() else _WORD.findall(text)


@lru_cache(maxsize=2**16)
def _read(word: str, is_inside: bool) -> list[Word]:
    if is_inside and word in _listed("particle"):
        return [(word, Role.MINOR)]
    for role in Role.MINOR, Role.MARK, Role.NUMBER, Role.COMMON:
        if usual := _listed(role.name.lower()).get(word):
            return [(usual, role)]
    if word.isnumeric() and not word.isalpha():
        return [(word, Role.NUMBER)]
    if _INITIAL.fullmatch(word):
        return [(word, Role.INITIAL)]
    if _UNDOTTED_INITIALS.fullmatch(word):
        return [(letter, Role.INITIAL) for letter in word]
    if word.startswith(_ARABIC_ARTICLE) and len(word) > len(_ARABIC_ARTICLE) + 1:
        return [("al", Role.MINOR), (word.removeprefix(_ARABIC_ARTICLE), Role.PROPER)]
    return [(word, Role.PROPER)]


def _legal_forms(words: list[str]) -> tuple[list[str], int, int]:
    """Give the legal forms around a name, and where the name itself starts and ends."""
    forms, start, end = [], 0, len(words)
    for stop in range(min(end - 1, _MAX_FORM_WORDS), 0, -1):
        if form := _listed("legal anywhere").get("".join(words[:stop])):
            forms, start = [form], stop
            break
    last_forms = _last_forms()
    while True:
        for first in range(max(start + 1, end - _MAX_FORM_WORDS), end):
            if form := last_forms.get("".join(words[first:end])):
                forms, end = [form, *forms], first
                break
        else:
            return forms, start, end


@cache
def _last_forms() -> dict[str, str]:
    return _listed("legal") | _listed("legal anywhere")


@cache
def _unspaced_form() -> re.Pattern[str]:
    return re.compile("|".join(filter(_SYLLABLE.match, _last_forms())))


@cache
def _listed(role: str) -> dict[str, str]:
    """Map each form of a role, without its spaces, to the one in which it is read."""
    return {f.replace(" ", ""): forms[0] for forms in _groups(role) for f in forms}


def _groups(role: str) -> list[list[str]]:
    text = files(__package__).joinpath("words.txt").read_text("utf-8").casefold()
    lines = re.findall(f"(?m)^{role}: (.*)", text)
    return [group.split("=") for group in ", ".join(lines).split(", ")]
