"""Decide whether a topic's texts are reviews or other documents."""

import numpy as np

from sknlpsim.sentiment._constructions import PLAIN
from sknlpsim.sentiment._question import STRONG
from sknlpsim.summarization.clauses._index import themes_in
from sknlpsim.summarization.clauses._words import score_of, theme_list
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._sides import question_of

KINDS = ("auto", "reviews", "documents")

# In reviews this share of the words or more give an opinion. In stories, meetings, news
# and manuals it is about 0.01.
_OPINION_SHARE = 0.03
# A review may fall short of that by so many words. A brief text is thus a review in any
# language, since it is too brief to show otherwise.
_SHORTFALL = 10
# It may fall further short if several texts are asked what people ask of reviews.
_SHORTFALL_IF_ASKED = 30
# Even among the reviews of a program, fewer than this quote code.
_TECHNICAL_SHARE = 1 / 3


def kind_of(analysis: Analysis) -> str:
    """The given kind, or else reviews, unless the texts hold code or few opinions."""
    if analysis.kind != "auto":
        return analysis.kind
    n_texts = len(np.unique(analysis.documents))
    if is_technical(analysis):
        return "documents"
    missing = _OPINION_SHARE * len(analysis.token_words) - _count_opinions(analysis)
    if missing <= _SHORTFALL * n_texts:
        return "reviews"
    is_in_doubt = n_texts > 1 and missing <= _SHORTFALL_IF_ASKED * n_texts
    return "reviews" if is_in_doubt and _asks_as_of_reviews(analysis) else "documents"


def is_technical(analysis: Analysis) -> bool:
    """Whether a fair share of the texts hold code."""
    has_code = {s.document: s.is_technical for s in analysis.sentences}
    return sum(has_code.values()) > _TECHNICAL_SHARE * len(has_code)


def _count_opinions(analysis: Analysis) -> int:
    scores = np.array([score_of(word, lang) for lang, word in analysis.words])
    # A mild complaint, such as "error" or "damage", is as common in other texts.
    is_opinion = (scores >= PLAIN) | (scores <= -STRONG)
    return int(is_opinion[analysis.token_words].sum())


def _asks_as_of_reviews(analysis: Analysis) -> bool:
    """Whether the query asks for a side, or names a common theme such as the price."""
    return bool(question_of(analysis).sides) or any(
        theme_list(lang).all_names.intersection(themes_in(analysis.topic.query, lang))
        for lang in {analysis.lang, "en"}
    )
