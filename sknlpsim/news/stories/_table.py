"""The story table: each article's story, and each story's number and description."""

from typing import Any, TypedDict

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim.news._articles import Articles
from sknlpsim.news.stories._copies import NO_COPY
from sknlpsim.news.stories._descriptions import (
    central_documents,
    headline_of,
    ranked_languages,
    story_names,
)
from sknlpsim.news.stories._graph import Growth
from sknlpsim.news.stories._link import Groups, LinkRule, measure_groups
from sknlpsim.text._dates import NO_DATE

# The lists and the arrays of a story that has no article yet.
_BLANK_LISTS: dict[str, Any] = {"names": [], "headline": "", "languages": []}
_BLANK_ARRAYS: dict[str, Any] = {
    "central": 0,
    "first_date": NO_DATE,
    "last_date": NO_DATE,
}


class StoryTable(TypedDict):
    """Plain data, so that every serialiser takes it."""

    # For each article that the model has seen.
    labels: IntArray  # The story that it joined when it came.
    duplicate_of: IntArray
    strengths: Array
    # For each story, open or closed.
    names: list[list[str]]
    central: IntArray
    headline: list[str]
    languages: list[list[str]]
    first_date: Array
    last_date: Array
    merged_into: IntArray
    added: IntArray  # The articles of the latest call.
    groups: Groups  # Its edges in the latest graph.
    n_earlier: int  # The stories that there were before that call.


def empty_table() -> StoryTable:
    """The table before the first article."""
    table: Any = dict.fromkeys(StoryTable.__annotations__, np.empty(0, int))
    table |= {name: np.full(0, blank) for name, blank in _BLANK_ARRAYS.items()}
    return with_rows(table, 0)


def with_rows(table: StoryTable, n_stories: int) -> StoryTable:
    """Copy a table for the next call, with rows up to `n_stories`."""
    columns: Any = dict(table)
    new = np.arange(len(table["names"]), n_stories)
    for name, blank in _BLANK_LISTS.items():
        columns[name] = [*columns[name], *[blank] * len(new)]
    for name, blank in _BLANK_ARRAYS.items():
        columns[name] = np.append(columns[name], np.full(len(new), blank))
    return columns | {
        "merged_into": np.append(table["merged_into"], new),
        "added": np.zeros(n_stories, int),
        "n_earlier": len(table["names"]),
    }


def stories_of(table: StoryTable, articles: IntArray | slice) -> IntArray:
    """Give the stories that some articles are in today."""
    return table["merged_into"][table["labels"][articles]]


def entered(
    table: StoryTable, growth: Growth, labels: IntArray, rule: LinkRule
) -> StoryTable:
    """Enter a batch, whose originals have been merged into the groups `labels`."""
    batch = growth.batch
    earlier = stories_of(table, batch.rows[batch.rows < len(table["labels"])])
    table, stories, changed = _numbered(table, earlier, labels)
    table["labels"] = np.append(table["labels"], stories[batch.original_of])
    table["duplicate_of"] = np.append(table["duplicate_of"], batch.duplicate_of)
    table["strengths"] = np.append(table["strengths"], np.zeros(len(batch.new)))
    _add_coverage(table, stories[batch.original_of], batch.new)
    _describe(table, growth, labels, changed)
    return measured(table, growth.edges, batch.rows, rule, np.isin(labels, changed))


def measured(
    table: StoryTable, edges: Sparse, nodes: IntArray, rule: LinkRule, renewed: Any
) -> StoryTable:
    """Sum the stories' edges, and renew the strengths of some nodes and of copies."""
    weights, stories = rule.weigh(edges), stories_of(table, nodes)
    groups, strengths = measure_groups(weights, stories), table["strengths"].copy()
    strengths[nodes[renewed]] = rule.strengths(weights, stories, groups)[renewed]
    originals = table["duplicate_of"]
    strengths = np.where(originals == NO_COPY, strengths, strengths[originals])
    return table | {"groups": groups, "strengths": strengths}


