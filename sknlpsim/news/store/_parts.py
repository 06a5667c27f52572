"""Store fitted steps as JSON and arrays, in parts that are named by their content.

So reading one runs no code, damage shows, and a part that is unchanged is not written.
"""

import io
import json
from collections.abc import Callable
from functools import cache
from hashlib import blake2b
from typing import Any

import numpy as np
from scipy import sparse

from sknlpsim.news.affinity._cross_lingual import CrossLingualAffinity
from sknlpsim.news.features._embeddings import EmbeddingVectorizer
from sknlpsim.news.features._names import CognateNEVectorizer
from sknlpsim.news.features._ngrams import SkeletonNgramVectorizer
from sknlpsim.news.features._numbers import NumberVectorizer
from sknlpsim.news.features._union import SourceUnion
from sknlpsim.news.stories._clusterer import StoryClusterer
from sknlpsim.text._encoder import SentenceEncoder

ESTIMATORS = {
    kind.__name__: kind
    for kind in (
        *(StoryClusterer, CrossLingualAffinity, SourceUnion, CognateNEVectorizer),
        *(EmbeddingVectorizer, NumberVectorizer, SkeletonNgramVectorizer),
        SentenceEncoder,
    )
}
_MIN_PART_CHARACTERS = 300
_MAX_PART_BYTES = 2**24
_PLAIN = {type(None), bool, int, float, str}


def digest_of(data: bytes | memoryview) -> str:
    """Name some bytes."""
    return blake2b(data, digest_size=16).hexdigest()


def write_parts(model: Any, put: Callable[[bytes | memoryview], str]) -> str:
    """Hand each part to `put`, which names it; return the name of the first."""

    def encoded(value: Any) -> Any:
        if type(value) in _PLAIN:
            return value
        if isinstance(value, list):
            return [*map(encoded, value)]
        kind, content = _taken_apart(value)
        if kind == "array":
            starts = range(0, len(content), _MAX_PART_BYTES)
            return {kind: [put(content[s : s + _MAX_PART_BYTES]) for s in starts]}
        node = {kind: encoded(content)}
        if kind == "dict" and len(text := json.dumps(node)) >= _MIN_PART_CHARACTERS:
            return {"part": put(text.encode())}
        return node

    return put(json.dumps(encoded(model)).encode())


def read_parts(first: str, get: Callable[[str], bytes]) -> Any:
    """Put a model together from the parts that `get` gives by name."""

    @cache
    def array(*names: str) -> Any:
        return np.load(io.BytesIO(b"".join(map(get, names))), allow_pickle=False)

    @cache
    def part(name: str) -> Any:
        return json.loads(get(name), object_hook=decoded)

    def decoded(node: dict[str, Any]) -> Any:
        [(kind, content)] = node.items()
        if kind == "array":
            return array(*content)
        return part(content) if kind == "part" else put_together(kind, content)

    return part(first)


def put_together(kind: str, content: Any) -> Any:
    """Make a value of one of the few kinds that a model holds."""
    if kind in ESTIMATORS:
        estimator: Any = object.__new__(ESTIMATORS[kind])
        estimator.__setstate__(content)
        if kind == "SentenceEncoder":
            estimator.cache = None  # A file does not choose where this program writes.
        return estimator
    if kind == "matrix":
        matrix = sparse.csr_matrix(tuple(content[:3]), content[3])
        matrix.check_format(full_check=True)  # Compiled loops trust its indices.
        return matrix
    makers: dict[str, Callable[[Any], Any]] = {
        "dict": lambda items: dict(zip(*items, strict=True)),
        "objects": lambda items: np.fromiter(items, object),
        "scalar": lambda array: array[()],
        "slice": lambda ends: slice(*ends),
        "tuple": tuple,
    }
    return makers[kind](content)


def _taken_apart(value: Any) -> tuple[str, Any]:
    if isinstance(value, dict):
        return "dict", [[*value], [*value.values()]]
    if isinstance(value, tuple):
        return "tuple", [*value]
    if isinstance(value, slice):
        return "slice", [value.start, value.stop, value.step]
    if isinstance(value, np.generic):
        return "scalar", np.asarray(value)
    if isinstance(value, np.ndarray) and value.dtype == object:
        return "objects", value.tolist()
    if isinstance(value, np.ndarray):
        np.save(file := io.BytesIO(), value, allow_pickle=False)
        return "array", file.getbuffer()
    if isinstance(value, sparse.csr_matrix):
        return "matrix", [value.data, value.indices, value.indptr, value.shape]
    if ESTIMATORS.get(type(value).__name__) is type(value):
        return type(value).__name__, value.__getstate__()
    raise TypeError(f"A state cannot hold a {type(value).__name__}.")
