"""All that a clusterer knows, and the steps that take it from one call to the next."""

from typing import Any, NamedTuple

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.numbering import pick
from sknlpsim.news.affinity._cross_lingual import CrossLingualAffinity
from sknlpsim.news.stories._copies import NO_COPY
from sknlpsim.news.stories._corrections import (
    Labels,
    draft_of,
    redescribed,
    start_of,
    with_labels,
    with_own_coverage,
)
from sknlpsim.news.stories._edges import Edges
from sknlpsim.news.stories._graph import Graph, kept_nodes
from sknlpsim.news.stories._growth import Growth
from sknlpsim.news.stories._learning import Lessons, learned, with_graph
from sknlpsim.news.stories._link import LinkRule
from sknlpsim.news.stories._merging import agglomerate
from sknlpsim.news.stories._table import (
    BY_ARTICLE,
    StoryTable,
    describe,
    entered,
    measured,
    stories_of,
)


class Desk(NamedTuple):
    """The graph, the link rule with what it has learned from, and the story table."""

    graph: Graph
    table: StoryTable
    numbers: dict[str, float]
    lessons: Lessons
    start: dict[str, float]  # The numbers from which learning began.

    @property
    def rule(self) -> LinkRule:
        """The rule in use."""
        return LinkRule(self.numbers).among(self.graph.feed["n_background"])

    @property
    def stories(self) -> IntArray:
        """Today's story of each article."""
        return stories_of(self.table, slice(None))


def added(
    desk: Desk,
    growth: Growth,
    labels: Labels,
    places: dict[int, int],
    threshold: float | None,
    n_clusters: int | None,
) -> Desk:
    """Merge a batch into stories. Some rows have `labels`, and some `places` in one."""
    (graph, batch, _, edges), table = growth, desk.table
    n_seen, desk = len(table["labels"]), desk._replace(graph=graph)
    start, pinned, met = start_of(table, batch, labels, places)
    if met and edges:
        # Until they have stories, the new groups are told apart by further numbers.
        stories = np.append(desk.stories, np.zeros(len(batch.new), int))
        further = len(table["names"]) + start.labels
        stories[batch.rows] = np.where(pinned < 0, further, pinned)
        is_taught = np.append(table["taught"], np.zeros(len(batch.new), bool))
        is_taught[[*met]] = True
        desk = _taught(desk, edges, stories, is_taught)
    nodes, weights, is_near = growth.weighed(desk.rule, start.labels)
    groups = agglomerate(
        weights, start, desk.rule, threshold=threshold, n_clusters=n_clusters
    )
    table, changed = entered(table, batch, pinned, groups)
    describe(table, nodes, changed)
    if labels:
        # All that is left to do is to part a copy from an original of another label.
        labels = {n_seen + row: label for row, label in labels.items()}
        placed, table = table, with_labels(with_labels(table, met), labels)
        changed = np.append(changed, redescribed(table, placed, nodes))
    is_changed = np.isin(stories_of(table, batch.rows), changed)
    table = measured(table, weights, batch.rows, desk.rule, is_changed, is_near)
    return desk._replace(table=table)


def corrected(desk: Desk, table: StoryTable) -> Desk:
    """Adopt a corrected table, learn from it, and describe what it changes."""
    before, desk = desk.table, desk._replace(table=table)
    if not len(nodes := desk.graph.feed["nodes"]):
        return desk
    edges = desk.graph.edges()
    desk = _taught(desk, edges, desk.stories, table["taught"])
    changed = redescribed(table, before, desk.graph.window(edges))
    return _measured(desk, edges, np.isin(stories_of(table, nodes), changed))


def refreshed(desk: Desk, stories: IntArray) -> Desk:
    """Describe and measure some stories again."""
    if not len(nodes := desk.graph.feed["nodes"]):
        return desk
    desk, edges = desk._replace(table=draft_of(desk.table)), desk.graph.edges()
    describe(desk.table, desk.graph.window(edges), stories)
    return _measured(desk, edges, np.isin(stories_of(desk.table, nodes), stories))


def restarted(desk: Desk, start: dict[str, float]) -> Desk:
    """Let learning begin from other numbers."""
    if start == desk.start:
        return desk
    return desk._replace(
        start=start, numbers=learned(start, desk.lessons, desk.stories)
    )


def without(desk: Desk, articles: IntArray) -> Desk:
    """Drop articles with their texts and edges. The later ones move up."""
    is_kept = ~np.isin(np.arange(len(desk.stories)), articles)
    # The last entry is for NO_COPY.
    index_of = np.append(np.where(is_kept, np.cumsum(is_kept) - 1, NO_COPY), NO_COPY)
    table: Any = draft_of(desk.table)
    table |= {name: table[name][is_kept] for name in BY_ARTICLE}
    table["duplicate_of"] = index_of[table["duplicate_of"]]
    table["central"], table["added"] = index_of[table["central"]], 0 * table["added"]
    for story in np.unique(desk.stories[articles]):
        with_own_coverage(table, story)
    lessons: Any = desk.lessons
    is_whole = is_kept[lessons["pairs"]].all(axis=1)
    lessons = lessons | {
        n: lessons[n][is_whole] for n in ("pairs", "features", "rarity")
    }
    lessons["pairs"] = index_of[lessons["pairs"]]
    graph = _graph_without(desk.graph, is_kept, index_of)
    return desk._replace(graph=graph, table=table, lessons=lessons)


def unread(graph: Graph) -> Graph:
    """Keep only the window's texts, from which the next batch learns all afresh."""
    feed = graph.feed | {"analysis": None, "nodes": graph.feed["rows"]}
    return Graph(None, CrossLingualAffinity(), feed)


def _graph_without(graph: Graph, is_kept: Array, index_of: IntArray) -> Graph:
    rows = np.flatnonzero(is_kept[graph.feed["rows"]])
    is_read = graph.feed["analysis"] and len(rows)
    feed: Any = dict(graph.feed)
    if is_read:
        graph = kept_nodes(graph, is_kept[feed["nodes"]])
        feed = dict(graph.feed)
        feed["analysis"] = {
            "shingles": feed["analysis"]["shingles"][rows],
            "names": pick(feed["analysis"]["names"], rows),
        }
    feed |= {
        "records": pick(feed["records"], rows),
        "rows": index_of[feed["rows"][rows]],
        "days": feed["days"][rows],
        "y": feed["y"] and pick(feed["y"], rows),
        "nodes": index_of[feed["nodes"]],
        "n_seen": int(is_kept.sum()),
    }
    graph = graph._replace(feed=feed)
    return graph if is_read else unread(graph)


def _taught(desk: Desk, edges: Edges, stories: IntArray, is_taught: Array) -> Desk:
    labelled = np.where(is_taught, stories, -1)[desk.graph.feed["nodes"]]
    lessons = with_graph(desk.lessons, desk.graph, edges, labelled)
    return desk._replace(lessons=lessons, numbers=learned(desk.start, lessons, stories))


def _measured(desk: Desk, edges: Edges, is_changed: Array) -> Desk:
    weights = desk.rule.weigh(edges.similarities, edges.feature)
    nodes = desk.graph.feed["nodes"]
    table = measured(desk.table, weights, nodes, desk.rule, is_changed)
    return desk._replace(table=table)
