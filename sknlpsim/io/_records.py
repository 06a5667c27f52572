"""Read the rows of tables and of JSON, through the libraries made for each."""

import csv
import json
import re
import reprlib
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, repeat
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sknlpsim._core.checks import is_missing, warn

# Where a row stands, and its cells by their columns' names in lower case.
Row = tuple[str, dict[str, Any]]

_HEADER_LINES, _SAMPLE_LINES = 100, 1000
_NO_SEPARATOR = "\0"
csv.field_size_limit(2**31 - 1)


def column_key(name: object) -> str:
    """Reduce a column's name to what is compared."""
    return str(name).strip().casefold()


def json_lines(lines: Iterable[str], name: str) -> Iterator[Row]:
    """Read an object a line."""
    for number, line in enumerate(lines, start=1):
        if line.strip():
            yield _record(_parse_json(line.rstrip(), name, number), f"{name}:{number}")


def json_array(text: str, name: str) -> Iterator[Row]:
    """Read a list of objects, or one object; a file of lines is often named so too."""
    if re.match(r"\s*\{[^\n]*\}\s*\n\s*\{", text) or not text.strip():
        yield from json_lines(text.split("\n"), name)
    elif isinstance(value := _parse_json(text, name, 1), list):
        yield from (_record(item, f"{name}[{i}]") for i, item in enumerate(value))
    else:
        yield _record(value, name)


def delimited(lines: Iterator[str], name: str, wanted: Sequence[str]) -> Iterator[Row]:
    """Read CSV or TSV, whose header names one of the `wanted` columns."""
    sample = list(islice(lines, _SAMPLE_LINES))
    top = [line for line in sample[:_HEADER_LINES] if line.strip()]
    # Texts are full of commas, so only the header shows the separator beyond doubt.
    headers = (
        line
        for column in wanted
        for line in top
        if column_key(column) in line.casefold()
        and column_key(column) in map(column_key, _cells(line))
    )
    header = next(headers, None) or max(
        top[:5], key=lambda line: _width(_cells(line)), default=""
    )
    separator = _sniff(header)[0] if len(_cells(header)) > 1 else _NO_SEPARATOR
    # Many programs write TSV without quoting, so that a text may begin with a quote.
    body = "".join(sample[sample.index(header) :] if header else ())
    is_raw = separator == "\t" and '"' in body and _sniff(body, "\t")[1] != '"'
    reader = csv.reader(
        chain(sample, lines),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if is_raw else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )

    def numbered() -> Iterator[tuple[str, list[str]]]:
        first_line = 1
        try:
            for cells in reader:
                yield f"{name}:{first_line}", cells
                first_line = reader.line_num + 1
        except csv.Error as error:
            raise ValueError(
                f"{name}:{first_line}: broken row ({error}). Close its quotes, and "
                "double any quote inside them."
            ) from None

    yield from _under_header(numbered(), name, wanted, strict=True)


