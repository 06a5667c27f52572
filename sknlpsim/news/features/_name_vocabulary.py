"""Which column each term belongs to: learned from a corpus, applied to any."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, TypedDict

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.numbering import find, grouped, pick
from sknlpsim.news.features._cognates import group_cognates, nearest_cognates
from sknlpsim.news.features._frequencies import REMEMBERED_FEATURES, largest
from sknlpsim.news.features._name_terms import (
    TermCounts,
    Terms,
    short_forms,
    spelling_keys,
)
from sknlpsim.news.features._weighting import IGNORED, UNSEEN
from sknlpsim.text.names._ner import CATEGORIES

# A capitalised word is no name if it is in lower case at least half as often.
_ORDINARY_RATIO = 0.5
# From one batch of a feed to the next. Misspellings would otherwise pile up for ever.
REMEMBERED_SPELLINGS = 8
_KNOWN = "="  # Marks a known entity's label among keys, which never hold it.


class Cases(TypedDict):
    """How a language's words were written."""

    hashes: Array  # Sorted.
    balances: Array  # Below 0 for a name: lower-case uses less weighted capital ones.


class Vocabulary(TypedDict):
    """Plain data, so that every serialiser takes it.

    Terms are compared within a scope: their category, or "" if categories are ignored.
    """

    by_category: bool
    threshold: float
    cases: dict[str, Cases]  # By language.
    full_names: dict[str, dict[str, str]]  # By language and scope.
    columns: dict[str, dict[str, int]]  # By scope, the column of each seen identity.
    leaders: dict[str, dict[str, str]]  # By scope, the key of each leading identity.


def empty_vocabulary(by_category: bool, threshold: float) -> Vocabulary:
    """The vocabulary before the first article."""
    learned: Any = {"cases": {}, "full_names": {}, "columns": {}, "leaders": {}}
    return learned | {"by_category": by_category, "threshold": threshold}


def extend_vocabulary(
    known: Vocabulary, n_columns: int, corpus: TermCounts, by_word: bool
) -> tuple[Vocabulary, IntArray]:
    """Give each new entity a column after the known ones; also return each term's."""
    terms, frequencies = corpus.terms, corpus.counts.getnnz(axis=0)
    vocabulary: Vocabulary = {
        **known,
        "cases": _cases(corpus, frequencies, known["cases"]),
        "full_names": {} if by_word else _full_names(terms, frequencies, known),
        "columns": dict(known["columns"]),
        "leaders": dict(known["leaders"]),
    }
    columns = np.full(len(frequencies), IGNORED)
    for scope, chosen, names in _names_by_scope(terms, vocabulary):
        found = _find_columns(names, scope, known)
        new = np.flatnonzero(found < 0)
        identities, first, identity = _ranked(names.take(new), frequencies[chosen[new]])
        keys, n_known = names.key[new[first]], sum(i[0] == _KNOWN for i in identities)
        leader_of = group_cognates(keys.tolist(), n_known, known["threshold"])
        leaders, column = np.unique(leader_of, return_inverse=True)
        found[new] = n_columns + column[identity]
        columns[chosen], n_columns = found, n_columns + len(leaders)
        led = dict(zip(pick(identities, leaders), keys[leaders], strict=True))
        seen = dict(zip(_identities(names), found.tolist(), strict=True))
        vocabulary["leaders"][scope] = known["leaders"].get(scope, {}) | led
        vocabulary["columns"][scope] = known["columns"].get(scope, {}) | seen
    return vocabulary, columns


def shrunk_vocabulary(known: Vocabulary, kept: IntArray, fading: float) -> Vocabulary:
    """Keep and renumber some columns, and keep the words whose case is best known."""
    place_of = {column: place for place, column in enumerate(kept.tolist())}
    columns = {
        scope: _kept_names(own, place_of, known["leaders"].get(scope, {}))
        for scope, own in known["columns"].items()
    }
    cases = {}
    for lang, own in known["cases"].items():
        surest = largest(np.abs(own["balances"]), REMEMBERED_FEATURES)
        cases[lang] = Cases(
            hashes=own["hashes"][surest], balances=fading * own["balances"][surest]
        )
    return {
        **known,
        "cases": cases,
        "columns": columns,
        "leaders": {
            scope: {name: key for name, key in own.items() if name in columns[scope]}
            for scope, own in known["leaders"].items()
        },
        "full_names": {
            where: {
                short: full
                for short, full in own.items()
                if full in columns.get(where.partition(" ")[2], ())
            }
            for where, own in known["full_names"].items()
        },
    }


def _kept_names(
    columns: dict[str, int], place_of: dict[int, int], leaders: dict[str, str]
) -> dict[str, int]:
    """Keep a column's leader and its first names; any other finds the leader again."""
    kept, n_names = {}, Counter[int]()
    for name, old in columns.items():
        if old in place_of and (n_names[old] < REMEMBERED_SPELLINGS or name in leaders):
            kept[name] = place_of[old]
            n_names[old] += 1
    return kept


def term_columns(terms: Terms, vocabulary: Vocabulary) -> IntArray:
    """Find each term's column: its own, its nearest cognate's, or a negative one."""
    columns = np.full(len(terms.key), IGNORED)
    for scope, chosen, names in _names_by_scope(terms, vocabulary):
        columns[chosen] = _find_columns(names, scope, vocabulary)
    return columns


