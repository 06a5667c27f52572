"""Compile sequential loops with numba, which is imported only when one runs."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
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

    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    # With no folder that it can write to, numba raises; each process then compiles.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return compiled
