"""Find names without a model: by their capital letters, and from a list of places."""

import re
import unicodedata
from functools import cache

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


def capitalized_runs(text: str) -> list[tuple[str, bool]]:
    """Find each run of capitalised words, and whether it opens a sentence."""
    return [(run[0], _opens_sentence(run)) for run in _run_pattern().finditer(text)]


def lower_case_words(text: str) -> set[str]:
    """Collect the words that a text writes in lower case, and so are no names."""
    return set(filter(str.islower, text.split()))


def find_names(text: str, lang: str, lower_case: set[str]) -> list[tuple[str, str]]:
    """Find the names of a text, and guess from their form which are PER and ORG."""
    ignored, elides = stop_words(lang), lang in ("fr", "it", "ca")
    names = []
    for run in _run_pattern().finditer(text):
        name = _ELISION.sub("", run[0]) if elides else run[0]
        first, _, rest = name.partition(" ")
        first = first.lower()
        # Any word has a capital at the start of a sentence.
        is_ordinary = first in ignored or (first in lower_case and _opens_sentence(run))
        if is_ordinary and not (rest and place_named(name, lang)):
            name = rest.lstrip()
        if name:
            names.append(name)
    categories = _categories(set(names))
    places = [(place, "LOC") for place in caseless_places(text, lang)]
    return [(name, categories[name]) for name in names] + places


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
    return re.compile(rf"{word}(?:(?: ++|[-'’]){word})*")
