"""Tell which column of a table holds each field of a document."""

import reprlib
from collections.abc import Collection, Iterable
from typing import Any

from sknlpsim._core.checks import is_missing
from sknlpsim._core.messages import option
from sknlpsim.text._fields import column_key, names_for, one_each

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

    def used(self, names: Iterable[Any]) -> set[str]:
        """The columns among these that are read as a field, or were asked for."""
        keys = [*map(column_key, names)]
        fields = (key for field in self.named for key in self.find(field, keys))
        return {*fields, *map(column_key, self.others)}

    def is_header(self, keys: Collection[str]) -> bool:
        """Whether these names hold the text; a feed of headlines has only titles."""
        has_title = not self.named["text"] and self.find("title", keys)
        return bool(self.find("text", keys) or has_title)

    def is_guess(self, keys: Collection[str]) -> bool:
        """Whether the text is missing under its own name."""
        return column_key(self.text) not in keys

    def choose(self, keys: Collection[str], where: str) -> dict[str, str]:
        """Give each field its column, if it has one."""
        found = {field: self.find(field, keys) for field in self.named}
        return one_each(found, where, name_the_column)

    def check(self, keys: Collection[str], where: str) -> None:
        """Refuse a table that lacks the text, or a column that was named."""
        required = [*filter(None, self.named.values()), *self.others]
        absent = [name for name in required if column_key(name) not in keys]
        if absent := [self.text] * (not self.is_header(keys)) + absent:
            raise no_such_column(where, absent[0], sorted(keys))


def name_the_column(field: str) -> str:
    """Tell a reader of files how to choose a field's column."""
    return f"Name the column to read with {option(f'{field}_column')}."


def no_such_column(where: str, column: str, present: Iterable[Any]) -> ValueError:
    """The error for a missing column, which lists those that are there."""
    names = [str(name) for name in present if not is_missing(name)]
    listed = ", ".join(map(reprlib.repr, names[:_MAX_LISTED])) or "none"
    return ValueError(f'{where} has no "{column}"; its columns are {listed}.')
