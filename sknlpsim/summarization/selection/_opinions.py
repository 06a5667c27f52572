"""Prefer the sentences that say something, on the side that is wanted."""

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, Sparse
from sknlpsim.summarization._kind import is_technical
from sknlpsim.summarization.clauses._index import themes_of
from sknlpsim.summarization.clauses._words import is_vague, is_verdict
from sknlpsim.summarization.features._measures import pronoun_share
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._sides import Sides

# On one side, a rank is multiplied by these powers of the classifier's confidence, of
# the share of documents that name the same thing, and of the sentence's length. They
# favour a short, clear verdict on something that many people speak of.
_SURE, _SHARED, _LENGTH = 2.0, 0.15, -0.4
# The factor for a sentence with "I", "we" or "you", which is often an anecdote.
_PERSONAL = 0.7
# The factor for one without a listed theme: readers look for price, comfort and so on.
_NO_COMMON_THEME = 0.8
# The factor for a caption or a row of a document. In a review, any remark will do.
_FRAGMENT = 0.1
# A paragraph or so, in sentences on each side.
_REACH = 5


def things(analysis: Analysis) -> tuple[Sparse, Array]:
    """Give the things that each sentence names, and whether it has a verdict."""
    is_judging = np.array([is_verdict(word, lang) for lang, word in analysis.words])
    is_empty = np.array([is_vague(word, lang) for lang, word in analysis.words])
    is_thing = analysis.stem_means(1.0 * (is_judging | is_empty)) < 0.5
    judges = np.bincount(analysis.token_rows, is_judging[analysis.token_words]) > 0
    named = analysis.content_counts.sign() @ sparse.diags(is_thing * 1.0)
    named.eliminate_zeros()
    return named, judges


def _document_factors(analysis: Analysis) -> Array:
    """Prefer whole sentences, and in technical texts those with the query's terms.

    A manual calls a thing by one name, and what recurs in it most is boilerplate. A
    term counts for little in a passage that is about something else.
    """
    sentences = analysis.sentences
    matches = analysis.content_counts.sign() @ (analysis.in_query * analysis.idf)
    shares = _relative(matches)
    # The more of the texts is on the question, the likelier the rest is too.
    floor = (2 * shares.mean()) ** 2
    relevance = shares**2 * _around(shares**2, analysis) + floor
    n_code_words = np.array([len(sentence.code.split()) for sentence in sentences])
    return (
        np.where([s.is_fragment for s in sentences], _FRAGMENT, 1)
        * (relevance if is_technical(analysis) else 1)
        * np.sqrt(analysis.lengths / (analysis.lengths + n_code_words))
    )


def _relative(values: Array) -> Array:
    return values / values.max() if values.any() else np.ones(len(values))


def _around(values: Array, analysis: Analysis) -> Array:
    """Average over the sentences near each in its document; the highest mean is 1."""
    rows, documents = np.arange(len(values)), analysis.documents
    starts = np.maximum(rows - _REACH, np.searchsorted(documents, documents))
    ends = np.minimum(rows + _REACH + 1, np.searchsorted(documents, documents, "right"))
    totals = np.r_[0, np.cumsum(values)]
    return _relative((totals[ends] - totals[starts]) / (ends - starts))


def prefer_substance(scores: Array, analysis: Analysis, sides: Sides | None) -> Array:
    """Rule out verdicts on nothing; on one side, rank clear and common ones first."""
    if analysis.kind == "documents":
        scores = scores * np.where(scores > 0, _document_factors(analysis), 1)
    named, judges = things(analysis)
    # "I love it!" is taken only where there is nothing else.
    says_nothing = (named.getnnz(axis=1) == 0) & (judges | (sides is not None))
    # "It is too expensive" is about the price.
    for row in np.flatnonzero(says_nothing):
        says_nothing[row] = not themes_of(analysis.sentences[row])
    is_usable = scores > -np.inf
    if (is_usable & ~says_nothing).any():
        is_usable &= ~says_nothing
    if sides is None or not is_usable.any():
        return np.where(is_usable, scores, -np.inf)
    shares = analysis.document_shares(named)
    most_shared = (named @ sparse.diags(shares)).max(axis=1).toarray().ravel()
    sentences = zip(analysis.sentences, is_usable, strict=True)
    has_theme = [usable and bool(themes_of(sentence)) for sentence, usable in sentences]
    factors = (
        np.where(says_nothing, 1, most_shared) ** _SHARED
        * sides.confidence**_SURE
        * analysis.lengths**_LENGTH
        * np.where(pronoun_share(analysis) > 0, _PERSONAL, 1)
        * np.where(has_theme, 1, _NO_COMMON_THEME)
    )

    # A regressor's scores may be negative.
    merits = np.where(is_usable, scores - scores[is_usable].min(initial=0), 0)
    # Where the query names a subject, relevance to it comes first.
    ranks = merits * factors**0.5 if analysis.in_query.any() else merits**0.5 * factors
    return np.where(is_usable, ranks, -np.inf)
