"""Compile sequential loops with numba, which is imported only when one runs."""

from collections.abc import Callable
from functools import cache, partial, wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` at its first call. A kernel cannot call another."""

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return _compiled(function)(*arguments)

    return cast(Function, call)


@cache
def _compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    import numba

    compiler = partial(numba.njit, function, nogil=True, error_model="numpy")
    try:
        return compiler(cache=True)
    except RuntimeError:  # No folder can be written to, so each process compiles.
        return compiler()