def story_info(table: StoryTable, open_articles: IntArray) -> dict[str, Any]:
    """Give the columns that a user reads, as copies."""
    stories = np.arange(len(table["names"]))
    is_closed = ~np.isin(stories, stories_of(table, open_articles))
    changes = [is_closed, stories >= table["n_earlier"], table["added"] > 0]
    return {
        "story": stories,
        "size": np.bincount(stories_of(table, slice(None)), minlength=len(stories)),
        "names": [*map(list, table["names"])],
        "headline": list(table["headline"]),
        "languages": [*map(list, table["languages"])],
        # polars reads no datetime64 in seconds.
        "first_date": table["first_date"].astype("datetime64[us]"),
        "last_date": table["last_date"].astype("datetime64[us]"),
        "merged_into": table["merged_into"].copy(),
        "added": table["added"].copy(),
        "status": np.select(changes, ["closed", "new", "growing"], "quiet").tolist(),
    }


def _numbered(
    table: StoryTable, earlier: IntArray, labels: IntArray
) -> tuple[StoryTable, IntArray, IntArray]:
    """Give each group the number of its oldest story, or a new one.

    `earlier` are the stories of the first rows. Return the next table, each row's
    story, and the groups that grew or merged.
    """
    open_stories, firsts = np.unique(earlier, return_index=True)
    group_of, n_earlier = labels[firsts], len(table["names"])
    oldest = open_stories[np.unique(group_of, return_index=True)[1]]
    n_stories = n_earlier + labels.max() + 1 - len(oldest)
    stories = np.append(oldest, np.arange(n_earlier, n_stories))
    table, is_absorbed = with_rows(table, n_stories), stories[group_of] != open_stories
    _absorb(table, open_stories[is_absorbed], stories[group_of[is_absorbed]])
    changed = np.union1d(labels[len(earlier) :], group_of[is_absorbed])
    return table, stories[labels], changed


def _absorb(table: StoryTable, absorbed: IntArray, into: IntArray) -> None:
    """Make some stories part of others, with those that they had absorbed."""
    successors = np.arange(len(table["merged_into"]))
    successors[absorbed] = into
    table["merged_into"] = successors[table["merged_into"]]
    np.fmin.at(table["first_date"], into, table["first_date"][absorbed])
    np.fmax.at(table["last_date"], into, table["last_date"][absorbed])
    languages = table["languages"]
    for story, successor in zip(absorbed, into, strict=True):
        languages[successor] = sorted({*languages[successor], *languages[story]})


def _add_coverage(table: StoryTable, labels: IntArray, new: Articles) -> None:
    """Count the new articles, and widen the stories' dates and languages by theirs."""
    np.add.at(table["added"], labels, 1)
    np.fmin.at(table["first_date"], labels, new.dates)
    np.fmax.at(table["last_date"], labels, new.dates)
    for story, lang in set(zip(labels.tolist(), new.languages(), strict=True)):
        table["languages"][story] = sorted({*table["languages"][story], lang})


def _describe(
    table: StoryTable, growth: Growth, labels: IntArray, changed: IntArray
) -> None:
    """Name the changed groups, in the feed's commonest language that each has."""
    batch, stories = growth.batch, stories_of(table, growth.batch.rows)
    rank_of = ranked_languages(batch.feed["languages"])
    ranks = np.array([rank_of[lang] for lang in batch.languages])
    central = np.sort(central_documents(growth.edges, labels, ranks)[changed])
    # A story keeps its description if the window no longer has its best language.
    best = [
        min(map(rank_of.__getitem__, table["languages"][s])) for s in stories[central]
    ]
    is_new = stories[central] >= table["n_earlier"]
    central = central[is_new | (ranks[central] == best)]
    named = story_names(growth.names, batch.languages, labels, central)
    articles = batch.originals(central)
    for index, story in enumerate(stories[central]):
        table["names"][story] = named[index]
        table["central"][story] = batch.rows[central[index]]
        table["headline"][story] = headline_of(articles, index)
