"""Read the documents that the command line names."""

import argparse
import codecs
import json
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from sknlpsim._parameters import is_missing
from sknlpsim._warnings import warn
from sknlpsim.text._codes import normalize_language
from sknlpsim.text._documents import Document, as_document
from sknlpsim.text._pages import html_to_text, is_html

_JSON_LINES = {".jsonl", ".ndjson"}
_HTML = {".html", ".htm", ".xhtml"}
_TEXT = {".txt", ".text", ".md", ".rst", ""}
_STANDARD_INPUT = "-"
_ROW = re.compile(r"""X\[(\d+)\](?:\[["'](\w+)["']\])?""")


class Source(NamedTuple):
    """A document and where it came from."""

    name: str
    document: Document
    is_html: bool = False


def add_file_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that every command shares."""
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help='text, HTML or JSON Lines files, folders of them, or "-" for a pipe',
    )
    parser.add_argument(
        "--lang", help="language of documents that state none (default: detected)"
    )
    parser.add_argument(
        "--encoding",
        default="utf-8",
        type=_encoding,
        help="encoding of the files, such as cp1252 or utf-16 (default: utf-8)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


def read_sources(
    arguments: argparse.Namespace, sample: Callable[[], list[Source]] | None = None
) -> list[Source]:
    """Read the files, or with --sample the command's sample, as plain text."""
    lang = arguments.lang and normalize_language(arguments.lang, "--lang")
    if sample and arguments.sample == bool(arguments.files):
        raise ValueError("name some files, or pass --sample, but not both.")
    if sample and arguments.sample:
        sources = sample()
    else:
        sources = _read_files(arguments.files, arguments.encoding)
    return [_plain(source, lang or None) for source in sources]


@contextmanager
def rows_named(sources: list[Source]) -> Iterator[None]:
    """Put the documents' own names for "X[3]" in errors and warnings."""

    def renamed(message: object) -> str:
        return _ROW.sub(
            lambda row: sources[int(row[1])].name + (f": {row[2]}" if row[2] else ""),
            str(message),
        )

    try:
        with warnings.catch_warnings(record=True) as caught:
            yield
    except ValueError as error:
        raise ValueError(renamed(error)) from None
    for warning in caught:
        warn(renamed(warning.message), warning.category)


def _read_files(paths: Iterable[str], encoding: str) -> list[Source]:
    sources: list[Source] = []
    for path in (file for given in paths for file in _files(given)):
        suffix = path.suffix.lower()
        if suffix not in _TEXT | _HTML | _JSON_LINES:
            raise ValueError(
                f"{path}: cannot read the {suffix} format. Save it as plain text "
                '(.txt), HTML, or JSON Lines (.jsonl) with a "text" on each line.'
            )
        text = _read_text(path, encoding)
        if suffix in _JSON_LINES:
            sources += _records(path, text)
        else:
            sources.append(Source(str(path), Document(text), suffix in _HTML))
    if not sources:
        raise ValueError("found no documents; name a file or folder that holds some.")
    return sources


def _plain(source: Source, lang: str | None) -> Source:
    document, text = source.document, source.document.text
    if (source.is_html or is_html(text)) and not (text := html_to_text(text)):
        warn(f"{source.name}: found no text in the HTML.")
    plain = Document(
        text,
        lang=document.given_lang or lang,
        entities=document.entities,
        title=document.title,
        date=document.date,
    )
    return Source(source.name, plain)


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"unknown encoding {name!r}") from None
    return codecs.lookup(name).name


def _files(given: str) -> list[Path]:
    path = Path(given)
    if given != _STANDARD_INPUT and not path.exists():
        raise ValueError(f"{given}: no such file or folder.")
    if not path.is_dir():
        return [path]
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )


def _read_text(path: Path, encoding: str) -> str:
    is_pipe = str(path) == _STANDARD_INPUT
    data = sys.stdin.buffer.read() if is_pipe else path.read_bytes()
    try:
        text = data.decode("utf-8-sig" if encoding == "utf-8" else encoding)
    except UnicodeError as error:
        raise ValueError(
            f"{path} is not {encoding} text ({error}). Name its encoding with "
            "--encoding, such as --encoding cp1252 or --encoding utf-16."
        ) from None
    if "\0" in text:
        raise ValueError(
            f"{path} holds NUL bytes, so it is binary or not {encoding}. Name its "
            "encoding with --encoding, such as --encoding utf-16-le."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _records(path: Path, text: str) -> Iterator[Source]:
    # Not splitlines: it also cuts at characters that JSON strings may hold raw.
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        where = f"{path}:{number}"
        try:
            record = json.loads(line)
        except json.JSONDecodeError as error:
            raise ValueError(
                f"{where}: broken JSON at column {error.colno} ({error.msg}); expected "
                "one whole object a line."
            ) from None
        has_title = isinstance(record, dict) and not is_missing(record.get("title"))
        if has_title and is_missing(record.get("text")):
            record["text"] = ""
        document = as_document(record, f"{where}: record")
        has_id = isinstance(record, dict) and record.get("id") is not None
        yield Source(str(record["id"]) if has_id else where, document)
