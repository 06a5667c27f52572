"""Find the files in a folder, and open each in its format."""

import codecs
import gzip
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import webencodings

from sknlpsim._core.messages import option, warn
from sknlpsim.io._columns import Columns, Row
from sknlpsim.io._delimited import delimited
from sknlpsim.io._feeds import looks_like_feed
from sknlpsim.io._records import json_array, json_lines, parquet
from sknlpsim.io._whisper import whisper_cpp_text
from sknlpsim.io._workbooks import workbook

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
    "srt": [".srt"],
    "vtt": [".vtt", ".webvtt"],
    "rss": [".rss", ".atom", ".rdf", ".xml"],
}
FILE_FORMATS = tuple(_EXTENSIONS)
_FORMAT_OF = {suffix: f for f, suffixes in _EXTENSIONS.items() for suffix in suffixes}
_HIDDEN = ".", "~$"  # The second is Excel's lock on an open workbook.
_SNIFFED_BYTES = 8192
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)""")


def files_in(folder: str) -> Iterator[Path]:
    """List a folder's files in order, without hidden ones, and say what is left out."""
    found = []
    for parent, folders, names in os.walk(folder, onerror=_warn_of_folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in folders):
            if path.is_symlink():
                warn(f"skipped {path}, a link to a folder; name it to read it.")
        found += [Path(parent, name) for name in names if not name.startswith(_HIDDEN)]
    for path in sorted(found):
        if path.is_file():
            yield path
        else:
            warn(f"skipped {path}, which is no regular file.")


def format_of(path: Path) -> str:
    """Tell a file's format by its extension."""
    if (suffix := _suffix(path)) in _FORMAT_OF:
        return _FORMAT_OF[suffix]
    raise ValueError(
        f"{path}: cannot read the {suffix} format. Save it as text, CSV or JSON Lines, "
        f"or name its format, such as {option('format', 'text')}."
    )


def is_of_another_kind(path: Path, format: str | None) -> bool:
    """Whether a file that was found in a folder is not meant to be read."""
    if _suffix(path) in (".rdf", ".xml") and format in (None, "rss"):
        with _unpacked(path) as plain:
            return not looks_like_feed(_opening(plain))
    if (suffix := _suffix(path)) and suffix in _FORMAT_OF:
        return False
    if suffix and not format:
        return True
    if format in ("xlsx", "parquet") or path.suffix.lower() == ".gz":
        return False
    return "\0" in _opening(path)


def read_text(path: Path, encoding: str) -> str:
    """Read a whole file as one text, in which each line end is one character."""
    with _unpacked(path) as plain:
        return "".join(_lines(plain, path, encoding))


def read_rows(
    path: Path, format: str, encoding: str, columns: Columns
) -> Iterator[Row]:
    """Read a file of rows or records."""
    with _unpacked(path) as plain:
        name, read = str(path), partial(_lines, plain, path, encoding)
        if format == "xlsx":
            yield from workbook(plain, name, columns)
        elif format == "parquet":
            yield from parquet(plain, name, columns, encoding)
        elif format == "json":
            yield from json_array(whisper_cpp_text(plain) or "".join(read()), name)
        elif format == "jsonl":
            yield from json_lines(read(), name)
        else:
            yield from delimited(read, name, columns, is_tsv=format == "tsv")


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _warn_of_folder(error: OSError) -> None:
    warn(f"skipped {error.filename}: {error.strerror}.")


@contextmanager
def _unpacked(path: Path) -> Iterator[Path]:
    """Give a pipe or a gzip file's content a plain file, which any reader can seek."""
    is_pipe, is_packed = str(path) == STANDARD_INPUT, path.suffix.lower() == ".gz"
    if path.is_file() and not is_pipe and not is_packed:
        yield path
        return
    opener: Any = gzip.open if is_packed else open
    source = nullcontext(sys.stdin.buffer) if is_pipe else opener(path, "rb")
    with source as content, TemporaryDirectory() as folder:
        try:
            with (plain := Path(folder, "input")).open("wb") as target:
                shutil.copyfileobj(content, target)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise ValueError(f"{path} is no whole gzip file: {error}.") from None
        yield plain


def _opening(path: Path) -> str:
    with path.open(encoding=_encoding_of(path, "utf-8"), errors="replace") as file:
        return file.read(_SNIFFED_BYTES)


def _encoding_of(path: Path, named: str) -> str:
    """Go by the byte-order mark, else by the user, else by XML's declaration."""
    with path.open("rb") as file:
        head = file.read(_SNIFFED_BYTES)
    if named == "utf-8" and (declared := _DECLARATION.match(head)):
        named = _if_credible(declared[1].decode(), path)
    fallback = webencodings.Encoding(named, codecs.lookup(named))
    if fallback.codec_info.name.startswith("utf-32"):  # Its mark begins as UTF-16's.
        return named
    return str(webencodings.decode(head[:4], fallback)[1].name)


def _if_credible(declared: str, path: Path) -> str:
    """A feed that was saved again as UTF-8 keeps its old declaration."""
    with suppress(UnicodeError):
        if not path.read_bytes().decode().isascii():
            return "utf-8"
    with suppress(LookupError, UnicodeError):
        if b"<?xml ".decode(name := codecs.lookup(declared).name) == "<?xml ":
            return {"gb2312": "gb18030"}.get(name, name)  # Its superset is meant.
    return "utf-8"


def _lines(plain: Path, path: Path, encoding: str) -> Iterator[str]:
    try:
        encoding = _encoding_of(plain, encoding)
        with plain.open(encoding=encoding) as file:
            for line in chain([file.readline().removeprefix("\ufeff")], file):
                if "\0" in line:
                    raise ValueError(
                        f"{path} holds NUL bytes, so it is binary or not {encoding}. "
                        f"Name its encoding, such as {option('encoding', 'utf-16-le')}."
                    )
                yield line
    except UnicodeError as error:
        raise ValueError(
            f"{path} is not {encoding} text ({error}). Name its encoding, such as "
            f"{option('encoding', 'cp1252')} or {option('encoding', 'utf-16')}."
        ) from None
