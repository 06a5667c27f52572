"""The one pass over the words of some texts, and the names that it finds."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.numbering import numbered, where_true
from sknlpsim.text._characters import Words, lengths_of
from sknlpsim.text._tokens import single_spaced
from sknlpsim.text.names._capitalized import (
    MAX_ACRONYM_LETTERS,
    Runs,
    find_runs,
    is_acronym,
)
from sknlpsim.text.names._lower_case import LowerCaseWords
from sknlpsim.text.names._ner import LOC, MISC, ORG, PER
from sknlpsim.text.names._places import caseless_places

_MAX_PERSON_WORDS = 3
_MAX_GAP = len(" van der ")


class Mentions(NamedTuple):
    """The names in some texts; each array has an entry for each mention."""

    spellings: list[str]
    spelling: IntArray
    row: IntArray
    category: IntArray  # An index into CATEGORIES.
    is_guess: Array  # Whether it may be an ordinary word with a capital.

    def take(self, chosen: Array) -> "Mentions":
        """Select some mentions."""
        return Mentions(self.spellings, *(column[chosen] for column in self[1:]))


class Scan(NamedTuple):
    """What is kept of some texts of one language."""

    lang: str
    words: Array  # The hash of every word, in order.
    n_words: IntArray  # Of each text.
    lower_case: LowerCaseWords
    runs: Runs
    row: IntArray  # For each run, its text,
    start: IntArray  # its offset there,
    gap: Array  # what stands between it and the one before, if that is short,
    is_common: Array  # and whether its text has its first word in lower case too.
    places: Mentions  # Those that no capital marks.


def scan_texts(texts: Sequence[str], lang: str) -> Scan:
    """Read texts once, for all that is asked of their words."""
    texts = [*map(single_spaced, texts)]
    words = Words(texts)
    runs, lower_case = find_runs(words, lang), LowerCaseWords(words)
    start, row = words.start[runs.word], words.row[runs.word]
    after = np.roll(start + lengths_of(runs.spellings)[runs.spelling], 1)
    near = np.flatnonzero((start > after + 2) & (start <= after + _MAX_GAP))
    gap = np.full(len(start), "", object)
    gap[near] = words.between(after[near], start[near])
    return Scan(
        lang=lang,
        words=words.hash,
        n_words=words.n_words,
        lower_case=lower_case,
        runs=runs,
        row=row,
        start=start - words.offsets[row],
        gap=gap,
        is_common=lower_case.holds(words, runs.word),
        places=_places(texts, lang),
    )


def mentions_in(scan: Scan, places: bool) -> Mentions:
    """Take the runs that are names, and guess their categories."""
    names, name, _, opens, in_headline = scan.runs
    n_spaces = np.array([spelling.count(" ") for spelling in names], int)
    is_phrase = n_spaces[name] > 0
    is_guess = ~where_true(is_acronym, names)[name] & (in_headline | ~is_phrase)
    is_plain = where_true(str.isalnum, names)[name]
    kept = ~(is_guess & is_plain & opens & scan.is_common)
    name, row = name[kept], scan.row[kept]
    categories = _categories(names, n_spaces, name, row)
    found = Mentions(names, name, row, categories, is_guess[kept])
    if not places:
        return found
    more = scan.places._replace(spelling=scan.places.spelling + len(names))
    return Mentions(names + more.spellings, *map(np.append, found[1:], more[1:]))


def _categories(
    names: list[str], n_spaces: IntArray, name: IntArray, row: IntArray
) -> IntArray:
    """An acronym is ORG. Two or three words are PER, and so is their last one alone."""
    last_words = [spelling.rpartition(" ")[2] for spelling in names]
    shouts = where_true(str.isupper, last_words)
    is_person = ~shouts & (n_spaces > 0) & (n_spaces < _MAX_PERSON_WORDS)
    is_short = lengths_of(last_words) <= MAX_ACRONYM_LETTERS
    categories = np.select([shouts & is_short, is_person], [ORG, PER], MISC)[name]
    last = numbered(names + last_words)[1][len(names) :]
    in_row = 2 * len(names) * row
    surnames = (in_row + last[name])[categories == PER]
    return np.where(np.isin(in_row + name, surnames, kind="sort"), PER, categories)


def _places(texts: Sequence[str], lang: str) -> Mentions:
    by_row = [caseless_places(text, lang) for text in texts]
    places, place = numbered([*chain.from_iterable(by_row)])
    row = np.arange(len(texts)).repeat(lengths_of(by_row))
    return Mentions(places, place, row, np.full(len(row), LOC), np.ones(len(row), bool))
