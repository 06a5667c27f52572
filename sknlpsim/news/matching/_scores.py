"""Score pairs of names by how their linked words differ, and by the words left over.

Each reason for doubt adds to a distance, and the score is ``exp(-distance)``.
"""

from itertools import product

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.numbering import ranges
from sknlpsim.news.matching._alignment import Links, align
from sknlpsim.news.matching._sounds import HAN, HANGUL, SCRIPTS, as_codes, script_of
from sknlpsim.news.matching._table import Names
from sknlpsim.news.matching._words import Role

# The default threshold lies at a distance of 0.22, so a contradiction alone fails it,
# and so does a lone word that is no surname.
_CONTRADICTION, _NO_SURNAME = 0.3, 0.12
_SHORTENED, _REORDERED = 0.03, 0.01
_LEFT_OUT = {
    Role.PROPER: 0.12,
    Role.COMMON: 0.25,
    Role.INITIAL: 0.03,
    Role.NUMBER: _CONTRADICTION,
    Role.MARK: 0.03,
    Role.MINOR: 0.015,
    Role.LEGAL: 0.015,
}
# Acme Inc. and Acme GmbH are two companies, or one whose form was written carelessly.
_OTHER_LEGAL_FORM = 0.12
# Many names have the same initials, and the fewer these are, the more.
_ACRONYM = 0.72
# Between scripts a name must change its spelling; within one it need not.
_SAME_SCRIPT_FACTOR, _SAME_SCRIPT_DOUBT = 1.6, 0.05
_DOUBTS = np.array([script.doubt for script in SCRIPTS])
_USUAL_WEIGHT, _WORST_WORD_SHARE = 6, 0.7
_MAX_WORD_PAIRS = 2**16


def score_pairs(names: Names, rows: IntArray) -> Array:
    """Score the pairs of names in `rows`, of shape (2, n_pairs), from 0 to 1.

    The first of each pair stands before the second in `names`.
    """
    blocks = np.cumsum(names.count_words(rows).prod(axis=0)) // _MAX_WORD_PAIRS
    parts = np.split(rows, np.flatnonzero(np.diff(blocks)) + 1, axis=1)
    distance = np.concatenate([_distances(names, part) for part in parts])
    scores = np.exp(-np.minimum(distance, _as_acronyms(names, rows)))
    place = names.place[rows]
    is_same_place = np.equal(*place) & (place[0] > 0)
    is_same = np.equal(*names.spelling[rows]) & names.count_words(rows).all(axis=0)
    return np.where(is_same | is_same_place, 1.0, scores)


def _as_acronyms(names: Names, rows: IntArray) -> Array:
    """Give the distance where one name is the other's initials; else it is infinite."""
    initials = names.initials[rows]
    is_acronym = (initials > 0) & (initials == names.acronym[rows[::-1]])
    return np.where(is_acronym, _ACRONYM / names.n_initials[rows].clip(1), np.inf).min(
        0
    )


def _distances(names: Names, rows: IntArray) -> Array:
    links = align(names, rows)
    left_out = _words_left_out(names, rows, links)
    distance = _misspelling(names, links) + _omissions(names, rows, links, *left_out)
    distance += _CONTRADICTION * _contradict(names, rows, links, *left_out)
    distance += _OTHER_LEGAL_FORM * _differ_in_legal_form(names, rows, links)
    return np.where(links.any(links.weight > 0), distance, np.inf)


def _words_left_out(
    names: Names, rows: IntArray, links: Links
) -> tuple[IntArray, IntArray]:
    """Give the pair and the index of each word that is in no link."""
    first, sizes = names.first_word[rows], names.count_words(rows)
    shift = (np.cumsum(sizes).reshape(sizes.shape) - sizes - first)[:, links.pair]
    linked = ranges((links.start + shift).ravel(), (links.end - links.start).ravel())
    pair = np.tile(np.arange(links.n_pairs), 2).repeat(sizes.ravel())
    word = ranges(first.ravel(), sizes.ravel())
    return np.delete(pair, linked), np.delete(word, linked)


def _misspelling(names: Names, links: Links) -> Array:
    """Weigh the edits of the whole name, and of its worst word, lest others hide it."""
    script = names.script[links.start]
    is_same = np.equal(*script)
    cost = links.cost * np.where(is_same, _SAME_SCRIPT_FACTOR, 1)
    doubt = np.where(is_same, _SAME_SCRIPT_DOUBT, _DOUBTS[script].max(axis=0))
    weight = links.total(links.weight) + 1
    rate = (links.total(cost) + links.most(doubt)) / weight
    # A short name has many more neighbours within one rate of edits than a long one.
    overall = rate * _USUAL_WEIGHT / weight
    return np.hypot(overall, _WORST_WORD_SHARE * links.most(cost / (links.weight + 1)))


