"""Turn the rows and texts of files into documents that know where they came from."""

import ast
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from inspect import signature
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal

from sknlpsim._core.checks import check_option, is_missing
from sknlpsim._core.messages import option, warn
from sknlpsim.io._columns import Columns, Row
from sknlpsim.io._feeds import PAGE_START, feed_rows, looks_like_feed
from sknlpsim.io._files import (
    FILE_FORMATS,
    STANDARD_INPUT,
    files_in,
    format_of,
    is_of_another_kind,
    read_rows,
    read_text,
)
from sknlpsim.io._records import unwrapped_rows
from sknlpsim.io._subtitles import looks_like_subtitles, subtitle_cues
from sknlpsim.io._transcripts import transcript
from sknlpsim.io._whisper import whisper_cues
from sknlpsim.text._documents import FORMATS, Document
from sknlpsim.text._fields import FIELDS, check_no_body, column_key, one_each, record_of
from sknlpsim.text._reading import fields_of

Options = SimpleNamespace  # The parameters of `read_documents`.
Column = str | Literal[False] | None

_SUBTITLES = ("srt", "vtt")
_NO_LITERAL = ValueError, SyntaxError, TypeError, RecursionError, MemoryError
_LOOKS_LIKE = {
    "jsonl": re.compile(r'\s*\{\s*"'),
    "json": re.compile(r'\s*\[\s*[{"]'),
    "csv": re.compile(r'(?i)(?=.*[,;\t])(?:.*[,;\t])?"?text"?(?:[,;\t]|\n)'),
}


def read_documents(
    *paths: str | os.PathLike[str],
    format: str | None = None,
    encoding: str = "utf-8",
    lang: str | None = None,
    text_column: str | None = None,
    id_column: Column = None,
    lang_column: Column = None,
    title_column: Column = None,
    date_column: Column = None,
    entities_column: Column = None,
    columns: Sequence[str] | Literal[True] = (),
    keep_blank: bool = False,
    exclude: Sequence[str | os.PathLike[str]] = (),
) -> list[Document]:
    """Read texts, pages, transcripts, tables and JSON, as the command line does.

    A text or a page is one document, and so is each row, record or item of a feed. Rows
    without a text or a title are left out, with a warning. Subtitles and Whisper's JSON
    give one document, with `sentences`, their `times` and any `speakers`.

    Parameters
    ----------
    *paths : str or path
        Files, which may be packed with gzip; folders of them; or "-" for a pipe.
    format : str, default=None
        "text", "markdown", "html", "csv", "tsv", "json", "jsonl", "parquet", "xlsx",
        "srt", "vtt" or "rss", which is Atom too. None goes by each file's extension.
    encoding : str, default="utf-8"
        That of the files without a byte-order mark.
    lang : str, default=None
        The language of the documents that state none. None detects it.
    text_column, id_column, lang_column : str, default=None
        The columns of these fields. None is "text", "id" and "lang", in any case.
        Without a "text", "title" or "date", a usual name such as "content" or
        "published" is taken, and a warning says so.
    title_column, date_column, entities_column : str or False, default=None
        Likewise; False leaves the field out.
    columns : sequence of str or True, default=()
        Other columns to keep, in each document's `columns`. True keeps all.
    keep_blank : bool, default=False
        Whether a row without a text is a blank document, as a rating without words is.
    exclude : sequence of str or path, default=()
        Files inside those folders that are not to be opened.

    Returns
    -------
    documents : list of Document
        In order. Each has its file and line as `source`, by which errors name it.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from sknlpsim.io import read_documents
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "reviews.csv")
    ...     _ = path.write_text("Review,Stars\\nThe lid leaks.,2\\n")
    ...     [review] = read_documents(path, text_column="review", columns=["stars"])
    >>> review.text, review.columns
    ('The lid leaks.', {'stars': '2'})
    """
    options = {name: value for name, value in locals().items() if name != "paths"}
    return [*iter_documents(*paths, **options)]


_SIGNATURE = signature(read_documents)


def iter_documents(
    *paths: str | os.PathLike[str], **options: Any
) -> Iterator[Document]:
    """Read files a document at a time, for more than memory holds.

    Parameters
    ----------
    *paths, **options
        As for :func:`read_documents`.

    Yields
    ------
    document : Document
        In order.

    Examples
    --------
    >>> from sknlpsim.io import iter_documents
    >>> n_articles = sum(1 for _ in iter_documents("archive/"))  # doctest: +SKIP
    """
    (given := _SIGNATURE.bind(**options)).apply_defaults()
    chosen = Options(**given.arguments)
    check_option(chosen.format, "format", (None, *FILE_FORMATS))
    names = [os.fspath(path) for path in paths]
    for name in names:
        if name != STANDARD_INPUT and not Path(name).exists():
            raise ValueError(f"{name}: no such file or folder.")
    for name in names:
        if name == STANDARD_INPUT or not Path(name).is_dir():
            yield from _read_file(Path(name), chosen)
            continue
        excluded = {Path(path).resolve() for path in chosen.exclude}
        for path in (p for p in files_in(name) if p.resolve() not in excluded):
            if is_of_another_kind(path, chosen.format):
                warn(f"skipped {path}, which is of no format that can be read.")
            else:
                yield from _read_file(path, chosen)


