"""Find a table's header, and the column of each field of a document."""

import reprlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any

from sknlpsim._core.checks import is_missing
from sknlpsim.text._fields import column_key, names_for

# Where a row stands, and its cells by their columns' names in lower case.
Row = tuple[str, dict[Any, Any]]
Cells = Sequence[Any]

HEADER_ROWS = 100
_TITLE_ROWS = 2
_MAX_LISTED = 100


class Columns:
    """The columns that were asked for: by field, a name, or None for a usual one."""

    def __init__(self, named: dict[str, str | None], others: Collection[str]) -> None:
        self.named, self.others = named, others
        self.text = named["text"] or "text"

    def find(self, field: str, keys: Collection[str]) -> list[str]:
        """List the columns that may hold a field."""
        if field not in self.named:
            return []
        if (name := self.named[field]) is None:
            return names_for(field, keys)
        return [column_key(name)] * (column_key(name) in keys)

    def used(self, keys: Collection[str]) -> set[str]:
        """The columns among these that are read as a field, or were asked for."""
        fields = (key for field in self.named for key in self.find(field, keys))
        return {*fields, *map(column_key, self.others)}

    def is_header(self, keys: Collection[str]) -> bool:
        """Whether these names hold the text; a feed of headlines has only titles."""
        has_title = not self.named["text"] and self.find("title", keys)
        return bool(self.find("text", keys) or has_title)

    def is_guess(self, header: Cells) -> bool:
        """Whether the text is missing under its own name."""
        return column_key(self.text) not in map(column_key, header)

    def check(self, keys: Collection[str], where: str) -> None:
        """Refuse a table that lacks the text, or a column that was named."""
        required = [*filter(None, self.named.values()), *self.others]
        absent = [name for name in required if column_key(name) not in keys]
        if absent := [self.text] * (not self.is_header(keys)) + absent:
            raise _no_such_column(where, absent[0], sorted(keys))

    def header_index(self, top: Sequence[Cells]) -> int | None:
        """Find the first row that names the text, and is no row of a table above it.

        So it follows a blank row or narrower ones, or in one column at most a title.
        """
        widths, guesses = [*map(width, top)], []
        for index, cells in enumerate(top):
            if not self.is_header([*map(column_key, cells)]):
                continue
            is_apart = not index or not widths[index - 1]
            is_titled = index <= _TITLE_ROWS and [*filter(None, cells)] == [self.text]
            if is_apart or is_titled or max(widths[:index]) < widths[index]:
                if not self.is_guess(cells):
                    return index
                # "Review", alone above a wider row, is a title.
                if widths[index] > 1 or max(widths[index : index + 3]) == 1:
                    guesses.append(index)
        return guesses[0] if guesses else None

    def no_header(self, top: Sequence[Cells], name: str) -> ValueError:
        """The error for a table without the text; its widest row may be its header."""
        return _no_such_column(name, self.text, max(top[:10], key=width))

    def name_cells(
        self, header: Cells, rows: Iterable[tuple[str, Cells]], name: str
    ) -> Iterator[Row]:
        """Name the cells of the rows that are not blank."""
        keys, seen = [*map(column_key, header)], Counter[str]()
        used = self.used(keys)
        for index, key in enumerate(keys):
            seen[key] += 1
            if key in used and seen[key] > 1:
                raise ValueError(
                    f"{name}: the columns {keys.index(key) + 1} and {index + 1} are "
                    f"both called {key.written!r}. Rename the one that is not meant."
                )
            if key and seen[key] > 1:
                keys[index] = column_key(f"{key.written} ({seen[key]})")
        for where, cells in rows:
            if not all(map(is_missing, cells)) or len(cells) == len(keys) == 1:
                yield where, dict(zip(keys, chain(cells, repeat("")), strict=False))


def width(cells: Cells) -> int:
    """Count the cells that hold something."""
    return len(cells) - sum(map(is_missing, cells))


def _no_such_column(where: str, column: str, present: Iterable[Any]) -> ValueError:
    names = [str(name) for name in present if not is_missing(name)]
    listed = ", ".join(map(reprlib.repr, names[:_MAX_LISTED])) or "none"
    return ValueError(f'{where} has no "{column}"; its columns are {listed}.')
