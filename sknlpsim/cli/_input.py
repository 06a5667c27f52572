"""The options that every command shares, and the documents that they name."""

import argparse
import codecs
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

from sknlpsim.cli._terminal import progress
from sknlpsim.io import iter_documents
from sknlpsim.text import Document

_FORMATS = "text markdown html csv tsv json jsonl parquet xlsx srt vtt rss".split()  # noqa: SIM905
# A command that takes another field, such as "title", gets an option for it too.
_COMMON_FIELDS = ("text", "id", "lang")
_OPTIONS = ["format", "encoding", "lang"]
_OPTIONS += [f"{f}_column" for f in (*_COMMON_FIELDS, "title", "date", "entities")]


def add_shared_options(
    parser: argparse.ArgumentParser, fields: tuple[str, ...], has_page: bool
) -> None:
    """Add the options for input and output."""
    group = parser.add_argument_group("input")
    group.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help='texts, pages, subtitles, feeds, tables, JSON, folders, or "-" for a pipe',
    )
    add_format_options(group)
    for field in _COMMON_FIELDS + fields:
        group.add_argument(
            f"--{field}-column",
            metavar="NAME",
            help=f"default: {field}, in any case, or a usual name; '' for none",
        )
    group.add_argument(
        "--lang", help="language of documents that state none (default: detected)"
    )
    add_output_options(parser, has_page)


def add_format_options(group: Any) -> None:
    """Add the options that say how the files are written."""
    group.add_argument(
        "--format", choices=_FORMATS, help="their format (default: by extension)"
    )
    group.add_argument(
        "--encoding",
        default="utf-8",
        type=_encoding,
        help="encoding of the files, such as cp1252 or utf-16 (default: utf-8)",
    )


def add_output_options(parser: argparse.ArgumentParser, has_page: bool = False) -> None:
    """Add the choice among text, JSON, CSV and perhaps a page."""
    output = parser.add_argument_group("output").add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print JSON")
    output.add_argument(
        "--csv", action="store_true", help="print CSV, for a spreadsheet"
    )
    if has_page:
        output.add_argument("--html", action="store_true", help="print a web page")


def read_input(
    arguments: argparse.Namespace,
    sample: Callable[[], list[Document]] | None = None,
    columns: Sequence[str] | Literal[True] = (),
    *,
    may_be_empty: bool = False,
    keep_blank: bool = False,
    exclude: Sequence[str] = (),
) -> Iterator[Document]:
    """Read the files, or with --sample the command's sample."""
    Document("", lang=arguments.lang)  # Refused before anything is read.
    if sample and arguments.sample == bool(arguments.files):
        raise ValueError("name some files, or pass --sample, but not both.")
    if sample and arguments.sample:
        yield from (d.replace(lang=d.given_lang or arguments.lang) for d in sample())
        return
    options = {name: getattr(arguments, name, False) for name in _OPTIONS}
    documents = iter_documents(
        *arguments.files,
        **options,
        columns=columns,
        keep_blank=keep_blank,
        exclude=exclude,
    )
    document = None
    for document in progress(documents, "Reading"):
        yield document
    if document is None and not may_be_empty:
        raise ValueError("found no documents; name a file or folder that holds some.")


def name_of(document: Document) -> str:
    """What the output calls a document."""
    return document.id or document.source or ""


def cell_of(document: Document, *names: str) -> Any:
    """The first of some columns that a document has filled, in any case.

    It is "" if they are empty, and None if the document has none of them.
    """
    cells = {name.casefold(): cell for name, cell in document.columns.items()}
    own = [cells[name] for name in map(str.casefold, names) if name in cells]
    return next(filter(None, own), own[0]) if own else None


def no_column(where: str, column: str, document: Document) -> ValueError:
    """The error for a missing column, which lists those that a document has."""
    names = ", ".join(map(repr, document.columns)) or "none"
    return ValueError(f'{where} has no "{column}"; its other columns are {names}.')


def as_typed(argument: str) -> str:
    """Recover the accents that an ASCII locale hands over as raw bytes."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"unknown encoding {name!r}") from None
    return codecs.lookup(name).name
