"""Keep results for a corpus in a joblib Memory, at little cost beside making them.

joblib hashes and stores objects one at a time in Python, which for a corpus takes about
as long as a fit. So it is handed bytes instead.
"""

import pickle
from collections.abc import Callable
from hashlib import blake2b
from importlib.metadata import version
from io import BytesIO
from typing import Any, TypeVar

import joblib
from sklearn.utils.validation import check_memory

Result = TypeVar("Result")


def remembered(memory: Any, make: Callable[[], Result], X: Any, *others: Any) -> Result:
    """Call `make`, unless `memory` has its result for this corpus and the rest."""
    if memory is None:
        return make()
    pickler = pickle.Pickler(corpus := BytesIO())
    pickler.fast = True  # Equal articles then give equal bytes.
    pickler.dump(X)
    # Another release may make something else of them.
    key = blake2b(corpus.getbuffer()).digest(), others, version("sknlpsim")
    return pickle.loads(check_memory(memory).cache(_pickled)(_Call(make, key)))


class _Call:
    def __init__(self, make: Callable[[], Any], key: Any) -> None:
        self.make, self.key = make, key

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (joblib.hash(self.key),)


def _pickled(call: _Call) -> bytes:
    return pickle.dumps(call.make(), pickle.HIGHEST_PROTOCOL)
