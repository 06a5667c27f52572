"""Store fitted steps as JSON and arrays, in parts that are named by their content.

So reading one runs no code, damage shows, and a part that is unchanged is not written.
"""

import io
import json
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.lib.format import header_data_from_array_1_0, write_array_header_1_0
from scipy import sparse
from xxhash import xxh3_128_hexdigest

import sknlpsim
from sknlpsim._core.arrays import Array
from sknlpsim.news.store._schema import Database

ESTIMATORS = [
    "StoryClusterer",
    "CrossLingualAffinity",
    "SourceUnion",
    "CognateNEVectorizer",
    "EmbeddingVectorizer",
    "NumberVectorizer",
    "SkeletonNgramVectorizer",
    "SentenceEncoder",
]
_PART_BYTES = 2**20
_PLAIN = {type(None), bool, int, float, str}
_MAKERS: dict[str, Callable[[Any], Any]] = {
    "dict": lambda items: dict(zip(*items, strict=True)),
    "objects": lambda items: np.fromiter(items, object),
    "scalar": lambda array: array[()],
    "slice": lambda ends: slice(*ends),
    "tuple": tuple,
}


def as_parts(model: Any) -> tuple[str, dict[str, Any]]:
    """Give the name of a model's first part, and the bytes of each part by its name."""
    parts = {}

    def named(data: Any) -> str:
        parts[name := xxh3_128_hexdigest(data)] = data
        return name

    def encoded(value: Any) -> Any:
        if type(value) in _PLAIN:
            return value
        if isinstance(value, list):
            return value if {*map(type, value)} <= _PLAIN else [*map(encoded, value)]
        if isinstance(value, np.ndarray) and value.dtype != object:
            return {"array": [*map(named, _as_npy(value))]}
        kind, content = _taken_apart(value)
        return {kind: encoded(content)}

    return named(json.dumps(encoded(model)).encode()), parts


def from_parts(
    database: Database, first: str, name_of: Callable[[bytes], str] = xxh3_128_hexdigest
) -> Any:
    """Put a model together from the table that holds its parts."""

    def read(name: str) -> bytes:
        [data] = database.column("SELECT data FROM model WHERE part = ?", name)
        if name_of(data) != name:
            raise ValueError("a part of its model has changed")
        return data

    @cache
    def array(*names: str) -> Any:
        return np.load(io.BytesIO(b"".join(map(read, names))), allow_pickle=False)

    @cache
    def part(name: str) -> Any:
        return json.loads(read(name), object_hook=decoded)

    def decoded(node: dict[str, Any]) -> Any:
        [(kind, content)] = node.items()
        if kind == "array":
            return array(*content)
        return part(content) if kind == "part" else put_together(kind, content)

    return part(first)


def put_together(kind: str, content: Any) -> Any:
    """Make a value of one of the few kinds that a model holds."""
    if kind in ESTIMATORS:
        estimator: Any = object.__new__(getattr(sknlpsim, kind))
        estimator.__setstate__(content)
        if kind == "SentenceEncoder":
            estimator.cache = None  # A file does not choose where this program writes.
        return estimator
    if kind == "matrix":
        matrix = sparse.csr_matrix(tuple(content[:3]), content[3])
        matrix.check_format(full_check=True)  # Compiled loops trust its indices.
        return matrix
    return _MAKERS[kind](content)


def _as_npy(array: Array) -> list[Any]:
    """Cut what ``np.save`` would write into parts, without a copy of the array."""
    array, header = np.asarray(array, order="C"), io.BytesIO()
    write_array_header_1_0(header, header_data_from_array_1_0(array))
    data = array.reshape(-1).view(np.uint8).data
    starts = range(0, len(data), _PART_BYTES)
    return [header.getvalue(), *(data[start:][:_PART_BYTES] for start in starts)]


def _taken_apart(value: Any) -> tuple[str, Any]:
    if isinstance(value, dict):
        return "dict", [[*value], [*value.values()]]
    if isinstance(value, tuple):
        return "tuple", [*value]
    if isinstance(value, slice):
        return "slice", [value.start, value.stop, value.step]
    if isinstance(value, np.generic):
        return "scalar", np.asarray(value)
    if isinstance(value, np.ndarray):
        return "objects", value.tolist()
    if isinstance(value, sparse.csr_matrix):
        return "matrix", [value.data, value.indices, value.indptr, value.shape]
    if type(value).__name__ in ESTIMATORS:
        return type(value).__name__, value.__getstate__()
    raise TypeError(f"A state cannot hold a {type(value).__name__}.")
