"""Find names without a model: by their capital letters, and from a list of places."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.numbering import numbered, pick, where_true
from sknlpsim.text._characters import lengths_of
from sknlpsim.text.names._capitalized import MAX_ACRONYM_LETTERS, find_runs, is_acronym
from sknlpsim.text.names._lower_case import Words
from sknlpsim.text.names._ner import LOC, MISC, ORG, PER
from sknlpsim.text.names._places import caseless_places

_MAX_PERSON_WORDS = 3


class Mentions(NamedTuple):
    """The names in some texts; each array has an entry for each mention."""

    spellings: list[str]
    spelling: IntArray
    row: IntArray
    category: IntArray  # An index into CATEGORIES.
    is_guess: Array  # Whether it may be an ordinary word with a capital.


def find_names(texts: Sequence[str], lang: str, words: Words, places: bool) -> Mentions:
    """Find the names of normalised texts, and guess their categories."""
    runs = find_runs(texts, lang, places)
    names, name = runs.spellings, runs.spelling
    is_phrase = np.array([" " in spelling for spelling in names], bool)[name]
    is_guess = ~where_true(is_acronym, names)[name] & (runs.in_headline | ~is_phrase)
    kept = ~(is_guess & ~is_phrase & runs.opens_sentence)
    doubted, word = np.unique(name[~kept], return_inverse=True)
    kept[~kept] = ~words.in_lower_case(pick(names, doubted), word, runs.row[~kept])
    name, row = name[kept], runs.row[kept]
    found = Mentions(names, name, row, _categories(names, name, row), is_guess[kept])
    return _with_places(found, texts, lang) if places else found


def _categories(names: list[str], name: IntArray, row: IntArray) -> IntArray:
    """An acronym is ORG. Two or three words are PER, and so is their last one alone."""
    last_words = [spelling.rpartition(" ")[2] for spelling in names]
    n_spaces = np.array([spelling.count(" ") for spelling in names], int)
    shouts = where_true(str.isupper, last_words)
    is_person = ~shouts & (n_spaces > 0) & (n_spaces < _MAX_PERSON_WORDS)
    is_short = lengths_of(last_words) <= MAX_ACRONYM_LETTERS
    categories = np.select([shouts & is_short, is_person], [ORG, PER], MISC)[name]
    last = numbered(names + last_words)[1][len(names) :]
    in_row = 2 * len(names) * row
    surnames = (in_row + last[name])[categories == PER]
    return np.where(np.isin(in_row + name, surnames, kind="sort"), PER, categories)


def _with_places(found: Mentions, texts: Sequence[str], lang: str) -> Mentions:
    by_row = [caseless_places(text, lang) for text in texts]
    places, place = numbered([*chain.from_iterable(by_row)])
    return Mentions(
        found.spellings + places,
        np.append(found.spelling, len(found.spellings) + place),
        np.append(found.row, np.arange(len(texts)).repeat(lengths_of(by_row))),
        np.append(found.category, np.full(len(place), LOC)),
        np.append(found.is_guess, np.ones(len(place), bool)),
    )
