"""What lets a stored estimator open in later releases."""

import sys
from collections.abc import Callable
from typing import Any

from sklearn.base import BaseEstimator

FORMAT_VERSION = 2
_VERSION_KEY = "_format_version"  # The first format did not store it.

State = dict[str, Any]
# By format, the steps that bring the state of a class to the next; see _legacy.py.
MIGRATIONS: dict[int, dict[type, Callable[[State], None]]] = {}
# By name, the formulas by which a model of an earlier format goes on answering.
OLD_FORMULAS: dict[Any, Callable[..., Any]] = {}


class VersionedEstimator(BaseEstimator):
    """An estimator that stores its format version, and migrates older states."""

    def __getstate__(self) -> State:
        return {**super().__getstate__(), _VERSION_KEY: FORMAT_VERSION}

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
            for owner, migrate in MIGRATIONS[older].items():
                if isinstance(self, owner):
                    migrate(state)
        super().__setstate__(state)


def use_public_paths(package: str) -> None:
    """Make pickle name what a package exports by the package, so modules can move."""
    module = sys.modules[package]
    for name in module.__all__:
        getattr(module, name).__module__ = package
