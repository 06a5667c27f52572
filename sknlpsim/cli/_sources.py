"""Turn the rows and texts of files into named documents."""

import argparse
import ast
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from sknlpsim._core.checks import is_missing, warn
from sknlpsim.cli._files import (
    STANDARD_INPUT,
    WHOLE_TEXTS,
    files_in,
    format_of,
    read_rows,
    read_text,
)
from sknlpsim.cli._tables import Row, column_key, no_such_column
from sknlpsim.cli._terminal import progress
from sknlpsim.text._codes import normalize_language
from sknlpsim.text._documents import Document, as_document
from sknlpsim.text._pages import is_page, read_page

_ROW = re.compile(r"""X\[(\d+)\](?:\[["'](\w+)["']\])?""")
_LOOKS_LIKE = {
    "jsonl": re.compile(r'\s*\{\s*"'),
    "json": re.compile(r'\s*\[\s*[{"]'),
    "csv": re.compile(r'(?i)(?=.*[,;\t])(?:.*[,;\t])?"?text"?(?:[,;\t]|\n)'),
}


class Source(NamedTuple):
    """A document and where it came from."""

    name: str
    document: Document
    group: str = ""


def read_sources(
    arguments: argparse.Namespace, sample: Callable[[], list[Source]] | None = None
) -> Iterator[Source]:
    """Read the files, or with --sample the command's sample."""
    lang = arguments.lang and normalize_language(arguments.lang, "--lang")
    if sample and arguments.sample == bool(arguments.files):
        raise ValueError("name some files, or pass --sample, but not both.")
    sources = sample() if sample and arguments.sample else _read_all(arguments)
    source = None
    for source in progress(sources, "Reading"):
        if lang and not source.document.given_lang:
            source.document.lang = source.document.given_lang = lang
        yield source
    if source is None:
        raise ValueError("found no documents; name a file or folder that holds some.")


def as_plain(source: Source) -> Source:
    """Replace a page by its main text."""
    document = source.document
    if is_page(document):
        document.text, _, problem = read_page(document.text, False)
        if problem:
            problem = problem[0].lower() + problem[1:].replace(" of {}", "")
            warn(f"{source.name}: {problem}")
    document._format = "text"
    return source


@contextmanager
def rows_named(names: list[str]) -> Iterator[None]:
    """Put the documents' own names for "X[3]" in errors and warnings."""

    def renamed(message: object) -> str:
        return _ROW.sub(
            lambda row: names[int(row[1])] + (f": {row[2]}" if row[2] else ""),
            str(message),
        )

    try:
        with warnings.catch_warnings(record=True) as caught:
            yield
    except ValueError as error:
        raise ValueError(renamed(error)) from None
    for warning in caught:
        warn(renamed(warning.message), warning.category)


def _read_all(arguments: argparse.Namespace) -> Iterator[Source]:
    for given in arguments.files:
        if given != STANDARD_INPUT and not Path(given).exists():
            raise ValueError(f"{given}: no such file or folder.")
    for given in arguments.files:
        if given == STANDARD_INPUT or not Path(given).is_dir():
            yield from _read_file(Path(given), arguments)
            continue
        for path in files_in(given):
            try:
                sources = list(_read_file(path, arguments))
            except (ValueError, OSError) as error:
                warn(f"skipped a file: {error}")
            else:
                yield from sources


def _read_file(path: Path, arguments: argparse.Namespace) -> Iterator[Source]:
    format = arguments.format or format_of(path)
    if format not in WHOLE_TEXTS:
        yield from _read_table(path, format, arguments)
        return
    if getattr(arguments, "group_by", None):
        raise ValueError(f"{path} is one text, so has no column to group by.")
    document = Document(read_text(path, arguments.encoding))
    if arguments.format or format != "text":
        document._format = format
    elif looks := [
        f for f, rule in _LOOKS_LIKE.items() if rule.match(document.text[:1000])
    ]:
        warn(f"read {path} as one text; if it holds records, pass --format {looks[0]}.")
    yield Source(str(path), document)


def _read_table(
    path: Path, format: str, arguments: argparse.Namespace
) -> Iterator[Source]:
    named = {field: getattr(arguments, f"{field}_column") for field in arguments.fields}
    named["group"] = getattr(arguments, "group_by", None)
    columns = {
        f: column_key(name or f) for f, name in named.items() if name or f != "group"
    }
    # A feed of headlines has only titles.
    wanted = [named["text"]] if named["text"] else ["text", *{"title"} & columns.keys()]
    rows = read_rows(path, format, arguments.encoding, wanted, columns.values())
    blank, n_blank = "", 0
    for where, cells in _requiring(
        rows, wanted, [*filter(None, named.values())], format
    ):
        record = {field: cells.get(column) for field, column in columns.items()}
        if is_missing(record["text"]) and is_missing(record.get("title")):
            blank, n_blank = blank or where, n_blank + 1
        else:
            yield _source(record, where)
    if n_blank:
        rows_skipped = "1 row" if n_blank == 1 else f"{n_blank:,} rows"
        warn(f"skipped {rows_skipped} without text, the first at {blank}.")


def _requiring(
    rows: Iterable[Row], any_of: list[str], all_of: list[str], format: str
) -> Iterator[Row]:
    """Refuse a missing column: at once in a table, and in JSON if no record has it."""
    present: dict[str, Any] = {}
    first = None

    def check(where: str) -> None:
        absent = [name for name in all_of if column_key(name) not in present]
        if not any(column_key(name) in present for name in any_of):
            absent.insert(0, any_of[0])
        if absent:
            raise no_such_column(f"{where}: record", absent[0], sorted(present))

    for where, cells in rows:
        present.update(dict.fromkeys(cells))
        if first is None and "json" not in format:
            check(where)
        first = first or where
        yield where, cells
    if first:
        check(first)


def _source(record: dict[str, Any], where: str) -> Source:
    if isinstance(record.get("entities"), str):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            record["entities"] = ast.literal_eval(record["entities"])
    if not isinstance(record["text"], list | dict):
        record["text"] = _as_typed(record["text"])
    document = as_document(record, f"{where}: record")
    document.title = _as_typed(document.title)
    return Source(
        _as_typed(record["id"]) or where,
        document,
        _as_typed(record.get("group")).strip(),
    )


def _as_typed(cell: Any) -> str:
    """Write a cell as it was typed: a workbook holds 7 as 7.0."""
    if is_missing(cell):
        return ""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
