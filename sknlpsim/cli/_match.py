"""Find each name of one list in another, across scripts and spellings."""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from sknlpsim.cli._input import (
    name_of,
)
from sknlpsim.cli._terminal import one_line, progress, report, show, show_csv, show_json
from sknlpsim.io import iter_documents
from sknlpsim.news import match_names
from sknlpsim.text import Document

_COLUMNS = ("left", "right", "score", "left_source", "right_source")

Name = dict[str, Any]  # The cells that a name gives to a row of the output.


def run(arguments: argparse.Namespace) -> None:
    """Print the matches of each name of the first file in the second."""
    if arguments.left == arguments.right == "-":
        raise ValueError("only one of the two lists can come from a pipe.")
    left, right = ([*_read(side, arguments)] for side in ("left", "right"))
    found = _matches(left, right, arguments)
    # With the other columns of both files, a table joins them.
    blank = dict.fromkeys(chain(_COLUMNS, *left, *right))
    rows = (
        blank | name | match
        for index, name in enumerate(left)
        for match in found.get(index, [{}] * arguments.unmatched)
    )
    if arguments.json:
        show_json({column: row[column] for column in _COLUMNS} for row in rows)
    elif arguments.csv:
        show_csv([*blank], rows)
    else:
        for row in rows:
            pair = one_line(" = ".join(filter(None, [row["left"], row["right"]])))
            show(f"{row['score']:.2f}  {pair}" if row["right"] else f"   -  {pair}")
    if len(found) < len(left) and not arguments.unmatched:
        share = f"{len(left) - len(found):,} of {len(left):,} names"
        report("warning", f"found no match for {share}; --unmatched prints them too.")


def _matches(
    left: list[Name], right: list[Name], arguments: argparse.Namespace
) -> dict[int, list[Name]]:
    """Give the matches of each left name that has some, by its position."""
    try:
        table = match_names(
            [name["left"] for name in left],
            [name["right"] for name in right],
            threshold=arguments.threshold,
            n_matches=arguments.n_matches,
            n_jobs=arguments.n_jobs,
        )
    except ValueError as error:
        if not (at := re.match(r"(left|right)\[(\d+)\](.*)", str(error))):
            raise
        name = (left if at[1] == "left" else right)[int(at[2])]
        raise ValueError(f"{name[f'{at[1]}_source']}{at[3]}") from None
    found = defaultdict(list)
    for row, column, score in zip(*(c.tolist() for c in table.values()), strict=True):
        found[row].append(right[column] | {"score": score})
    return found


def _read(side: str, arguments: argparse.Namespace) -> Iterator[Name]:
    """Read the rows of a table, or the lines of a text."""
    if (path := Path(getattr(arguments, side))).is_dir():
        raise ValueError(f"{path} is a folder; name one file of names.")
    for document in _documents(path, side, arguments):
        is_row = document.source != str(path)
        if document.sentences or (not is_row and document.format == "html"):
            raise ValueError(f"{document.source} is no list of names, one a line.")
        if is_row:
            yield {side: document.text.strip(), f"{side}_source": name_of(document)} | {
                f"{side}_{'input_' * (column.casefold() == 'source')}{column}": cell
                for column, cell in document.columns.items()
            }
            continue
        for number, line in enumerate(document.text.split("\n"), start=1):
            if line.strip():
                yield {side: line.strip(), f"{side}_source": f"{path}:{number}"}


def _documents(path: Path, side: str, arguments: argparse.Namespace) -> list[Document]:
    """Read the column that was chosen, or else "name" or "text"."""
    read = partial(
        iter_documents,
        path,
        format=arguments.format,
        encoding=arguments.encoding,
        columns=True,
        **{f"{field}_column": False for field in ("lang", "title", "date", "entities")},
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
