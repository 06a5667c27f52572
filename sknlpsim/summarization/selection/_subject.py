"""Read what a question asks about, and which of its words only name the product."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from sknlpsim.sentiment._language_file import language
from sknlpsim.sentiment._phrases import split_words
from sknlpsim.sentiment._question import asks_yes_or_no
from sknlpsim.summarization.clauses._cutting import cut_clauses
from sknlpsim.summarization.clauses._index import themes_in
from sknlpsim.summarization.clauses._terms import Terms
from sknlpsim.summarization.clauses._words import (
    is_telling,
    score_of,
    theme_list,
    whole_words,
)
from sknlpsim.summarization.topics._analysis import Analysis

# In "Is it a good hotel?" and "What about this kettle?", the last word is the product.
_PRODUCT_ITSELF = re.compile(r"\b(?:is (?:it|this) an?(?: \w+)?|(this)) (\w+)\W*$")
# The name of a product is in at least this share of its reviews; a rival's is rarer.
_PRODUCT_SHARE = 0.1
# The first few sentences with a word show whether it is a noun or a name.
_SAMPLE_SENTENCES = 300
# "x200" and "1005ha", but not "mp3", "1990s" or "21st".
_MODEL_NUMBER = re.compile(r"[a-z]+\d\d[a-z\d]*|\d\d+(?!(?:s|st|nd|rd|th)$)[a-z]+")
_INNER_CAPITAL = re.compile(r"(?<=\w )[A-Z][a-z]+\b")


class Subject(NamedTuple):
    """The words of a question, sorted by what they do in it."""

    lang: str
    words: list[str]  # All that name something in particular, but for proper names.
    nouns: list[str]  # Those of them that are used as nouns.
    asks_more: bool  # Whether it has other content words too, such as verbs.
    asks_if: bool  # Whether it asks for a fact by yes or no: "Are pets allowed?"
    listed: list[str]  # The words that a theme's list has, such as "zipper".
    themes: set[str]  # The listed themes that it asks about as a whole, such as price.
    names: list[str]
    names_product: bool  # Whether the names are those of the thing under review.


def without_the_asked(analysis: Analysis, question: str) -> tuple[str, str]:
    """Take "patients" out of "What do patients report?", and out of its `question`."""
    query = analysis.topic.query
    for lang in dict.fromkeys([*analysis.languages, "en"]):
        words = split_words(query, lang)
        for pattern in theme_list(lang).cues["who is asked"]:
            # "What do the speakers say?" may ask about a part.
            if (found := re.search(pattern, " ".join(words))) and not themes_in(
                found[1], lang
            ):
                people = re.compile(rf"\b{re.escape(found[1])}\b", re.IGNORECASE)
                return people.sub("", query), people.sub("", question)
    return query, question


def read_subject(analysis: Analysis, question: str) -> Subject:
    """Read `question`, which is the query without words such as "people think"."""
    # The question need not be in the language of the documents.
    lang = max(
        dict.fromkeys([analysis.lang, *analysis.languages, "en"]),
        key=lambda lang: len(themes_in(question, lang)),
    )
    cues, query = theme_list(lang), analysis.topic.query
    in_query = whole_words(split_words(query, lang), lang)
    articles = {*cues.cues["before nouns"], *cues.cues["before names"]}
    after_article = {word for before, word in pairwise(in_query) if before in articles}

    listed = themes_in(question, lang)
    usage = _usage(analysis, question, lang)
    names = _names(query, in_query, listed, usage)
    # A listed word may be a part, unless nobody speaks of "this gym".
    itself = [
        word
        for this, word in _PRODUCT_ITSELF.findall(query.lower())
        if word not in listed or (this and not analysis.holds([word]).any())
    ]
    names += itself
    listed = {word: themes for word, themes in listed.items() if word not in names}
    asked = whole_words(split_words(question, lang), lang)
    words = [word for word in asked if word not in names and is_telling(word, lang)]
    if listed or after_article.intersection(words):
        # In "the Lumen reader's screen", "reader" is a part of the name.
        kinds = {word for before, word in pairwise(in_query) if before in names}
        names += [word for word in words if word in kinds and word not in listed]
        words = [word for word in words if word not in names]
    signs = {*articles, *cues.cues["before subjects"]}
    marked = {word for before, word in pairwise(in_query) if before in signs}
    nouns = [w for w in words if w in marked or usage.is_noun(w) or usage.is_subject(w)]
    before_nouns = [word for word, after in pairwise(asked) if after in nouns]

    # "The price" and "Is it expensive?" ask about a whole theme. "The pizza" does not
    # ask about all food, nor "Is the battery reliable?" about all that breaks.
    whole = [word for word in listed if word in cues.all_names]
    if not whole and {*map(usage.key, listed)}.isdisjoint(map(usage.key, nouns)):
        whole = [*listed]
    # People write "the Kindle", but not "the Maria".
    is_thing = any(_MODEL_NUMBER.fullmatch(n) or n in after_article for n in names)
    return Subject(
        lang,
        words,
        nouns,
        not {*words} <= {*nouns, *before_nouns},
        _asks_for_a_fact(query, lang),
        [*listed],
        {theme for word in whole for theme in listed[word]},
        names,
        bool(itself)
        or (is_thing and not 0 < _document_share(analysis, names) < _PRODUCT_SHARE),
    )


def _asks_for_a_fact(query: str, lang: str) -> bool:
    """ "Is the kettle any good?" asks for opinions, which need not name the kettle."""
    own = language(lang)
    words = split_words(query, lang)
    return asks_yes_or_no(words, own) and not (
        own.questions.find(words) or any(score_of(word, lang) for word in words)
    )


def _usage(analysis: Analysis, question: str, lang: str) -> Terms:
    """How the documents use the question's words."""
    rows = analysis.holds([question]).nonzero()[0][:_SAMPLE_SENTENCES]
    return Terms(lang, cut_clauses(analysis.sentences[row] for row in rows))


def _names(
    query: str, words: list[str], listed: Iterable[str], usage: Terms
) -> list[str]:
    """The words of a query that name a product, a brand or a person."""
    # A capital says nothing in German, or in a question that has one on every word.
    capitals = set[str]()
    if usage.lang != "de" and not query.istitle():
        capitals = {word.lower() for word in _INNER_CAPITAL.findall(query)}
    common = {usage.key(part) for word in listed for part in word.split()}

    def is_name(word: str, following: str) -> bool:
        if usage.key(word) in common:
            return False
        # A brand stands before its model number, as in "acme x200".
        is_brand = usage.is_name(word) or _MODEL_NUMBER.fullmatch(following)
        is_marked = word in capitals or _MODEL_NUMBER.fullmatch(word)
        return bool(is_marked or (is_brand and is_telling(word, usage.lang)))

    return [word for word, after in pairwise([*words, ""]) if is_name(word, after)]


def _document_share(analysis: Analysis, words: list[str]) -> float:
    documents = analysis.documents
    return len({*documents[analysis.holds(words)]}) / len({*documents})
