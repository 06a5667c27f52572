"""Open a state file in one transaction: alone to change it, or only to read it."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sknlpsim.news.store._migrations import adopt_pickle, upgrade
from sknlpsim.news.store._schema import FORMAT_VERSION, create, format_of

LOG = logging.getLogger("sknlpsim")
_SQLITE, _PICKLE = b"SQLite format 3\0", b"\x80"
_POLL_SECONDS = 0.2

Database = sqlite3.Connection


@contextmanager
def opened(path: Path | None, *, to_change: bool) -> Iterator[Database]:
    """Give a database of today's format, whose changes count if the block ends well.

    Without a path it is temporary. A file that is only read is migrated in memory.
    """
    try:
        with _temporary() if path is None else _file(path, to_change) as database:
            yield database
    except sqlite3.Error as error:
        raise ValueError(
            f"{path or 'A temporary file'}: {error}; {_fate(path)}"
        ) from None


@contextmanager
def _temporary(source: Database | None = None) -> Iterator[Database]:
    with closing(_connected("")) as database:
        if source:
            source.backup(database)
        database.execute("BEGIN")
        if not source:
            create(database)
        yield database


@contextmanager
def _file(path: Path, to_change: bool) -> Iterator[Database]:
    if not (real := path.resolve()).parent.is_dir():
        raise ValueError(f"{path}: its folder does not exist.")
    if not (to_change or real.exists()):
        raise ValueError(f"{path}: no such state; add articles to begin one.")
    if (opening := _opening(real)).startswith(_PICKLE) and not to_change:
        with _temporary() as database:
            adopt_pickle(database, real, str(path))
            yield database
        return
    if opening.startswith(_PICKLE):
        _replace_pickle(real, str(path))
    elif not _SQLITE.startswith(opening):
        raise ValueError(f"{path} is no state of 'sknlpsim cluster'.")
    with _transaction(real, to_change) as database:
        version = format_of(database, str(path))
        if version == FORMAT_VERSION:
            yield database
        elif to_change:
            if not version:
                LOG.info("a new state begins in %s.", path)
            (upgrade if version else create)(database)
            yield database
        else:
            with _temporary(database if version else None) as copy:
                if version:
                    upgrade(copy)
                yield copy


def _opening(path: Path) -> bytes:
    # Closing a file drops this process's locks on it, unless SQLite does the closing.
    try:
        with closing(_connected(f"{path.as_uri()}?mode=ro")) as database:
            database.execute("PRAGMA user_version")
        return _SQLITE
    except sqlite3.Error as error:
        if error.sqlite_errorname not in ("SQLITE_NOTADB", "SQLITE_CANTOPEN"):
            return _SQLITE
    with suppress(FileNotFoundError), path.open("rb") as file:
        return file.read(len(_SQLITE)).lstrip(b"\0")
    return b""


def _connected(address: str) -> Database:
    database = sqlite3.connect(address, _POLL_SECONDS, isolation_level=None, uri=True)
    database.row_factory = sqlite3.Row
    return database


@contextmanager
def _transaction(path: Path, to_change: bool = True) -> Iterator[Database]:
    with closing(_locked(path, to_change)) as database:
        is_new = to_change and not path.stat().st_size
        try:
            yield database
            database.execute("COMMIT")
        except BaseException:
            if is_new:
                path.unlink(missing_ok=True)
            raise


def _locked(path: Path, to_change: bool = True) -> Database:
    """Wait until no other run changes the file. Only its owner can read a new one."""
    has_waited = False
    while True:
        if not path.exists():
            os.close(os.open(path, os.O_CREAT | os.O_RDONLY, 0o600))
        identity, database = _identity(path), _connected(path.as_uri())
        try:
            # Deleted texts are overwritten, and the file's own SQL is not trusted.
            database.execute("PRAGMA secure_delete = ON")
            database.execute("PRAGMA trusted_schema = OFF")
            database.execute("BEGIN EXCLUSIVE" if to_change else "BEGIN")
            database.execute("PRAGMA user_version")
            if identity and identity == _identity(path):  # Not removed meanwhile.
                return database
        except sqlite3.Error as error:
            if error.sqlite_errorname != "SQLITE_BUSY" and identity == _identity(path):
                database.close()
                raise
            if not has_waited:
                LOG.info("waiting for another program to finish with %s.", path)
            has_waited = True
        database.close()


def _identity(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None


def _fate(path: Path | None) -> str:
    """Undo a write that has failed, as SQLite does when it next reads the file."""
    if not (path and (journal := Path(f"{path.resolve()}-journal")).exists()):
        return "it is as it was."
    with suppress(sqlite3.Error), closing(_connected(path.resolve().as_uri())) as again:
        again.execute("PRAGMA user_version")
    if not journal.exists():
        return "it is as it was."
    return f"keep {journal} beside it, and the next run will make it as it was."


def _replace_pickle(path: Path, name: str) -> None:
    """Write a state of release 0.2 beside itself, and then put that in its place."""
    draft = path.with_name(f"{path.name}.migrating")
    with _transaction(draft) as database:
        # Another run may have been quicker, or have died before the last step.
        if not _opening(path).startswith(_PICKLE):
            draft.unlink()
            return
        if not format_of(database, name):
            create(database)
            adopt_pickle(database, path, name)
    with closing(_locked(draft)):
        if draft.stat().st_size and _opening(path).startswith(_PICKLE):
            draft.replace(path)
        else:
            draft.unlink()
