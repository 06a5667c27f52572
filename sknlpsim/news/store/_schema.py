"""The format of a state, which the manual declares, and how rows are written to it."""

import json
from sqlite3 import Connection as Database
from typing import Any

import numpy as np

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
_INDEXED = "story", "id", "address"
LISTS = "merged", "names", "languages"  # The columns of stories that hold JSON.


def create(database: Database) -> None:
    """Make the tables that a database lacks."""
    for table, columns in TABLES.items():
        database.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
    for column in _INDEXED:
        database.execute(f"CREATE INDEX articles_by_{column} ON articles ({column})")
    database.execute(f"PRAGMA application_id = {_APPLICATION}")
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def format_of(database: Database, name: str) -> int:
    """Give a state's format, or 0 for an empty database; refuse any other."""
    kinds = dict(map(tuple, database.execute("SELECT name, type FROM sqlite_master")))
    [[application]], [[version]] = (
        database.execute(f"PRAGMA {key}") for key in ("application_id", "user_version")
    )
    if not kinds:
        return 0
    if application == _APPLICATION and version > FORMAT_VERSION:
        raise ValueError(
            f"{name} has format {version}, of a later release of sknlpsim; this one "
            f"reads up to format {FORMAT_VERSION}. Upgrade sknlpsim."
        )
    tables = _TABLES_BY_FORMAT.get(version, [""])
    if application != _APPLICATION or any(kinds.get(t) != "table" for t in tables):
        raise ValueError(f"{name} is no state of 'sknlpsim cluster'.")
    if "trigger" in kinds.values():
        raise ValueError(f"{name} holds a trigger, which is code. Drop it.")
    return version


def put(database: Database, table: str, record: Record) -> None:
    """Enter a row, in place of one with its key."""
    places = ", ".join("?" * len(record))
    statement = f"REPLACE INTO {table} ({', '.join(record)}) VALUES ({places})"
    database.execute(statement, [*map(storable, record.values())])


def storable(value: Any) -> Any:
    """Spell out a lone surrogate, which SQLite does not take."""
    is_text = isinstance(value, str)
    return value.encode(errors="backslashreplace").decode() if is_text else value


def read_settings(database: Database) -> Record:
    """Give the settings, each of which is JSON."""
    return {
        name: json.loads(v) for name, v in database.execute("SELECT * FROM settings")
    }


def read_parameters(database: Database) -> Record:
    """Give the clusterer's parameters, without reading the long settings."""
    query = "SELECT value FROM settings WHERE name = 'parameters'"
    return json.loads(row[0]) if (row := database.execute(query).fetchone()) else {}


def put_settings(database: Database, **settings: Any) -> None:
    """Write some settings."""
    for name, value in settings.items():
        put(database, "settings", {"name": name, "value": as_json(value)})


def as_json(value: Any) -> str:
    """Write lists, arrays and numbers so that SQLite's own functions read them too."""
    return json.dumps(value, ensure_ascii=False, default=lambda array: array.tolist())


def iso_dates(dates: Any) -> list[str | None]:
    """Write datetime64s in UTC."""
    written = np.datetime_as_string(dates, "s", "UTC").tolist()
    return [None if date == "NaT" else date for date in written]


def as_moments(dates: Any) -> Any:
    """Undo `iso_dates`."""
    return np.array([date and date.removesuffix("Z") for date in dates], "M8[s]")
