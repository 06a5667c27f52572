"""Which column each term belongs to: learned from a corpus, applied to any."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple, TypedDict

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim._core.numbering import grouped, numbered, pick, where_true
from sknlpsim.news.features._cognates import group_cognates, nearest_cognates
from sknlpsim.news.features._name_counts import TermCounts
from sknlpsim.news.features._name_terms import Terms, short_forms, spelling_keys
from sknlpsim.text.names._ner import CATEGORIES

# A word is ordinary once it is in lower case this often for each capitalised use.
_ORDINARY_RATIO = 0.5
_KNOWN = "="  # Marks a known entity's label among keys, which never hold it.
NO_NAME, UNSEEN = -1, -2  # The columns of terms that have none.


class _Names(NamedTuple):
    """The terms of one scope that are names."""

    term: IntArray
    identity: Array  # Its key, or its label marked as known.
    key: Array


class Vocabulary(TypedDict):
    """Plain data, so that every serialiser takes it.

    Terms are compared within a scope: their category, or "" if categories are ignored.
    """

    by_category: bool
    threshold: float
    ordinary: dict[str, list[str]]  # By language, words that are no names.
    full_names: dict[str, dict[str, str]]  # By language and scope.
    columns: dict[str, dict[str, int]]  # By scope, the column of each seen identity.
    leaders: dict[str, dict[str, str]]  # By scope, the key of each leading identity.


def learn_vocabulary(
    corpus: TermCounts,
    *,
    by_word: bool,
    by_category: bool,
    threshold: float,
    n_jobs: int | None,
) -> tuple[Vocabulary, IntArray]:
    """Give each entity of the corpus a column; also return the column of each term."""
    terms, frequencies = corpus.terms, corpus.counts.getnnz(axis=0)
    vocabulary = Vocabulary(
        by_category=by_category,
        threshold=threshold,
        ordinary=_ordinary_words(corpus, frequencies),
        full_names={} if by_word else _full_names(terms, frequencies, by_category),
        columns={},
        leaders={},
    )
    columns, n_columns = np.full(len(frequencies), NO_NAME), 0
    for scope, names in _names_by_scope(terms, vocabulary):
        identities, keys, rank = _ranked(names, frequencies[names.term])
        n_known = sum(identity[0] == _KNOWN for identity in identities)
        leader_of = group_cognates(keys, n_known, threshold, n_jobs)
        leaders, column = np.unique(leader_of, return_inverse=True)
        vocabulary["leaders"][scope] = dict(
            zip(pick(identities, leaders), pick(keys, leaders), strict=True)
        )
        vocabulary["columns"][scope] = dict(
            zip(identities, (n_columns + column).tolist(), strict=True)
        )
        columns[names.term] = n_columns + column[rank]
        n_columns += len(leaders)
    return vocabulary, columns


def term_columns(terms: Terms, vocabulary: Vocabulary) -> IntArray:
    """Find each term's column: its own, its nearest cognate's, or a negative one."""
    columns = np.full(len(terms.key), NO_NAME)
    for scope, names in _names_by_scope(terms, vocabulary):
        seen = vocabulary["columns"].get(scope, {})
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
        columns[names.term] = found
    return columns


def _nearest(
    keys: Array, is_known: bool, scope: str, vocabulary: Vocabulary
) -> IntArray:
    # One known entity is never another, however alike they look.
    leaders = {
        identity: key
        for identity, key in vocabulary["leaders"].get(scope, {}).items()
        if not (is_known and identity[0] == _KNOWN)
    }
    nearest = nearest_cognates(
        keys.tolist(), [*leaders.values()], vocabulary["threshold"]
    )
    choices = [vocabulary["columns"][scope][identity] for identity in leaders]
    return np.array([*choices, UNSEEN])[nearest]


def merge_columns(counts: Sparse, columns: IntArray, n_columns: int) -> Sparse:
    """Add up the counts of the terms that share a column."""
    kept = np.flatnonzero(columns >= 0)
    merge = sparse.csr_matrix(
        (np.ones(len(kept)), (kept, columns[kept])), shape=(len(columns), n_columns)
    )
    return (counts @ merge).sorted_indices()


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
        is_ordinary = set(vocabulary["ordinary"].get(lang, ())).__contains__
        is_name[guesses] = ~where_true(is_ordinary, _lowered(terms, guesses))
        for term in of_lang[~is_known[of_lang]] if vocabulary["full_names"] else ():
            full_names = vocabulary["full_names"].get(f"{lang} {scopes[term]}", {})
            keys[term] = full_names.get(keys[term], keys[term])
    identities = keys.copy()
    identities[is_known] = _KNOWN + terms.label[is_known]
    for scope in sorted(set(scopes[is_name].tolist())):
        chosen = np.flatnonzero(is_name & (scopes == scope))
        yield scope, _Names(chosen, identities[chosen], keys[chosen])


def _lowered(terms: Terms, chosen: IntArray) -> list[str]:
    return [*map(str.lower, terms.spelling[chosen].tolist())]


def _ordinary_words(corpus: TermCounts, frequencies: IntArray) -> dict[str, list[str]]:
    """Find the capitalised words that the corpus often writes in lower case."""
    ordinary = {}
    for lang, of_lang in grouped(corpus.terms.lang.tolist()):
        if lang in corpus.lower_case:
            words, word = numbered(_lowered(corpus.terms, of_lang))
            capitalized = np.bincount(word, frequencies[of_lang])
            lower_case = corpus.lower_case[lang].of(words)
            chosen = np.flatnonzero(lower_case >= _ORDINARY_RATIO * capitalized)
            ordinary[lang] = sorted(pick(words, chosen))
    return ordinary


def _full_names(
    terms: Terms, frequencies: IntArray, by_category: bool
) -> dict[str, dict[str, str]]:
    """Link the short and full forms of names inside each language."""
    keys: dict[str, Counter[str]] = defaultdict(Counter)
    scopes = _scopes(terms, by_category)
    for term in np.flatnonzero(~terms.label.astype(bool)):
        counts = keys[f"{terms.lang[term]} {scopes[term]}"]
        counts[terms.key[term]] += int(frequencies[term])
    return {where: short_forms(counts) for where, counts in keys.items()}
