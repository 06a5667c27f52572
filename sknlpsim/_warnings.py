"""Warnings that point at the user's line, however deep they arise."""

import inspect
import warnings

_LIBRARIES = ("sknlpsim", "sklearn", "joblib")


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn from the first frame outside this library and those that call it."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith(_LIBRARIES):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
