"""An object's stored attributes, and the small steps that migrations share."""

from collections.abc import Callable
from itertools import product
from typing import Any

State = dict[str, Any]
# By a class's name and the format that it reads, what gives the next format.
Migrations = dict[tuple[str, int], Callable[[State], State]]


def defaults(**attributes: Any) -> Callable[[State], State]:
    """Make the migration that adds some attributes where they are missing."""
    return lambda state: attributes | state


def joined_names(*parts: str) -> list[str]:
    """Join one word of each part in every way, the last part varying fastest."""
    return ["_".join(words) for words in product(*map(str.split, parts))]
