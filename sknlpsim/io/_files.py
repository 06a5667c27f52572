"""Find the files in a folder, and open each in its format."""

import gzip
import os
import shutil
import sys
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

from sknlpsim._core.checks import warn
from sknlpsim.io import _tables
from sknlpsim.io._tables import Row

STANDARD_INPUT = "-"
_EXTENSIONS = {
    "text": ["", ".txt", ".text", ".rst"],
    "markdown": [".md", ".markdown"],
    "html": [".html", ".htm", ".xhtml"],
    "csv": [".csv"],
    "tsv": [".tsv", ".tab"],
    "json": [".json"],
    "jsonl": [".jsonl", ".ndjson"],
    "parquet": [".parquet"],
    "xlsx": [".xlsx", ".xlsm", ".xls", ".ods"],
}
FILE_FORMATS = tuple(_EXTENSIONS)


def files_in(folder: str) -> Iterator[Path]:
    """List a folder's files in order, without hidden ones, and say what is left out."""
    found = []
    for parent, folders, names in os.walk(folder, onerror=_warn_of_folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in folders):
            if path.is_symlink():
                warn(f"skipped {path}, a link to a folder; name it to read it.")
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    for path in sorted(found):
        if path.is_file():
            yield path
        else:
            warn(f"skipped {path}, which is no regular file.")


def format_of(path: Path) -> str:
    """Tell a file's format by its extension."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    for format, suffixes in _EXTENSIONS.items():
        if suffix in suffixes:
            return format
    raise ValueError(
        f"{path}: cannot read the {suffix} format. Save it as text, CSV or JSON Lines, "
        "or name its format with --format."
    )


def read_text(path: Path, encoding: str) -> str:
    """Read a whole file as one text, in which each line end is one character."""
    with _unpacked(path) as plain, _decoded(plain, path, encoding) as file:
        return "".join(_lines(file, path, encoding))


def read_rows(
    path: Path, format: str, encoding: str, wanted: Sequence[str], used: Collection[str]
) -> Iterator[Row]:
    """Read a file of rows, whose header names one of the `wanted` columns."""
    with _unpacked(path) as plain:
        if format == "xlsx":
            yield from _tables.workbook(plain, str(path), wanted)
        elif format == "parquet":
            yield from _tables.parquet(plain, str(path), used)
        else:
            with _decoded(plain, path, encoding) as file:
                lines = _lines(file, path, encoding)
                if format == "json":
                    yield from _tables.json_array("".join(lines), str(path))
                elif format == "jsonl":
                    yield from _tables.json_lines(lines, str(path))
                else:
                    yield from _tables.delimited(lines, str(path), wanted)


def _warn_of_folder(error: OSError) -> None:
    warn(f"skipped {error.filename}: {error.strerror}.")


@contextmanager
def _unpacked(path: Path) -> Iterator[Path]:
    """Give a pipe or a gzip file's content a plain file, which any reader can seek."""
    is_pipe, is_packed = str(path) == STANDARD_INPUT, path.suffix.lower() == ".gz"
    if path.is_file() and not is_pipe and not is_packed:
        yield path
        return
    with TemporaryDirectory() as folder:
        with ExitStack() as stack:
            source: Any = (
                sys.stdin.buffer
                if is_pipe
                else stack.enter_context((gzip.open if is_packed else open)(path, "rb"))
            )
            target = stack.enter_context(Path(folder, "input").open("wb"))
            try:
                shutil.copyfileobj(source, target)
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise ValueError(f"{path} is no whole gzip file: {error}.") from None
        yield Path(target.name)


@contextmanager
def _decoded(plain: Path, path: Path, encoding: str) -> Iterator[TextIO]:
    try:
        with plain.open(
            encoding="utf-8-sig" if encoding == "utf-8" else encoding
        ) as file:
            yield file
    except UnicodeError as error:
        raise ValueError(
            f"{path} is not {encoding} text ({error}). Name its encoding with "
            "--encoding, such as --encoding cp1252 or --encoding utf-16."
        ) from None


def _lines(file: TextIO, path: Path, encoding: str) -> Iterator[str]:
    for line in file:
        if "\0" in line:
            raise ValueError(
                f"{path} holds NUL bytes, so it is binary or not {encoding}. Name its "
                "encoding with --encoding, such as --encoding utf-16-le."
            )
        yield line
