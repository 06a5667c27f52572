"""Number the distinct items of long lists and arrays, without a loop in Python."""

from collections.abc import Callable, Hashable, Sequence
from itertools import count
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, Sparse, members_of

Item = TypeVar("Item", bound=Hashable)

# A product with it scatters near numbers over all 64 bits, the highest ones best.
MIXER = np.uint64(0x9E3779B97F4A7C15)


def numbered(items: Sequence[Item]) -> tuple[list[Item], IntArray]:
    """List the distinct items in order of appearance, and index each item in them."""
    seen: dict[Item, int] = {}
    first = np.fromiter(map(seen.setdefault, items, count()), np.intp, len(items))
    return list(seen), (np.cumsum(first == np.arange(len(items))) - 1)[first]


def grouped(items: Sequence[Item]) -> list[tuple[Item, IntArray]]:
    """Pair each distinct item, in order of appearance, with the rows that hold it."""
    kinds, kind = numbered(items)
    return [*zip(kinds, members_of(kind), strict=True)] if kinds else []


def where_true(test: Callable[[Any], Any], items: Sequence[Any]) -> Array:
    """Make the mask of the items that pass a test."""
    return np.fromiter(map(test, items), bool, len(items))


def pick(items: Sequence[Any], indices: IntArray) -> list[Any]:
    """Index a list by an array."""
    return [*map(items.__getitem__, indices.tolist())]


def distinct(values: Array) -> Array:
    """As ``np.unique``, which hashes integers and so takes many times as long."""
    values = np.sort(values)
    return values[run_starts(values)]


def find(values: Array, wanted: Array) -> IntArray:
    """Index each wanted value among sorted ones, or give -1."""
    if not len(values):
        return np.full(len(wanted), -1)
    places = np.searchsorted(values, wanted)
    return np.where(values.take(places, mode="clip") == wanted, places, -1)


def run_starts(values: Array) -> IntArray:
    """Index the first of each run of equal values."""
    is_first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_first[1:])
    return np.flatnonzero(is_first)


def ranges(starts: IntArray, sizes: IntArray) -> IntArray:
    """Join ``arange(start, start + size)`` for each start."""
    return (starts - (np.cumsum(sizes) - sizes)).repeat(sizes) + np.arange(sizes.sum())


def count_codes(
    rows: IntArray, codes: IntArray, n_rows: int
) -> tuple[Sparse, IntArray]:
    """Count each row's codes, in a column for each; also return the columns' codes."""
    row_bits = n_rows.bit_length()
    if len(codes) and not 0 <= codes.min() <= codes.max() < 2 ** (63 - row_bits):
        wide, ranks = np.unique(codes, return_inverse=True)
        return count_codes(rows, ranks, n_rows)[0], wide
    # One sort of the packed pairs is far quicker than an argsort of the codes.
    cells = codes << row_bits
    cells |= rows
    cells.sort()
    firsts = run_starts(cells)
    counts, cells = np.diff(firsts, append=len(cells)), cells[firsts]
    starts = run_starts(cells >> row_bits)
    rows, ends = cells & (2**row_bits - 1), np.append(starts, len(cells))
    shape, columns = (n_rows, len(starts)), cells[starts] >> row_bits
    return sparse.csc_matrix((counts, rows, ends), shape, np.float32).tocsr(), columns
