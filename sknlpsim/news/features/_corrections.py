"""The names that the user wants joined, or kept apart."""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from unicodedata import is_normalized

from sknlpsim.text._tokens import letter_runs, normalize_text
from sknlpsim.text.names._capitalized import undotted

_POSSESSIVE = re.compile(r"'s\b")


def words_of(name: str) -> list[str]:
    """Split a name into its words, without punctuation or a possessive."""
    if name.replace(" ", "").isalpha() and is_normalized("NFKC", name):
        return name.split()
    name = undotted(normalize_text(name))
    return letter_runs(_POSSESSIVE.sub("", name) if "'" in name else name)


class Corrections:
    """The parameters `aliases` and `keep_apart`, by folded spelling."""

    def __init__(self, aliases: Any, keep_apart: Any) -> None:
        aliased = {
            _folded(spelling): name
            for name, *spellings in _alias_groups(aliases)
            for spelling in spellings
        }
        groups = _name_groups(keep_apart, "keep_apart")
        for group in groups:
            meant = [_folded(aliased.get(_folded(name), name)) for name in set(group)]
            if len(set(meant)) < len(meant):
                raise ValueError(
                    f"keep_apart holds {group}, but aliases, case or punctuation make "
                    "two of them one name."
                )
        self._apart = {_folded(name): name for group in groups for name in group}
        self._meant = {_folded(name): name for name in aliased.values()} | aliased
        self.spellings = self._apart.keys() | self._meant.keys()
        self.max_words = max((s.count(" ") + 1 for s in self.spellings), default=0)

    def read(self, spelling: str) -> tuple[str, bool]:
        """Give the name that a corrected spelling means, and whether it stays apart."""
        name = self._meant.get(spelling.casefold(), spelling)
        return self._apart.get(_folded(name), name), _folded(name) in self._apart


def _folded(name: str) -> str:
    return " ".join(words_of(name)).casefold()


def _alias_groups(aliases: Any) -> list[list[str]]:
    """Read aliases as groups that each begin with the name that is meant."""
    if isinstance(aliases, Mapping):
        aliases = [
            [other, name] if isinstance(other, str) else [name, *_as_list(other)]
            for name, other in aliases.items()
        ]
    return _name_groups(aliases, "aliases")


def _as_list(value: Any) -> list[Any]:
    is_group = isinstance(value, Iterable) and not isinstance(value, str)
    return list(value) if is_group else [value]


def _name_groups(groups: Any, parameter: str) -> list[list[str]]:
    if groups is None:
        return []
    groups = _as_list(groups)
    if groups and all(isinstance(name, str) for name in groups):
        groups = [groups]
    groups = [_as_list(group) for group in groups]
    for group in groups:
        if len(group) < 2 or not all(isinstance(n, str) and words_of(n) for n in group):
            raise ValueError(
                f"{parameter} holds {group!r}; expected groups of two or more names, "
                "such as [('Kiev', 'Kyiv')]."
            )
    return groups
