"""Tell what two articles share, in their own words."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import regex
from scipy import sparse

from sknlpsim._core.arrays import IntArray, Sparse, safe_divide, unit_rows
from sknlpsim._core.messages import unwarned
from sknlpsim.exceptions import NoNamesWarning
from sknlpsim.news._articles import read_articles
from sknlpsim.news.features._sources import apply_source
from sknlpsim.news.features._union import SourceUnion
from sknlpsim.news.stories._feed import read_window
from sknlpsim.news.stories._graph import Graph
from sknlpsim.news.stories._headlines import empty_words
from sknlpsim.text._tokens import may_be_unspaced, single_spaced, tokenize

_WORD = regex.compile(r"\d+(?:[.,]\d+)+|[\w\p{M}]+")
# Two words are forms of one if their features have this cosine. Less is chance.
_SAME_WORD = 0.45
_MAX_FULL = 64  # Cells; only in a tiny vocabulary do two texts hold every word.


def shared_terms(graph: Graph, rows: IntArray) -> dict[str, float]:
    """Split the likeness of two of the window's articles among the first one's words.

    A vectorizer cannot name the words behind its features, so each word is put through
    it alone, and gets the shares of the features that it brings.
    """
    features, (node, other) = graph.affinity.features_, graph.window_nodes[rows]
    shares = np.zeros(features.shape[1])
    explained = graph.affinity.explain(features[[node]], 0, other)
    shares[[*explained]] = [*explained.values()]
    articles = read_window(graph.feed, [], rows)
    analysis = graph.feed["analysis"]
    names = [analysis["names"][row] if analysis else [] for row in rows]
    languages = articles.languages()
    ours, theirs = map(_terms, articles.texts, languages, names)
    sources = [*_sources_of_words(graph.vectorizer, features[[node, other]])]
    if not sources:
        raise ValueError("These articles are compared by vectors, which hold no words.")
    if not (ours and theirs):
        return {}
    held, is_shared = [], np.zeros(len(ours), bool)
    for source, columns in sources:
        left, right = (
            _probe(source, *own) for own in zip((ours, theirs), languages, strict=True)
        )
        cosines = unit_rows(left) @ unit_rows(right).T
        is_shared |= cosines.max(axis=1).toarray().ravel() >= _SAME_WORD
        held.append((left, shares[columns]))
    totals = np.zeros(len(ours))
    for left, own in held:
        holders = (sparse.diags(1.0 * is_shared) @ left != 0).astype(float)
        totals += holders @ safe_divide(own, holders.getnnz(axis=0))
    found = Counter({t: s for t, s in zip(ours, totals.tolist(), strict=True) if s > 0})
    total = _with_whole_names(found, names[0]).total()
    return {term: share / total for term, share in found.most_common()}


def _terms(text: str, lang: str, names: list[str]) -> list[str]:
    """List a text's telling words and numbers, each as it is first written."""
    in_names = {word for name in names for word in name.split() if not word.islower()}
    words = [
        part
        for word in _WORD.findall(single_spaced(text))
        for part in (tokenize(word) if may_be_unspaced(word) else [word])
        if part in in_names
        or part[0].isdigit()
        or part.lower() not in empty_words(lang)
    ]
    # A name of caseless script, or with dots, is no run of letters.
    words = [*filter(text.__contains__, in_names - {*words}), *words]
    first = {word.casefold(): word for word in reversed(words)}
    return sorted((first | {w.casefold(): w for w in in_names & {*words}}).values())


def _sources_of_words(vectorizer: Any, pair: Sparse) -> Iterator[tuple[Any, slice]]:
    """Pass over the sources that give dense vectors."""
    sources = [(vectorizer, slice(0, pair.shape[1]))]
    if isinstance(vectorizer, SourceUnion):
        indices = vectorizer.output_indices_
        sources = [(s, indices[name]) for name, s in vectorizer.sources_.items()]
    for source, columns in sources:
        is_dense = (
            pair[:, columns].nnz == 2 * (columns.stop - columns.start) > _MAX_FULL
        )
        if not (isinstance(source, str) or hasattr(source, "source") or is_dense):
            yield source, columns


def _probe(source: Any, words: list[str], lang: str) -> Sparse:
    # After another word, a capital is known to be a name's.
    texts = read_articles([{"text": f"a {word}", "lang": lang} for word in words])
    with unwarned(NoNamesWarning):
        return sparse.csr_matrix(apply_source(source, texts))


def _with_whole_names(found: Counter[Any], names: list[str]) -> Counter[Any]:
    """Join, in place, the words of a name that the articles share in full."""
    for name in sorted({*names}, key=lambda name: (-len(name), name)):
        words = [word for word in name.split() if not word.islower()]
        if " " in name and words and all(word in found for word in words):
            found[name] = sum(found.pop(word, 0) for word in name.split())
    return found
