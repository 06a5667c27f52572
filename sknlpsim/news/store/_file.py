"""Open a state file in one transaction: alone to change it, or only to read it."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from sknlpsim.news.store._migrations import adopt_pickle, upgrade
from sknlpsim.news.store._schema import FORMAT_VERSION, Database

LOG = logging.getLogger("sknlpsim")
_SQLITE, _PICKLE = b"SQLite format 3\0", b"\x80"


@contextmanager
def opened(path: Path | None, *, to_change: bool) -> Iterator[Database]:
    """Give a database of today's format, whose changes count if the block ends well.

    Without a path it is temporary. An old file that is only read is migrated in a copy.
    """
    try:
        with ExitStack() as stack:
            yield _opened(path, to_change, stack)
    except sqlite3.Error as error:
        name = path or "A temporary file"
        raise ValueError(f"{name}: {error}; {_fate(path)}") from None


def _opened(path: Path | None, to_change: bool, stack: ExitStack) -> Database:
    temporary = stack.enter_context(closing(Database()))
    if path is None:
        temporary.create()
        return temporary
    if not (real := path.resolve()).parent.is_dir():
        raise ValueError(f"{path}: its folder does not exist.")
    if not (to_change or real.exists()):
        raise ValueError(f"{path}: no such state; add articles to begin one.")
    if (opening := _opening(real)).startswith(_PICKLE):
        if not to_change:
            adopt_pickle(temporary, real, str(path))
            return temporary
        _replace_pickle(real, str(path))
    elif not _SQLITE.startswith(opening):
        raise ValueError(f"{path} is no state of 'sknlpsim cluster'.")
    database = stack.enter_context(_transaction(real, to_change))
    if (version := database.format(str(path))) == FORMAT_VERSION:
        return database
    if not to_change:
        database.backup(temporary)
        database = temporary
    elif not version:
        LOG.info("a new state begins in %s.", path)
    (upgrade if version else Database.create)(database)
    return database


def _opening(path: Path) -> bytes:
    # Closing a file drops this process's locks on it, unless SQLite does the closing.
    try:
        with closing(Database(f"{path.as_uri()}?mode=ro")) as database:
            database.execute("PRAGMA user_version")
        return _SQLITE
    except sqlite3.Error as error:
        if error.sqlite_errorname not in ("SQLITE_NOTADB", "SQLITE_CANTOPEN"):
            return _SQLITE
    with suppress(FileNotFoundError), path.open("rb") as file:
        return file.read(len(_SQLITE)).lstrip(b"\0")
    return b""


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
        identity, database = _identity(path), Database(path.as_uri())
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
    if path and (journal := Path(f"{path.resolve()}-journal")).exists():
        with suppress(sqlite3.Error), closing(Database(path.resolve().as_uri())) as new:
            new.execute("PRAGMA user_version")
        if journal.exists():
            return f"keep {journal} beside it, and the next run will make it as it was."
    return "it is as it was."


def _replace_pickle(path: Path, name: str) -> None:
    """Write a state of release 0.2 beside itself, and then put that in its place."""
    draft = path.with_name(f"{path.name}.migrating")
    with _transaction(draft) as database:
        # Another run may have been quicker, or have died before the last step.
        if not _opening(path).startswith(_PICKLE):
            draft.unlink()
            return
        if not database.format(name):
            adopt_pickle(database, path, name)
    with closing(_locked(draft)):
        if draft.stat().st_size and _opening(path).startswith(_PICKLE):
            draft.replace(path)
        else:
            draft.unlink()
