"""Enter the groups that a call has found in the table of stories."""

import numpy as np

from sknlpsim._core.arrays import IntArray, Sparse
from sknlpsim.news.stories._descriptions import (
    StoryTable,
    absorb,
    central_documents,
    headline_of,
    ranked_languages,
    story_names,
    with_rows,
)
from sknlpsim.news.stories._feed import Batch, Feed


def number_stories(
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
    absorb(table, open_stories[is_absorbed], stories[group_of[is_absorbed]])
    changed = np.union1d(labels[len(earlier) :], group_of[is_absorbed])
    return table, stories[labels], changed


def describe_stories(
    feed: Feed,
    batch: Batch,
    graph: Sparse,
    labels: IntArray,
    changed: IntArray,
    names: list[list[str]],
) -> None:
    """Name the changed groups, in the feed's commonest language that each has."""
    table, stories = feed["stories"], feed["labels"]
    rank_of = ranked_languages(feed["languages"])
    ranks = np.array([rank_of[lang] for lang in batch.languages])
    central = np.sort(central_documents(graph, labels, ranks)[changed])
    # A story keeps its description if the window no longer has its best language.
    best = [
        min(map(rank_of.__getitem__, table["languages"][s])) for s in stories[central]
    ]
    is_new = stories[central] >= table["n_earlier"]
    central = central[is_new | (ranks[central] == best)]
    named = story_names(names, batch.languages, labels, central)
    articles = batch.originals(central)
    for index, story in enumerate(stories[central]):
        table["names"][story] = named[index]
        table["central"][story] = batch.rows[central[index]]
        table["headline"][story] = headline_of(articles, index)
