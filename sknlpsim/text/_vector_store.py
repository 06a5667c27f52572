"""Keep the vectors of texts: the latest in memory, and all of them in a folder."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from hashlib import blake2b
from pathlib import Path

from cachetools import LRUCache

MAX_BYTES = 2**28  # About 150,000 vectors of 384 numbers.
_BYTES_PER_ENTRY = 200  # Beside the vector itself.
_WAIT_SECONDS = 600
_CREATE = "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)"

Vectors = dict[bytes, bytes]  # By key.


def key_of(model: str, text: str) -> bytes:
    """File a text's vector under a name that does not give the text away."""
    data = f"{model}\0{text}".encode(errors="surrogatepass")
    return blake2b(data, digest_size=16).digest()


class Memory:
    """The vectors that were used last, for all encoders of a process."""

    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self._vectors = LRUCache[bytes, bytes](
            max_bytes, lambda vector: len(vector) + _BYTES_PER_ENTRY
        )
        self._lock = threading.Lock()

    def get(self, keys: Sequence[bytes]) -> Vectors:
        """Give those that are kept."""
        with self._lock:
            return {key: self._vectors[key] for key in keys if key in self._vectors}

    def put(self, vectors: Mapping[bytes, bytes]) -> None:
        """Keep vectors, in place of the oldest if there is no room."""
        with self._lock:
            self._vectors.update(vectors)


MEMORY = Memory()


class Folder:
    """A database of vectors, which several processes may share; None keeps nothing."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self._path = None if path is None else Path(path).expanduser()

    def get(self, keys: Sequence[bytes]) -> Vectors:
        """Give those that are kept."""
        if self._path is None:
            return {}
        query = "SELECT key, vector FROM vectors WHERE key = ?"
        with self._open(self._path) as database:
            return dict(row for key in keys for row in database.execute(query, [key]))

    def put(self, vectors: Mapping[bytes, bytes]) -> None:
        """Keep vectors for good."""
        if self._path is not None and vectors:
            with self._open(self._path) as database:
                database.executemany(
                    "REPLACE INTO vectors VALUES (?, ?)", vectors.items()
                )

    @staticmethod
    @contextmanager
    def _open(folder: Path) -> Iterator[sqlite3.Connection]:
        path = folder / "vectors.db"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(path, _WAIT_SECONDS)) as database, database:
                database.execute(_CREATE)
                yield database
        except (sqlite3.Error, OSError) as error:
            raise ValueError(
                f"cache: cannot use {path}: {error}. Delete it, or name another folder."
            ) from None
