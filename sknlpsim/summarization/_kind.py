"""Decide whether a topic's texts are reviews or other documents."""

from collections.abc import Callable

import numpy as np

from sknlpsim.sentiment._constructions import PLAIN
from sknlpsim.sentiment._question import STRONG
from sknlpsim.summarization.clauses._index import themes_in
from sknlpsim.summarization.clauses._words import score_of, theme_list
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._sides import question_of
from sknlpsim.text import stem, tokenize

KINDS = ("auto", "reviews", "documents")

# In reviews this share of the words or more give an opinion. In stories, meetings, news
# and manuals it is about 0.01.
_OPINION_SHARE = 0.03
# A review may fall short of that by so many words. A brief text is thus a review in any
# language, since it is too brief to show otherwise.
_SHORTFALL = 10
# It may fall further short if several texts are asked what people ask of reviews, or if
# so many of the words are "I" or "my", and so many more belong to the common themes.
_SHORTFALL_IN_DOUBT, _PERSONAL_SHARE, _THEME_SHARE = 40, 0.03, 0.045
# A review of so many words has, 99 times in 100, an opinion or an "I".
_TELLING_WORDS = 25
# Even among the reviews of a program, fewer than this quote code.
_TECHNICAL_SHARE = 1 / 3


def kind_of(analysis: Analysis) -> str:
    """The given kind, or else reviews, unless the texts hold code or few opinions."""
    if analysis.kind != "auto":
        return analysis.kind
    n_texts, n_words = len({*analysis.documents}), len(analysis.token_words)
    missing = _OPINION_SHARE * n_words - _count(analysis, _is_opinion)
    if is_technical(analysis) or missing > _SHORTFALL_IN_DOUBT * n_texts:
        return "documents"
    if n_words >= _TELLING_WORDS and _reports_the_side(analysis):
        return "documents"
    are_reviews = (
        missing <= _SHORTFALL * n_texts
        or (n_texts > 1 and _asks_as_of_reviews(analysis))
        or (
            _count(analysis, _is_personal) >= _PERSONAL_SHARE * n_words
            and _count(analysis, _is_of_a_theme) >= _THEME_SHARE * n_words
        )
    )
    return "reviews" if are_reviews else "documents"


def is_technical(analysis: Analysis) -> bool:
    """Whether a fair share of the texts hold code."""
    has_code = {s.document: s.is_technical for s in analysis.sentences}
    return sum(has_code.values()) > _TECHNICAL_SHARE * len(has_code)


def _count(analysis: Analysis, test: Callable[[str, str], bool]) -> int:
    passes = np.array([test(word, lang) for lang, word in analysis.words])
    return int(passes[analysis.token_words].sum())


def _is_opinion(word: str, lang: str) -> bool:
    # A mild complaint, such as "error" or "damage", is as common in other texts.
    return not -STRONG < score_of(word, lang) < PLAIN


def _is_personal(word: str, lang: str) -> bool:
    return lang == "en" and word in ("i", "my")


def _is_of_a_theme(word: str, lang: str) -> bool:
    return bool(themes_in(word, lang).keys() - theme_list(lang).cues["weak words"])


def _asks_as_of_reviews(analysis: Analysis) -> bool:
    """Whether the query asks for a side, or names a common theme such as the price."""
    return bool(question_of(analysis.topic.query, analysis.languages).sides) or any(
        theme_list(lang).all_names.intersection(themes_in(analysis.topic.query, lang))
        for lang in {analysis.lang, "en"}
    )


def _reports_the_side(analysis: Analysis) -> bool:
    """Whether the texts name what is asked for, as "two issues", and take no stand."""
    words = tokenize(analysis.topic.query)
    asking = [word for word in words if question_of(word, analysis.languages).sides]
    asked = {*stem(asking, analysis.lang)}
    if asked.isdisjoint(analysis.stems):
        return False
    return not any(
        _is_opinion(word, lang) or _is_personal(word, lang)
        for lang, word in analysis.words
        if stem([word], lang)[0] not in asked
    )
