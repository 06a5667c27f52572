"""Compile sequential loops with numba, which is imported only when one runs."""

from collections.abc import Callable
from functools import cache, wraps
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

# No folder can be written to, the disk is full, or a file there is damaged.
_CACHE_ERRORS = RuntimeError, OSError, EOFError, UnpicklingError
_UNCACHED: set[Callable[..., Any]] = set()


def kernel(function: Function) -> Function:
    """Compile `function` at its first call. A kernel cannot call another."""

    @wraps(function)
    def call(*arguments: Any) -> Any:
        if function not in _UNCACHED:
            try:
                return _compiled(function, on_disk=True)(*arguments)
            except _CACHE_ERRORS:  # They come before the kernel runs.
                _UNCACHED.add(function)
        return _compiled(function, on_disk=False)(*arguments)

    return cast(Function, call)


@cache
def _compiled(function: Callable[..., Any], *, on_disk: bool) -> Callable[..., Any]:
    import numba

    return numba.njit(function, nogil=True, error_model="numpy", cache=on_disk)
