"""The story table: each article's story, and each story's number and description."""

from typing import Any, TypedDict

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim.news.stories._copies import NO_COPY
from sknlpsim.news.stories._descriptions import (
    central_documents,
    headline_of,
    ranked_languages,
    story_names,
)
from sknlpsim.news.stories._feed import Batch
from sknlpsim.news.stories._graph import Graph, Nodes
from sknlpsim.news.stories._link import Groups, LinkRule, measure_groups
from sknlpsim.text._dates import NO_DATE, as_days

# The lists and the arrays of a story that has no article yet.
_BLANK_LISTS: dict[str, Any] = {"names": [], "headline": "", "languages": []}
_BLANK_ARRAYS: dict[str, Any] = {
    "central": 0,
    "first_date": NO_DATE,
    "last_date": NO_DATE,
}
BY_ARTICLE = "labels duplicate_of strengths dates article_languages taught".split()  # noqa: SIM905


class StoryTable(TypedDict):
    """Plain data, so that every serialiser takes it."""

    # For each article that the model has seen.
    labels: IntArray  # The story that it joined when it came.
    duplicate_of: IntArray
    strengths: Array
    dates: Array
    article_languages: Array  # Empty where an earlier release did not keep it.
    taught: Array  # Whether a label or a correction vouches for its story.
    # For each story, open or closed.
    names: list[list[str]]
    central: IntArray
    headline: list[str]
    languages: list[list[str]]
    first_date: Array
    last_date: Array
    merged_into: IntArray
    added: IntArray  # The articles of the latest call.
    groups: Groups  # Its edges in the graph.
    headline_lang: str | None  # That of the descriptions, where a story has it.
    n_earlier: int  # The stories that there were before that call.
    # What a user has said. A story here may since have merged into another.
    named: dict[str, int]  # The story of each label.
    apart: IntArray  # Pairs of stories that a correction has parted.


def empty_table() -> StoryTable:
    """The table before the first article."""
    table: Any = dict.fromkeys(StoryTable.__annotations__, np.empty(0, int))
    table |= {name: np.full(0, blank) for name, blank in _BLANK_ARRAYS.items()}
    table |= {"dates": table["last_date"], "article_languages": np.empty(0, str)}
    table |= {
        "taught": np.empty(0, bool),
        "groups": dict.fromkeys(Groups.__annotations__, np.empty(0)),
        "named": {},
        "headline_lang": None,
        "apart": np.empty((0, 2), int),
    }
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
    table: StoryTable, batch: Batch, pinned: IntArray, labels: IntArray
) -> tuple[StoryTable, IntArray]:
    """Enter a batch whose originals form the groups `labels`; give the changed stories.

    `pinned` is the earlier story of each original, or -1.
    """
    n_earlier = np.sum(batch.rows < len(table["labels"]))
    table, stories, merged = _numbered(table, pinned, labels)
    columns: Any = table
    for name, values in {
        "labels": stories[batch.original_of],
        "duplicate_of": batch.duplicate_of,
        "strengths": np.zeros(len(batch.new)),
        "dates": batch.new.dates,
        "article_languages": np.array(batch.new.languages(), str),
        "taught": np.zeros(len(batch.new), bool),
    }.items():
        columns[name] = np.append(columns[name], values)
    new = np.arange(len(table["labels"]))[len(table["labels"]) - len(batch.new) :]
    np.add.at(table["added"], table["labels"][new], 1)
    widen(table, new)
    return table, np.union1d(stories[n_earlier:], merged)