def _read_file(path: Path, options: Options) -> Iterator[Document]:
    format = options.format or format_of(path)
    if format not in (*FORMATS, *_SUBTITLES, "rss"):
        yield from _read_table(path, format, options)
        return
    text = read_text(path, options.encoding)
    if format == "rss" or (not options.format and looks_like_feed(text)):
        yield from _read_table(path, "rss", options, feed_rows(text, str(path)))
        return
    if options.columns and options.columns is not True:
        raise ValueError(
            f"{path} is one text, so has no column {options.columns[0]!r}."
        )
    is_sure = options.format or format != "text"
    if format in _SUBTITLES or (not is_sure and looks_like_subtitles(text)):
        yield transcript(subtitle_cues(text, str(path)), str(path), options.lang)
        return
    looks = [f for f, rule in _LOOKS_LIKE.items() if rule.match(text[:1000])]
    if looks and not is_sure:
        remedy = option("format", looks[0])
        warn(f"read {path} as one text; if it holds records, pass {remedy}.")
    yield Document(
        text, lang=options.lang, source=str(path), format=format if is_sure else None
    )


def _read_table(
    path: Path, format: str, options: Options, rows: Iterable[Row] = ()
) -> Iterator[Document]:
    named = {field: getattr(options, f"{field}_column") for field in FIELDS}
    named = {field: name for field, name in named.items() if name or name is None}
    wanted = () if options.columns is True else options.columns
    columns = Columns({"text": None} | named, wanted)
    rows = rows or read_rows(path, format, options.encoding, columns)
    may_be_cues = format in ("json", "jsonl", "csv", "tsv")
    if may_be_cues and not (options.text_column or wanted):
        cues, heard, rows = whisper_cues(iter(rows), format)
        if cues is not None:
            yield transcript(cues, str(path), options.lang, heard)
            return
    if "json" in format:
        rows = unwrapped_rows(rows, columns, str(path))
    blank, n_blank = "", 0
    for where, cells, keys in _with_fields(rows, columns, path, "json" in format):
        record = record_of(cells, keys)
        record |= {key: _as_typed(record.get(key)) for key in ("text", "title", "id")}
        if record["text"] == record["title"] == "" and not options.keep_blank:
            blank, n_blank = blank or where, n_blank + 1
            continue
        if isinstance(record.get("entities"), str):
            with suppress(*_NO_LITERAL):
                record["entities"] = ast.literal_eval(record["entities"])
        if options.columns is True:
            wanted = [key.written for key in cells if key and key not in keys.values()]
        known = {"lang": options.lang} | fields_of(record, f"{where}: record")
        if format == "rss":
            known["format"] = "html" if known["text"].startswith(PAGE_START) else "text"
        others = {name: _as_typed(cells.get(column_key(name))) for name in wanted}
        yield Document(**known, source=where, columns=others)
    if n_blank:
        rows_skipped = "1 row" if n_blank == 1 else f"{n_blank:,} rows"
        warn(f"skipped {rows_skipped} without text, the first at {blank}.")


def _with_fields(
    rows: Iterable[Row], columns: Columns, path: Path, is_json: bool
) -> Iterator[tuple[str, dict[Any, Any], dict[str, str]]]:
    """Add each field's column. One is missing if a table lacks it, or all of JSON."""
    chosen: dict[tuple[str, ...], dict[str, str]] = {}
    first, stated = "", set[str]()
    for where, cells in rows:
        if (keys := chosen.get(names := tuple(cells))) is None:
            found = {field: columns.find(field, names) for field in columns.named}
            keys = chosen[names] = one_each(found, where, _name_the_column)
            first = first or where
            if not is_json:
                columns.check(names, f"{where}: record")
            guessed = (f for f in keys if keys[f] != f and not columns.named[f])
            if new := {f"{keys[f]!r} as the {f}" for f in guessed} - stated:
                warn(f"{path}: took {' and '.join(sorted(new))}.")
                stated |= new
        check_no_body(cells, keys, where, _name_the_column)
        yield where, cells, keys
    if first:
        columns.check({*chain(*chosen)}, f"{first}: record")


def _name_the_column(field: str) -> str:
    return f"Name the column to read with {option(f'{field}_column')}."


def _as_typed(cell: Any) -> Any:
    """Write a cell as it was typed, unless it holds several: a workbook's 7 is 7.0."""
    if is_missing(cell):
        return ""
    if isinstance(cell, str | list | dict):
        return cell
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
