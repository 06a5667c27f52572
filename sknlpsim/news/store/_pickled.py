"""Read the pickle that release 0.2 kept as its state, without running any of it.

Each name in it stands for an inert record, and only then are the records made real.
"""

import pickle
from pathlib import Path
from typing import Any, Self

import numpy as np

from sknlpsim.news.store._parts import ESTIMATORS, put_together

_ADMITTED = {
    ("builtins", "slice"),
    ("numpy", "dtype"),
    ("numpy", "ndarray"),
    ("numpy._core.multiarray", "_reconstruct"),
    ("numpy._core.multiarray", "scalar"),
    ("numpy._core.numeric", "_frombuffer"),
    ("scipy.sparse._csr", "csr_matrix"),
    *(("sknlpsim.news", name) for name in ESTIMATORS),
}


class _Record:
    """What a pickle would call, and with what."""

    arguments: tuple[Any, ...]
    state: Any

    def __new__(cls, *arguments: Any) -> Self:
        record = super().__new__(cls)
        record.arguments = arguments
        return record

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        if (module, name) not in _ADMITTED:
            raise ValueError(f"it names {module}.{name}, which no state holds")
        return type(name, (_Record,), {})


def read_pickled(path: Path) -> Any:
    """Give what the file holds."""
    with path.open("rb") as file:
        stored = _Reader(file).load()
    made: dict[int, Any] = {}

    def real(value: Any) -> Any:
        if not isinstance(value, list | tuple | dict | _Record):
            return value
        if id(value) not in made:
            made[id(value)] = _made_real(value, real)
        return made[id(value)]

    return real(stored)


def _made_real(value: Any, real: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(real, value))
    if isinstance(value, dict):
        return {real(key): real(item) for key, item in value.items()}
    kind, state = type(value).__name__, real(getattr(value, "state", None))
    arguments = real(value.arguments)
    if kind == "dtype":
        unit = f"[{state[8][1][0].decode()}]" if arguments[0] == "M8" else ""
        return np.dtype(state[1] + arguments[0] + unit)
    if kind == "_reconstruct":
        _, shape, dtype, is_fortran, data = state
        return _array(data, dtype, shape, "F" if is_fortran else "C")
    if kind == "_frombuffer":
        return _array(*arguments[:4])
    if kind == "scalar":
        return _array(arguments[1], arguments[0], (), "C")[()]
    if kind == "csr_matrix":
        parts = [state[name] for name in ("data", "indices", "indptr", "_shape")]
        return put_together("matrix", parts)
    return put_together(kind, arguments if kind == "slice" else state)


def _array(data: Any, dtype: Any, shape: Any, order: Any) -> Any:
    flat = np.fromiter(data, object) if dtype == "O" else np.frombuffer(data, dtype)
    return flat.reshape(shape, order=order).copy()
