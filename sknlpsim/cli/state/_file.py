"""Open a state file for one run: alone, and in one transaction."""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sknlpsim.cli._terminal import report
from sknlpsim.cli.state._pickled import read_pickled
from sknlpsim.cli.state._tables import State

_SQLITE, _PICKLE = b"SQLite format 3\0", b"\x80"
_POLL_SECONDS = 0.2


@contextmanager
def open_state(path: Path | None) -> Iterator[State]:
    """Give a state that is saved only if the block ends well, and has printed.

    So a run that dies at any point can be repeated. Without a path it is temporary.
    """
    try:
        if path is None:
            with closing(sqlite3.connect("", isolation_level=None)) as database:
                database.execute("BEGIN")
                yield State(database, None)
            return
        if not (real := path.resolve()).parent.is_dir():
            raise ValueError(f"{path}: its folder does not exist.")
        if _opening(real).startswith(_PICKLE):
            _migrate(real, str(path))
        if not _SQLITE.startswith(_opening(real)):
            raise ValueError(f"{path} is no state of 'sknlpsim cluster'.")
        with _transaction(real) as database:
            yield State(database, str(path))
            sys.stdout.flush()
    except sqlite3.Error as error:
        raise ValueError(
            f"{path or 'A temporary file'}: {error}; it is as it was."
        ) from None


def _opening(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(len(_SQLITE)).lstrip(b"\0")
    except FileNotFoundError:
        return b""


@contextmanager
def _transaction(path: Path) -> Iterator[sqlite3.Connection]:
    with closing(_locked(path)) as database:
        is_new = not path.stat().st_size
        try:
            yield database
            database.execute("COMMIT")
        except BaseException:
            if is_new:
                path.unlink(missing_ok=True)
            raise


def _locked(path: Path) -> sqlite3.Connection:
    """Wait until no other run has the file, which only its owner can read if new."""
    has_waited = False
    while True:
        if not path.exists():
            os.close(os.open(path, os.O_CREAT | os.O_RDONLY, 0o600))
        identity = _identity(path)
        database = sqlite3.connect(path, _POLL_SECONDS, isolation_level=None)
        try:
            # Deleted texts are overwritten, and the file's own SQL is not trusted.
            database.execute("PRAGMA secure_delete = ON")
            database.execute("PRAGMA trusted_schema = OFF")
            database.execute("BEGIN EXCLUSIVE")
            if identity and identity == _identity(path):  # Not removed meanwhile.
                return database
        except sqlite3.Error as error:
            if error.sqlite_errorname != "SQLITE_BUSY" and identity == _identity(path):
                database.close()
                raise
            if not has_waited:
                report("note", f"waiting for another program to finish with {path}.")
            has_waited = True
        database.close()


def _identity(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None


def _migrate(path: Path, name: str) -> None:
    """Write a state of release 0.2 beside itself, and then put that in its place."""
    draft = path.with_name(f"{path.name}.migrating")
    with _transaction(draft) as database:
        # Another run may have been quicker, or have died before the last step.
        if not _opening(path).startswith(_PICKLE):
            draft.unlink()
            return
        state = State(database, name)
        if state.is_new:
            try:
                old = read_pickled(path)
                state.adopt(old["model"], old["sources"], old["day_first"])
            except (sqlite3.Error, OSError):
                raise
            except Exception as error:  # Other bytes can make pickle raise anything.
                raise ValueError(
                    f"{name} is no state that can be read: {error}"
                ) from None
    with closing(_locked(draft)):
        if draft.stat().st_size and _opening(path).startswith(_PICKLE):
            draft.replace(path)
        else:
            draft.unlink()
