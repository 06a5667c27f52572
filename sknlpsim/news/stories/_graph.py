"""From articles to their neighbour graph, which depends on no threshold."""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim._core.messages import unwarned
from sknlpsim.exceptions import LongTextWarning, NoNamesWarning
from sknlpsim.news._articles import Articles, read_articles
from sknlpsim.news._matrix import EntityMatrix, days_of
from sknlpsim.news.affinity._base import MAX_EXACT_DOCUMENTS
from sknlpsim.news.affinity._cross_lingual import CrossLingualAffinity
from sknlpsim.news.affinity._rows import COPY_SCALES
from sknlpsim.news.features._base import Window
from sknlpsim.news.features._embeddings import EmbeddingVectorizer
from sknlpsim.news.features._sources import (
    Fitted,
    Settings,
    apply_source,
    fit_source,
    update_source,
    vector_columns,
)
from sknlpsim.news.stories._descriptions import names_in
from sknlpsim.news.stories._edges import Edges, Ends
from sknlpsim.news.stories._feed import (
    Batch,
    Feed,
    cleaned,
    find_batch,
    read_window,
    with_window,
)
from sknlpsim.news.stories._headlines import Wording, is_short, take_wording, wording_of
from sknlpsim.news.stories._link import LinkRule

# Enough edges to hold a large story together, and few enough for linear memory.
_N_NEIGHBORS = 40
_MAX_EXACT_DOCUMENTS = 5_000
_KEPT_SHARE = 2 / 3  # With more left than this, a copy costs more than it frees.
# Renewing the statistics costs as much as the window is long, so it waits until this
# share of the window is new to them. Those that wait are compared with each new article.
_WAITING_SHARE, _MAX_WAITING = 0.02, 200
# The other sources carry a corpus without names, and news opens with its subject.
_EXPECTED_WARNINGS = NoNamesWarning, LongTextWarning


class Options(NamedTuple):
    """All that the graph depends on, beside the articles."""

    source: Any
    time_scale: float | None
    window: float | None
    settings: Settings


class Graph(NamedTuple):
    """The fitted steps and the feed. Each of the affinity's rows is a node."""

    vectorizer: Any
    affinity: CrossLingualAffinity
    feed: Feed

    @property
    def window_nodes(self) -> IntArray:
        """The nodes that new articles are compared with."""
        return np.flatnonzero(np.isin(self.feed["nodes"], self.feed["rows"]))

    def window(self, edges: Edges) -> "Nodes":
        """Gather what describes the stories of the window, from all nodes' edges."""
        feed, nodes = self.feed, self.window_nodes
        return Nodes(
            rows=feed["rows"],
            similarities=edges.similarities[nodes][:, nodes],
            languages=[record["lang"] for record in feed["records"]],
            names=feed["analysis"]["names"] if feed["analysis"] else [],
            read=partial(read_window, feed, []),
            n_by_language=feed["languages"],
        )

    def read(self, X: Any) -> Articles:
        """Read other articles as the nodes were read."""
        columns = vector_columns(self.vectorizer)
        articles = read_articles(X, columns, self.feed["day_first"])
        return cleaned(articles, self.feed["boilerplate"]) if articles else articles

    def features(self, articles: Articles) -> EntityMatrix:
        """Describe such articles as the nodes are described."""
        if not articles:  # Not every transformer takes an empty list.
            return EntityMatrix((0, self.affinity.n_features_in_), languages=[])
        with unwarned(*_EXPECTED_WARNINGS):
            return apply_source(self.vectorizer, articles, as_documents=True)

    def edges(self, n_parts: int = 1) -> Edges:
        """Give the edges between the nodes, or those inside random parts of them."""
        parts = np.random.default_rng(0).integers(n_parts, size=len(self.feed["nodes"]))
        return self._edges(None, groups=parts if n_parts > 1 else None)

    def edges_of(self, nodes: IntArray) -> Edges:
        """Give only the edges that lead from some nodes."""
        return self._edges(self.affinity.neighbor_graph, rows=nodes)

    def _edges(self, whole: Callable[[], Sparse] | None, **choice: Any) -> Edges:
        ends = self._ends(self.affinity.features_, self.feed["wording"])
        graph, cosines = self.affinity.neighbor_graph(return_cosines=True, **choice)
        return Edges(graph, cosines, ends, ends, self._has_meaning, whole)

    def edges_from(self, X: Any, window: float | None) -> Edges:
        """Compare other articles with the nodes that are within `window` days."""
        features, fitted = self.features(new := self.read(X)), self.affinity.features_
        graph, cosines = self.affinity.neighbor_graph(features, return_cosines=True)
        if window is not None:
            ours = np.nan_to_num(days_of(features), nan=self.feed["clock"]["now"])
            gaps = ours.repeat(np.diff(graph.indptr)) - days_of(fitted)[graph.indices]
            graph.data[np.abs(gaps) > window] = 0
            cosines = cosines[graph.data > 0]
            graph.eliminate_zeros()
        # Names are judged for each text alone, so that it has one answer in any call.
        names = [
            names_in(new.take(np.array([row])), None, [])[0]
            if self.feed["wording"]["words"].nnz and is_short(text)
            else []
            for row, text in enumerate(new.texts)
        ]
        sources = self._ends(features, wording_of(new.texts, new.languages(), names))
        nodes = self._ends(fitted, self.feed["wording"])
        return Edges(
            graph,
            cosines,
            sources,
            nodes,
            self._has_meaning,
            self.affinity.neighbor_graph,
        )

    def derived_wording(self) -> Wording:
        """Read the wording of the nodes again, for a model that did not keep it."""
        feed, n_nodes = self.feed, len(self.feed["nodes"])
        known = np.full((3, n_nodes), "", object)
        if feed["analysis"] and feed["n_background"]:
            articles = read_window(feed, [], np.arange(len(feed["rows"])))
            parts = articles.texts, articles.languages(), feed["analysis"]["names"]
            known[:, self.window_nodes] = [np.fromiter(part, object) for part in parts]
        return wording_of(*known)

    @property
    def _has_meaning(self) -> bool:
        sources = getattr(self.vectorizer, "sources_", {}).values()
        return any(isinstance(source, EmbeddingVectorizer) for source in sources)

    def _ends(self, features: EntityMatrix, wording: Wording) -> Ends:
        days = days_of(features) * (np.nan if self.affinity.time_scale is None else 1)
        return Ends(np.asarray(features.languages), days, wording)

    def open_articles(self, window: float | None) -> IntArray:
        """Index the originals that are at most `window` days behind the feed."""
        ages = self.feed["clock"]["now"] - self.feed["days"]
        return self.feed["rows"][~(ages > (window or np.inf))]


