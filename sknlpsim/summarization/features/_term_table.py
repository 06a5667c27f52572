"""Describe each term by its own topic, and by what other topics' references used."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.utils import murmurhash3_32

from sknlpsim._core.arrays import Array, as_shares, safe_divide
from sknlpsim._core.numbering import find
from sknlpsim.summarization.features._measures import (
    holds_any,
    is_question,
    pronoun_share,
    query_matches,
    spread,
)
from sknlpsim.summarization.features._targets import reference_stems
from sknlpsim.summarization.topics._analysis import Analysis, function_words
from sknlpsim.text import stem

_NEAR, _FAR = 3, 15  # Widths of a window, in sentences.
# A term counts as unused in this many more topics, so that one use proves little.
_PRIOR_TOPICS = 2
# Features are rounded to this many values between a number and its double.
_STEPS_PER_DOUBLING = 4


class TermHistory(NamedTuple):
    """What topics and their references did with each term.

    The columns of `totals` add up, over topics: whether the documents hold the term;
    the share of their sentences that do; the share of the references that hold it;
    and that share again, only where the documents hold it too.
    """

    codes: Array  # Sorted.
    totals: Array
    n_topics: int

    def of(self, codes: Array) -> Array:
        """Look up the totals of some terms; zeros for those never seen."""
        places = find(self.codes, codes)
        totals = np.zeros((len(codes), self.totals.shape[1]))
        totals[places >= 0] = self.totals[places[places >= 0]]
        return totals


def term_codes(analysis: Analysis) -> Array:
    """Hash each term to 64 bits that mean the same in every topic."""
    hashes = hash_stems(list(analysis.stems))
    first, last = analysis.term_stems
    return hashes[first] << 32 | hashes[last] * analysis.is_pair


def topic_history(analysis: Analysis, references: list[str]) -> TermHistory:
    """Record the terms of one topic and of its references."""
    own = term_codes(analysis)
    in_references = []
    for reference in references:
        hashes = hash_stems(reference_stems(analysis, reference))
        pairs = hashes[:-1] << 32 | hashes[1:]
        in_references.append(np.unique(np.r_[hashes << 32, pairs]))
    codes, places = np.unique(
        np.concatenate([own, *in_references]), return_inverse=True
    )
    shares = np.zeros(len(codes))
    shares[places[: len(own)]] = analysis.terms.getnnz(axis=0) / len(analysis)
    used = np.bincount(places[len(own) :], minlength=len(codes)) / len(references)
    totals = np.column_stack([shares > 0, shares, used, used * (shares > 0)])
    return TermHistory(codes, totals, 1)


def merge_histories(histories: Sequence[TermHistory]) -> TermHistory:
    """Add histories up."""
    codes = np.concatenate([np.empty(0, np.uint64), *(h.codes for h in histories)])
    rows = np.vstack([np.empty((0, 4)), *(h.totals for h in histories)])
    codes, places = np.unique(codes, return_inverse=True)
    totals = np.column_stack([np.bincount(places, c, len(codes)) for c in rows.T])
    return TermHistory(codes, totals, sum(h.n_topics for h in histories))


def reference_shares(analysis: Analysis, history: TermHistory) -> Array:
    """The share of a topic's references that hold each term, from its own history."""
    return history.of(term_codes(analysis))[:, 2]


def familiarity(analysis: Analysis, history: TermHistory) -> float:
    """How well `history` knows a topic's words: the mean share of topics with each."""
    stems = np.flatnonzero(analysis.is_content)
    own = analysis.terms.getnnz(axis=0)[stems]
    usual = history.of(term_codes(analysis)[stems])[:, 0] / max(history.n_topics, 1)
    return float(safe_divide(own @ usual, own.sum()))


def inner_familiarity(history: TermHistory) -> float:
    """Estimate the `familiarity` of a history's own topics, once these are gone."""
    # For each content word of a topic, the share of the other topics that hold it.
    codes, (holders, uses, *_) = history.codes, history.totals.T
    ignored = hash_stems(stem([*function_words("en")], "en")) << 32
    uses = uses * (codes.astype(np.uint32) == 0) * ~np.isin(codes, ignored)
    return float(safe_divide(uses @ (holders - 1), uses.sum() * (history.n_topics - 1)))


def term_features(analysis: Analysis, history: TermHistory) -> dict[str, Array]:
    """Describe each term; `history` must not include the topic itself."""
    holders = analysis.terms.T.tocsr()
    counts = holders.getnnz(axis=1)
    shares = counts / len(analysis)
    matches = query_matches(analysis)
    near = holders @ as_shares(spread(analysis, matches**2, _NEAR))
    scaled = sparse.diags(safe_divide(matches, matches.max()))
    best_match = (holders @ scaled).max(axis=1)

    seen, usual_share, used, used_if_seen = history.of(term_codes(analysis)).T
    n_topics = max(history.n_topics, 1)
    use_rate = used_if_seen / (seen + _PRIOR_TOPICS)
    keyness = shares / (usual_share / n_topics + 0.1 / len(analysis))

    of_sentences = {
        "position": analysis.positions,
        "length": analysis.lengths,
        "personal": pronoun_share(analysis) > 0,
        "question": is_question(analysis),
        "quoted": holds_any(analysis, '"“”«»„'),
    }
    of_terms = {
        "share": shares,
        "near_query": near,
        "use_rate": use_rate,
        "used": used / n_topics,
        "keyness": keyness,
    }
    of_stems = {"is_content": analysis.is_content, "in_query": analysis.in_query}
    first, last = analysis.term_stems
    columns = {
        "is_pair": analysis.is_pair,
        "count": counts,
        "document_share": analysis.document_shares(analysis.terms),
        "with_query": holders @ as_shares(matches**2),
        "far_query": holders @ as_shares(spread(analysis, matches, _FAR) ** 3),
        "best_match": best_match.toarray().ravel(),
        "near_query_lift": near / shares,
        "seen": seen / n_topics,
        "share_of_first": counts / counts[first],
        "share_of_last": counts / counts[last],
        "use_rate_product": use_rate[first] * use_rate[last],
        **of_terms,
    }
    for name, values in of_sentences.items():
        columns[f"mean_{name}"] = holders @ values / counts
    for name, values in (of_stems | of_terms).items():
        columns[f"first_{name}"], columns[f"last_{name}"] = values[first], values[last]
    # Given so few distinct values, the trees skip their search for weighted quantiles,
    # which would take most of the fit.
    return {
        name: np.round(_STEPS_PER_DOUBLING * np.log2(np.float32(values) + 1e-6))
        for name, values in columns.items()
    }


def hash_stems(stems: list[str]) -> Array:
    """Hash each stem to 32 bits."""
    return np.array([murmurhash3_32(s, positive=True) for s in stems], dtype=np.uint64)
