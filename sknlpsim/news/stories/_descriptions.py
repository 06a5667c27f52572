"""What a reader is told of each story."""

from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, Sparse, members_of
from sknlpsim._core.numbering import pick
from sknlpsim.news._articles import Article, dates_of
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news.stories._batch import Batch
from sknlpsim.news.stories._mentions import is_date_word, whole_names
from sknlpsim.news.stories._names import top_names
from sknlpsim.text._dates import NO_DATE
from sknlpsim.text._sentences import sentence_spans
from sknlpsim.text.names._ner import names_among

_HEADLINE_CHARACTERS = 200
_BACKGROUND_ARTICLES = 1000


class StoryTable(TypedDict):
    """A row for every story, open or closed."""

    names: list[list[str]]
    central: IntArray  # Among all the articles that the model has seen.
    headline: list[str]
    languages: list[list[str]]
    first_date: Array
    last_date: Array


def with_rows(table: StoryTable | None, n_stories: int) -> StoryTable:
    """Copy a table, or start one, with blank rows up to `n_stories`."""
    old: Any = table or dict.fromkeys(StoryTable.__annotations__, ())
    n_new = n_stories - len(old["names"])
    no_dates = np.full(n_new, NO_DATE)
    return StoryTable(
        names=[*old["names"], *[[]] * n_new],
        central=np.append(old["central"], np.zeros(n_new)).astype(int),
        headline=[*old["headline"], *[""] * n_new],
        languages=[*old["languages"], *[[]] * n_new],
        first_date=np.append(np.array(old["first_date"], NO_DATE.dtype), no_dates),
        last_date=np.append(np.array(old["last_date"], NO_DATE.dtype), no_dates),
    )


def add_coverage(table: StoryTable, labels: IntArray, batch: Batch) -> None:
    """Widen the stories' dates and languages by those of the new articles."""
    dates = dates_of(batch.new)
    np.fmin.at(table["first_date"], labels, dates)
    np.fmax.at(table["last_date"], labels, dates)
    languages = [batch.originals[index].lang for index in batch.original_of]
    for story, lang in set(zip(labels.tolist(), languages, strict=True)):
        table["languages"][story] = sorted({*table["languages"][story], lang})


def central_documents(graph: Sparse, labels: IntArray) -> IntArray:
    """Index the document of each story that is most similar to its others."""
    edges = graph.tocoo()
    inside = (labels[edges.row] == labels[edges.col]) & (edges.row != edges.col)
    totals = np.bincount(edges.row[inside], edges.data[inside], len(labels))
    order = np.argsort(-totals, kind="stable")
    return order[np.unique(labels[order], return_index=True)[1]]


def story_names(
    articles: Sequence[Article],
    features: EntityMatrix,
    labels: IntArray,
    stories: IntArray,
) -> list[list[str]]:
    """Name some stories, by a tagger's names where there are any."""
    # Of the other stories, a sample is enough to tell which names are common.
    is_read = np.isin(labels, stories)
    is_read[:: len(labels) // _BACKGROUND_ARTICLES + 1] = True
    rows = np.flatnonzero(is_read)
    articles, labels = pick(articles, rows), labels[rows]
    languages = [article.lang for article in articles]
    given = [None] * len(rows) if features.mentions is None else features.mentions[rows]
    mentions: list[Any] = [
        names_among(a.entities) if names is None and a.entities is not None else names
        for a, names in zip(articles, given, strict=True)
    ]
    texts = [
        a.text * (names is None) for a, names in zip(articles, mentions, strict=True)
    ]
    mentions = [
        found if names is None else [n for n in names if not is_date_word(n, lang)]
        for names, found, lang in zip(
            mentions, whole_names(texts, languages), languages, strict=True
        )
    ]
    members = members_of(labels)
    return top_names(mentions, languages, [members[story] for story in stories])


def headline_of(article: Article) -> str:
    """Take an article's title, or else the first sentence of its first line."""
    if article.title:
        return article.title
    line = article.text.lstrip()[: _HEADLINE_CHARACTERS + 1].partition("\n")[0]
    if len(line) > _HEADLINE_CHARACTERS:
        line = line[: sentence_spans(line, article.lang)[0][1]]
    if len(line) > _HEADLINE_CHARACTERS:
        line = line[: _HEADLINE_CHARACTERS - 1].rsplit(" ", 1)[0] + "…"
    return " ".join(line.split())