def measured(
    table: StoryTable,
    weights: Sparse,
    nodes: IntArray,
    rule: LinkRule,
    renewed: Array,
    has_edges: Array | slice = slice(None),
) -> StoryTable:
    """Sum the stories' edges, and renew the strengths of some nodes and of copies.

    `weights` may hold only the rows of some stories' nodes; the others keep their sums.
    """
    stories, strengths = stories_of(table, nodes), table["strengths"].copy()
    found: Any = measure_groups(weights, stories)
    strengths[nodes[renewed]] = rule.strengths(weights, stories, found)[renewed]
    known: Any = table["groups"]
    groups: Any = {}
    for name, sums in known.items():
        groups[name] = np.append(sums, np.zeros(len(table["names"]) - len(sums)))
        groups[name][stories[has_edges]] = found[name][stories[has_edges]]
    originals = table["duplicate_of"]
    strengths = np.where(originals == NO_COPY, strengths, strengths[originals])
    return table | {"groups": groups, "strengths": strengths}


def story_info(table: StoryTable, graph: Graph, window: float | None) -> dict[str, Any]:
    """Give the columns that a user reads, as copies."""
    stories = np.arange(len(table["names"]))
    ages = graph.feed["clock"]["now"] - as_days(table["dates"])
    is_open = table["taught"].copy()
    # An article that a user has placed may be a copy, and so in no window.
    is_open &= ages <= window if window else True
    is_open[graph.open_articles(window)] = True
    is_closed = ~np.isin(stories, stories_of(table, is_open))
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
    table: StoryTable, pinned: IntArray, labels: IntArray
) -> tuple[StoryTable, IntArray, IntArray]:
    """Give each group the number of its oldest story, or a new one.

    Return the next table, each row's story, and the stories that absorbed another.
    """
    earlier, firsts = np.unique(pinned[pinned >= 0], return_index=True)
    group_of, n_earlier = labels[pinned >= 0][firsts], len(table["names"])
    oldest = earlier[np.unique(group_of, return_index=True)[1]]
    n_stories = n_earlier + labels.max(initial=-1) + 1 - len(oldest)
    stories = np.append(oldest, np.arange(n_earlier, n_stories))
    table, is_absorbed = with_rows(table, n_stories), stories[group_of] != earlier
    absorb(table, earlier[is_absorbed], into := stories[group_of[is_absorbed]])
    return table, stories[labels], into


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


def widen(table: StoryTable, articles: IntArray) -> None:
    """Let the dates and languages of some articles count for their stories."""
    stories, languages = stories_of(table, articles), table["languages"]
    np.fmin.at(table["first_date"], stories, table["dates"][articles])
    np.fmax.at(table["last_date"], stories, table["dates"][articles])
    own = table["article_languages"][articles].tolist()
    for story, lang in set(zip(stories.tolist(), own, strict=True)):
        languages[story] = sorted({*languages[story], lang} - {""})


def describe(table: StoryTable, nodes: Nodes, changed: IntArray) -> None:
    """Name the changed stories, in the first of the ranked languages that each has."""
    present, labels = np.unique(stories_of(table, nodes.rows), return_inverse=True)
    if not (is_changed := np.isin(present, changed)).any():
        return
    rank_of = ranked_languages(nodes.n_by_language, table["headline_lang"])
    ranks = np.array([rank_of[lang] for lang in nodes.languages])
    central = np.sort(central_documents(nodes.similarities, labels, ranks)[is_changed])
    stories = present[labels[central]]
    # A story keeps its description if the window no longer has its best language.
    best = [min(rank_of.get(x, np.inf) for x in table["languages"][s]) for s in stories]
    is_blank = np.array([not table["headline"][story] for story in stories])
    is_chosen = is_blank | (ranks[central] == best)
    describe_by(table, nodes, labels, central[is_chosen], stories[is_chosen])


def describe_by(
    table: StoryTable,
    nodes: Nodes,
    labels: IntArray,
    central: IntArray,
    stories: IntArray,
) -> None:
    """Give stories the headlines of some nodes, and the names of their groups."""
    named = story_names(nodes.names, nodes.languages, labels, central)
    articles = nodes.read(central)
    for index, story in enumerate(stories):
        table["names"][story] = named[index]
        table["central"][story] = nodes.rows[central[index]]
        table["headline"][story] = headline_of(articles, index)
