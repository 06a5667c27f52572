"""What a reader is told of each story."""

from typing import Any, TypedDict

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, Sparse, members_of
from sknlpsim.news._articles import Articles
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news.stories._mentions import is_date_word, whole_names
from sknlpsim.news.stories._names import top_names
from sknlpsim.text._dates import NO_DATE
from sknlpsim.text._documents import title_of
from sknlpsim.text._sentences import opening_of
from sknlpsim.text.names._ner import names_among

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


def add_coverage(table: StoryTable, labels: IntArray, new: Articles) -> None:
    """Widen the stories' dates and languages by those of the new articles."""
    np.fmin.at(table["first_date"], labels, new.dates)
    np.fmax.at(table["last_date"], labels, new.dates)
    for story, lang in set(zip(labels.tolist(), new.languages(), strict=True)):
        table["languages"][story] = sorted({*table["languages"][story], lang})


def central_documents(graph: Sparse, labels: IntArray) -> IntArray:
    """Index the document of each story that is most similar to its others."""
    edges = graph.tocoo()
    inside = (labels[edges.row] == labels[edges.col]) & (edges.row != edges.col)
    totals = np.bincount(edges.row[inside], edges.data[inside], len(labels))
    order = np.argsort(-totals, kind="stable")
    return order[np.unique(labels[order], return_index=True)[1]]


def story_names(
    articles: Articles, features: EntityMatrix, labels: IntArray, stories: IntArray
) -> list[list[str]]:
    """Name some stories, by a tagger's names where there are any."""
    # Of the other stories, a sample is enough to tell which names are common.
    is_read = np.isin(labels, stories)
    is_read[:: len(labels) // _BACKGROUND_ARTICLES + 1] = True
    rows = np.flatnonzero(is_read)
    articles, labels = articles.take(rows), labels[rows]
    languages = articles.languages()
    given = [None] * len(rows) if features.mentions is None else features.mentions[rows]
    mentions: list[Any] = [
        names_among(d.entities) if names is None and d.entities is not None else names
        for d, names in zip(articles.documents, given, strict=True)
    ]
    untagged = np.flatnonzero([names is None for names in mentions])
    found = iter(whole_names(articles.take(untagged)))
    mentions = [
        next(found) if own is None else [n for n in own if not is_date_word(n, lang)]
        for own, lang in zip(mentions, languages, strict=True)
    ]
    members = members_of(labels)
    return top_names(mentions, languages, [members[story] for story in stories])


def headline_of(articles: Articles, row: int) -> str:
    """Take an article's title, or else its opening without boilerplate."""
    title = title_of(articles.documents[row])
    return title or opening_of(articles.texts[row], articles.languages()[row])