class Nodes(NamedTuple):
    """What it takes to describe the stories of some nodes."""

    rows: IntArray  # Among all the articles that the model has seen.
    similarities: Sparse
    languages: list[str]
    names: list[list[str]]  # That each mentions.
    read: Callable[[IntArray], Articles]  # Gives some of them, in rising order.
    n_by_language: dict[str, int]  # The articles of the whole feed.


class Growth(NamedTuple):
    """A graph whose last nodes are the new originals of a batch."""

    graph: Graph
    batch: Batch
    names: list[list[str]]  # Of each original.
    edges: Edges | None  # If statistics were renewed. The nodes then are the originals.

    def weighed(
        self, rule: LinkRule, groups: IntArray
    ) -> tuple["Nodes", Sparse, Array]:
        """Give the originals, their edges' weights, and whose edges these are.

        Unless the statistics were renewed, only those of the `groups` that the new
        originals reach are needed.
        """
        graph, batch, names, edges = self
        is_near = np.ones(len(groups), bool)
        if edges is None:
            nodes = np.flatnonzero(np.isin(graph.feed["nodes"], batch.rows))
            new = nodes[len(nodes) - len(batch.unread) :]
            reached = np.append(new, graph.affinity.neighbor_graph(rows=new).indices)
            is_near = np.isin(groups, groups[np.isin(nodes, reached)])
            edges = graph.edges_of(nodes[is_near])
        similarities = edges.similarities
        weights = rule.weigh(similarities, edges.feature)
        if weights.shape[0] > len(groups):
            similarities, weights = (
                m[nodes][:, nodes] for m in (similarities, weights)
            )
        known = batch.languages, names, batch.originals, batch.feed["languages"]
        return Nodes(batch.rows, similarities, *known), weights, is_near


