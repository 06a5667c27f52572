"""Countries, regions and large cities in every language, from Unicode's CLDR.

places.txt adds the short names and the cities that CLDR lacks.
"""

import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple
from unicodedata import normalize

import regex
from babel import Locale, localedata
from babel.core import get_global

from sknlpsim.text._tokens import UNSPACED, letter_runs, normalize_text, stem

_CASED_LETTER = regex.compile(r"\p{LC}")
_PAST_CASED_SCRIPTS = re.compile("[^\0-\u058f\u2000-\u2bff]")
_UNSPACED_NAME = regex.compile(rf"[{UNSPACED}]")
# What may join a name in writing: one-letter prepositions, and Korean particles.
_WORD_START = regex.compile(r"(?<=(?:^|[^\p{L}\p{M}])(?:[وف]?[بلك]?|ו?[בלמשהכ]?))")
_WORD_END = regex.compile(
    r"(?:에서|에게|으로|부터|까지|보다|처럼|[은는이가을를의에와과도로만]){0,2}(?![\p{L}\p{M}])"
)
# These write case endings on to a name, too many to list.
_SUFFIXING = frozenset(["bn", "gu", "kn", "ml", "mr", "ne", "si", "ta", "te"])
# The world, an unknown region and pseudo-locales have codes but are no places.
_NOT_PLACES = {"001", "ZZ", "XA", "XB"}
# A shorter stem is shared by too many ordinary words.
_MIN_STEM_LENGTH = 4
_PREFIX_LENGTH = 3
# The marks of Indic scripts, Thai and kana are no accents.
_NOT_PLAIN = re.compile(r"\b(?:the|and)\b|[^\w\u0900-\u0e7f\u3099\u309a]")
# By the first word of a letter's name in Unicode. Each language takes 10 ms to load.
_LANGUAGES = {
    "LATIN": "en es fr de pt it nl pl tr id vi sv da no fi cs sk sl hr hu ro",
    "CYRILLIC": "ru uk bg sr be kk",
    "ARABIC": "ar fa ur",
    "CJK": "zh zh_Hant ja",
    "DEVANAGARI": "hi mr ne",
    **{"GREEK": "el", "HEBREW": "he", "HANGUL": "ko", "KATAKANA": "ja", "THAI": "th"},
    **{"ARMENIAN": "hy", "GEORGIAN": "ka", "ETHIOPIC": "am", "BENGALI": "bn"},
    **{"TAMIL": "ta", "TELUGU": "te"},
}
# Stems are not tried in Latin letters, where some language would claim many a surname.
_INFLECTING = {"CYRILLIC": "ru", "GREEK": "el"}


class _Index(NamedTuple):
    """The places by the words of their names, in a language and in English."""

    exact: dict[tuple[str, ...], str]
    stemmed: dict[tuple[str, ...], str | None]  # None if two places share the stems.
    openings: dict[str, set[str]]  # How a name begins: the initials that may follow.


def place_named(name: str, lang: str) -> str | None:
    """Return the English name of the place that `name` stands for, if any."""
    first, _, rest = name.partition(" ")
    # Most names are ruled out by their beginnings, before any stemming.
    is_plain = first.isalpha() and (not rest or rest[0].isalpha())
    if is_plain and not may_begin_place(first, rest, lang):
        return None
    return _look_up(name, lang)


def place_in_any_language(name: str) -> str | None:
    """Return the place that a whole name stands for, in any case and usual language."""
    if not (letters := _plain(name)):
        return None
    script = unicodedata.name(letters[0], "").partition(" ")[0]
    place = _places_in(script).get(letters)
    if place is None and script in _INFLECTING:
        return place_named(name, _INFLECTING[script])
    return place


def _plain(name: str) -> str:
    """Run words together without their accents, which capitals often lack."""
    letters = normalize("NFKD", name).casefold().replace("ı", "i")
    return letters if letters.isalpha() else _NOT_PLAIN.sub("", letters)


@cache
def _places_in(script: str) -> dict[str, str]:
    """Index the places in a script's languages; the first to use a name keeps it."""
    names: dict[str, str] = {}
    for lang in reversed(_LANGUAGES.get(script, "en").split()):
        names |= _place_names(lang)
    return {_plain(name): place for name, place in names.items()}


def may_begin_place(first: str, second: str, lang: str) -> bool:
    """Whether a place's name may begin with two words, or be the first alone."""
    start = first[: _PREFIX_LENGTH if second else _MIN_STEM_LENGTH].lower()
    initials = _index(lang).openings.get(start)
    return initials is not None and (second and _initial(second)) in initials


