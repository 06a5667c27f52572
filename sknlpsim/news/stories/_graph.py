"""The neighbour graph of a feed's articles, which depends on no threshold."""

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
from sknlpsim.news.affinity._cross_lingual import CrossLingualAffinity
from sknlpsim.news.features._base import DocumentVectorizer
from sknlpsim.news.features._embeddings import EmbeddingVectorizer
from sknlpsim.news.features._sources import (
    apply_source,
    vector_columns,
)
from sknlpsim.news.features._union import SourceUnion
from sknlpsim.news.stories._descriptions import names_in
from sknlpsim.news.stories._edges import Edges, Ends
from sknlpsim.news.stories._feed import (
    Feed,
    cleaned,
    read_window,
)
from sknlpsim.news.stories._headlines import Wording, is_short, take_wording, wording_of

_KEPT_SHARE = 2 / 3  # With more left than this, a copy costs more than it frees.
# The other sources carry a corpus without names, and news opens with its subject.
EXPECTED_WARNINGS = NoNamesWarning, LongTextWarning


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
        with unwarned(*EXPECTED_WARNINGS):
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
        if self.affinity.n_appended_:
            features = with_unseen_hashed(features, self.vectorizer)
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


def with_unseen_hashed(features: EntityMatrix, vectorizer: Any) -> EntityMatrix:
    """Hash what the vectorizer has never seen into its columns.

    Two articles that wait can then share a new name. With random signs, and among so
    many columns, the features that meet by chance hardly count.
    """
    if features.unseen is None or not isinstance(vectorizer, DocumentVectorizer):
        return features
    cells, width = features.unseen.tocoo(), features.shape[1]
    columns, signs = np.divmod(cells.col, 2)
    values = (cells.data * (2 * signs - 1)).astype(features.dtype)
    hashed = sparse.csr_matrix((values, (cells.row, columns % width)), features.shape)
    if isinstance(vectorizer, SourceUnion):  # Its last column held their length.
        features.data[features.indices == width - 1] = 0
    joined = features + hashed
    features.data, features.indices, features.indptr = (
        joined.data,
        joined.indices,
        joined.indptr,
    )
    return features
