"""Find names without a model: by their capital letters, and from a list of places."""

import re
import unicodedata
from functools import cache

from sknlpsim.text._places import caseless_places, place_named
from sknlpsim.text._tokens import stop_words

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
    runs = []
    for match in _run_pattern().finditer(text):
        start = match.start()
        before = text[max(0, start - _LOOKBACK) : start].rstrip(_OPENING_MARKS)
        runs.append((match[0], not before or before[-1] in _SENTENCE_END))
    return runs


def lower_case_words(text: str) -> set[str]:
    """Collect the words that a text writes in lower case, and so are no names."""
    return set(filter(str.islower, text.split()))


def find_names(text: str, lang: str, lower_case: set[str]) -> list[tuple[str, str]]:
    """Find the names of a text and guess their categories from their form."""
    ignored = stop_words(lang)
    names = []
    for run, opens_sentence in capitalized_runs(text):
        words = (
            _ELISION.sub("", run).split() if lang in ("fr", "it", "ca") else run.split()
        )
        first = words[0].lower()
        # Any word has a capital at the start of a sentence.
        is_ordinary = first in ignored or (opens_sentence and first in lower_case)
        if is_ordinary and not (len(words) > 1 and place_named(run, lang)):
            del words[0]
        if words:
            names.append(words)
    surnames = {words[-1] for words in names if _looks_like_person(words)}
    return [(" ".join(words), _category(words, lang, surnames)) for words in names] + [
        (place, "LOC") for place in caseless_places(text, lang)
    ]


def _looks_like_person(words: list[str]) -> bool:
    return 1 < len(words) <= _MAX_PERSON_WORDS and not words[-1].isupper()


def _category(words: list[str], lang: str, surnames: set[str]) -> str:
    if place_named(" ".join(words), lang):
        return "LOC"
    if words[-1] in surnames and len(words) <= _MAX_PERSON_WORDS:
        return "PER"
    if words[-1].isupper() and len(words[-1]) <= _MAX_ACRONYM_LETTERS:
        return "ORG"
    return "MISC"


@cache
def _run_pattern() -> re.Pattern[str]:
    """Spell out the letter classes: `re` scans several times faster than `regex`."""

    def letters(*categories: str) -> str:
        characters = map(chr, range(_END_OF_CASED_SCRIPTS))
        return "".join(c for c in characters if unicodedata.category(c) in categories)

    capital, cased = letters("Lu", "Lt"), letters("Lu", "Lt", "Ll", "Mn")
    # A capital starts a word unless a cased letter precedes it, as in "iPhone".
    word = rf"[{capital}](?<![{cased}].)[{cased}0-9]*+"
    return re.compile(rf"{word}(?:(?:[ \xa0]++|[-'’]){word})*")
