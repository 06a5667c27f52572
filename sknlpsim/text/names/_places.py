"""Countries, regions and large cities in every language, from Unicode's CLDR."""

import re
from collections import defaultdict
from functools import cache, lru_cache

import regex
from babel import Locale, localedata
from babel.core import get_global

from sknlpsim.text._tokens import UNSPACED, letter_runs, normalize_text, stem

_CASED_LETTER = regex.compile(r"\p{LC}")
_UNSPACED_NAME = regex.compile(rf"[{UNSPACED}\p{{Hangul}}]")
# The world, an unknown region and pseudo-locales have codes but are no places.
_NOT_PLACES = {"001", "ZZ", "XA", "XB"}
# A shorter stem is shared by too many ordinary words.
_MIN_STEM_LENGTH = 4
_PREFIX_LENGTH = 3


@lru_cache(maxsize=2**16)
def place_named(name: str, lang: str) -> str | None:
    """Return the English name of the place that `name` stands for, if any."""
    words = _words(name)
    if not words or not may_begin_place(words[0], lang):
        return None
    exact, stemmed = _lookups(lang)
    return (
        exact.get(words)
        or _lookups("en")[0].get(words)
        or stemmed.get(tuple(stem(words, lang)))
    )


def may_begin_place(word: str, lang: str) -> bool:
    """Rule out most words as the first of a place's name, without stemming them."""
    return word[:_PREFIX_LENGTH].lower() in _prefixes(lang)


def caseless_places(text: str, lang: str) -> list[str]:
    """Find the place names in a script where no capital letter marks them."""
    pattern = _caseless_pattern(lang)
    return pattern.findall(text) if pattern else []


def _words(name: str) -> tuple[str, ...]:
    return tuple(letter_runs(normalize_text(name).lower()))


@cache
def _prefixes(lang: str) -> frozenset[str]:
    places = [*_lookups(lang)[0], *_lookups("en")[0]]
    return frozenset(words[0][:_PREFIX_LENGTH] for words in places)


@cache
def _lookups(lang: str) -> tuple[dict[tuple[str, ...], str], ...]:
    """Index a language's places by their words, and by their stems for inflections."""
    exact = {_words(name): place for name, place in _place_names(lang).items()}
    by_stems = defaultdict(set)
    # English does not inflect names, and its stemmer would make Jordans a country.
    for words, place in exact.items() if lang != "en" else ():
        stems = tuple(stem(words, lang))
        if sum(map(len, stems)) >= _MIN_STEM_LENGTH:
            by_stems[stems].add(place)
    return exact, {s: min(places) for s, places in by_stems.items() if len(places) == 1}


@cache
def _caseless_pattern(lang: str) -> re.Pattern[str] | None:
    names = [name for name in _place_names(lang) if not _CASED_LETTER.search(name)]
    # Branching on the first character saves trying every name at every position.
    endings = defaultdict(list)
    for name in sorted(names, key=len, reverse=True):
        ending = re.escape(name[1:])
        # Short names also occur inside other words, unless a character is a syllable.
        if len(name) <= (1 if _UNSPACED_NAME.match(name) else 3):
            ending = rf"(?<!\w.){ending}\b"
        endings[re.escape(name[0])].append(ending)
    branches = [f"{first}(?:{'|'.join(rest)})" for first, rest in endings.items()]
    return re.compile("|".join(branches)) if branches else None


@cache
def _place_names(lang: str) -> dict[str, str]:
    """Map each place's name in `lang` to its English one."""
    if not localedata.exists(lang):
        return {}
    english = _names_by_code("en")
    return {
        name: english[code]
        for code, name in _names_by_code(lang).items()
        if code in english
    }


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
