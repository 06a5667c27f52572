"""The documents that an affinity compares, and how the days between them count."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import get_config

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim._core.checks import check_number
from sknlpsim._core.numbering import MIXER

# A cell of a block passes through several arrays of 8 bytes.
_BYTES_PER_CELL = 48
# Larger blocks are no faster.
_MAX_BLOCK_CELLS = 2**22
_MAX_KEPT_CELLS = 5_000**2

# In days. Most of what is written on an event appears within a week.
TIME_SCALE = 7.0
# The same text after this many time scales is no reprint but a new event, such as a
# monthly report that is written on a template.
COPY_SCALES = 4


@dataclass(frozen=True)
class Rows:
    """Documents to compare with the fitted ones."""

    features: Sparse
    languages: IntArray  # Indices into `languages_`; its length for an unseen language.
    days: Array  # Since 1970; NaN for no date.
    own: IntArray | None  # Their own columns, if they are the fitted documents.
    identities: IntArray | None = None  # Known where distances are wanted.

    def __len__(self) -> int:
        return len(self.languages)

    def __add__(self, other: "Rows") -> "Rows":
        features = sparse.vstack(
            [self.features, other.features], "csr", self.features.dtype
        )
        languages = np.append(self.languages, other.languages)
        return Rows(features, languages, np.append(self.days, other.days), None)

    def __getitem__(self, rows: slice | IntArray | list[int]) -> "Rows":
        known = {name: part for name, part in vars(self).items() if part is not None}
        return replace(self, **{name: part[rows] for name, part in known.items()})


def identities_of(rows: Rows, fingerprints: IntArray | None) -> IntArray:
    """Hash all that is known of each row, or give 0 for an empty one without a text."""
    weights = np.random.RandomState(0).random(rows.features.shape[1])
    texts = np.zeros(len(rows)) if fingerprints is None else fingerprints
    hashes = np.zeros(len(rows), np.uint64)
    for part in (
        rows.features @ weights,
        texts,
        rows.languages,
        np.nan_to_num(rows.days),
    ):
        hashes = (
            hashes ^ hashes >> np.uint64(32) ^ part.astype(float).view(np.uint64)
        ) * MIXER
    return hashes * (np.diff(rows.features.indptr) + (fingerprints is not None) > 0)


def are_same(left: IntArray, right: IntArray) -> Array:
    """Whether two identities are those of one document."""
    return (left == right) & (left != 0)


def block_rows(n_columns: int) -> int:
    """Count the rows of a block that fits in scikit-learn's working memory."""
    cells = get_config()["working_memory"] * 2**20 // _BYTES_PER_CELL
    return max(1, int(min(cells, _MAX_BLOCK_CELLS) // max(1, n_columns)))


def fits_in_memory(n_rows: int) -> bool:
    """Whether the cosines of all pairs can be kept between two passes."""
    budget = get_config()["working_memory"] * 2**20
    return n_rows**2 <= min(budget / 32, _MAX_KEPT_CELLS)


def check_days(days: Any, name: str) -> None:
    """Require None or a positive number of days."""
    if days is not None:
        check_number(days, name, above_low=True)


def scaled_gaps(left: Array, right: Array, time_scale: float | None) -> Array | None:
    """Count the time scales between days: 0 for a missing date, None if all are."""
    if time_scale is None or np.isnan(left).all() or np.isnan(right).all():
        return None
    return np.nan_to_num(np.abs(left - right) / time_scale, copy=False)


def recency(gaps: Array) -> Array:
    """Give the factor for a cosine: 1 on the same day, and a quarter at one time scale.

    It falls more slowly than an exponential would, so that a long story stays linked.
    """
    return 1 / (1 + gaps) ** 2
