"""What is known of each edge beside its similarity, for a link rule to weigh."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import (
    Array,
    IntArray,
    Sparse,
    batches,
    row_norms,
    safe_divide,
)
from sknlpsim.news.stories._headlines import (
    Wording,
    compare_wordings,
    take_wording,
    thinness,
)

_BATCH_EDGES, _BATCH_ROWS = 2**15, 1_000
_MIN_DOUBTED = 0.4  # A weaker edge joins nothing, so its wording is not read.
_MIN_WITNESS = 0.3  # Chance reaches this similarity, which then answers no clash.
_ONE_WORD_BESIDE_MEANING = 0.35  # The other words may then be synonyms.
_ONE_WORD_ACROSS_LANGUAGES = 1.5  # The affinity has magnified what they share.
_FADES = 60  # A doubt fades at this rate as other articles resemble both its ends.


class Ends(NamedTuple):
    """The articles at one end of some edges."""

    languages: Array
    days: Array
    wording: Wording


@dataclass
class Edges:
    """From some articles to a graph's nodes. A feature has a value for each edge."""

    similarities: Sparse
    cosines: Array
    sources: Ends
    nodes: Ends
    has_meaning: bool  # Whether vectors of meaning count beside the words.
    # Gives the nodes' own similarities, unless these are they.
    graph: Callable[[], Sparse] | None = None
    _known: dict[str, Array] = field(default_factory=dict)

    def feature(self, name: str) -> Array:
        """Work out one of the features below, once."""
        if name not in self._known:
            self._known[name] = getattr(self, name)().astype(np.float32, copy=False)
        return self._known[name]

    def cosine(self) -> Array:
        """How much the two share, whatever their dates and their other matches."""
        return np.sqrt(self.cosines)

    def days_apart(self) -> Array:
        """On a scale of logarithms; 0 without both dates."""
        gaps = self.sources.days[self.rows] - self.nodes.days[self.columns]
        return np.log1p(np.abs(np.nan_to_num(gaps)))

    def same_language(self) -> Array:
        """1 or 0."""
        ours, theirs = self._languages
        return 1.0 * (ours[self.rows] == theirs[self.columns])

    def rank(self) -> Array:
        """The logarithm of the better of the ends' ranks among each other's matches."""
        values = self.similarities.data
        ahead = _n_above(self.similarities, self.rows, values)
        return np.log1p(np.minimum(ahead, _n_above(self._among, self.columns, values)))

    def shared_neighbors(self) -> Array:
        """The cosine of the ends' squared similarities to all nodes."""
        ours, theirs = self._norms
        common = self._common(slice(None), self.similarities, self._among)
        return safe_divide(common, ours[self.rows] * theirs[self.columns])

    def crowding(self) -> Array:
        """How many close matches the ends have, on a scale of logarithms."""
        ours, theirs = (np.log1p(norms**2) for norms in self._norms)
        return (ours[self.rows] + theirs[self.columns]) / 2

    def fullness(self) -> Array:
        """The crowding of the whole graph, which is low while its stories are thin."""
        value = np.mean(np.log1p(self._norms[1] ** 2))
        return np.full(self.similarities.nnz, value)

    def best_in_language(self) -> Array:
        """The similarity, over that of each end's best in the other's language."""
        values, (ours, theirs) = self.similarities.data, self._languages
        ahead = _best(self.similarities, theirs, self.rows, theirs[self.columns])
        back = _best(self._among, theirs, self.columns, ours[self.rows])
        return values / np.sqrt(ahead * np.maximum(back, values))

    def one_word(self) -> Array:
        """Whether two headlines share only one word, and no third article."""
        doubts = self._unanswered(self._doubts[0], 0)
        if not doubts.any():
            return doubts
        if self.has_meaning:
            return _ONE_WORD_BESIDE_MEANING * doubts
        return doubts * np.where(self.same_language(), 1, _ONE_WORD_ACROSS_LANGUAGES)

    def clashing_names(self) -> Array:
        """Whether two headlines name different places, say, and are in no story."""
        return self._unanswered(self._doubts[1], _MIN_WITNESS)

    @cached_property
    def rows(self) -> IntArray:
        """The source of each edge."""
        return self.similarities.tocoo(copy=False).row

    @property
    def columns(self) -> IntArray:
        """The node of each edge."""
        return self.similarities.indices

    @cached_property
    def _among(self) -> Sparse:
        return self.graph() if self.graph else self.similarities

    @cached_property
    def _languages(self) -> list[IntArray]:
        both = np.append(self.sources.languages, self.nodes.languages)
        codes = np.unique(both, return_inverse=True)[1]
        return np.split(codes, [len(self.sources.languages)])

    @cached_property
    def _norms(self) -> list[Array]:
        return [row_norms(m.power(2)) for m in (self.similarities, self._among)]

    @cached_property
    def _doubts(self) -> Array:
        """Give, for one word and for a clash, how far it holds of each edge."""
        ours, theirs = self.sources.wording, self.nodes.wording
        shape = 2, self.similarities.nnz
        if not (ours["words"].nnz and theirs["words"].nnz):
            return np.broadcast_to(np.float32(0), shape)  # It takes no memory.
        doubts = np.zeros(shape, np.float32)
        thin = np.minimum(thinness(ours)[self.rows], thinness(theirs)[self.columns])
        read = np.flatnonzero((thin > 0) & (self.similarities.data >= _MIN_DOUBTED))
        for edges in np.array_split(read, len(read) // _BATCH_EDGES + 1):
            doubts[:, edges] = thin[edges] * compare_wordings(
                take_wording(ours, self.rows[edges]),
                take_wording(theirs, self.columns[edges]),
            )
        doubts[1] *= self.same_language()  # Another language spells names otherwise.
        return doubts

    def _unanswered(self, doubts: Array, least: float) -> Array:
        if not len(edges := np.flatnonzero(doubts)):
            return doubts
        # An article that clashes with an end is no witness.
        ours = self.similarities.copy()
        ours.data *= (1 - self._doubts[1]) * (ours.data >= least)
        theirs = self._among if self.graph else ours
        left = doubts.copy()
        left[edges] *= np.exp(-_FADES * self._common(edges, ours, theirs))
        return left

    def _common(self, edges: Any, ours: Sparse, theirs: Sparse) -> Array:
        """Sum, over all nodes, the product of the ends' squared similarities to it."""
        sources, rows = np.unique(self.rows[edges], return_inverse=True)
        cells = np.ones(len(rows)), (rows, self.columns[edges])
        wanted = sparse.csr_matrix(cells, (len(sources), theirs.shape[1]))
        ours, theirs, sums = ours[sources].power(2), theirs.power(2), [np.empty(0)]
        for part in batches(len(sources), _BATCH_ROWS):
            # Adding the ones keeps the edges whose sum is 0.
            products = (ours[part] @ theirs).multiply(wanted[part]) + wanted[part]
            sums.append(products.sorted_indices().data - 1)
        return np.concatenate(sums)


def _n_above(matrix: Sparse, rows: IntArray, values: Array) -> IntArray:
    """Count the similarities in each of these rows that are above its value."""
    places = np.sort(matrix.tocoo(copy=False).row - matrix.data / 2)
    return np.searchsorted(places, rows - values / 2) - matrix.indptr[rows]


def _best(matrix: Sparse, languages: IntArray, rows: IntArray, of: IntArray) -> Array:
    """Find each of these rows' highest similarity to a node `of` a language."""
    cells, n_languages = matrix.tocoo(copy=False), np.append(languages, of).max() + 1
    best = np.zeros((matrix.shape[0], n_languages), np.float32)
    np.maximum.at(best, (cells.row, languages[cells.col]), cells.data)
    return best[rows, of]
