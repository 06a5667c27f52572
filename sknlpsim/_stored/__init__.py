"""What lets a stored object open in later releases.

A migration turns the attributes of one format into those of the next, as plain data.
What only today's code can work out, it leaves as None for the owner's `_derive_stale`.
"""

from typing import Any

from sklearn.base import BaseEstimator

from sknlpsim._stored import _metrics, _news, _opinions, _segments, _stories
from sknlpsim._stored._states import State

FORMAT_VERSION = 4
_VERSION_KEY = "_format_version"  # The first format did not store it.
_MIGRATIONS = {
    key: migration
    for subject in (_metrics, _news, _opinions, _segments, _stories)
    for key, migration in subject.MIGRATIONS.items()
}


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
            for name in dict.fromkeys(c.__name__ for c in type(self).__mro__[::-1]):
                state = _MIGRATIONS.get((name, older), dict)(state)
        getattr(super(), "__setstate__", vars(self).update)(state)
        if version < FORMAT_VERSION:
            self._derive_stale()

    def _derive_stale(self) -> None:
        """Work out what a migration has left as None, if anything."""


class VersionedEstimator(Versioned, BaseEstimator):
    """The base of every estimator here."""
