"""Tell which column of a table holds each field of a document."""

import re
import reprlib
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

from sknlpsim._core.checks import is_missing

_MAX_LISTED = 100
# What exports call a field, without the marks between words.
_USUAL_NAMES = {
    "text": "content body article articlebody articletext bodytext fulltext review "
    "reviewtext reviewbody comment",
    "title": "headline",
    "date": "published publishedat publisheddate publishdate publicationdate pubdate "
    "datepublished datetime timestamp createdat",
}


class ColumnKey(str):
    """A column's name as it is compared."""

    written: str


@lru_cache(maxsize=1024, typed=True)
def column_key(name: object) -> ColumnKey:
    """Reduce a column's name to what is compared."""
    key = ColumnKey(str(name).strip().casefold())
    key.written = str(name).strip()
    return key


def names_for(field: str, keys: Iterable[str]) -> list[str]:
    """Find a field's own name among columns, or else its usual ones."""
    if field in (keys := [*dict.fromkeys(keys)]):
        return [field]
    usual = _USUAL_NAMES.get(field, "").split()
    return [key for key in keys if re.sub("[ _-]", "", key) in usual]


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

    def is_header(self, keys: Collection[str]) -> bool:
        """Whether these names hold the text; a feed of headlines has only titles."""
        has_title = not self.named["text"] and self.find("title", keys)
        return bool(self.find("text", keys) or has_title)

    def is_guess(self, keys: Collection[str]) -> bool:
        """Whether the text is missing under its own name."""
        return column_key(self.text) not in keys

    def choose(self, keys: Collection[str], where: str) -> dict[str, str]:
        """Give each field its column, if it has one."""
        chosen = {}
        for field in self.named:
            if len(found := self.find(field, keys)) > 1:
                raise ValueError(
                    f"{where}: {found[0]!r} and {found[1]!r} may both be the {field}. "
                    f"Name one with --{field}-column."
                )
            if found:
                chosen[field] = found[0]
        return chosen

    def check(self, keys: Collection[str], where: str) -> None:
        """Refuse a table that lacks the text, or a column that was named."""
        required = [*filter(None, self.named.values()), *self.others]
        absent = [name for name in required if column_key(name) not in keys]
        if absent := [self.text] * (not self.is_header(keys)) + absent:
            raise no_such_column(where, absent[0], sorted(keys))


def no_such_column(where: str, column: str, present: Iterable[Any]) -> ValueError:
    """The error for a missing column, which lists those that are there."""
    names = [str(name) for name in present if not is_missing(name)]
    listed = ", ".join(map(reprlib.repr, names[:_MAX_LISTED])) or "none"
    return ValueError(f'{where} has no "{column}"; its columns are {listed}.')
