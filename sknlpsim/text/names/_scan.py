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
    row: IntArray  # For each run: its text, its offset there,
    start: IntArray
    gap: Array  # and what stands between it and the one before, if that is short.
    names: Mentions  # The runs that are names.
    places: Mentions  # Those that no capital marks.


def scan_texts(texts: Sequence[str], lang: str) -> Scan:
    """Read texts once, for all that is asked of their words."""
    texts = [*map(single_spaced, texts)]
    words = Words(texts)
    runs, lower_case = find_runs(words, lang), LowerCaseWords(words)
    start, row = words.start[runs.first], words.row[runs.first]
    after = np.roll(words.end[runs.last], 1)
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
        names=_names(words, runs, lower_case),
        places=_places(texts, lang),
    )


def mentions_in(scan: Scan, places: bool) -> Mentions:
    """Take the names that a scan found, with or without the unmarked places."""
    if not places:
        return scan.names
    spellings, spelling, *columns = scan.places
    columns = [spelling + len(scan.names.spellings), *columns]
    joined = map(np.append, scan.names[1:], columns)
    return Mentions(scan.names.spellings + spellings, *joined)


def _names(words: Words, runs: Runs, lower_case: LowerCaseWords) -> Mentions:
    """Keep the runs that are names, and guess their categories.

    An acronym is ORG. A run of two or three words is PER, and so is its last word when
    the same text uses that alone. The rest are MISC.
    """
    first, last, row = runs.first, runs.last, words.row[runs.first]
    n_spaces = np.array([name.count(" ") for name in runs.spellings], int)[
        runs.spelling
    ]
    shouts = ~words.has_lower_case(last)
    is_short = words.end[last] - words.start[last] <= MAX_ACRONYM_LETTERS
    is_guess = ~where_true(is_acronym, runs.spellings)[runs.spelling]
    is_guess &= runs.in_headline | (n_spaces == 0)
    is_common = is_guess & runs.opens_sentence & (first == last)
    is_common[is_common] = lower_case.holds(words, first[is_common])
    is_person = ~shouts & (n_spaces > 0) & (n_spaces < _MAX_PERSON_WORDS)
    surname = row << 32 | words.hash[last]
    is_person |= (n_spaces == 0) & np.isin(surname, surname[is_person], kind="sort")
    category = np.select([shouts & is_short, is_person], [ORG, PER], MISC)
    found = Mentions(runs.spellings, runs.spelling, row, category, is_guess)
    return found.take(~is_common)


def _places(texts: Sequence[str], lang: str) -> Mentions:
    by_row = [caseless_places(text, lang) for text in texts]
    places, place = numbered([*chain.from_iterable(by_row)])
    row = np.arange(len(texts)).repeat(lengths_of(by_row))
    return Mentions(places, place, row, np.full(len(row), LOC), np.ones(len(row), bool))
