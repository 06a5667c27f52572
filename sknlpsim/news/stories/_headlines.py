"""The wording of texts so short that one word can pass for a likeness."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import TypedDict
from zlib import crc32

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim._core.numbering import find
from sknlpsim.text._frequencies import word_frequencies
from sknlpsim.text._tokens import stem, stop_words, tokenize
from sknlpsim.text.names._capitalized import undotted
from sknlpsim.text.names._places import place_named
from sknlpsim.text.names._skeleton import as_strings, romanized, skeleton

# A text is thin evidence up to the first number of telling words, and not at all past
# the second. No text of more characters than the third has so few.
_THIN_WORDS, _FULL_WORDS, _MAX_CHARACTERS = 14, 28, 300
# Endings change, so five letters make a word, and four a name: "China" is "Chinese".
_LETTERS, _ENDINGS = 4, 16
_EMPTY_SHARE = 3e-4
_N_CODES = 2**24
_ANY_PLACE = 0


class Wording(TypedDict):
    """Hashed words, in a row for each article; that of a long text is empty."""

    words: Sparse  # 2 for one that stands in a name or holds a digit; else 1.
    # A slot is the word before a name. Its column holds the code of the name's last
    # word, and `_ANY_PLACE` that of the last name that may be a place. For a name that
    # opens the text it is the word after, whose column is counted from the end.
    slots: Sparse


def is_short(text: str) -> bool:
    """Whether a text may be thin evidence."""
    return len(text) <= _MAX_CHARACTERS


def wording_of(
    texts: Sequence[str], languages: Sequence[str], names: Sequence[list[str]]
) -> Wording:
    """Read the short ones among some texts, whose names are known."""
    tokens = [_tokens(t) if is_short(t) else [] for t in texts]
    spelled = [*{*chain(*tokens)}]
    keys = as_strings(skeleton(romanized(spelled)))
    code_of = dict(zip(spelled, map(_code, keys), strict=True))
    rows = [
        _read(*text, code_of) if text[0] else ({}, {})
        for text in zip(tokens, texts, languages, names, strict=True)
    ]
    words, slots = (_as_matrix([row[part] for row in rows]) for part in (0, 1))
    return Wording(words=words, slots=slots)


def take_wording(wording: Wording, rows: IntArray, *more: Wording) -> Wording:
    """Keep some rows, and add others after them."""
    parts = [Wording(words=wording["words"][rows], slots=wording["slots"][rows]), *more]
    return Wording(
        words=sparse.vstack([part["words"] for part in parts], "csr"),
        slots=sparse.vstack([part["slots"] for part in parts], "csr"),
    )


def thinness(wording: Wording) -> Array:
    """Give 1 for a headline, and 0 for a text that is long or has no telling word."""
    sizes = np.diff(wording["words"].indptr)
    return np.interp(sizes, [_THIN_WORDS, _FULL_WORDS], [1, 0]) * (sizes > 0)


def compare_wordings(ours: Wording, theirs: Wording) -> tuple[Array, Array]:
    """Tell, row by row, if two texts share one word only, and if their names clash.

    They clash if each fills one slot with a name that the other lacks, as "near Perth"
    and "near Swindon" do. Any two places do, if the texts have no name in common.
    """
    shared = ours["words"].multiply(theirs["words"]).tocsr()
    clashes = _lacking(ours, theirs).multiply(_lacking(theirs, ours)).tocoo()
    is_anchored = (shared > 1).getnnz(axis=1) > 0
    counts = (clashes.col != _ANY_PLACE) | ~is_anchored[clashes.row]
    has_clash = np.bincount(clashes.row[counts], minlength=shared.shape[0]) > 0
    return shared.getnnz(axis=1) == 1, has_clash


def _code(key: str) -> int:
    """Hash a word so that its last letter decides only the remainder by `_ENDINGS`."""
    stem = 1 + crc32(key[:_LETTERS].encode()) % (_N_CODES // _ENDINGS - 1)
    return stem * _ENDINGS + sum(key[_LETTERS : _LETTERS + 1].encode()) % _ENDINGS


def _tokens(text: str) -> list[str]:
    return tokenize(" ".join(map(undotted, text.split())) if "." in text else text)


def _read(
    tokens: list[str], text: str, lang: str, names: list[str], code_of: dict[str, int]
) -> tuple[dict[int, int], dict[int, int]]:
    is_stop = stop_words(lang).__contains__
    telling = [t for t in tokens if t not in empty_words(lang)]
    words = {code_of[word]: 1 + (not word.isalpha()) for word in telling}
    opens_with_name = _is_bare_name(tokens[0], lang)
    if not is_stop(tokens[0]):
        words[code_of[tokens[0]]] = 1 + (opens_with_name or not tokens[0].isalpha())
    slots: dict[int, int] = {}
    if opens_with_name and len(tokens) > 1 and tokens[1] in telling:
        slots[_N_CODES - code_of[tokens[1]]] = code_of[tokens[0]]
    has_lower_case = any(w.islower() and not is_stop(w) for w in text.split())
    for name in names:
        if not (parts := _tokens(name)) or not {*parts} <= {*tokens}:
            continue
        words |= {code_of[part]: 2 for part in parts if not is_stop(part)}
        words.setdefault(last := code_of[parts[-1]], 2)
        before = tokens[place - 1] if (place := tokens.index(parts[0])) else ""
        is_place = place_named(name, lang)
        # Where every word has a capital, only a known place is surely a name.
        if before and (is_place or (f"{before} {name}" in text and has_lower_case)):
            slots[code_of[before]] = last
        if is_place or (is_stop(before) and has_lower_case):
            slots[_ANY_PLACE] = last
    return words, slots


def _is_bare_name(word: str, lang: str) -> bool:
    """Tell a name without its capital: "blaze" has other forms, and "toyota" none."""
    # A shorter word may stand for the other text's name, as "VW" does.
    is_long = len(word) >= _LETTERS and word.isalpha()
    if not is_long or word in stop_words(lang) or not (forms := _forms_by_stem(lang)):
        return False
    return forms[stem([word], lang)[0]] <= (word in word_frequencies(lang))


@cache
def _forms_by_stem(lang: str) -> Counter[str]:
    """Count the listed words of each stem; empty for a language without a stemmer."""
    words = [word for word in word_frequencies(lang) if word.isalpha()]
    stems = stem(words, lang)
    return Counter(stems if stems != words else ())


@cache
def empty_words(lang: str) -> frozenset[str]:
    """Keep the stop words that are very common; the lists also hold "fire"."""
    shares = word_frequencies(lang)
    return frozenset(w for w in stop_words(lang) if shares.get(w, 1) > _EMPTY_SHARE)


def _as_matrix(rows: list[dict[int, int]]) -> Sparse:
    ends = np.cumsum([0, *map(len, rows)])
    columns = np.fromiter(chain(*rows), np.int32)
    values = np.fromiter(chain(*map(dict.values, rows)), np.int32)
    shape = len(rows), _N_CODES
    return sparse.csr_matrix((values, columns, ends), shape).sorted_indices()


def _lacking(ours: Wording, theirs: Wording) -> Sparse:
    """Mark our slots whose names are not among their words."""
    slots, words = ours["slots"].tocoo(), theirs["words"].tocoo()
    cells = (words.row * np.int64(_N_CODES) + words.col) // _ENDINGS
    lacks = find(cells, (slots.row * np.int64(_N_CODES) + slots.data) // _ENDINGS) < 0
    marked = np.ones(lacks.sum(), bool), (slots.row[lacks], slots.col[lacks])
    return sparse.csr_matrix(marked, slots.shape)
