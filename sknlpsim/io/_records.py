"""Read the records of JSON and Parquet."""

import json
import re
import reprlib
import shutil
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sknlpsim.io._header import Row
from sknlpsim.text._fields import column_key


def json_lines(lines: Iterable[str], name: str) -> Iterator[Row]:
    """Read an object a line."""
    for number, line in enumerate(lines, start=1):
        if line.strip():
            yield as_record(
                _parse_json(line.rstrip(), name, number), f"{name}:{number}"
            )


def json_array(text: str, name: str) -> Iterator[Row]:
    """Read a list of objects, or one object; a file of lines is often named so too."""
    if re.match(r"\s*\{[^\n]*\}\s*\n\s*\{", text) or not text.strip():
        yield from json_lines(text.split("\n"), name)
    elif isinstance(value := _parse_json(text, name, 1), list):
        yield from (as_record(item, f"{name}[{i}]") for i, item in enumerate(value))
    else:
        yield as_record(value, name)


def parquet(path: Path, name: str) -> Iterator[Row]:
    """Read lists as they are, and all other cells as text."""
    try:
        import duckdb
    except ImportError:
        raise ValueError(
            f'{name}: Parquet needs an extra. Run: pip install "sknlpsim[parquet]"'
        ) from None

    offline = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
    }
    # DuckDB takes a path for a pattern or an address, so it gets a name of ours.
    with (
        TemporaryDirectory() as folder,
        duckdb.connect(config={**offline, "threads": 1}) as connection,
    ):
        copy = shutil.copyfile(path, Path(folder, "table.parquet"))
        try:
            table = connection.read_parquet(str(copy))
            keys = [*map(column_key, table.columns)]
            cells = (
                f"#{i}{'' if kind.id in ('list', 'blob') else '::VARCHAR'}"
                for i, kind in enumerate(table.types, start=1)
            )
            result = connection.execute(
                f"SELECT {', '.join(cells)} FROM read_parquet(?)", [str(copy)]
            )
            rows = chain.from_iterable(iter(lambda: result.fetchmany(1000), []))
            for number, row in enumerate(rows, start=1):
                yield f"{name}:{number}", dict(zip(keys, row, strict=True))
        except duckdb.Error as error:
            reason = str(error).replace(str(copy), name)
            raise ValueError(
                f"{name} is no Parquet file that can be read: {reason}"
            ) from None


def _parse_json(text: str, name: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"{name}:{first_line + error.lineno - 1}: broken JSON at column "
            f"{error.colno} ({error.msg})."
        ) from None
    except (RecursionError, ValueError):
        raise ValueError(
            f"{name}:{first_line}: the JSON is nested too deep, or a number too long."
        ) from None


def as_record(value: Any, where: str) -> Row:
    """Name the cells of an object; a bare string is a text."""
    if isinstance(value, str) or value is None:
        return where, {column_key("text"): value}
    if not isinstance(value, dict):
        raise ValueError(f"{where} is {reprlib.repr(value)}; expected an object.")
    # Where "Text" stands beside "text", the plain name wins.
    exact = {key: cell for key, cell in value.items() if key == column_key(key)}
    return where, {column_key(key): cell for key, cell in value.items()} | exact
