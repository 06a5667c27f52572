"""CrossLingualAffinity."""

import reprlib
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import Array, IntArray, batches
from sknlpsim._core.checks import check_count, check_option
from sknlpsim._core.estimator import atomic
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news.affinity._base import BaseAffinity, Candidates, nearest
from sknlpsim.news.affinity._calibration import (
    Calibration,
    best_matches,
    calibrate,
    language_gains,
    local_scales,
    worth_of_two_words,
)
from sknlpsim.news.affinity._centring import (
    Centred,
    centre,
    centred_cosines,
    own_cosines,
    shared_products,
    take_terms,
    with_more,
)
from sknlpsim.news.affinity._links import (
    Block,
    Links,
    both_ways,
    extended,
    joined_edges,
    links_among,
    links_within,
    no_links,
)
from sknlpsim.news.affinity._rows import (
    TIME_SCALE,
    Rows,
    block_rows,
    check_days,
    fits_in_memory,
    recency,
    scaled_gaps,
)
from sknlpsim.news.affinity._shortlist import Index, build_index, shortlist
from sknlpsim.text._dates import as_dates

# The index ranks only roughly, so more candidates are compared than are kept.
_SHORTLIST_PER_NEIGHBOR, _MIN_SHORTLIST = 3, 60
# A row with its shortlist takes the memory of this many cells of a dense block.
_CELLS_PER_SHORTLIST = 4000
_BATCH_EDGES = 2**16


