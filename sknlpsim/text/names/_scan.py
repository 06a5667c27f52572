"""The one pass over the words of some texts, and the names that it finds."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.numbering import distinct, find, numbered, where_true
from sknlpsim.text._characters import Words, lengths_of
from sknlpsim.text._tokens import single_spaced
from sknlpsim.text.names._capitalized import (
    MAX_ACRONYM_LETTERS,
    find_runs,
    in_title_case,
    is_acronym,
)
from sknlpsim.text.names._ner import LOC, MISC, ORG, PER
from sknlpsim.text.names._places import caseless_places

LEAD_CHARACTERS = 600
_MAX_PERSON_WORDS = 3

MENTION = np.dtype(
    [
        ("spelling", np.int32),  # An index into a list of the distinct ones.
        ("row", np.int32),
        ("category", np.int8),  # An index into CATEGORIES.
        ("is_guess", bool),  # It may be an ordinary word with a capital.
        ("is_common", bool),  # It surely is: its text also has it in lower case.
        ("opens_sentence", bool),  # Then its first capital says nothing.
        ("in_headline", bool),  # Then none of them does: the line is in title case.
        ("in_lead", bool),
    ]
)


class Scan(NamedTuple):
    """What is kept of some texts of one language."""

    lang: str
    words: Array  # The hash of every word, in order.
    n_words: IntArray  # Of each text.
    lower_case: Array  # Likewise, the distinct words that each has in lower case.
    n_lower_case: IntArray
    spellings: list[str]
    mentions: Array  # The capitalised runs, then the places that no capital marks.

    def lower_case_of(self, is_chosen: Array) -> Array:
        """List the lower-case words of some texts, once for each text."""
        if is_chosen.all():  # A copy of so many would add to the peak of a fit.
            return self.lower_case
        return self.lower_case[is_chosen.repeat(self.n_lower_case)]


def as_mentions(**fields: Sequence[int] | Array) -> Array:
    """Make an array of `MENTION`; the fields that are not given are False."""
    mentions = np.zeros(len(fields["row"]), MENTION)
    for name, values in fields.items():
        mentions[name] = values
    return mentions


def scan_texts(texts: Sequence[str], lang: str) -> Scan:
    """Read texts once, for all that is asked of their words.

    An acronym is taken for ORG. A run of two or three words is PER, and so is its last
    word when the same text uses that alone. The other runs are MISC.
    """
    texts = [*map(single_spaced, texts)]
    words = Words(texts)
    runs, first, last, opens = find_runs(words, lang)
    in_headline = in_title_case(words, first)
    places = [caseless_places(text, lang) for text in texts]
    spellings, spelling = numbered([*runs, *chain(*places)])
    spelling, place = np.split(spelling, [len(runs)])

    in_text = words.row << 32 | words.hash  # Tells apart one word in two texts.
    lower_case = distinct(in_text[words.is_lower])
    n_spaces = np.array([name.count(" ") for name in spellings], int)[spelling]
    is_guess = ~where_true(is_acronym, spellings)[spelling]
    is_guess &= in_headline | (n_spaces == 0)
    is_common = is_guess & opens & (first == last)
    is_common[is_common] = find(lower_case, in_text[first[is_common]]) >= 0

    shouts = ~words.has_lower_case(last)
    is_short = words.end[last] - words.start[last] <= MAX_ACRONYM_LETTERS
    is_person = ~shouts & (n_spaces > 0) & (n_spaces < _MAX_PERSON_WORDS)
    surnames = np.sort(in_text[last[is_person]])
    is_person |= (n_spaces == 0) & (find(surnames, in_text[last]) >= 0)
    marked = as_mentions(
        spelling=spelling,
        row=words.row[first],
        category=np.where(shouts & is_short, ORG, np.where(is_person, PER, MISC)),
        is_guess=is_guess,
        is_common=is_common,
        opens_sentence=opens,
        in_headline=in_headline,
        in_lead=words.start[first] - words.offsets[words.row[first]] < LEAD_CHARACTERS,
    )
    rows = np.arange(len(texts)).repeat(lengths_of(places))
    unmarked = as_mentions(
        spelling=place, row=rows, category=[LOC], is_guess=[True], in_lead=[True]
    )
    return Scan(
        lang=lang,
        words=words.hash,
        n_words=words.n_words,
        lower_case=lower_case.astype(np.uint32),
        n_lower_case=np.bincount(lower_case >> 32, minlength=len(texts)),
        spellings=spellings,
        mentions=np.append(marked, unmarked),
    )
