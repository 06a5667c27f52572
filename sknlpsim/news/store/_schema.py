"""The format of a state, which the manual declares, and a connection that knows it."""

import json
import sqlite3
from collections.abc import Iterable
from typing import Any

import numpy as np

from sknlpsim._core.arrays import IntArray

Record = dict[str, Any]

FORMAT_VERSION = 4
_APPLICATION = int.from_bytes(b"sknl")
TABLES = {
    "stories": "story INTEGER PRIMARY KEY, merged_into INTEGER, status TEXT, "
    "size INTEGER, added INTEGER, merged TEXT, headline TEXT, names TEXT, "
    "languages TEXT, first_date TEXT, last_date TEXT, central INTEGER",
    "articles": "article INTEGER PRIMARY KEY, story INTEGER, source TEXT, url TEXT, "
    "title TEXT, lang TEXT, date TEXT, strength REAL, duplicate_of INTEGER, "
    "fingerprint TEXT, id TEXT, address TEXT, outlet TEXT, taught INTEGER, "
    "arrival INTEGER",
    "settings": "name TEXT PRIMARY KEY, value",
    "model": "part TEXT PRIMARY KEY, data BLOB",
    "texts": "article INTEGER PRIMARY KEY, title TEXT, text TEXT, entities TEXT, "
    "vector BLOB, day REAL",
    "versions": "fingerprint TEXT, article INTEGER, PRIMARY KEY (fingerprint, article)",
    "removed": "fingerprint TEXT PRIMARY KEY",
    "labels": "label TEXT PRIMARY KEY, story INTEGER",
    "parted": "story INTEGER, other INTEGER, PRIMARY KEY (story, other)",
}
_TABLES_BY_FORMAT = {3: [*TABLES][:4], 4: [*TABLES]}
_POLL_SECONDS = 0.2


class Database(sqlite3.Connection):
    """A state at an address. Without one it is temporary, and does not last."""

    def __init__(self, address: str = "") -> None:
        super().__init__(address, _POLL_SECONDS, isolation_level=None, uri=True)
        self.row_factory, self.lasts = sqlite3.Row, bool(address)

    def create(self) -> None:
        """Make the tables that it lacks, within the transaction that will fill them."""
        if not self.in_transaction:
            self.execute("BEGIN")
        for table, columns in TABLES.items():
            self.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
        for column in "story", "id", "address":
            self.execute(f"CREATE INDEX articles_by_{column} ON articles ({column})")
        self.execute(f"PRAGMA application_id = {_APPLICATION}")
        self.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def format(self, name: str) -> int:
        """Give its format, or 0 if it is empty; refuse any other database."""
        if not (kinds := self.mapping("SELECT name, type FROM sqlite_master")):
            return 0
        [version] = self.column("PRAGMA user_version")
        is_ours = self.column("PRAGMA application_id") == [_APPLICATION]
        if is_ours and version > FORMAT_VERSION:
            raise ValueError(
                f"{name} has format {version}, of a later release of sknlpsim; this "
                f"one reads up to format {FORMAT_VERSION}. Upgrade sknlpsim."
            )
        tables = _TABLES_BY_FORMAT.get(version, [""])
        if not is_ours or any(kinds.get(table) != "table" for table in tables):
            raise ValueError(f"{name} is no state of 'sknlpsim cluster'.")
        if "trigger" in kinds.values():
            raise ValueError(f"{name} holds a trigger, which is code. Drop it.")
        return version

    def rows(self, statement: str, *values: Any) -> list[Any]:
        """Run a statement, and give the rows that it finds."""
        return self.execute(statement, [*map(storable, values)]).fetchall()

    def column(self, query: str, *values: Any) -> list[Any]:
        """Give the values of a query for one column."""
        return [row[0] for row in self.rows(query, *values)]

    def mapping(self, query: str) -> dict[Any, Any]:
        """Give the values of a query's second column by those of its first."""
        return dict(map(tuple, self.execute(query)))

    def put(self, table: str, **row: Any) -> None:
        """Enter a row, in place of one with its key."""
        names, places = ", ".join(row), ", ".join("?" * len(row))
        self.rows(f"REPLACE INTO {table} ({names}) VALUES ({places})", *row.values())

    def update(self, table: str, **columns: Iterable[Any]) -> None:
        """Set whole columns, of which the first is the key; write only what differs."""
        names, places = ", ".join(columns), ", ".join("?" * len(columns))
        new = ", ".join(f"excluded.{name}" for name in columns)
        self.executemany(
            f"INSERT INTO {table} ({names}) VALUES ({places}) "
            f"ON CONFLICT ({next(iter(columns))}) "
            f"DO UPDATE SET ({names}) = ({new}) WHERE ({names}) IS NOT ({new})",
            zip(*columns.values(), strict=True),
        )

    def setting(self, name: str, default: Any = None) -> Any:
        """Read a setting."""
        found = self.column("SELECT value FROM settings WHERE name = ?", name)
        return json.loads(found[0]) if found else default

    def put_settings(self, **settings: Any) -> None:
        """Write some settings."""
        self.update("settings", name=settings, value=map(as_json, settings.values()))

    def article_numbers(self) -> IntArray:
        """List the number of each of the model's articles."""
        rows = self.execute("SELECT article FROM articles ORDER BY arrival")
        return np.array([number for (number,) in rows], int)


def storable(value: Any) -> Any:
    """Spell out a lone surrogate, which SQLite does not take."""
    is_text = isinstance(value, str)
    return value.encode(errors="backslashreplace").decode() if is_text else value


def as_json(value: Any) -> str:
    """Write lists, arrays and numbers so that SQLite's own functions read them too."""
    text = json.dumps(value, ensure_ascii=False, default=lambda array: array.tolist())
    return storable(text)


def iso_dates(dates: Any) -> list[str | None]:
    """Write datetime64s in UTC."""
    written = np.datetime_as_string(dates, "s", "UTC").tolist()
    return [None if date == "NaT" else date for date in written]


def as_moments(dates: Any) -> Any:
    """Undo `iso_dates`."""
    return np.array([date and date.removesuffix("Z") for date in dates], "M8[s]")
