"""What lets a stored object open in later releases.

For each older format, ``_format_N.py`` maps the names of classes to the functions that
bring their attributes to the next format.
"""

import sys
from importlib import import_module
from inspect import isclass
from typing import Any, Self

from sklearn.base import BaseEstimator

FORMAT_VERSION = 3
_VERSION_KEY = "_format_version"  # The first format did not store it.

State = dict[str, Any]


class Versioned:
    """An object that stores its format version, and migrates older states."""

    def __getstate__(self) -> State:
        state: Any = super().__getstate__()
        return {**state, _VERSION_KEY: FORMAT_VERSION}

    def __setstate__(self, state: State) -> None:
        state = dict(state)
        version = state.pop(_VERSION_KEY, 1)
        if version > FORMAT_VERSION:
            raise ValueError(
                f"This {type(self).__name__} was stored in format {version} by a later "
                f"release of sknlpsim, and this one reads up to format "
                f"{FORMAT_VERSION}. Upgrade sknlpsim."
            )
        for older in range(version, FORMAT_VERSION):
            migrations = import_module(f"{__name__}._format_{older}").MIGRATIONS
            for name in dict.fromkeys(c.__name__ for c in type(self).__mro__[::-1]):
                state = migrations.get(name, dict)(state)
        getattr(super(), "__setstate__", vars(self).update)(state)


class VersionedEstimator(Versioned, BaseEstimator):
    """The base of every estimator here."""


def use_public_paths(package: str) -> None:
    """Make files name what a package exports by the package, so modules can move."""
    module = sys.modules[package]
    for value in map(vars(module).get, module.__all__):
        if not isclass(value):
            value.__module__ = package
            continue
        first_line = vars(value).get("__firstlineno__")
        value.__module__ = _PublicPath(package, value.__module__)
        if first_line:  # Python 3.13 forgets it when the module changes.
            type.__setattr__(value, "__firstlineno__", first_line)


class _PublicPath(str):
    """A package's name that, as a key of `sys.modules`, finds the defining module.

    pickle and skops write a class's `__module__`, and `inspect` seeks its source there.
    """

    _defining: str

    def __new__(cls, package: str, defining: str) -> Self:
        path = super().__new__(cls, package)
        path._defining = defining
        return path

    def __hash__(self) -> int:
        return hash(self._defining)

    def __eq__(self, other: object) -> bool:
        return other in (str(self), self._defining)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)