def _identities(names: Terms) -> list[str]:
    """Give each name's key, or its label marked as known."""
    pairs = zip(names.label.tolist(), names.key.tolist(), strict=True)
    return [_KNOWN + label if label else key for label, key in pairs]


def _find_columns(names: Terms, scope: str, vocabulary: Vocabulary) -> IntArray:
    if not (seen := vocabulary["columns"].get(scope)):
        return np.full(len(names.key), UNSEEN)
    found = np.array([seen.get(name, IGNORED) for name in _identities(names)])
    is_known, leaders = names.label.astype(bool), vocabulary["leaders"].get(scope, {})
    # The model may be older than a name's entry in the list of places.
    if (unlisted := is_known & (found < 0)).any():
        as_written = spelling_keys(names.spelling[unlisted].tolist())
        found[unlisted] = [seen.get(key, IGNORED) for key in as_written]
    for known in False, True:
        if (unseen := (found < 0) & (is_known == known) & (names.key != "")).any():
            if known:  # One known entity is never another, however alike they look.
                leaders = {name: k for name, k in leaders.items() if name[0] != _KNOWN}
            keys, identities = names.key[unseen].tolist(), [*leaders]
            nearest = nearest_cognates(
                keys, [*leaders.values()], vocabulary["threshold"]
            )
            found[unseen] = [seen[identities[i]] if i >= 0 else UNSEEN for i in nearest]
    return found


def _ranked(
    names: Terms, frequencies: IntArray
) -> tuple[list[str], IntArray, IntArray]:
    """List the distinct identities, a name that has each, and each name's place there.

    Known entities come first, then the frequent ones, then the alphabet decides.
    """
    identities, identity = alphabetized(_identities(names))
    holder = np.empty(len(identities), int)
    holder[identity] = np.arange(len(identity))
    order = np.lexsort((-np.bincount(identity, frequencies), names.label[holder] == ""))
    return pick(identities, order), holder[order], np.argsort(order)[identity]


def alphabetized(strings: list[str]) -> tuple[list[str], IntArray]:
    """Sort the distinct strings, and index each string in them."""
    places = {string: place for place, string in enumerate(sorted({*strings}))}
    return [*places], np.fromiter(map(places.get, strings), int, len(strings))


def _scopes(terms: Terms, by_category: bool) -> Array:
    scopes = CATEGORIES if by_category else [""] * len(CATEGORIES)
    return np.array(scopes)[terms.category]


def _names_by_scope(
    terms: Terms, vocabulary: Vocabulary
) -> Iterator[tuple[str, IntArray, Terms]]:
    """Index and take the terms that are names, with their full names as keys."""
    scopes, keys = _scopes(terms, vocabulary["by_category"]), terms.key.copy()
    is_name = np.ones(len(keys), bool)
    for lang, own in grouped(terms.lang.tolist()):
        if (cases := vocabulary["cases"].get(lang)) and len(cases["hashes"]):
            found = find(cases["hashes"], terms.hash[own])
            is_ordinary = (found >= 0) & (cases["balances"][found] >= 0)
            is_name[own] = ~(is_ordinary & terms.is_guess[own])
        for term in own[terms.label[own] == ""] if vocabulary["full_names"] else ():
            full_names = vocabulary["full_names"].get(f"{lang} {scopes[term]}", {})
            keys[term] = full_names.get(keys[term], keys[term])
    for scope in np.unique(scopes[is_name]).tolist():
        chosen = np.flatnonzero(is_name & (scopes == scope))
        yield scope, chosen, terms._replace(key=keys).take(chosen)


def _cases(
    corpus: TermCounts, frequencies: IntArray, known: dict[str, Cases]
) -> dict[str, Cases]:
    """Add the corpus's uses of words to the balances of its languages."""
    cases, terms_of = dict(known), dict(grouped(corpus.terms.lang.tolist()))
    for lang, lower_case in corpus.lower_case.items():
        own = terms_of.get(lang, slice(0))
        uses: list[tuple[Array, Array]] = [
            np.unique(words, return_counts=True) for words in lower_case
        ]
        uses.append((corpus.terms.hash[own], -_ORDINARY_RATIO * frequencies[own]))
        if lang in known:
            uses.append((known[lang]["hashes"], known[lang]["balances"]))
        hashes, counts = map(np.concatenate, zip(*uses, strict=True))
        words, word = np.unique(hashes, return_inverse=True)
        balances = np.bincount(word, counts).astype(np.float32)
        cases[lang] = Cases(hashes=words, balances=balances)
    return cases


def _full_names(
    terms: Terms, frequencies: IntArray, known: Vocabulary
) -> dict[str, dict[str, str]]:
    """Link the short and full forms of names inside each language."""
    keys: dict[str, Counter[str]] = defaultdict(Counter)
    scopes = _scopes(terms, known["by_category"])
    for term in np.flatnonzero(~terms.label.astype(bool)):
        counts = keys[f"{terms.lang[term]} {scopes[term]}"]
        counts[terms.key[term]] += int(frequencies[term])
    return known["full_names"] | {
        where: known["full_names"].get(where, {}) | short_forms(counts)
        for where, counts in keys.items()
    }
