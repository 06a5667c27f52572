"""Find each name of one list in another, across scripts and spellings."""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from sknlpsim.cli._input import (
    name_of,
)
from sknlpsim.cli._terminal import one_line, progress, report, show, show_csv, show_json
from sknlpsim.io import iter_documents
from sknlpsim.news import match_names
from sknlpsim.text import Document

_SIDES = ("left", "right")
_COLUMNS = ("left", "right", "score", "left_source", "right_source")


class _Name(NamedTuple):
    text: str | None = None
    source: str | None = None
    columns: Mapping[str, Any] = {}


_Row = tuple[_Name, _Name, float | None]


def run(arguments: argparse.Namespace) -> None:
    """Print the matches of each name of the first file in the second."""
    if arguments.left == arguments.right == "-":
        raise ValueError("only one of the two lists can come from a pipe.")
    left, right = ([*_read(side, arguments)] for side in _SIDES)
    found = _matches(left, right, arguments)
    no_match = [(_Name(), None)] * arguments.unmatched
    rows = [
        (name, *match)
        for index, name in enumerate(left)
        for match in found.get(index, no_match)
    ]
    if arguments.json:
        show_json(map(_record, rows))
    elif arguments.csv:
        _show_table(rows, left, right)
    else:
        for name, other, score in rows:
            pair = one_line(" = ".join(filter(None, [name.text, other.text])))
            show(f"   -  {pair}" if score is None else f"{score:.2f}  {pair}")
    if len(found) < len(left) and not arguments.unmatched:
        share = f"{len(left) - len(found):,} of {len(left):,} names"
        report("warning", f"found no match for {share}; --unmatched prints them too.")


def _matches(
    left: list[_Name], right: list[_Name], arguments: argparse.Namespace
) -> dict[int, list[tuple[_Name, float | None]]]:
    """Give the matches of each left name that has some, by its position."""
    try:
        table = match_names(
            *([name.text for name in names] for names in (left, right)),
            threshold=arguments.threshold,
            n_matches=arguments.n_matches,
            n_jobs=arguments.n_jobs,
        )
    except ValueError as error:
        if not (at := re.match(r"(left|right)\[(\d+)\](.*)", str(error))):
            raise
        name = (left if at[1] == "left" else right)[int(at[2])]
        raise ValueError(f"{name.source}{at[3]}") from None
    found = defaultdict(list)
    for row, column, score in zip(*(c.tolist() for c in table.values()), strict=True):
        found[row].append((right[column], score))
    return found


def _read(side: str, arguments: argparse.Namespace) -> Iterator[_Name]:
    """Read the rows of a table, or the lines of a text."""
    if (path := Path(getattr(arguments, side))).is_dir():
        raise ValueError(f"{path} is a folder; name one file of names.")
    for document in _documents(path, side, arguments):
        is_row = document.source != str(path)
        if document.sentences or (not is_row and document.format == "html"):
            raise ValueError(f"{document.source} is no list of names, one a line.")
        if is_row:
            yield _Name(document.text.strip(), name_of(document), document.columns)
            continue
        for number, line in enumerate(document.text.split("\n"), start=1):
            if line.strip():
                yield _Name(line.strip(), f"{path}:{number}")


def _documents(path: Path, side: str, arguments: argparse.Namespace) -> list[Document]:
    """Read the column that was chosen, or else "name" or "text"."""
    read = partial(
        iter_documents,
        path,
        format=arguments.format,
        encoding=arguments.encoding,
        lang_column=False,
        title_column=False,
        date_column=False,
        entities_column=False,
        columns=True,
    )
    chosen, errors = getattr(arguments, f"{side}_column"), []
    # A pipe can be read only once.
    usual = ["name", "text"] if path.is_file() else ["name"]
    for column in [chosen] if chosen else usual:
        try:
            return [*progress(read(text_column=column), "Reading")]
        except ValueError as error:
            if f'has no "{column}"' not in str(error):
                raise
            errors.append(error)
    raise ValueError(f"{errors[0]} Choose the column of names with --{side}-column.")


def _record(row: _Row) -> dict[str, Any]:
    name, other, score = row
    cells = name.text, other.text, score, name.source, other.source
    return dict(zip(_COLUMNS, cells, strict=True))


def _show_table(rows: list[_Row], *lists: list[_Name]) -> None:
    """Print CSV with the other columns of both files, so that it joins them."""
    kept = {
        f"{side}_{'input_' * (column.casefold() == 'source')}{column}": (index, column)
        for index, (side, names) in enumerate(zip(_SIDES, lists, strict=True))
        for name in names
        for column in name.columns
    }
    records = (
        _record(row)
        | {title: row[:2][i].columns.get(c) for title, (i, c) in kept.items()}
        for row in rows
    )
    show_csv([*_COLUMNS, *kept], records)
