"""The documents that an affinity compares, and how the days between them count."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import get_config

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim._core.checks import check_number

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

    def __len__(self) -> int:
        return len(self.languages)

    def __getitem__(self, rows: slice | IntArray | list[int]) -> "Rows":
        own = None if self.own is None else self.own[rows]
        return Rows(self.features[rows], self.languages[rows], self.days[rows], own)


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
