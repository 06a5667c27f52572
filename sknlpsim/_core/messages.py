"""Word errors and warnings for the caller, without a change to global state."""

import inspect
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any

_LIBRARIES = ("sknlpsim", "sklearn", "joblib")
# Each thread has its own values, which reach a step at any depth of a Pipeline.
AS_FLAGS = ContextVar("as_flags", default=False)
_EXPECTED = ContextVar[tuple[type[Warning], ...]]("expected", default=())


def for_caller(in_python: str, in_shell: str) -> str:
    """Choose the name that means something to the caller."""
    return in_shell if AS_FLAGS.get() else in_python


def option(name: str, *value: Any) -> str:
    """Name a parameter, perhaps with a value to give it, as the caller writes it."""
    flag = f"--{name.replace('_', '-')}" if name.isidentifier() else name
    return for_caller(
        "=".join([name, *map(repr, value)]), " ".join([flag, *map(str, value)])
    )


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn from the first frame outside this library and those that call it."""
    if issubclass(category, _EXPECTED.get()):
        return
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith(_LIBRARIES):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def unwarned(*categories: type[Warning]) -> AbstractContextManager[None]:
    """Tell the steps that run inside not to warn of what their caller expects."""
    return holding(_EXPECTED, _EXPECTED.get() + categories)


@contextmanager
def holding(variable: ContextVar[Any], value: Any) -> Iterator[None]:
    """Set a context variable for the length of a block."""
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
