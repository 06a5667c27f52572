"""Find a table's header, and name the cells under it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any

from sknlpsim._core.checks import is_missing
from sknlpsim.io._columns import Columns, no_such_column
from sknlpsim.text._fields import column_key

# Where a row stands, and its cells by their columns' names in lower case.
Row = tuple[str, dict[Any, Any]]

HEADER_ROWS = 100
_TITLE_ROWS = 2


def width(cells: Sequence[Any]) -> int:
    """Count the cells that hold something."""
    return sum(not is_missing(cell) for cell in cells)


def header_index(top: Sequence[Sequence[Any]], columns: Columns) -> int | None:
    """Find the first row that names the text, and that is no row of a table above it.

    So it follows a blank row or narrower ones, or in one column at most a title.
    """
    widths, guesses = [*map(width, top)], []
    for index, cells in enumerate(top):
        if not columns.is_header(keys := [*map(column_key, cells)]):
            continue
        is_apart = not index or not widths[index - 1]
        is_titled = index <= _TITLE_ROWS and [*filter(None, cells)] == [columns.text]
        if is_apart or is_titled or max(widths[:index]) < widths[index]:
            if not columns.is_guess(keys):
                return index
            # "Review", alone above a wider row, is a title.
            if widths[index] > 1 or max(widths[index : index + 3]) == 1:
                guesses.append(index)
    return guesses[0] if guesses else None


def no_header(name: str, top: Sequence[Sequence[Any]], columns: Columns) -> ValueError:
    """The error for a table without the text, whose header is likely its widest row."""
    return no_such_column(name, columns.text, max(top[:10], key=width))


def named_rows(
    header: Sequence[Any],
    rows: Iterable[tuple[str, Sequence[Any]]],
    columns: Columns,
    name: str,
) -> Iterator[Row]:
    """Name the cells of the rows that are not blank."""
    keys, used, seen = [*map(column_key, header)], columns.used(header), Counter[str]()
    for index, key in enumerate(keys):
        seen[key] += 1
        if key in used and seen[key] > 1:
            raise ValueError(
                f"{name}: the columns {keys.index(key) + 1} and {index + 1} are both "
                f"called {key.written!r}. Rename the one that is not meant."
            )
        if key and seen[key] > 1:
            keys[index] = column_key(f"{key.written} ({seen[key]})")
    for where, cells in rows:
        if width(cells) or len(cells) == len(keys) == 1:
            yield where, dict(zip(keys, chain(cells, repeat("")), strict=False))