def grow(
    graph: Graph, new: Articles, y: Any, options: Options, may_wait: bool
) -> Growth:
    """Link new articles with their nearest in the window.

    If there are few and it `may_wait`, the statistics are not renewed for them.
    """
    window = options.window or np.inf
    batch = find_batch(
        graph.feed,
        new,
        y,
        columns=vector_columns(options.source),
        max_gap=min(COPY_SCALES * (options.time_scale or np.inf), window),
        window=window,
        settings=options.settings,
    )
    analysis, nodes = graph.feed["analysis"], graph.feed["nodes"]
    earlier = graph.window_nodes if analysis else np.empty(0, int)
    if waits := may_wait and _hardly_moves(graph, batch, options):
        vectorizer, features = graph.vectorizer, graph.features(batch.unread)
        affinity = copy(graph.affinity).append(features, max_days=options.window)
        earlier, n_background = np.arange(len(nodes)), graph.feed["n_background"]
    else:
        with unwarned(*_EXPECTED_WARNINGS):
            vectorizer, features = _vectorize(graph, batch, options)
        affinity = _affinity_for(features, graph.affinity, options)
        affinity.extend(features, earlier=earlier, max_days=options.window)
        n_background = features.background["sizes"].max() if features.background else 0
    known, n_new = analysis["names"] if analysis else [], len(batch.unread)
    tagged = features.mentions
    tagged = None if tagged is None else tagged[len(tagged) - n_new :]
    names = names_in(batch.unread, tagged, known)
    # Only likeness by spelling can rest on one word.
    texts = [text * bool(n_background) for text in batch.unread.texts]
    wording = wording_of(texts, batch.unread.languages(), names)
    feed = with_window(batch, known + names, window) | {
        "nodes": np.append(nodes[earlier], batch.rows[len(known) :]),
        "wording": take_wording(graph.feed["wording"], earlier, wording),
        "n_background": n_background,
    }
    graph = Graph(vectorizer, affinity, feed)
    if waits:
        return Growth(graph, batch, known + names, None)
    # Every rule asks for these, so a cached graph had better hold them.
    edges = graph.edges()
    edges.feature("one_word"), edges.feature("clashing_names")
    return Growth(graph, batch, known + names, edges)


def trimmed(graph: Graph, n_earlier: int) -> Graph:
    """Free the nodes of the first articles, if many of them have left the window."""
    nodes = graph.feed["nodes"]
    is_kept = nodes >= n_earlier
    is_kept[graph.window_nodes] = True
    return graph if is_kept.mean() >= _KEPT_SHARE else kept_nodes(graph, is_kept)


def kept_nodes(graph: Graph, is_kept: Array) -> Graph:
    """Free all other nodes."""
    nodes = graph.feed["nodes"]
    affinity = copy(graph.affinity).forget(np.flatnonzero(~is_kept))
    wording = take_wording(graph.feed["wording"], np.flatnonzero(is_kept))
    feed = graph.feed | {"nodes": nodes[is_kept], "wording": wording}
    return Graph(graph.vectorizer, affinity, feed)


def _hardly_moves(graph: Graph, batch: Batch, options: Options) -> bool:
    """Whether the statistics would be much the same with all that they have not seen."""
    affinity, feed = graph.affinity, graph.feed
    if not (feed["analysis"] and batch.new and tells_unseen(graph.vectorizer)):
        return False
    n_waiting = affinity.n_appended_ + len(batch.unread)
    return (
        n_waiting <= min(_WAITING_SHARE * len(feed["rows"]), _MAX_WAITING)
        and affinity.time_scale == options.time_scale
        and {*batch.unread.languages()} <= {*affinity.languages_}
    )


def _affinity_for(
    features: Sparse, earlier: CrossLingualAffinity, options: Options
) -> CrossLingualAffinity:
    # An index of rare features finds nothing among dense vectors.
    is_dense = features.nnz > np.prod(features.shape) / 2
    limit = MAX_EXACT_DOCUMENTS if is_dense else _MAX_EXACT_DOCUMENTS
    return copy(earlier).set_params(
        n_neighbors=_N_NEIGHBORS,
        approximate=features.shape[0] > limit,
        time_scale=options.time_scale,
        **options.settings,
    )


def _vectorize(graph: Graph, batch: Batch, options: Options) -> Fitted:
    """Describe the originals; the vectorizer learns from those that it has not seen."""
    arguments = batch.y, options.settings
    if graph.feed["analysis"] is None:
        return fit_source(options.source, batch.unread, *arguments, as_documents=True)
    affinity, nodes = graph.affinity, graph.window_nodes
    seen = nodes[nodes < affinity.n_samples_fit_ - affinity.n_appended_]
    window = Window(
        sparse.csr_matrix(affinity.features_),
        seen,
        slice(None),
        batch.languages[: len(seen)],
        lambda: batch.originals(np.arange(len(seen))),
    )
    unseen = batch.originals(np.arange(len(seen), len(batch.rows)))
    vectorizer, features = update_source(
        options.source, graph.vectorizer, window, unseen, *arguments, as_documents=True
    )
    features.languages, features.dates = np.array(batch.languages), batch.dates
    return vectorizer, features


def tells_unseen(source):
    return True