def _initial(word: str) -> str:
    """Inflection can move an accent to or from a word's first letter."""
    return normalize("NFD", word[:1])[:1].lower()


@lru_cache(maxsize=2**16)
def _look_up(name: str, lang: str) -> str | None:
    words, (exact, stemmed, _) = _words(name), _index(lang)
    if not words or (words[1:] and not may_begin_place(words[0], words[1], lang)):
        return None
    if words in _acronyms():
        return _acronyms()[words] if name.isupper() else None
    return exact.get(words) or stemmed.get(tuple(stem(words, lang)))


def caseless_places(text: str, lang: str) -> list[str]:
    """Find the place names in a script where no capital letter marks them."""
    if not (is_caseless(lang) and _PAST_CASED_SCRIPTS.search(text)):
        return []
    return [m[0] for m in _caseless_pattern(lang).finditer(text) if _is_word(m, lang)]


def _is_word(match: re.Match[str], lang: str) -> bool:
    """Whether a name stands as a word of its own, as far as its script can show."""
    name, text = match[0], match.string
    if _UNSPACED_NAME.match(name):
        return len(name) > 1
    takes_suffix = lang in _SUFFIXING and len(name) >= _MIN_STEM_LENGTH
    ends = takes_suffix or _WORD_END.match(text, match.end())
    return bool(ends and _WORD_START.match(text, match.start()))


@lru_cache(maxsize=2**12)  # Most languages write most cities alike.
def _words(name: str) -> tuple[str, ...]:
    return tuple(letter_runs(normalize_text(name).lower()))


@cache
def _index(lang: str) -> _Index:
    own = {_words(name): place for name, place in _place_names(lang).items()}
    exact = own if lang == "en" else _index("en").exact | own
    stemmed: dict[tuple[str, ...], str | None] = {}
    # English does not inflect names, and its stemmer would make Jordans a country.
    for words, place in own.items() if lang != "en" else ():
        if len("".join(stems := tuple(stem(words, lang)))) >= _MIN_STEM_LENGTH:
            stemmed[stems] = place if stemmed.get(stems, place) == place else None
    openings = defaultdict(set)
    for first, *rest in exact:
        start = first[: _PREFIX_LENGTH if rest else _MIN_STEM_LENGTH]
        openings[start].add(_initial("".join(rest)))
    return _Index(exact, stemmed, openings)


@cache
def is_caseless(lang: str) -> bool:
    """Whether a language is written in a script without capital letters."""
    own = _names_by_code(lang).values() if localedata.exists(lang) else ()
    return not all(map(_CASED_LETTER.search, own))


@cache
def _caseless_pattern(lang: str) -> re.Pattern[str]:
    names = [name for name in _place_names(lang) if not _CASED_LETTER.search(name)]
    return re.compile(_as_tree(sorted(names)))


def _as_tree(names: list[str]) -> str:
    """Branch at each character, to save trying every name; the longest match wins."""
    branches = [
        re.escape(first) + _as_tree([name[1:] for name in group])
        for first, group in groupby(filter(None, names), itemgetter(0))
    ]
    return f"(?:{'|'.join(branches)}){'?' * ('' in names)}" if branches else ""


@cache
def _place_names(lang: str) -> dict[str, str]:
    """Map each place's name in `lang` to its English one."""
    english = _names_by_code("en")
    own = _names_by_code(lang) if localedata.exists(lang) else {}
    listed = {name: english[code] for code, name in own.items() if code in english}
    return listed | _more_names()


@cache
def _more_names() -> dict[str, str]:
    text = files(__package__).joinpath("places.txt").read_text("utf-8")
    lines = (line.split(": ") for line in text.splitlines() if line[0] != "#")
    english, names = _names_by_code("en"), dict[str, str]()
    for key, others in lines:
        place = english.get(key, key)
        names |= dict.fromkeys([place, *normalize_text(others).split(", ")], place)
    return names


@cache
def _acronyms() -> dict[tuple[str, ...], str]:
    return {_words(n): place for n, place in _more_names().items() if n.isupper()}


@cache
def _names_by_code(lang: str) -> dict[str, str]:
    """Name each time zone's city and each territory."""
    locale = Locale.parse(lang)
    names, zones = {}, locale.time_zones
    for zone in get_global("zone_territories"):
        if "/" in zone and not zone.startswith(("Etc/", "Antarctica/")):
            default = zone.rpartition("/")[2].replace("_", " ")
            names[zone] = zones.get(zone, {}).get("city", default)
    names |= locale.territories
    return {c: normalize_text(n) for c, n in names.items() if c not in _NOT_PLACES}
