"""Which column each term belongs to: learned from a corpus, applied to any."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple, TypedDict

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, Sparse, membership
from sknlpsim._core.numbering import find, grouped, numbered, pick
from sknlpsim.news.features._cognates import group_cognates, nearest_cognates
from sknlpsim.news.features._frequencies import REMEMBERED_FEATURES
from sknlpsim.news.features._name_counts import TermCounts
from sknlpsim.news.features._name_terms import Terms, short_forms, spelling_keys
from sknlpsim.text._characters import word_hashes
from sknlpsim.text.names._ner import CATEGORIES

# A capitalised word is no name if it is in lower case at least half as often.
_ORDINARY_RATIO = 0.5
_KNOWN = "="  # Marks a known entity's label among keys, which never hold it.
# In place of a column: for a term that is no name, and for a name that fit did not see.
NO_NAME, UNSEEN = -1, -2


class _Names(NamedTuple):
    """The terms of one scope that are names."""

    term: IntArray
    identity: Array  # Its key, or its label marked as known.
    key: Array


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
    return Vocabulary(
        by_category=by_category,
        threshold=threshold,
        cases={},
        full_names={},
        columns={},
        leaders={},
    )


def extend_vocabulary(
    known: Vocabulary,
    n_columns: int,
    corpus: TermCounts,
    by_word: bool,
    n_jobs: int | None,
) -> tuple[Vocabulary, IntArray]:
    """Give each new entity a column after the known ones; also return each term's."""
    terms, frequencies = corpus.terms, corpus.counts.getnnz(axis=0)
    vocabulary: Vocabulary = {
        **known,
        "cases": known["cases"] | _cases(corpus, frequencies, known["cases"]),
        "full_names": {} if by_word else _full_names(terms, frequencies, known),
        "columns": {scope: dict(own) for scope, own in known["columns"].items()},
        "leaders": {scope: dict(own) for scope, own in known["leaders"].items()},
    }
    columns = np.full(len(frequencies), NO_NAME)
    for scope, names in _names_by_scope(terms, vocabulary):
        found = _find_columns(terms, names, scope, known)
        new = _Names(*(field[found < 0] for field in names))
        if len(new.term):
            identities, keys, rank = _ranked(new, frequencies[new.term])
            n_known = sum(identity[0] == _KNOWN for identity in identities)
            leader_of = group_cognates(keys, n_known, known["threshold"], n_jobs)
            leaders, column = np.unique(leader_of, return_inverse=True)
            vocabulary["leaders"].setdefault(scope, {}).update(
                zip(pick(identities, leaders), pick(keys, leaders), strict=True)
            )
            found[found < 0] = n_columns + column[rank]
            n_columns += len(leaders)
        vocabulary["columns"].setdefault(scope, {}).update(
            zip(names.identity.tolist(), found.tolist(), strict=True)
        )
        columns[names.term] = found
    return vocabulary, columns


def shrunk_vocabulary(known: Vocabulary, kept: IntArray, fading: float) -> Vocabulary:
    """Keep and renumber some columns, and keep the words whose case is best known."""
    place_of = {column: place for place, column in enumerate(kept.tolist())}
    columns = {
        scope: {name: place_of[old] for name, old in own.items() if old in place_of}
        for scope, own in known["columns"].items()
    }
    cases = {}
    for lang, own in known["cases"].items():
        order = np.argsort(-np.abs(own["balances"]), kind="stable")
        surest = np.sort(order[:REMEMBERED_FEATURES])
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


def term_columns(terms: Terms, vocabulary: Vocabulary) -> IntArray:
    """Find each term's column: its own, its nearest cognate's, or a negative one."""
    columns = np.full(len(terms.key), NO_NAME)
    for scope, names in _names_by_scope(terms, vocabulary):
        columns[names.term] = _find_columns(terms, names, scope, vocabulary)
    return columns


