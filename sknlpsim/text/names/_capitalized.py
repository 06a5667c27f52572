"""Find the runs of capitalised words in texts of one language."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.numbering import numbered, pick, where_true
from sknlpsim.text._characters import code_points, lengths_of, rows_at
from sknlpsim.text._tokens import stop_words
from sknlpsim.text.names._places import place_named

# Latin, Greek, Cyrillic and Armenian, with their extensions, all lie below this.
_END_OF_CASED_SCRIPTS = 0x2000
_ELISION = re.compile(r"^(?:[LD]|Dell|All|Nell|Dall|Sull|Un|Qu)['’]")
_SENTENCE_ENDS = ".!?:…\n\r"
_OPENING_MARKS = " \t\xa0\"'“”‘’„«»()[]¿¡—–-"
_LOOKBACK = 8
MAX_ACRONYM_LETTERS = 6
_MIN_HEADLINE_WORDS = 3
# The broad English stop list holds "mark", "new" and "young", which begin names.
_ENGLISH_NON_NAMES = ENGLISH_STOP_WORDS - {"bill", "may", "mill", "will"} | {
    *["according", "did", "does", "dr", "just", "mr", "mrs", "ms", "today", "yesterday"]
}
_QUESTION = re.compile(r"[^.!?\n]{0,200}\?")


class Runs(NamedTuple):
    """Runs of capitalised words, less an opening word that is surely no name.

    Each array has an entry for each run, in the order of the texts.
    """

    spellings: list[str]  # The distinct runs.
    spelling: IntArray
    row: IntArray
    start: IntArray  # In the texts joined by line ends.
    opens_sentence: Array  # Then its first capital says nothing.
    in_headline: Array  # Then none of them does: the line is in title case.


def capitalized_runs(text: str) -> list[tuple[str, bool]]:
    """Find each run of capitalised words, and whether it opens a sentence."""
    runs, starts = _split(text)
    return list(zip(runs, _opens_sentence(text, starts).tolist(), strict=True))


def non_name_words(lang: str) -> frozenset[str]:
    """The words that are no part of a name, even with a capital."""
    return _ENGLISH_NON_NAMES if lang == "en" else stop_words(lang)


def is_acronym(word: str) -> bool:
    """Whether a word is short and in capitals, as "WHO" is and "Who" is not."""
    return word.isupper() and 1 < len(word) <= MAX_ACRONYM_LETTERS


def find_runs(texts: Sequence[str], lang: str, places: bool = True) -> Runs:
    """Find the runs of capitalised words that may be names."""
    text = "\n".join(texts)
    runs, starts = _split(text)
    lines, ends = text.split("\n"), starts + lengths_of(runs)
    line, opens = rows_at(starts, lines), _opens_sentence(text, starts)
    names, name = numbered(runs)
    if lang in ("fr", "it", "ca"):
        names = [_ELISION.sub("", run) for run in names]
    ignored = stop_words(lang)
    is_listed = np.array([n.partition(" ")[0].lower() in ignored for n in names], bool)
    doubtful, stays = np.flatnonzero(is_listed[name]), np.ones(len(runs), bool)
    shouts = where_true(str.isupper, lines)[line[doubtful]]
    ways, way = np.unique(2 * name[doubtful] + shouts, return_inverse=True)
    stays[doubtful] = np.array(
        [_begins_name(names[w // 2], lang, w % 2, places) for w in ways.tolist()], bool
    )[way]
    may_ask = np.array([n.startswith(("May ", "Will ")) for n in names], bool)
    for run in np.flatnonzero((may_ask & is_listed)[name]):
        stays[run] &= not _QUESTION.match(text, ends[run])
    forms, form = np.unique(2 * name + stays, return_inverse=True)
    spellings, spelling = numbered(
        [
            run if whole else run.partition(" ")[2].lstrip()
            for run, whole in zip(
                pick(names, forms // 2), (forms % 2).tolist(), strict=True
            )
        ]
    )
    spelling = spelling[form]
    lengths = lengths_of(spellings)[spelling]
    columns = (
        spelling,
        rows_at(starts, texts),
        ends - lengths,
        opens & stays,
        _are_title_case(lines)[line],
    )
    return Runs(spellings, *(column[lengths > 0] for column in columns))


def _split(text: str) -> tuple[list[str], IntArray]:
    """List the runs and their starts."""
    parts = _run_pattern().split(text)
    return parts[1::2], np.cumsum(lengths_of(parts))[:-1:2]


def _begins_name(run: str, lang: str, shouts: bool, places: bool) -> bool:
    """Whether a run keeps its first word, though that is spelled as a stop word."""
    first, _, rest = run.partition(" ")
    if is_acronym(first) and not shouts and not rest.isupper():
        return True
    is_word = first.lower() in non_name_words(lang)
    return bool(rest and (not is_word or (places and place_named(run, lang))))


def _are_title_case(lines: list[str]) -> Array:
    found = ~where_true(_lower_case_long_word().search, lines)
    n_spaces = [line.count(" ") for line in pick(lines, np.flatnonzero(found))]
    found[found] = np.array(n_spaces) >= _MIN_HEADLINE_WORDS
    return found


def _opens_sentence(text: str, starts: IntArray) -> Array:
    """Look back from each start, past spaces and opening marks, for a sentence end."""
    codes = code_points("\n" * _LOOKBACK + text)
    before = codes[starts[:, None] + np.arange(_LOOKBACK)[::-1]]
    is_mark = _among(_OPENING_MARKS).take(before, mode="clip")
    nearest = before[np.arange(len(starts)), is_mark.argmin(axis=1)]
    return _among(_SENTENCE_ENDS + _OPENING_MARKS).take(nearest, mode="clip")


@cache
def _among(characters: str) -> Array:
    """Make a table by code point, whose last entry is False."""
    return np.bincount(code_points(characters), minlength=ord(max(characters)) + 2) > 0


def _letters(*categories: str) -> str:
    """Spell out a class of letters: `re` scans several times faster than `regex`."""
    characters = map(chr, range(_END_OF_CASED_SCRIPTS))
    return "".join(c for c in characters if unicodedata.category(c) in categories)


@cache
def _lower_case_long_word() -> re.Pattern[str]:
    small = _letters("Ll")
    return re.compile(
        rf"[{small}](?<![^\W\d_].)(?<![{_letters('Mn')}'’.-].)[{small}]{{3}}"
    )


@cache
def _run_pattern() -> re.Pattern[str]:
    capital, cased = _letters("Lu", "Lt"), _letters("Lu", "Lt", "Ll", "Mn")
    # A capital starts a word unless a cased letter precedes it, as in "iPhone".
    word = rf"[{capital}](?<![{cased}].)[{cased}0-9]*+"
    dotted = rf"(?<=[{capital}])\.(?:[{capital}]{{1,2}}\.)+"  # The rest of "U.S."
    return re.compile(
        rf"({word}(?:(?<![{cased}]{{3}}){dotted}|(?:(?: ++|[-'’]){word})*))"
    )
