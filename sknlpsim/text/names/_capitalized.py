"""Find the runs of capitalised words among the words of some texts."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np
import regex
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.numbering import find
from sknlpsim.text._characters import Words, among, word_hashes
from sknlpsim.text._tokens import stop_words
from sknlpsim.text.names._places import place_named

_ELIDED = frozenset(["l", "d", "dell", "all", "nell", "dall", "sull", "un", "qu"])
_SENTENCE_ENDS = ".!?:…\n\r"
_OPENING_MARKS = " \t\xa0\"'“”‘’„«»()[]¿¡—–-"
_LOOKBACK = 8
MAX_ACRONYM_LETTERS = 6
_MIN_HEADLINE_SPACES, _LONG_WORD = 3, 4
# The broad English stop list holds "mark", "new" and "young", which begin names.
_ENGLISH_NON_NAMES = ENGLISH_STOP_WORDS - {"bill", "may", "mill", "will"} | {
    *["according", "did", "does", "dr", "just", "mr", "mrs", "ms", "today", "yesterday"]
}
_DOTTED = regex.compile(r"\b\p{Lu}(?:\.\p{Lu}\b)+\.?")
_QUESTION = re.compile(r"[^.!?\n]{0,200}\?")


class Spans(NamedTuple):
    """Runs as they stand; each array has an entry for each."""

    first: IntArray  # Indices of words.
    before_space: IntArray  # The word before its first space, or its last word.
    last: IntArray
    end: IntArray  # An offset, after the last dot of "U.S."


def non_name_words(lang: str) -> frozenset[str]:
    """The words that are no part of a name, even with a capital."""
    return _ENGLISH_NON_NAMES if lang == "en" else stop_words(lang)


def is_acronym(word: str) -> bool:
    """Whether a word is short and in capitals, as "WHO" is and "Who" is not."""
    return word.isupper() and 1 < len(word) <= MAX_ACRONYM_LETTERS


def undotted(name: str) -> str:
    """Write "U.N.H.C.R." as "UNHCR"."""
    if "." not in name:
        return name
    return _DOTTED.sub(lambda letters: letters[0].replace(".", "") + " ", name).strip()


def capitalized_spans(words: Words) -> Spans:
    """Join capitalised words across a space, hyphen or apostrophe, and initials."""
    at = np.flatnonzero(words.is_capitalized)
    start, end = words.start[at], words.end[at]
    mark, touches = words.codes[end], np.append(start[1:] == end[:-1] + 1, False)
    is_initial = (end - start <= 2) & (mark == ord("."))
    # The last letter may lack its dot, as in "F.B.I".
    is_dotted = touches[: len(at)] & is_initial
    is_dotted &= np.roll(is_initial | (end - start == 1), -1)
    goes_on = touches[: len(at)] & among(mark, " -'’") & ~np.roll(is_dotted, -1)
    goes_on = goes_on & ~np.roll(is_dotted, 1) | is_dotted
    last = np.flatnonzero(~goes_on)
    first = np.append(0, last + 1)[:-1]
    breaks = np.flatnonzero(~goes_on | (mark == ord(" ")))
    before_space = breaks[np.searchsorted(breaks, first)]
    has_dot = is_dotted[first] & is_initial[last]
    return Spans(at[first], at[before_space], at[last], end[last] + has_dot)


def opens_sentence(words: Words, chosen: IntArray) -> Array:
    """Look back from some words, past spaces and opening marks, for a sentence end."""
    places, unsettled = words.start[chosen] - 1, np.arange(len(chosen))
    for _ in range(_LOOKBACK - 1):
        unsettled = unsettled[among(words.codes[places[unsettled]], _OPENING_MARKS)]
        places[unsettled] -= 1
    return among(words.codes[places], _SENTENCE_ENDS + _OPENING_MARKS)


def find_runs(words: Words, lang: str) -> tuple[list[str], IntArray, IntArray, Array]:
    """Find the runs that may be names, less an opening word that is surely none.

    Return them as written, their first and last words, and which open a sentence.
    """
    first, before_space, last, end = capitalized_spans(words)
    opens = opens_sentence(words, first)
    if lang in ("fr", "it", "ca"):
        is_elided = (first < before_space) & among(words.codes[words.end[first]], "'’")
        first = first + (is_elided & _is_in(words.hash[first], _ELIDED))
    loses = (first == before_space) & _is_in(words.hash[first], stop_words(lang))
    # Most are "The" alone; only a phrase or an acronym can be a name.
    may_stay = (first < last) | ~words.has_lower_case(first)
    doubtful = np.flatnonzero(loses & may_stay)
    loses[doubtful] = [
        not _begins_name(words.text, *span, lang)
        for span in zip(
            words.start[first[doubtful]].tolist(), end[doubtful].tolist(), strict=True
        )
    ]
    kept = np.flatnonzero(first + loses <= last)
    first = (first + loses)[kept]
    written, opens = words.between(words.start[first], end[kept]), opens & ~loses
    return written, first, last[kept], opens[kept]


def _is_in(hashes: Array, listed: frozenset[str]) -> Array:
    return find(_sorted_hashes(listed), hashes) >= 0


@cache
def _sorted_hashes(listed: frozenset[str]) -> Array:
    return np.sort(word_hashes([*listed]))


def _begins_name(text: str, start: int, end: int, lang: str) -> bool:
    """Whether a run keeps its first word, though that is spelled as a stop word."""
    first, _, rest = text[start:end].partition(" ")
    if is_acronym(first) and not rest.isupper() and not _is_shouted(text, start):
        return True
    if not rest or (first in ("May", "Will") and _QUESTION.match(text, end)):
        return False
    is_word = first.lower() in non_name_words(lang)
    return not is_word or place_named(text[start:end], lang) is not None


def _is_shouted(text: str, place: int, reach: int = 200) -> bool:
    """Whether the line around a place is in capitals."""
    before = text[max(place - reach, 0) : place].rpartition("\n")[2]
    return (before + text[place : place + reach].partition("\n")[0]).isupper()


def in_title_case(words: Words, chosen: IntArray) -> Array:
    """Whether each chosen word is in a line in title case, as headlines often are."""
    bounds = np.searchsorted(words.start, np.flatnonzero(words.codes == ord("\n")))
    line = np.searchsorted(bounds, chosen, "right")
    bounds = np.append(0, bounds)

    def count_by_line(indices: IntArray) -> IntArray:
        return np.diff(np.searchsorted(indices, bounds))

    long = np.flatnonzero(words.is_lower & (words.end - words.start >= _LONG_WORD))
    long = long[~among(words.codes[words.start[long] - 1], "'’.-")]
    spaces = count_by_line(np.flatnonzero(words.codes[words.end] == ord(" ")))
    return ((count_by_line(long) == 0) & (spaces >= _MIN_HEADLINE_SPACES))[line]
