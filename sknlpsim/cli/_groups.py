"""Treat the documents of each product, or other group, apart."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar
from unicodedata import normalize

from sknlpsim.cli._input import cell_of
from sknlpsim.cli._terminal import one_line, progress, show
from sknlpsim.text import Document

Result = TypeVar("Result")


def by_group(
    documents: Iterable[Document],
    column: str | None,
    work: Callable[[list[Document], str], Result],
) -> dict[str, Result]:
    """Work on each group. One that fails is reported, and only all are an error."""
    groups, spellings = defaultdict(list), dict[str, str]()
    for document in documents:
        cell = cell_of(document, column) if column else None
        name = "" if cell is None else str(cell).strip()
        # One name can be encoded in several ways that look alike.
        groups[spellings.setdefault(normalize("NFKC", name), name)].append(document)
    results, errors = {}, {}
    for group, members in progress([*groups.items()], "Groups"):
        try:
            results[group] = work(members, group)
        except ValueError as error:
            errors[group] = error
    if not results:
        raise next(iter(errors.values()))
    for group, reason in errors.items():
        warnings.warn(f"left out {group!r}: {reason}", stacklevel=1)
    return results


def show_heading(group: str, index: int) -> None:
    """Open a group's part of the text."""
    show("\n" * bool(index) + f"== {one_line(group) or '(none)'}")
