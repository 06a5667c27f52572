"""Prefer the sentences that say something, on the side that is wanted."""

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, Sparse
from sknlpsim.sentiment._phrases import split_words
from sknlpsim.summarization.features._measures import pronoun_share
from sknlpsim.summarization.themes._index import common_themes
from sknlpsim.summarization.themes._words import is_vague, is_verdict
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._sides import Sides

POLARITIES = (None, "positive", "negative", "query")

# How much the other sentences count towards what recurs on a side.
_OTHER_SIDE = 0.1
# Powers of how sure the side is, of the share of documents that name the thing, and of
# the length: a verdict is short, where an anecdote is long and speaks of "I".
_SURE, _SHARED, _LENGTH = 2.0, 0.15, -0.4
_PERSONAL = 0.7
# Price, comfort and the like are what readers look for.
_NO_COMMON_THEME = 0.8


def side_focus(sides: Sides, side: str | None) -> Array:
    """Weigh the sentences, so that what recurs on one side counts."""
    return np.where(sides.labels == side, 1, _OTHER_SIDE)


def things(analysis: Analysis) -> tuple[Sparse, Array]:
    """The content stems of each sentence that name something; and who judges at all."""
    is_judging = np.array([is_verdict(word, lang) for lang, word in analysis.words])
    is_empty = np.array([is_vague(word, lang) for lang, word in analysis.words])
    is_thing = analysis.stem_means(1.0 * (is_judging | is_empty)) < 0.5
    judges = np.bincount(analysis.token_rows, is_judging[analysis.token_words]) > 0
    named = analysis.content_counts.sign() @ sparse.diags(is_thing * 1.0)
    named.eliminate_zeros()
    return named, judges


def prefer_substance(scores: Array, analysis: Analysis, sides: Sides | None) -> Array:
    """Rule out vague verdicts; on one side, prefer sure ones on much-named things."""
    named, judges = things(analysis)
    # "I love it!" is taken only where there is nothing else.
    says_nothing = (named.getnnz(axis=1) == 0) & (judges | (sides is not None))
    is_usable = scores > -np.inf
    if (is_usable & ~says_nothing).any():
        is_usable &= ~says_nothing
    if sides is None or not is_usable.any():
        return np.where(is_usable, scores, -np.inf)
    shares = analysis.document_shares(named)
    most_shared = (named @ sparse.diags(shares)).max(axis=1).toarray().ravel()
    factors = (
        np.where(says_nothing, 1, most_shared) ** _SHARED
        * sides.confidence**_SURE
        * analysis.lengths**_LENGTH
        * np.where(pronoun_share(analysis) > 0, _PERSONAL, 1)
        * np.where(_has_common_theme(analysis), 1, _NO_COMMON_THEME)
    )

    # A regressor's scores may be negative.
    merits = np.where(is_usable, scores - scores[is_usable].min(initial=0), 0)
    # Where the query names a subject, relevance to it comes first.
    ranks = merits * factors**0.5 if analysis.in_query.any() else merits**0.5 * factors
    return np.where(is_usable, ranks, -np.inf)


def _has_common_theme(analysis: Analysis) -> list[bool]:
    return [
        bool(common_themes(s.lang).hits(split_words(s.trimmed, s.lang)))
        for s in analysis.sentences
    ]