class CrossLingualAffinity(BaseAffinity):
    """Compare documents so that their languages do not count.

    Choose `output` by the next step. A Pipeline that would take a similarity for a
    distance, or the reverse, is refused.

    It subtracts from each document the mean of its language, and takes cosines. Those
    between two languages are raised, to make up for what translation loses. Each is
    then judged against the best matches that the two documents have. With this
    library's vectorizers the means start from ordinary text, so a few documents are
    enough. Sparse features stay sparse. Nothing is subtracted from a document in a
    language that `fit` did not see.

    Parameters
    ----------
    output : {"similarity", "distance", "kernel"}, default="similarity"
        The similarity is 0 at or below chance, about 0.7 for a match as good as the
        documents' best, and 1 for copies. The distance is 1 minus that. The kernel is
        the nearest positive semidefinite matrix, for up to 10,000 documents.
    n_neighbors : int, default=None
        If set, a sparse graph of each document and at least this many neighbours.
        Dense output is refused past 30,000 documents.
    approximate : bool, default=False
        Whether to seek neighbours only among the documents that share a rare feature,
        in linear time. It needs `n_neighbors`, and suits sparse features only.
    time_scale : float or None, default=7.0
        In days. Where both documents have a date, their cosine is divided by
        ``(1 + days apart / time_scale) ** 2``. None ignores dates.
    relative : bool, default=True
        Whether to judge each pair against the best matches that its documents have,
        which suits clustering. With False, a document's best match scores low if it is
        poor: about 0.25 for one name in common, and from 0.3 to 0.8 for one event.
    n_jobs : int, default=None
        Processes that compare blocks of rows. None is 1 and -1 is all cores.
    verbose : int, default=0
        Whether to show a progress bar.

    Attributes
    ----------
    languages_ : ndarray of str of shape (n_languages,)
        The fitted languages, sorted.
    features_ : EntityMatrix of shape (n_fitted, n_features)
        The fitted documents, with their languages and dates.
    n_samples_fit_ : int
        The number of fitted documents.
    n_appended_ : int
        How many of them, the last, came by :meth:`append` and count in no statistic.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    The first two columns only tell the language, and outweigh the rest.

    >>> from sknlpsim import CrossLingualAffinity
    >>> from sknlpsim.news import EntityMatrix
    >>> rows = [[3, 0, 2, 0], [3, 0, 0, 2], [0, 3, 2, 0], [0, 3, 0, 2]]
    >>> X = EntityMatrix(rows * 5, languages=["en", "en", "es", "es"] * 5)
    >>> similarity = CrossLingualAffinity().fit_transform(X)
    >>> bool(similarity[0, 2] > similarity[0, 1])
    True
    """

    n_appended_: int
    _centred: Centred
    _calibration: Calibration
    _index: Index | None
    _links: Links | None = None

    def __init__(
        self,
        *,
        output: str = "similarity",
        n_neighbors: int | None = None,
        approximate: bool = False,
        time_scale: float | None = TIME_SCALE,
        relative: bool = True,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.output = output
        self.n_neighbors = n_neighbors
        self.approximate = approximate
        self.time_scale = time_scale
        self.relative = relative
        self.n_jobs = n_jobs
        self.verbose = verbose

    @atomic
    def extend(
        self, X: Any, *, earlier: Any = (), max_days: float | None = None
    ) -> Self:
        """Fit on a growing collection, and compare only its new documents.

        It needs `n_neighbors`. The edges between earlier documents are kept.

        Parameters
        ----------
        X : EntityMatrix of shape (n_earlier + n_new, n_features)
            The earlier documents and then the new ones. The columns may have changed.
        earlier : array-like of int of shape (n_earlier,), default=()
            Their rows in the last call, in rising order. The others are dropped.
        max_days : float, default=None
            New edges span at most so many days.

        Returns
        -------
        self : CrossLingualAffinity
            The fitted affinity.
        """
        check_count(self.n_neighbors, "n_neighbors")
        check_days(max_days, "max_days")
        known = self._grown() if len(earlier) else no_links()
        self._measure(rows := self._keep(X), X)
        kept = np.flatnonzero(np.isin(np.arange(len(known["best"])), earlier))
        if len(kept) > len(rows) or not np.array_equal(kept, earlier):
            raise ValueError(
                "earlier must list rows of the last call in rising order, one for each "
                f"of the first rows of X; got {reprlib.repr(earlier)}."
            )
        self._links = self._linked(links_among(known, kept), max_days)
        self._calibration["scales"] = self._scales(self._links["best"])
        return self

    @atomic
    def append(self, X: Any, *, max_days: float | None = None) -> Self:
        """Link a few more documents to the graph. The statistics stay as they are.

        Parameters
        ----------
        X : EntityMatrix of shape (n_new, n_features)
            The new documents, in the fitted columns and languages.
        max_days : float, default=None
            As for :meth:`extend`.

        Returns
        -------
        self : CrossLingualAffinity
            The larger affinity.
        """
        check_days(max_days, "max_days")
        known, new = self._grown(), self._rows(X)
        if (new.languages == len(self.languages_)).any():
            raise ValueError("X has a language that is not fitted; use extend.")
        self._hold(self._fitted + new)
        self.n_appended_ += len(new)
        self._centred = with_more(self._centred, new, self._fit_features)
        least = worth_of_two_words(new.features, self._centred["means"])
        self._calibration = self._calibration | {
            "two_words": np.append(self._calibration["two_words"], least),
            "days": self._fit_days,
        }
        self._links = self._linked(known, max_days)
        # A further match can only raise an earlier document's scale.
        least = np.append(self._calibration["scales"] ** 2, least)
        scales = local_scales(self._links["best"], least, self._calibration)
        self._calibration["scales"] = scales
        return self

    def neighbor_graph(
        self,
        X: Any = None,
        *,
        rows: Any = None,
        groups: Any = None,
        return_cosines: bool = False,
    ) -> Any:
        """Give the edges that :meth:`extend` has found, or those of other documents.

        Parameters
        ----------
        X : EntityMatrix of shape (n_documents, n_features), default=None
            Documents to link with their nearest fitted ones. None links those with
            each other: symmetrically, and without a diagonal.
        rows : array-like of int, default=None
            If given without `X`, the other rows are left empty.
        groups : array-like of shape (n_fitted,), default=None
            If given without `X`, only the edges inside each group are kept, and they
            are judged as if that group were all the documents.
        return_cosines : bool, default=False
            Whether to give the cosines too.

        Returns
        -------
        similarities : CSR matrix of shape (n_documents, n_fitted)
            With sorted columns.
        cosines : ndarray of shape (similarities.nnz,)
            Each edge's cosine, evened out for the languages but for nothing else.
        """
        check_is_fitted(self)
        sources = self._fitted if X is None else self._rows(X)
        if X is None:
            links, scales = self._grown(), self._calibration["scales"]
            if groups is not None:
                links = links_within(links, np.asarray(groups))
                scales = self._scales(links["best"])
            is_wanted = None if rows is None else np.isin(np.arange(len(scales)), rows)
            graph, calibrated = both_ways(links, scales, is_wanted)
        else:
            blocks = self._map_blocks(_edges_block, sources, "Finding neighbours")
            graph, calibrated = joined_edges(blocks, self.n_samples_fit_)
        if not return_cosines:
            return graph
        cells, time_scale = graph.tocoo(copy=False), self._calibration["time_scale"]
        for part in batches(graph.nnz, _BATCH_EDGES):
            days = sources.days[cells.row[part]], self._fit_days[cells.col[part]]
            if (gaps := scaled_gaps(*days, time_scale)) is not None:
                calibrated[part] /= recency(gaps)
        return graph, np.minimum(calibrated, 1, out=calibrated)

    @atomic
    def forget(self, rows: Any) -> Self:
        """Drop some fitted documents and their edges. The statistics stay as they are.

        Parameters
        ----------
        rows : array-like of int of shape (n_dropped,)
            The documents to drop. The later ones move up.

        Returns
        -------
        self : CrossLingualAffinity
            The smaller affinity.
        """
        check_is_fitted(self)
        left = np.delete(np.arange(self.n_samples_fit_), rows)
        settled = left[left < self.n_samples_fit_ - self.n_appended_]
        self.n_appended_ = len(left) - len(settled)
        self._hold(kept := self._fitted[left])
        self._centred = self._centred | {
            "features": kept.features,
            "terms": take_terms(self._centred["terms"], left),
            "dense_features": self._centred["dense_features"][left],
        }
        self._calibration = self._calibration | {
            "scales": self._calibration["scales"][left],
            "two_words": self._calibration["two_words"][left],
            "days": kept.days,
        }
        if self._index:
            self._index = self._index | {
                "postings": self._index["postings"][:, settled]
            }
        self._links = self._links and links_among(self._links, left)
        return self

    @property
    def features_(self) -> EntityMatrix:
        features = EntityMatrix(self._fit_features)
        features.languages = self.languages_[self._fit_languages]
        features.dates = as_dates(self._fit_days)
        return features

    def _grown(self) -> Links:
        if self._links is None:
            raise ValueError("This affinity holds no graph; begin one with extend.")
        return self._links

    def _learn(self, rows: Rows, X: Any) -> Iterator[Candidates] | None:
        self._measure(rows, X)
        is_kept = self.approximate or fits_in_memory(len(rows))
        blocks, best = [], []
        for block in self._compare_fitted(0):
            best.append(best_matches(block.calibrated))
            if is_kept:
                blocks.append(block)
        self._calibration["scales"] = self._scales(np.vstack(best))
        return self._judged(blocks) if is_kept else None

    def _measure(self, rows: Rows, X: Any) -> None:
        """Learn all but the documents' scales."""
        check_days(self.time_scale, "time_scale")
        check_option(self.approximate, "approximate", (False, True))
        check_option(self.relative, "relative", (False, True))
        if self.approximate and self.n_neighbors is None:
            raise ValueError("approximate=True needs n_neighbors.")
        background = X.background if isinstance(X, EntityMatrix) else None
        self._centred = centre(
            rows, self.languages_, background, for_shortlists=self.approximate
        )
        self._links, self.n_appended_ = None, 0
        self._index = build_index(rows.features) if self.approximate else None
        self._calibration = Calibration(
            gains=language_gains(self._centred["means"]),
            scales=np.empty(0),
            two_words=worth_of_two_words(rows.features, self._centred["means"]),
            days=rows.days,
            time_scale=self.time_scale,
            is_relative=bool(self.relative),
        )

    def _linked(self, known: Links, max_days: float | None) -> Links:
        blocks = self._compare_fitted(len(known["best"]))
        return extended(known, blocks, self._fit_days, max_days, self.n_neighbors or 0)

    def _scales(self, best: Array) -> Array:
        return local_scales(best, self._calibration["two_words"], self._calibration)

    def _derive_stale(self) -> None:
        super()._derive_stale()
        if hasattr(self, "_calibration"):
            worths = worth_of_two_words(self._fit_features, self._centred["means"])
            self._calibration["two_words"] = worths

    def _compare_fitted(self, start: int) -> Iterator[Block]:
        """Compare the fitted rows from `start` on with all, or their shortlists."""
        rows = self._fitted
        if start or self.approximate or not fits_in_memory(len(rows)):
            yield from self._map_blocks(
                _compare_block, np.arange(start, len(rows)), "Comparing"
            )
            return
        for cosines in own_cosines(self._centred):
            own = rows[start : (start := start + len(cosines))]
            yield self._calibrated(own, None, cosines)

    def _calibrated(
        self, rows: Rows, columns: IntArray | None, cosines: Array
    ) -> Block:
        calibrate(cosines, rows, self._centred, self._calibration, columns)
        return Block(columns, cosines)

    def _judged(self, blocks: list[Block]) -> Iterator[Candidates]:
        start, scales = 0, self._calibration["scales"]
        for block in blocks:
            own = np.arange(start, start := start + len(block.calibrated))
            yield own, block.columns, block.relative(scales[own], scales)

    def _uses_shortlists(self) -> bool:
        return self.approximate

    def _block_rows(self) -> int:
        return block_rows(_CELLS_PER_SHORTLIST if self._index else self.n_samples_fit_)

    def _compared(self, rows: Rows, columns: IntArray | None) -> Block:
        cosines = centred_cosines(rows, self._centred, columns)
        return self._calibrated(rows, columns, cosines)

    def _relative(self, rows: Rows, block: Block) -> Array:
        least = worth_of_two_words(rows.features, self._centred["means"])
        own = local_scales(best_matches(block.calibrated), least, self._calibration)
        return block.relative(own, self._calibration["scales"])

    def _similarities(self, rows: Rows) -> Array:
        return self._relative(rows, self._compared(rows, None))

    def _candidates(self, rows: Rows) -> Candidates:
        block = self._compared(rows, self._shortlist(rows))
        return rows.own, block.columns, self._relative(rows, block)

    def _shortlist(self, rows: Rows) -> IntArray | None:
        if not self._index:
            return None
        count = max(_SHORTLIST_PER_NEIGHBOR * (self.n_neighbors or 0), _MIN_SHORTLIST)
        gains, time_scale = self._calibration["gains"], self._calibration["time_scale"]
        return shortlist(rows, self._index, count, self._fitted, gains, time_scale)

    def _shares(self, row: Rows, column: int) -> tuple[IntArray, Array]:
        similarity = self._similarities(row)[0, column]
        features, products = shared_products(row, self._centred, column)
        counts = (products > 0) & (similarity > 0)
        return features[counts], similarity * products[counts] / products[counts].sum()


def _compare_block(own: IntArray, first: int, affinity: CrossLingualAffinity) -> Block:
    rows = affinity._fitted[own]
    return affinity._compared(rows, affinity._shortlist(rows))


def _edges_block(
    rows: Rows, first: int, affinity: CrossLingualAffinity
) -> tuple[IntArray, Array, Array]:
    listed, cosines = block = affinity._compared(rows, affinity._shortlist(rows))
    similarities = affinity._relative(rows, block)
    places, similarities = nearest(None, None, similarities, affinity.n_neighbors or 0)
    columns = places if listed is None else np.take_along_axis(listed, places, 1)
    return columns, similarities, np.take_along_axis(cosines, places, 1)
