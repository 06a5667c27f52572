"""A list of names as arrays of their words and sounds."""

import re
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
import regex
from xxhash import xxh3_64_intdigest

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.numbering import numbered, pick, where_true
from sknlpsim.news.matching._sounds import (
    as_codes,
    drop_shares,
    script_of,
    sounds_of,
    weights_of,
)
from sknlpsim.news.matching._words import Role, Word, aliases, place_of, words_of
from sknlpsim.text._characters import lengths_of
from sknlpsim.text.names._skeleton import as_strings, romanized, skeleton

# The case endings of the Slavic languages, in sounds. They inflect foreign names too.
_ENDING = re.compile(
    r"(?<=...)(?:[oe]go|[oe]mu|eho|o[vw]i|i?[oei]m|[oe][ij]|ie|[aeiou])$"
)
# "Anna" is no acronym, and a script without capitals does not show what is.
_CASE_OF_ACRONYM, _MAX_ACRONYM = regex.compile(r"\p{Lu}\W*\p{Lu}|\p{Ll}"), 6


class Names(NamedTuple):
    """The words of name i are ``first_word[i]:first_word[i + 1]``; so with sounds."""

    # For each name. Texts are kept as hashes, and none as 0.
    spelling: IntArray  # Its letters, without case, spaces and punctuation.
    key: IntArray  # Its words' skeletons, sorted.
    cited: IntArray  # Its first letter with its last word's skeleton.
    place: IntArray  # The place that it names.
    acronym: IntArray  # Its letters, if it may be an acronym.
    initials: IntArray  # The acronym that would stand for it.
    n_initials: IntArray
    has_legal_form: Array
    first_word: IntArray
    # For each word.
    written: Array
    role: IntArray
    script: IntArray
    letter: Array  # Its first, romanized.
    word_place: IntArray
    alias: IntArray  # Its number among the words that have one, or 0.
    is_last: Array  # Whether no proper word follows, as none follows a surname.
    ending: IntArray  # The number of sounds that may be a case ending.
    first_sound: IntArray
    weight_before: Array  # That of all earlier words.
    # For each sound.
    sound: Array
    drop_share: Array

    def count_words(self, rows: IntArray) -> IntArray:
        """Count the words of some names."""
        return self.first_word[rows + 1] - self.first_word[rows]

    def followed_by(self, other: "Names") -> "Names":
        """Join two tables."""
        columns = {}
        for name, own, more in zip(self._fields, self, other, strict=True):
            if name in ("first_word", "first_sound", "weight_before"):  # Running sums.
                own, more = own[:-1], own[-1] + more
            columns[name] = np.concatenate([own, more])
        return Names(**columns)


def read_names(names: Sequence[str]) -> Names:
    """Read each name once, and each distinct word."""
    every_word, ends = list[Word](), [0]
    for name in names:
        every_word += words_of(name)
        ends.append(len(every_word))
    first_word, (words, word) = np.array(ends), numbered(every_word)
    texts = [text for text, _ in words]
    role = np.array([role for _, role in words], np.intp)[word]
    script = np.array([script_of(text[0]) for text in texts], np.intp)
    sounds, lines = sounds_of(texts, script), romanized(texts)
    endings = [len(found[0]) if (found := _ENDING.search(s)) else 0 for s in sounds]

    first_sound = _offsets(lengths_of(sounds)[word])
    codes = as_codes("".join(pick(sounds, word)))
    bounds = [*map(slice, ends, ends[1:])]
    written, skeletons = pick(texts, word), pick(as_strings(skeleton(lines)), word)
    latin, alias = as_strings(lines), aliases()[0]
    acronym, initials = _acronyms(pick(latin, word), role, bounds)
    cited = ("".join(skeletons[b])[:1] + "".join(skeletons[b][-1:]) for b in bounds)

    n_proper = _offsets(role <= Role.COMMON)
    name_end = first_word[1:].repeat(np.diff(first_word))
    return Names(
        spelling=_hashes("".join(written[b]) for b in bounds),
        key=_hashes(" ".join(sorted(skeletons[b])) for b in bounds),
        cited=_hashes(cited),
        place=_hashes(map(place_of, names)),
        acronym=acronym * where_true(_CASE_OF_ACRONYM.match, names),
        initials=initials,
        n_initials=np.diff(_offsets(role < Role.MARK)[first_word]),
        has_legal_form=np.diff(_offsets(role == Role.LEGAL)[first_word]) > 0,
        first_word=first_word,
        written=np.array(written, object),
        role=role,
        script=script[word],
        letter=as_codes("".join(w[:1] or " " for w in latin))[word],
        word_place=_hashes(map(place_of, texts))[word] * (role == Role.PROPER),
        alias=np.array([alias.get(text, 0) for text in texts], np.intp)[word],
        is_last=n_proper[1:] == n_proper[name_end],
        ending=np.array(endings, np.intp)[word] * (role <= Role.COMMON),
        first_sound=first_sound,
        weight_before=np.append(0, np.cumsum(weights_of(codes)))[first_sound],
        sound=codes,
        drop_share=drop_shares(codes, first_sound[:-1]),
    )


def _hashes(texts: Iterable[str | None]) -> IntArray:
    hashes = (xxh3_64_intdigest(text.encode()) >> 1 if text else 0 for text in texts)
    return np.fromiter(hashes, np.int64)


def _acronyms(latin: list[str], role: IntArray, bounds: list[slice]) -> IntArray:
    """Hash each name's letters if it is short, and else its initials."""
    is_counted = (role < Role.MARK).tolist()
    letters, initials = [], []
    for name in bounds:
        words = [*compress(latin[name], is_counted[name])]
        joined, firsts = "".join(words), "".join([word[:1] for word in words])
        is_short = len(words) in (1, len(joined)) and len(joined) <= _MAX_ACRONYM
        letters.append(joined if is_short else "")
        initials.append("" if is_short or len(firsts) < 2 else firsts)
    return _hashes(letters + initials).reshape(2, -1)


def _offsets(sizes: Array) -> IntArray:
    return np.append(0, np.cumsum(sizes, dtype=np.intp))