def _omissions(
    names: Names, rows: IntArray, links: Links, pair: IntArray, word: IntArray
) -> Array:
    """Add up what one name has and the other leaves out, shortens or moves."""
    is_whole = (names.role[links.start] <= Role.COMMON).any(axis=0)
    is_whole &= ~(is_shortened := np.not_equal(*_are_initials(names, links)))
    distance = _SHORTENED * links.total(is_shortened)
    distance += _REORDERED * _are_reordered(links, is_whole)
    for role, cost in _LEFT_OUT.items():
        # Who leaves out one given name leaves out the next, which so counts for less.
        distance += cost * np.sqrt(_count(pair[names.role[word] == role], links))
    # Tesla Inc. is no short form of Nikola Tesla: a company has no given name to drop.
    is_left = word < names.first_word[rows[1, pair]]
    is_needed = names.is_last[word] | names.has_legal_form[rows[1 * is_left, pair]]
    is_needed &= names.role[word] == Role.PROPER
    is_alone = links.total(is_whole) < 2
    return distance + _NO_SURNAME * is_alone * _count(pair[is_needed], links)


def _contradict(
    names: Names, rows: IntArray, links: Links, pair: IntArray, word: IntArray
) -> Array:
    """Whether something tells the names apart, however alike they are spelled."""
    role, place = names.role[links.start], names.place[rows]
    is_initial = _are_initials(names, links)
    shares_name = links.any((role == Role.PROPER).any(axis=0) & ~is_initial.any(axis=0))
    lacks_word = _count(pair[names.role[word] <= Role.INITIAL], links) > 0
    is_partial = lacks_word | links.any(np.not_equal(*is_initial))
    return (
        (place.all(axis=0) & np.not_equal(*place))
        | (place.any(axis=0) & lacks_word)
        | (is_partial & ~shares_name)
        | _are_reordered(links, is_initial[0] & is_initial[1])
        | _are_reordered(links, (role == Role.NUMBER).all(axis=0))
        | _differ_in_gender(names, links)
        | _are_homophones(names, links)
    )


def _count(pair: IntArray, links: Links) -> IntArray:
    return np.bincount(pair, minlength=links.n_pairs)


def _are_initials(names: Names, links: Links) -> Array:
    """By side and link. Letters that spell out the other side's word are none."""
    return (names.role[links.start] == Role.INITIAL) & ~links.is_run


def _are_reordered(links: Links, counted: Array) -> Array:
    """Whether some of the counted links cross."""
    pair, start = links.pair[counted], links.start[1, counted]
    return _count(pair[1:][(np.diff(pair) == 0) & (np.diff(start) < 0)], links) > 0


def _differ_in_legal_form(names: Names, rows: IntArray, links: Links) -> Array:
    """Whether both names have legal forms, and they share none."""
    share_form = links.any((names.role[links.start] == Role.LEGAL).all(axis=0))
    return names.has_legal_form[rows].all(axis=0) & ~share_form


def _differ_in_gender(names: Names, links: Links) -> Array:
    """Find Mario and Maria, or Daniel and Daniela, before a surname that is the same.

    In "Daniela Craiga" the surname has an ending too, so both are cases.
    """
    last = names.sound[names.first_sound[links.end] - 1]
    is_bare = ~np.isin(last, as_codes("aeiou"))
    is_gendered = (last == ord("a")) & (is_bare | (last == ord("o")))[::-1]
    # As in Michelle; another script would not write it.
    has_silent_e = (last == ord("e")) & np.equal(*names.script[links.start])
    is_gendered |= has_silent_e & is_bare[::-1]
    is_surname = names.is_last[links.end - 1].any(axis=0)
    is_given_name = links.is_inflected & is_gendered.any(axis=0) & ~is_surname
    return links.any(is_given_name) & ~links.any(is_surname & np.not_equal(*last))


def _are_homophones(names: Names, links: Links) -> Array:
    """Find Chinese and Korean names that differ in a character, however it sounds."""
    script = names.script[links.start]
    differ = ((script == HAN) | (script == HANGUL)).all(axis=0) & np.equal(*script)
    differ &= ~links.is_run
    differ[differ] = [
        *map(_has_other_character, *names.written[links.start[:, differ]])
    ]
    return links.any(differ)


def _has_other_character(word: str, other: str) -> bool:
    if script_of(word[0]) == HANGUL:  # A longer word is foreign, and spelled by ear.
        return word != other and max(len(word), len(other)) <= 2
    # A simplified character and its traditional form are seldom in one character set.
    return any(
        a != b and a.encode(charset, "ignore") and b.encode(charset, "ignore")
        for (a, b), charset in product(
            zip(word, other, strict=False), ["gb2312", "big5"]
        )
    )
