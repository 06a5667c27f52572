"""What a reader is told of each story."""

from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, Sparse, members_of
from sknlpsim._core.numbering import pick
from sknlpsim.news._articles import Articles
from sknlpsim.news._calendar import is_date_word
from sknlpsim.news.stories._mentions import whole_names
from sknlpsim.news.stories._names import top_names
from sknlpsim.text._dates import NO_DATE
from sknlpsim.text._documents import title_of
from sknlpsim.text._sentences import opening_of
from sknlpsim.text.names._ner import names_among

_BACKGROUND_ARTICLES = 300


class StoryTable(TypedDict):
    """A row for every story, open or closed."""

    names: list[list[str]]
    central: IntArray  # Among all the articles that the model has seen.
    headline: list[str]
    languages: list[list[str]]
    first_date: Array
    last_date: Array
    merged_into: IntArray
    added: IntArray  # The articles of the latest call.
    n_earlier: int  # The stories that there were before it.


def with_rows(table: StoryTable | None, n_stories: int) -> StoryTable:
    """Copy a table for the next call, or start one, with rows up to `n_stories`."""
    old: Any = table or dict.fromkeys(StoryTable.__annotations__, ())
    n_earlier = len(old["names"])
    n_new = n_stories - n_earlier
    no_dates = np.full(n_new, NO_DATE)
    return StoryTable(
        names=[*old["names"], *[[]] * n_new],
        central=np.append(old["central"], np.zeros(n_new)).astype(int),
        headline=[*old["headline"], *[""] * n_new],
        languages=[*old["languages"], *[[]] * n_new],
        first_date=np.append(np.array(old["first_date"], NO_DATE.dtype), no_dates),
        last_date=np.append(np.array(old["last_date"], NO_DATE.dtype), no_dates),
        merged_into=np.append(old["merged_into"], range(n_earlier, n_stories)).astype(
            int
        ),
        added=np.zeros(n_stories, int),
        n_earlier=n_earlier,
    )


def absorb(table: StoryTable, absorbed: IntArray, into: IntArray) -> None:
    """Make some stories part of others, with those that they had absorbed."""
    successors = np.arange(len(table["merged_into"]))
    successors[absorbed] = into
    table["merged_into"] = successors[table["merged_into"]]
    np.fmin.at(table["first_date"], into, table["first_date"][absorbed])
    np.fmax.at(table["last_date"], into, table["last_date"][absorbed])
    languages = table["languages"]
    for story, successor in zip(absorbed, into, strict=True):
        languages[successor] = sorted({*languages[successor], *languages[story]})


def add_coverage(table: StoryTable, labels: IntArray, new: Articles) -> None:
    """Count the new articles, and widen the stories' dates and languages by theirs."""
    np.add.at(table["added"], labels, 1)
    np.fmin.at(table["first_date"], labels, new.dates)
    np.fmax.at(table["last_date"], labels, new.dates)
    for story, lang in set(zip(labels.tolist(), new.languages(), strict=True)):
        table["languages"][story] = sorted({*table["languages"][story], lang})


def statuses(table: StoryTable, open_stories: IntArray) -> list[str]:
    """Tell what the latest call did to each story."""
    stories = np.arange(len(table["added"]))
    return np.select(
        [
            ~np.isin(stories, open_stories),
            stories >= table["n_earlier"],
            table["added"] > 0,
        ],
        ["closed", "new", "growing"],
        "quiet",
    ).tolist()


def ranked_languages(counts: dict[str, int]) -> dict[str, int]:
    """Rank a feed's languages from the commonest; English wins a tie."""
    ranked = sorted(counts, key=lambda lang: (-counts[lang], lang != "en", lang))
    return {lang: rank for rank, lang in enumerate(ranked)}


def central_documents(graph: Sparse, labels: IntArray, ranks: IntArray) -> IntArray:
    """Find each story's most central document among those in its best language."""
    edges = graph.tocoo()
    inside = (labels[edges.row] == labels[edges.col]) & (edges.row != edges.col)
    totals = np.bincount(edges.row[inside], edges.data[inside], len(labels))
    order = np.lexsort((-totals, ranks))
    return order[np.unique(labels[order], return_index=True)[1]]


def names_in(
    articles: Articles, tagged: Sequence[list[str] | None], known: list[list[str]]
) -> list[list[str]]:
    """List each article's names, from a tagger if it has any, or else by capitals.

    `known` are the names of earlier articles, which help to judge doubtful words.
    """
    mentions = [
        names_among(d.entities) if names is None and d.entities is not None else names
        for d, names in zip(articles.documents, tagged, strict=True)
    ]
    untagged = np.flatnonzero([names is None for names in mentions])
    found = iter(whole_names(articles.take(untagged), known))
    return [
        next(found) if own is None else [n for n in own if not is_date_word(n, lang)]
        for own, lang in zip(mentions, articles.languages(), strict=True)
    ]


def story_names(
    mentions: list[list[str]], languages: list[str], labels: IntArray, central: IntArray
) -> list[list[str]]:
    """Name the stories of some central articles, in those articles' languages."""
    # Of the other stories, a sample is enough to tell which names are common.
    is_read = np.isin(labels, labels[central])
    is_read[:: len(labels) // _BACKGROUND_ARTICLES + 1] = True
    rows = np.flatnonzero(is_read)
    members = members_of(labels[rows])
    stories = [(members[labels[row]].tolist(), languages[row]) for row in central]
    return top_names(pick(mentions, rows), pick(languages, rows), stories)


def headline_of(articles: Articles, row: int) -> str:
    """Take an article's title, or else its opening without boilerplate."""
    title = title_of(articles.documents[row])
    return title or opening_of(articles.texts[row], articles.languages()[row])