def _find_columns(
    terms: Terms, names: _Names, scope: str, vocabulary: Vocabulary
) -> IntArray:
    if not (seen := vocabulary["columns"].get(scope)):
        return np.full(len(names.term), UNSEEN)
    found = np.array([seen.get(name, NO_NAME) for name in names.identity.tolist()])
    is_known = terms.label[names.term].astype(bool)
    # The model may be older than a name's entry in the list of places.
    unlisted = is_known & (found == NO_NAME)
    as_written = spelling_keys(terms.spelling[names.term[unlisted]].tolist())
    found[unlisted] = [seen.get(key, NO_NAME) for key in as_written]
    for known in False, True:
        unseen = (found == NO_NAME) & (is_known == known) & names.key.astype(bool)
        if unseen.any():
            found[unseen] = _nearest(names.key[unseen], known, scope, vocabulary)
    return found


def _nearest(
    keys: Array, is_known: bool, scope: str, vocabulary: Vocabulary
) -> IntArray:
    leaders = vocabulary["leaders"].get(scope, {})
    if is_known:  # One known entity is never another, however alike they look.
        leaders = {name: key for name, key in leaders.items() if name[0] != _KNOWN}
    nearest = nearest_cognates(
        keys.tolist(), [*leaders.values()], vocabulary["threshold"]
    )
    columns, identities = vocabulary["columns"][scope], [*leaders]
    return np.array([columns[identities[i]] if i >= 0 else UNSEEN for i in nearest])


def merge_columns(counts: Sparse, columns: IntArray, n_columns: int) -> Sparse:
    """Add up the counts of the terms that share a column."""
    kept = columns >= 0
    return (counts[:, kept] @ membership(columns[kept], n_columns)).sorted_indices()


def _ranked(
    names: _Names, frequencies: IntArray
) -> tuple[list[str], list[str], IntArray]:
    """List the distinct identities and keys, and give each name's place in them.

    Known entities come first, then the frequent ones, then the alphabet decides.
    """
    identities, identity = numbered(names.identity.tolist())
    keys = np.empty(len(identities), object)
    keys[identity] = names.key
    order = np.array(sorted(range(len(identities)), key=identities.__getitem__))
    is_plain = keys == np.array(identities, object)
    order = order[
        np.lexsort((-np.bincount(identity, frequencies)[order], is_plain[order]))
    ]
    return pick(identities, order), keys[order].tolist(), np.argsort(order)[identity]


def _scopes(terms: Terms, by_category: bool) -> Array:
    scopes = CATEGORIES if by_category else [""] * len(CATEGORIES)
    return np.array(scopes)[terms.category]


def _names_by_scope(
    terms: Terms, vocabulary: Vocabulary
) -> Iterator[tuple[str, _Names]]:
    scopes, keys = _scopes(terms, vocabulary["by_category"]), terms.key.copy()
    is_known, is_name = terms.label.astype(bool), np.ones(len(keys), bool)
    for lang, of_lang in grouped(terms.lang.tolist()):
        guesses = of_lang[terms.is_guess[of_lang]]
        if (cases := vocabulary["cases"].get(lang)) is not None:
            found = find(cases["hashes"], word_hashes(terms.spelling[guesses].tolist()))
            is_name[guesses] = np.append(cases["balances"], -1)[found] < 0
        for term in of_lang[~is_known[of_lang]] if vocabulary["full_names"] else ():
            full_names = vocabulary["full_names"].get(f"{lang} {scopes[term]}", {})
            keys[term] = full_names.get(keys[term], keys[term])
    identities = keys.copy()
    identities[is_known] = _KNOWN + terms.label[is_known]
    for scope in sorted(set(scopes[is_name].tolist())):
        chosen = np.flatnonzero(is_name & (scopes == scope))
        yield scope, _Names(chosen, identities[chosen], keys[chosen])


def _cases(
    corpus: TermCounts, frequencies: IntArray, known: dict[str, Cases]
) -> dict[str, Cases]:
    """Add the corpus's uses of words to the balances of its languages."""
    cases = {}
    for lang, lower_case in corpus.lower_case.items():
        own = np.flatnonzero(corpus.terms.lang == lang)
        hashes = [lower_case.hashes, word_hashes(corpus.terms.spelling[own].tolist())]
        uses = [lower_case.counts, -_ORDINARY_RATIO * frequencies[own]]
        if lang in known:
            hashes.append(known[lang]["hashes"])
            uses.append(known[lang]["balances"])
        words, word = np.unique(np.concatenate(hashes), return_inverse=True)
        balances = np.bincount(word, np.concatenate(uses)).astype(np.float32)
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
