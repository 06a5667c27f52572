"""The documents that an affinity compares, a block at a time."""

from dataclasses import dataclass

from sklearn import get_config

from sknlpsim._typing import Array, IntArray, Sparse

# A cell of a block passes through several arrays of 8 bytes.
_BYTES_PER_CELL = 48
# Larger blocks are no faster.
_MAX_BLOCK_CELLS = 2**22
_MAX_KEPT_CELLS = 5_000**2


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
