"""Find names without a model: by their capital letters, and from a list of places."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import regex
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from sknlpsim.text._tokens import stop_words
from sknlpsim.text.names._places import caseless_places, place_named

# Latin, Greek, Cyrillic and Armenian, with their extensions, all lie below this.
_END_OF_CASED_SCRIPTS = 0x2000
_ELISION = re.compile(r"^(?:[LD]|Dell|All|Nell|Dall|Sull|Un|Qu)['’]")
_SENTENCE_END = frozenset(".!?:…\n\r")
_OPENING_MARKS = " \t\xa0\"'“”‘’„«»()[]¿¡—–-"
_LOOKBACK = 8
_MAX_ACRONYM_LETTERS = 6
_MAX_PERSON_WORDS = 3
_MIN_HEADLINE_WORDS = 3
# The broad English stop list holds "mark", "new" and "young", which begin names.
_ENGLISH_NON_NAMES = ENGLISH_STOP_WORDS - {"bill", "may", "mill", "will"} | {
    *["according", "did", "does", "dr", "just", "mr", "mrs", "ms", "today", "yesterday"]
}
_QUESTION = re.compile(r"[^.!?\n]{0,200}\?")
_LOWER_CASE_LONG_WORD = regex.compile(r"(?<![\p{L}\p{M}'’.-])\p{Ll}{4}")


# A name, its category, and whether it may be an ordinary word with a capital.
Mention = tuple[str, str, bool]


class Run(NamedTuple):
    """A run of capitalised words, less an opening word that is surely no name."""

    text: str
    start: int
    opens_sentence: bool  # Then its first capital says nothing.
    in_headline: bool  # Then none of them does: the line is in title case.


def capitalized_runs(text: str) -> list[tuple[str, bool]]:
    """Find each run of capitalised words, and whether it opens a sentence."""
    return [(run[0], _opens_sentence(run)) for run in _run_pattern().finditer(text)]


def lower_case_words(text: str) -> set[str]:
    """Collect the words that a text writes in lower case, and so are no names."""
    return set(filter(str.islower, text.split()))


def non_name_words(lang: str) -> frozenset[str]:
    """The words that are no part of a name, even with a capital."""
    return _ENGLISH_NON_NAMES if lang == "en" else stop_words(lang)


def is_acronym(word: str) -> bool:
    """Whether a word is short and in capitals, as "WHO" is and "Who" is not."""
    return word.isupper() and 1 < len(word) <= _MAX_ACRONYM_LETTERS


def find_runs(text: str, lang: str, places: bool = True) -> Iterator[Run]:
    """Yield the runs of capitalised words that may be names."""
    ignored, elides, line_start = stop_words(lang), lang in ("fr", "it", "ca"), 0
    for line in text.split("\n"):
        in_headline, shouts = _is_title_case(line), line.isupper()
        for run in _run_pattern().finditer(line):
            name = _ELISION.sub("", run[0]) if elides else run[0]
            first, _, rest = name.partition(" ")
            opens = _opens_sentence(run)
            if first.lower() in ignored and not _begins_name(
                name, run, lang, shouts, places
            ):
                name, opens = rest.lstrip(), False
            if name:
                yield Run(name, line_start + run.end() - len(name), opens, in_headline)
        line_start += len(line) + 1


def find_names(
    text: str, lang: str, lower_case: set[str], places: bool = True
) -> list[Mention]:
    """Find the names of a text, and guess from their form which are PER and ORG."""
    found = []
    for name, _, opens, in_headline in find_runs(text, lang, places):
        if is_acronym(name) or (" " in name and not in_headline):
            found.append((name, False))
        elif " " in name or not (opens and name.lower() in lower_case):
            found.append((name, True))
    categories = _categories({name for name, _ in found})
    mentions = [(name, categories[name], doubt) for name, doubt in found]
    if places:
        mentions += [(place, "LOC", True) for place in caseless_places(text, lang)]
    return mentions


def _begins_name(
    name: str, run: re.Match[str], lang: str, shouts: bool, places: bool
) -> bool:
    """Whether a run keeps its first word, though that is spelled as a stop word."""
    first, _, rest = name.partition(" ")
    if (is_acronym(first) and not shouts and not rest.isupper()) or (
        places and rest and place_named(name, lang)
    ):
        return True
    asks = first in ("May", "Will") and _QUESTION.match(run.string, run.end())
    return bool(rest) and first.lower() not in non_name_words(lang) and not asks


def _is_title_case(line: str) -> bool:
    return line.count(" ") >= _MIN_HEADLINE_WORDS and not _LOWER_CASE_LONG_WORD.search(
        line
    )


def _opens_sentence(run: re.Match[str]) -> bool:
    start = run.start()
    before = run.string[max(0, start - _LOOKBACK) : start].rstrip(_OPENING_MARKS)
    return not before or before[-1] in _SENTENCE_END


def _categories(names: set[str]) -> dict[str, str]:
    """An acronym is ORG. Two or three words are PER, and so is their last one alone."""
    categories = dict.fromkeys(names, "MISC")
    for name in names:
        last = name.rpartition(" ")[2]
        if last.isupper():
            if len(last) <= _MAX_ACRONYM_LETTERS:
                categories[name] = "ORG"
        elif 0 < name.count(" ") < _MAX_PERSON_WORDS:
            categories[name] = categories[last] = "PER"
    return categories


@cache
def _run_pattern() -> re.Pattern[str]:
    """Spell out the letter classes: `re` scans several times faster than `regex`."""

    def letters(*categories: str) -> str:
        characters = map(chr, range(_END_OF_CASED_SCRIPTS))
        return "".join(c for c in characters if unicodedata.category(c) in categories)

    capital, cased = letters("Lu", "Lt"), letters("Lu", "Lt", "Ll", "Mn")
    # A capital starts a word unless a cased letter precedes it, as in "iPhone".
    word = rf"[{capital}](?<![{cased}].)[{cased}0-9]*+"
    dotted = rf"(?<=[{capital}])\.(?:[{capital}]{{1,2}}\.)+"  # The rest of "U.S."
    return re.compile(
        rf"{word}(?:(?<![{cased}]{{3}}){dotted}|(?:(?: ++|[-'’]){word})*)"
    )
