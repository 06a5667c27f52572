"""A list that lives in a temporary file, for more documents than memory holds."""

import pickle
from array import array
from collections.abc import Sequence
from tempfile import SpooledTemporaryFile
from typing import Any

_BYTES_IN_MEMORY = 2**26


class Spool(Sequence[Any]):
    """Items that are added in order, and read in any."""

    def __init__(self) -> None:
        # It has no name, and goes with the process.
        self._file = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        self._ends, self.close = array("q", [0]), self._file.close

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: Any) -> Any:
        self._file.seek(self._ends[index])
        return pickle.loads(self._file.read(self._ends[index + 1] - self._ends[index]))

    def append(self, item: Any) -> None:
        """Add an item at the end."""
        self._file.seek(self._ends[-1])
        self._ends.append(self._ends[-1] + self._file.write(pickle.dumps(item)))
