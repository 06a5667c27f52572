"""From mentions to the terms that are compared across languages.

Each distinct name is read once, and each distinct word; mentions only index them.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.numbering import numbered, pick, ranges, where_true
from sknlpsim.news.features._corrections import Corrections, words_of
from sknlpsim.text._characters import lengths_of
from sknlpsim.text._tokens import normalize_text
from sknlpsim.text.names._capitalized import is_acronym, non_name_words
from sknlpsim.text.names._ner import CATEGORIES, LOC
from sknlpsim.text.names._places import may_begin_place, place_named
from sknlpsim.text.names._scan import Mentions
from sknlpsim.text.names._skeleton import as_strings, romanized, skeleton

# Two letters match too much across languages: initials, particles, "EU" and "UE".
MIN_LETTERS = 3
# Edit distance is quadratic, and anything longer is no name but a heading or a hash.
_COMPARED_CHARACTERS = 200
_MAX_PLACE_WORDS = 4
_MAX_WORDS = 5


class Terms(NamedTuple):
    """Names, or single words of them; each array has an entry for each term."""

    lang: Array
    key: Array  # What is compared.
    spelling: Array  # What was written.
    label: Array  # Set for a known entity: a place, or a name that the user gave.
    category: IntArray
    is_guess: Array  # Whether it may be an ordinary word with a capital.

    def take(self, chosen: IntArray) -> "Terms":
        """Select some terms, or repeat them."""
        return Terms(*(column[chosen] for column in self))


class Part(NamedTuple):
    """The terms of some documents of one language, and where each occurs."""

    terms: Terms
    row: IntArray
    term: IntArray


class Reading(NamedTuple):
    """How names become terms."""

    by_word: bool
    places: bool
    corrections: Corrections


def spelling_keys(spellings: Sequence[str]) -> list[str]:
    """Give what is compared of each spelling, or "" if it is too short or a number."""
    lines = romanized([spelling[:_COMPARED_CHARACTERS] for spelling in spellings])
    keys, padded = np.array(as_strings(skeleton(lines)), object), lines.splitlines()
    keys[
        (lengths_of(padded) < MIN_LETTERS + 2) | ~where_true(bytes.islower, padded)
    ] = ""
    return keys.tolist()


def read_terms(
    mentions: Mentions, lang: str, reading: Reading, *, is_tagged: bool
) -> Part:
    """Return the distinct terms, and the row and the term of each occurrence."""
    by_name = [
        (name,) if name.isalpha() else _units(words_of(name), lang, reading)
        for name in mentions.spellings
    ]
    units, unit = numbered([*chain.from_iterable(by_name)])
    keys, labels, is_place = _identify(units, lang, reading)

    sizes = lengths_of(by_name)
    starts = (np.cumsum(sizes) - sizes)[mentions.spelling]
    sizes = sizes[mentions.spelling]
    mention, unit = np.arange(len(sizes)).repeat(sizes), unit[ranges(starts, sizes)]
    is_guess, is_known = mentions.is_guess[mention], labels.astype(bool)[unit]
    is_filler = _are_fillers(units, unit, is_guess, lang)
    is_filler &= reading.by_word & (sizes[mention] > 1)
    kept = is_known | (keys.astype(bool)[unit] & ~is_filler)
    category = np.where(
        is_place[unit] & (not is_tagged), LOC, mentions.category[mention]
    )

    shape = len(units), len(CATEGORIES), 2
    codes = np.ravel_multi_index(
        (unit, category, is_guess & ~is_known), np.maximum(shape, 1)
    )
    codes, term = np.unique(codes[kept], return_inverse=True)
    unit, category, is_guess = np.unravel_index(codes, np.maximum(shape, 1))
    terms = Terms(
        lang=np.full(len(unit), lang, object),
        key=keys[unit],
        spelling=np.array(units, object)[unit],
        label=labels[unit],
        category=category,
        is_guess=is_guess.astype(bool),
    )
    return Part(terms, mentions.row[mention[kept]], term)


def _units(words: list[str], lang: str, reading: Reading) -> list[str]:
    """Divide a name into its words, but leave places and corrected names whole."""
    if not reading.by_word:
        return [" ".join(words)]
    corrections, start = reading.corrections, 0
    while start < len(words) - 1:
        is_place = reading.places and may_begin_place(
            words[start], words[start + 1], lang
        )
        longest = max(corrections.max_words, is_place * _MAX_PLACE_WORDS)
        for end in range(min(len(words), start + longest), start + 1, -1):
            phrase = " ".join(words[start:end])
            if phrase.casefold() in corrections.spellings or (
                is_place and place_named(phrase, lang)
            ):
                words[start:end] = [phrase]
                break
        start += 1
    return words


def _identify(
    units: list[str], lang: str, reading: Reading
) -> tuple[Array, Array, Array]:
    """Give each unit its key, its label if it is known, and whether it is a place."""
    places = [(reading.places and place_named(unit, lang)) or "" for unit in units]
    labels = np.array(places, object)
    is_place = labels.astype(bool)
    if corrected := reading.corrections.spellings:
        for index in np.flatnonzero([unit.casefold() in corrected for unit in units]):
            labels[index], is_apart = reading.corrections.read(units[index])
            may_be_place = reading.places and not is_apart
            is_place[index] = bool(may_be_place and place_named(labels[index], "en"))
    compared = units.copy()
    for index in np.flatnonzero(labels):
        compared[index] = normalize_text(labels[index])
    return np.array(spelling_keys(compared), object), labels, is_place


def _are_fillers(units: list[str], unit: IntArray, is_guess: Array, lang: str) -> Array:
    """Find the stop words, though not one in capitals that is surely a name."""
    is_stop = where_true(non_name_words(lang).__contains__, [*map(str.lower, units)])
    shouts = np.zeros_like(is_stop)
    shouts[is_stop] = where_true(is_acronym, pick(units, np.flatnonzero(is_stop)))
    return is_stop[unit] & (is_guess | ~shouts[unit])


def short_forms(keys: Mapping[str, int]) -> dict[str, str]:
    """Link the mentions of one entity, given how often each name occurs.

    "merkel", "angela merkel" and "chancellor angela merkel" are linked, since each
    ending is always preceded by the same word. All map to the commonest full name.
    """
    preceding = defaultdict(set)
    for key in keys:
        words = key.split(" ")[-_MAX_WORDS:]
        for start in range(1, len(words)):
            preceding[" ".join(words[start:])].add(words[start - 1])
    longer = {
        ending: f"{min(words)} {ending}"
        for ending, words in preceding.items()
        if len(words) == 1
    }
    linked: dict[str, str] = {}
    for ending in longer.keys() - longer.values():
        chain = [ending]
        while chain[-1] in longer:
            chain.append(longer[chain[-1]])
        full_names = [key for key in chain if " " in key and key in keys]
        if full_names:
            linked |= dict.fromkeys(chain, max(full_names, key=keys.__getitem__))
    return {short: full for short, full in sorted(linked.items()) if short != full}
