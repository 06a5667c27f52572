"""Read the records of JSON and Parquet."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sknlpsim._core.checks import unexpected
from sknlpsim._core.messages import option
from sknlpsim.io._columns import Columns, Row
from sknlpsim.text._fields import column_key, holds_prose


def json_lines(lines: Iterable[str], name: str) -> Iterator[Row]:
    """Read an object a line."""
    for number, line in enumerate(lines, start=1):
        if line.strip():
            value = _parse_json(line.rstrip(), name, number)
            yield _as_record(value, f"{name}:{number}")


def json_array(text: str, name: str) -> Iterator[Row]:
    """Read a list of objects, or one object; a file of lines is often named so too."""
    if re.match(r"\s*\{[^\n]*\}\s*\n\s*\{", text) or not text.strip():
        yield from json_lines(text.split("\n"), name)
    elif isinstance(value := _parse_json(text, name, 1), list):
        yield from (_as_record(item, f"{name}[{i}]") for i, item in enumerate(value))
    else:
        yield _as_record(value, name)


def parquet(path: Path, name: str, columns: Columns, encoding: str) -> Iterator[Row]:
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
            used = columns.used(keys)
            for number, row in enumerate(rows, start=1):
                where, own = f"{name}:{number}", dict(zip(keys, row, strict=True))
                yield where, _decoded(own, used, where, encoding)
        except duckdb.Error as error:
            reason = str(error).replace(str(copy), name)
            raise ValueError(
                f"{name} is no Parquet file that can be read: {reason}"
            ) from None


def _decoded(
    cells: dict[Any, Any], used: set[str], where: str, encoding: str
) -> dict[Any, Any]:
    """Read the bytes in which some programs store Parquet's strings."""
    for key in used:
        if isinstance(cells.get(key), bytes):
            try:
                cells[key] = cells[key].decode(encoding)
            except UnicodeError:
                raise ValueError(
                    f"{where}: {key!r} is not {encoding} text. Name its encoding, such "
                    f"as {option('encoding', 'cp1252')}."
                ) from None
    return cells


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


def _as_record(value: Any, where: str) -> Row:
    """Name the cells of an object; a bare string is a text."""
    if isinstance(value, str) or value is None:
        return where, {column_key("text"): value}
    if not isinstance(value, dict):
        raise unexpected(where, value, "an object")
    cells = dict(zip(map(column_key, value), value.values(), strict=True))
    if len(cells) < len(value):  # Of "Text" and "text", the plain name wins.
        cells |= {key: value[key] for key in cells if key in value}
    return where, cells


def unwrapped_rows(rows: Iterable[Row], columns: Columns, name: str) -> Iterator[Row]:
    """Replace each wrapper by its records; a text's column may be "list.column"."""
    named = columns.named["text"]
    chosen, _, column = (named or "").casefold().rpartition(".")
    for where, cells in rows:
        texts = columns.find("text", cells)
        # Among many records, one with a text is no wrapper.
        lists = {} if texts and (named or where != name) else dict(_lists(cells))
        if chosen in lists:
            columns.named["text"] = columns.text = column
            paths = [chosen]
        elif texts:
            _check_one_reading(where, cells[texts[0]], texts[0], lists, columns)
            paths = []
        else:
            has_title = bool(columns.find("title", cells))
            paths = _with_records(lists, columns, may_guess=not has_title)
            paths = [] if has_title and where != name else paths
        if len(paths) > 1:
            raise ValueError(
                f"{where}: {' and '.join(map(repr, paths))} may each hold the records. "
                f"Choose one, as in {option('text_column', f'{paths[0]}.text')}."
            )
        for index, item in enumerate(lists[paths[0]] if paths else ()):
            yield _as_record(item, f"{where}: {paths[0]}[{index}]")
        if not paths:
            is_one = named or isinstance(cells.get("title"), str)
            for key in texts if is_one else ():  # A text may be a list of paragraphs.
                own = cells[key]
                if isinstance(own, list) and all(isinstance(p, str) for p in own):
                    cells[key] = "\n\n".join(own)
            yield where, cells


def _lists(cells: dict[str, Any]) -> Iterator[tuple[str, list[Any]]]:
    found = [*cells.items()]
    for path, value in found:
        if isinstance(value, dict):
            found += [(f"{path}.{column_key(key)}", own) for key, own in value.items()]
        elif isinstance(value, list) and value:
            yield str(path), value


def _keys(items: list[Any]) -> set[str]:
    return {column_key(key) for item in items if isinstance(item, dict) for key in item}


def _with_records(
    lists: dict[str, list[Any]], columns: Columns, *, may_guess: bool
) -> list[str]:
    paths = [path for path, own in lists.items() if columns.is_header(_keys(own))]
    return paths or [
        path for path, own in lists.items() if may_guess and holds_prose(own)
    ]


def _check_one_reading(
    where: str, text: Any, key: str, lists: dict[str, list[Any]], columns: Columns
) -> None:
    """Refuse a text beside a list of other texts, as opposed to its own parts."""
    for path, items in lists.items():
        for inner in columns.find("text", _keys(items)):
            records = (_as_record(i, where)[1] for i in items if isinstance(i, dict))
            others = (record.get(inner) for record in records)
            if any(holds_prose(own) and str(own) not in str(text) for own in others):
                raise ValueError(
                    f"{where}: {key!r} may be the text, or {path!r} may hold the "
                    f"records. Pass {option('text_column', key)} or "
                    f"{option('text_column', f'{path}.{inner}')}."
                )
