"""CrossLingualAffinity."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import gen_batches

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.checks import check_option
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news.affinity._base import BaseAffinity, Candidates
from sknlpsim.news.affinity._calibration import (
    Calibration,
    calibrate_cosines,
    calibration_sample,
    chance_cosines,
    cross_lingual_similarity,
    language_pair_statistics,
    local_scales,
    relative_to_best,
)
from sknlpsim.news.affinity._centring import (
    centre,
    centred_cosines,
    centred_sample,
    own_cosines,
    shared_products,
)
from sknlpsim.news.affinity._rows import (
    TIME_SCALE,
    Rows,
    block_rows,
    check_days,
    fits_in_memory,
)
from sknlpsim.news.affinity._shortlist import build_index, shortlist

_SHORTLIST_PER_NEIGHBOR, _MIN_SHORTLIST = 2, 60
# A row with its shortlist takes the memory of this many cells of a dense block.
_CELLS_PER_SHORTLIST = 4000
# So many whole rows stay in the processor's cache from one step to the next.
_CACHED_ROWS = 128


class _Block(NamedTuple):
    """Some fitted rows, compared with all or with their shortlists."""

    scales: Array
    columns: IntArray | None
    calibrated: Array


class CrossLingualAffinity(BaseAffinity):
    """Compare documents so that their languages do not count.

    For AgglomerativeClustering and the silhouette, ask for ``output="distance"``: given
    a similarity they return nonsense without an error.

    Each unit row loses its language's mean; the cosines of each pair of languages are
    brought to one level of noise; and each is judged against the two documents' best
    matches. Sparse features stay sparse. A language that `fit` did not see is compared
    as it is.

    Parameters
    ----------
    output : {"similarity", "distance"}, default="similarity"
        The similarity is 0 at or below chance, about 0.7 for a match as good as the
        documents' best, and 1 for copies. The distance is 1 minus that.
    n_neighbors : int, default=None
        If set, a sparse graph of each document and at least this many neighbours.
        Dense output is refused past 30,000 documents.
    approximate : bool, default=False
        Whether to seek neighbours only among the documents that share a rare feature,
        in linear time. It needs `n_neighbors`, and suits sparse features only.
    time_scale : float or None, default=7.0
        In days. Where both documents have a date, their cosine is divided by
        ``(1 + days apart / time_scale) ** 2``. None ignores dates.
    n_jobs : int, default=None
        Processes that compare blocks of rows. None is 1 and -1 is all cores.
    verbose : int, default=0
        Whether to show a progress bar.

    Attributes
    ----------
    languages_ : ndarray of str of shape (n_languages,)
        The fitted languages, sorted.
    n_samples_fit_ : int
        The number of fitted documents.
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

    def __init__(
        self,
        *,
        output: str = "similarity",
        n_neighbors: int | None = None,
        approximate: bool = False,
        time_scale: float | None = TIME_SCALE,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.output = output
        self.n_neighbors = n_neighbors
        self.approximate = approximate
        self.time_scale = time_scale
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _learn(self, rows: Rows, X: Any) -> Iterator[Candidates] | None:
        check_days(self.time_scale, "time_scale")
        check_option(self.approximate, "approximate", (False, True))
        if self.approximate and self.n_neighbors is None:
            raise ValueError("approximate=True needs n_neighbors.")
        self._centred = centre(rows, for_shortlists=self.approximate)
        self._index = build_index(rows.features) if self.approximate else None
        cosines = None
        if not self.approximate and fits_in_memory(len(rows)):
            cosines = own_cosines(self._centred)
        self._calibration = self._calibrate_languages(rows, cosines, X)
        if cosines is None:
            blocks = [*self._map_blocks(_scale_block, rows, "Calibrating")]
        else:
            blocks = [
                self._scaled(rows[batch], None, cosines[batch])
                for batch in gen_batches(len(rows), _CACHED_ROWS)
            ]
        self._calibration["scales"] = np.concatenate([block.scales for block in blocks])
        if cosines is None and not self.approximate:
            return None
        return self._judged(rows, blocks)

    def _calibrate_languages(
        self, rows: Rows, cosines: Array | None, X: Any
    ) -> Calibration:
        chosen = calibration_sample(rows.languages, np.diff(rows.features.indptr) > 0)
        if cosines is None:
            sample = own_cosines(centred_sample(self._centred, chosen))
        else:
            sample = cosines[chosen].take(chosen, axis=1)
        offsets, gains = language_pair_statistics(
            sample, rows.languages[chosen], len(self.languages_)
        )
        return Calibration(
            offsets=offsets,
            gains=gains,
            scales=np.empty(0),
            days=rows.days,
            time_scale=self.time_scale,
            chance_features=X.chance_features if isinstance(X, EntityMatrix) else 0,
        )

    def _scaled(self, rows: Rows, columns: IntArray | None, cosines: Array) -> _Block:
        """Calibrate cosines in place, and find how close each row's best are."""
        calibrate_cosines(cosines, rows, self._centred, self._calibration, columns)
        scales = local_scales(cosines, chance_cosines(rows, self._calibration))
        return _Block(scales, columns, cosines)

    def _judged(self, rows: Rows, blocks: list[_Block]) -> Iterator[Candidates]:
        start, fitted = 0, self._calibration["scales"]
        for scales, columns, calibrated in blocks:
            of_columns = fitted if columns is None else fitted[columns]
            values = relative_to_best(calibrated, scales, of_columns)
            yield rows[start : start + len(scales)], columns, values
            start += len(scales)

    def _uses_shortlists(self) -> bool:
        return self.approximate

    def _block_rows(self) -> int:
        return block_rows(_CELLS_PER_SHORTLIST if self._index else self.n_samples_fit_)

    def _similarities(self, rows: Rows) -> Array:
        return cross_lingual_similarity(rows, self._centred, self._calibration, None)

    def _candidates(self, rows: Rows) -> Candidates:
        columns, fitted = self._shortlist(rows), (self._centred, self._calibration)
        return rows, columns, cross_lingual_similarity(rows, *fitted, columns)

    def _shortlist(self, rows: Rows) -> IntArray | None:
        if not self._index:
            return None
        count = max(_SHORTLIST_PER_NEIGHBOR * (self.n_neighbors or 0), _MIN_SHORTLIST)
        time = self._fit_days, self._calibration["time_scale"]
        return shortlist(rows, self._index, count, *time)

    def _shares(self, row: Rows, column: int) -> tuple[IntArray, Array]:
        similarity = self._similarities(row)[0, column]
        features, products = shared_products(row, self._centred, column)
        counts = (products > 0) & (similarity > 0)
        return features[counts], similarity * products[counts] / products[counts].sum()


def _scale_block(rows: Rows, first_row: int, affinity: CrossLingualAffinity) -> _Block:
    columns = affinity._shortlist(rows)
    block = affinity._scaled(
        rows, columns, centred_cosines(rows, affinity._centred, columns)
    )
    # Whole rows are too many to keep.
    return block._replace(calibrated=np.empty(0)) if columns is None else block
