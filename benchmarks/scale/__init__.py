"""Time and memory of each estimator as its input grows."""

from collections.abc import Callable
from typing import NamedTuple


class Case(NamedTuple):
    """One estimator, run on `make(size)`, `make(10 * size)` and `make(100 * size)`."""

    name: str
    unit: str
    size: int
    make: Callable
    run: Callable
    peer_name: str
    peer: Callable
    peer_limit: int | None = None  # The largest size that the peer finishes.
