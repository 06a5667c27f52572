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

# Enough edges to hold a large story together, and few enough for linear memory.
_N_NEIGHBORS = 40
_MAX_EXACT_DOCUMENTS = 5_000
_KEPT_SHARE = 2 / 3  # With more left than this, a copy costs more than it frees.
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
        ends = self._ends(self.affinity.features_, self.feed["wording"])
        parts = np.random.default_rng(0).integers(n_parts, size=len(ends.days))
        graph, cosines = self.affinity.neighbor_graph(
            groups=parts if n_parts > 1 else None, return_cosines=True
        )
        return Edges(graph, cosines, ends, ends, self._has_meaning)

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
    """A graph whose nodes are the originals of a batch."""

    graph: Graph
    batch: Batch
    edges: Edges
    names: list[list[str]]

    @property
    def nodes(self) -> Nodes:
        """All the nodes, those that have already left the window too."""
        batch, similarities = self.batch, self.edges.similarities
        known = batch.languages, self.names, batch.originals, batch.feed["languages"]
        return Nodes(batch.rows, similarities, *known)


def grow(graph: Graph, new: Articles, y: Any, options: Options) -> Growth:
    """Link new articles with their nearest in the window, and judge all links anew."""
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
    with unwarned(*_EXPECTED_WARNINGS):
        vectorizer, features = _vectorize(graph, batch, options)
    analysis = graph.feed["analysis"]
    known = analysis["names"] if analysis else []
    tagged = None if features.mentions is None else features.mentions[len(known) :]
    names = known + names_in(batch.unread, tagged, known)
    # An index of rare features finds nothing among dense vectors.
    is_dense = features.nnz > np.prod(features.shape) / 2
    limit = MAX_EXACT_DOCUMENTS if is_dense else _MAX_EXACT_DOCUMENTS
    affinity = copy(graph.affinity).set_params(
        n_neighbors=_N_NEIGHBORS,
        approximate=features.shape[0] > limit,
        time_scale=options.time_scale,
        **options.settings,
    )
    earlier = graph.window_nodes if analysis else np.empty(0, int)
    affinity.extend(features, earlier=earlier, max_days=options.window)
    feed = with_window(batch, names, window)
    feed["n_background"] = (
        features.background["sizes"].max() if features.background else 0
    )
    # Only likeness by spelling can rest on one word.
    texts = [text * bool(feed["n_background"]) for text in batch.unread.texts]
    wording = wording_of(texts, batch.unread.languages(), names[len(known) :])
    feed["wording"] = take_wording(graph.feed["wording"], earlier, wording)
    graph = Graph(vectorizer, affinity, feed)
    # Every rule asks for these, so a cached graph had better hold them.
    edges = graph.edges()
    edges.feature("one_word"), edges.feature("clashing_names")
    return Growth(graph, batch, edges, names)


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


def _vectorize(graph: Graph, batch: Batch, options: Options) -> Fitted:
    """Describe the originals; the vectorizer learns from those that are new."""
    arguments = batch.unread, batch.y, options.settings
    if graph.feed["analysis"] is None:
        return fit_source(options.source, *arguments, as_documents=True)
    n_read = len(graph.feed["rows"])
    window = Window(
        sparse.csr_matrix(graph.affinity.features_),
        graph.window_nodes,
        slice(None),
        batch.languages[:n_read],
        lambda: batch.originals(np.arange(n_read)),
    )
    vectorizer, features = update_source(
        options.source, graph.vectorizer, window, *arguments, as_documents=True
    )
    features.languages, features.dates = np.array(batch.languages), batch.dates
    return vectorizer, features