def workbook(path: Path, name: str, wanted: Sequence[str]) -> Iterator[Row]:
    """Read every sheet whose header names one of the `wanted` columns."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = {
            title: book.get_sheet_by_name(title).to_python(skip_empty_area=False)
            for title in book.sheet_names
        }
    except CalamineError as error:
        raise ValueError(f"{name} is no workbook that can be read: {error}") from None
    sheets = {title: rows for title, rows in sheets.items() if rows}
    usable = [
        t for t, rows in sheets.items() if _header_index(rows, wanted) is not None
    ]
    for title in usable or sheets:
        where = name if len(sheets) == 1 else f"{name}[{title}]"
        rows = ((f"{where}:{i}", row) for i, row in enumerate(sheets[title], start=1))
        yield from _under_header(rows, where, wanted, strict=False)
    for title in sheets:
        if title not in usable:
            warn(f'{name}: skipped the sheet {title!r}, which has no "{wanted[0]}".')


def parquet(path: Path, name: str, used: Collection[str]) -> Iterator[Row]:
    """Read the `used` columns; of the others, only their names."""
    import duckdb

    # DuckDB takes a path for a pattern or an address, so it gets a name of ours.
    with TemporaryDirectory() as folder, _connect() as connection:
        copy = shutil.copyfile(path, Path(folder, "table.parquet"))
        try:
            table = connection.read_parquet(str(copy))
            keys = [*map(column_key, table.columns)]
            cells = (
                f"#{i}{'' if kind.id == 'list' else '::VARCHAR'}"
                if key in used
                else "NULL"
                for i, (key, kind) in enumerate(zip(keys, table.types, strict=True), 1)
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


def no_such_column(where: str, column: str, present: Iterable[Any]) -> ValueError:
    """The error for a missing column, which lists those that are there."""
    names = [str(name) for name in present if not is_missing(name)]
    listed = ", ".join(map(reprlib.repr, names[:_HEADER_LINES])) or "none"
    return ValueError(f'{where} has no "{column}"; its columns are {listed}.')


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


def _record(value: Any, where: str) -> Row:
    if isinstance(value, str) or value is None:
        return where, {"text": value}
    if not isinstance(value, dict):
        raise ValueError(f"{where} is {reprlib.repr(value)}; expected an object.")
    # Where "Text" stands beside "text", the plain name wins.
    exact = {key: cell for key, cell in value.items() if key == column_key(key)}
    return where, {column_key(key): cell for key, cell in value.items()} | exact


def _under_header(
    rows: Iterator[tuple[str, list[Any]]],
    name: str,
    wanted: Sequence[str],
    *,
    strict: bool,
) -> Iterator[Row]:
    top = list(islice(rows, _HEADER_LINES))
    index = _header_index([cells for _, cells in top], wanted)
    if index is None and any(_width(cells) for _, cells in top):
        header = max((cells for _, cells in top[:10]), key=_width)
        raise no_such_column(name, wanted[0], header)
    if index is None:
        return
    keys = [*map(column_key, top[index][1])]
    for where, cells in chain(top[index + 1 :], rows):
        if strict and _width(cells[len(keys) :]):
            raise ValueError(
                f"{where}: broken row, with {len(cells)} cells under {len(keys)} "
                "columns. Put quotes around a text that holds the separator."
            )
        if _width(cells) or len(cells) == len(keys) == 1:
            # Of two columns with one name, the first counts.
            yield (
                where,
                dict([*zip(keys, chain(cells, repeat("")), strict=False)][::-1]),
            )


def _header_index(rows: Sequence[list[Any]], wanted: Sequence[str]) -> int | None:
    named = [set(map(column_key, row)) for row in rows[:_HEADER_LINES]]
    found = (i for c in wanted for i, keys in enumerate(named) if column_key(c) in keys)
    return next(found, None)


def _width(cells: list[Any]) -> int:
    return sum(not is_missing(cell) for cell in cells)


def _cells(line: str) -> list[str]:
    return next(
        csv.reader([line], delimiter=_sniff(line)[0], skipinitialspace=True), []
    )


@lru_cache(maxsize=8)
def _sniff(sample: str, separator: str | None = None) -> tuple[str, str]:
    """Ask DuckDB for the separator and the quote of some lines."""
    import duckdb

    options = "all_varchar = true, ignore_errors = true"
    options += "" if separator is None else f", delim = '{separator}'"
    with TemporaryDirectory() as folder, _connect() as connection:
        path = Path(folder, "sample.csv")
        path.write_text(sample, "utf-8", "replace", newline="")
        query = f"SELECT Delimiter, Quote FROM sniff_csv(?, {options})"
        try:
            return connection.execute(query, [str(path)]).fetchone()
        except duckdb.Error:
            return separator or ",", '"'


def _connect() -> Any:
    import duckdb

    offline = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
    }
    return duckdb.connect(config={**offline, "threads": 1})
