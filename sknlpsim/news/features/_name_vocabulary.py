"""Which column each term belongs to: learned from a corpus, applied to any."""

from collections import Counter, defaultdict
from typing import TypedDict

import numpy as np
from scipy import sparse

from sknlpsim._typing import IntArray, Sparse
from sknlpsim.news.features._cognate_groups import group_cognates
from sknlpsim.news.features._cognate_pairs import nearest_cognates
from sknlpsim.news.features._name_counts import TermCounts
from sknlpsim.news.features._name_terms import Term, short_forms, spelling_key

# A word is ordinary once it is in lower case this often for each capitalised use.
_ORDINARY_RATIO = 0.5
_KNOWN = "="  # Marks a known entity's label among keys, which never hold it.
NO_NAME, UNSEEN = -1, -2  # The columns of terms that have none.


_Identity = tuple[int, str, str, str]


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
    corpus: TermCounts, *, by_word: bool, by_category: bool, threshold: float
) -> tuple[Vocabulary, IntArray]:
    """Give each entity of the corpus a column; also return the column of each term."""
    frequencies = corpus.counts.getnnz(axis=0).tolist()
    vocabulary = Vocabulary(
        by_category=by_category,
        threshold=threshold,
        ordinary=_ordinary_words(corpus, frequencies),
        full_names={},
        columns={},
        leaders={},
    )
    if not by_word:
        vocabulary["full_names"] = _full_names(corpus, frequencies, vocabulary)
    scopes: dict[str, dict[tuple[str, str], int]] = defaultdict(
        lambda: defaultdict(int)
    )
    identities = _identities(corpus, vocabulary)
    for index, scope, identity, key in identities:
        scopes[scope][identity, key] += frequencies[index]
    n_columns = 0
    for scope, counts in sorted(scopes.items()):
        ranked = sorted(counts, key=lambda t: (t[0][0] != _KNOWN, -counts[t], t))
        n_known = sum(identity[0] == _KNOWN for identity, _ in ranked)
        leader_of = group_cognates([key for _, key in ranked], n_known, threshold)
        leaders, columns = np.unique(leader_of, return_inverse=True)
        vocabulary["leaders"][scope] = dict(
            ranked[leader] for leader in leaders.tolist()
        )
        vocabulary["columns"][scope] = {
            identity: n_columns + column
            for (identity, _), column in zip(ranked, columns.tolist(), strict=True)
        }
        n_columns += len(leaders)
    return vocabulary, _look_up(identities, len(corpus.terms), vocabulary)


def term_columns(corpus: TermCounts, vocabulary: Vocabulary) -> IntArray:
    """Find each term's column: its own, its nearest cognate's, or a negative one."""
    identities = _identities(corpus, vocabulary)
    for position, (index, scope, identity, key) in enumerate(identities):
        # The model may be older than this name's entry in the list of places.
        seen = vocabulary["columns"].get(scope, ())
        if identity[0] == _KNOWN and identity not in seen:
            as_written = spelling_key(corpus.terms[index][1].spelling)
            if as_written in seen:
                identities[position] = index, scope, as_written, key
    return _look_up(identities, len(corpus.terms), vocabulary)


def _look_up(
    identities: list[_Identity], n_terms: int, vocabulary: Vocabulary
) -> IntArray:
    columns = np.full(n_terms, NO_NAME)
    unseen: dict[tuple[str, bool], dict[int, str]] = defaultdict(dict)
    for index, scope, identity, key in identities:
        if identity in vocabulary["columns"].get(scope, ()):
            columns[index] = vocabulary["columns"][scope][identity]
        elif key:
            unseen[scope, identity[0] == _KNOWN][index] = key
    for (scope, is_known), keys in unseen.items():
        # One known entity is never another, however alike they look.
        leaders = {
            identity: key
            for identity, key in vocabulary["leaders"].get(scope, {}).items()
            if not (is_known and identity[0] == _KNOWN)
        }
        nearest = nearest_cognates(
            list(keys.values()), list(leaders.values()), vocabulary["threshold"]
        )
        choices = [vocabulary["columns"][scope][identity] for identity in leaders]
        columns[list(keys)] = np.array([*choices, UNSEEN])[nearest]
    return columns


def merge_columns(counts: Sparse, columns: IntArray, n_columns: int) -> Sparse:
    """Add up the counts of the terms that share a column."""
    kept = np.flatnonzero(columns >= 0)
    merge = sparse.csr_matrix(
        (np.ones(len(kept)), (kept, columns[kept])), shape=(len(columns), n_columns)
    )
    return (counts @ merge).sorted_indices()


def _scope(term: Term, vocabulary: Vocabulary) -> str:
    return term.category if vocabulary["by_category"] else ""


def _identities(corpus: TermCounts, vocabulary: Vocabulary) -> list[_Identity]:
    """List the index, scope, identity and key of each term that is a name."""
    ordinary = {lang: set(words) for lang, words in vocabulary["ordinary"].items()}
    identities = []
    for index, (lang, term) in enumerate(corpus.terms):
        scope = _scope(term, vocabulary)
        if term.label:
            identities.append((index, scope, _KNOWN + term.label, term.key))
        elif not (term.is_guess and term.spelling.lower() in ordinary.get(lang, ())):
            full_names = vocabulary["full_names"].get(f"{lang} {scope}", {})
            key = full_names.get(term.key, term.key)
            identities.append((index, scope, key, key))
    return identities


def _ordinary_words(corpus: TermCounts, frequencies: list[int]) -> dict[str, list[str]]:
    """Find the capitalised words that the corpus often writes in lower case."""
    capitalized: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for (lang, term), frequency in zip(corpus.terms, frequencies, strict=True):
        capitalized[lang][term.spelling.lower()] += frequency
    return {
        lang: sorted(
            word
            for word, count in capitalized[lang].items()
            if lower_case.get(word, 0) >= _ORDINARY_RATIO * count
        )
        for lang, lower_case in corpus.lower_case.items()
    }


def _full_names(
    corpus: TermCounts, frequencies: list[int], vocabulary: Vocabulary
) -> dict[str, dict[str, str]]:
    """Link the short and full forms of names inside each language."""
    keys: dict[str, Counter[str]] = defaultdict(Counter)
    for (lang, term), frequency in zip(corpus.terms, frequencies, strict=True):
        if not term.label:
            keys[f"{lang} {_scope(term, vocabulary)}"][term.key] += frequency
    return {where: short_forms(counts) for where, counts in keys.items()}
