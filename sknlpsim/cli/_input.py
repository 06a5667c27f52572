"""Read the documents that a command's arguments name."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

from sknlpsim.cli._terminal import progress
from sknlpsim.io import iter_documents
from sknlpsim.text import Document, SentenceEncoder

_FIELDS = ("text", "id", "lang", "title", "date", "entities")
_OPTIONS = ["format", "encoding", "lang", *(f"{field}_column" for field in _FIELDS)]
_MODEL_FILES = ("modules.json", "config.json")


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


def settle_encoder(arguments: argparse.Namespace) -> None:
    """Tell a model's name from the input, as in ``--encoder reviews.csv``."""
    name = getattr(arguments, "encoder", None)
    if name is True:
        arguments.encoder = SentenceEncoder().model
    elif name and any(Path(name, file).is_file() for file in _MODEL_FILES):
        # A state's next run may be elsewhere.
        arguments.encoder = str(Path(name).resolve())
    elif name == "-" or (name and Path(name).exists()):
        arguments.encoder = SentenceEncoder().model
        arguments.files = [name, *arguments.files]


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
