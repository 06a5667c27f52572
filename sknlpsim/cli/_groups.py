"""Treat the documents of each product, or other group, apart."""

import argparse
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar
from unicodedata import normalize

import regex

from sknlpsim.cli._input import cell_of
from sknlpsim.cli._terminal import one_line, progress, show, show_csv, show_json
from sknlpsim.text import Document

Result = TypeVar("Result")


def by_group(
    documents: Iterable[Document],
    column: str | None,
    work: Callable[[list[Document], str], Result],
) -> dict[str, Result]:
    """Work on each group. One that fails is reported, and only all are an error."""
    by_key, spellings = defaultdict(list), defaultdict[str, Counter[str]](Counter)
    for document in documents:
        cell = cell_of(document, column) if column else None
        name = "" if cell is None else str(cell).strip()
        by_key[key := _key_of(name)].append(document)
        spellings[key][name] += 1
    groups = {spellings[key].most_common(1)[0][0]: own for key, own in by_key.items()}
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


def _key_of(name: str) -> str:
    """Fold what differs between keyboards and encodings, down to the dot of "İ"."""
    key = regex.sub(r"\p{Cf}|(?<=i)\u0307", "", normalize("NFKC", name).casefold())
    return one_line(regex.sub(r"\p{Pd}", "-", key).replace("’", "'"))


def show_data(
    groups: dict[str, list[Any]],
    key: str,
    columns: list[str],
    arguments: argparse.Namespace,
) -> None:
    """Print each group's rows as CSV of some `columns`, or as JSON under `key`."""
    if arguments.csv:
        rows = ({"group": g, **row} for g, own in groups.items() for row in own)
        show_csv(["group"] * bool(arguments.group_by) + columns, rows)
    elif arguments.group_by:
        show_json({"group": group, key: rows} for group, rows in groups.items())
    else:
        show_json(groups[""])


def under_headings(groups: dict[str, Result], column: str | None) -> Iterator[Result]:
    """Open each group's part of the text, if there are groups, and give its result."""
    for index, (group, result) in enumerate(groups.items()):
        if column:
            show("\n" * bool(index) + f"== {one_line(group) or '(none)'}")
        yield result
