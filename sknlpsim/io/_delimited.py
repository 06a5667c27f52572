"""Read CSV and TSV with the standard library; the header alone tells the separator."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from sknlpsim.io._columns import HEADER_ROWS, Columns, Row, width

_SEPARATORS, _NO_SEPARATOR = "\t;,|", "\0"
_CELL = r'(?:"(?:[^"]|"")*+"|[^"\t\n]*+)'
_QUOTED_ROW = re.compile(rf"{_CELL}(?:\t{_CELL})*+\n?")
_FENCE = re.compile(r"(?:```+|~~~+)\w*\s*")
csv.field_size_limit(2**31 - 1)


def delimited(
    read: Callable[[], Iterator[str]], name: str, columns: Columns, *, is_tsv: bool
) -> Iterator[Row]:
    """Read a table; `read` gives its lines from the start."""
    top = [*islice(read(), HEADER_ROWS)]
    if not any(map(str.strip, top)):
        return
    # Texts are full of commas, so only the header shows the separator beyond doubt.
    tables = {s: [_cells(line, s) for line in top] for s in _SEPARATORS}
    found = [
        (columns.is_guess(rows[index]), index, -len(rows[index]), order, separator)
        for order, (separator, rows) in enumerate(tables.items())
        if (index := columns.header_index(rows)) is not None
    ]
    if not found:
        widest = max(tables.values(), key=lambda rows: max(map(width, rows[:2])))
        raise columns.no_header(widest, name)
    _, index, *_, separator = min(found)
    header = tables[separator][index]
    is_fenced = any(map(_FENCE.fullmatch, top[:index]))
    end = _closing_fence(read(), index, name) if is_fenced else None
    options: dict[str, Any] = {
        "delimiter": separator if len(header) > 1 else _NO_SEPARATOR,
        "skipinitialspace": separator != "\t" and f"{separator} " in top[index],
        "strict": True,
    }
    is_tabbed = separator == "\t" and (is_tsv or len(header) > 1)
    if is_tabbed and _is_unquoted(islice(read(), index, end), name, index, len(header)):
        options["quoting"] = csv.QUOTE_NONE
    reader = csv.reader(islice(read(), index + 1, end), **options)
    rows = _checked(reader, name, index + 2, len(header))
    yield from columns.name_cells(header, rows, name)


def _closing_fence(lines: Iterable[str], header: int, name: str) -> int | None:
    """Find the end of a table that was copied from Markdown with its fence."""
    filled = [(n, bool(_FENCE.fullmatch(s))) for n, s in enumerate(lines) if s.strip()]
    fences = [n for n, is_fence in filled if is_fence and n > header]
    if fences and fences[0] < filled[-1][0]:
        raise ValueError(
            f"{name}:{fences[0] + 1}: the table may end at this code fence, but more "
            "follows. Keep only the table, without the fence around it."
        )
    return fences[0] if fences else None


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _checked(
    reader: Any, name: str, first_line: int, n_columns: int
) -> Iterator[tuple[str, list[str]]]:
    line = first_line
    try:
        for cells in reader:
            if len(cells) > n_columns and width(cells[n_columns:]):
                raise ValueError(
                    f"{name}:{line}: broken row, with {len(cells)} cells under "
                    f"{n_columns} columns. Put quotes around a text that holds the "
                    "separator."
                )
            yield f"{name}:{line}", cells
            line = first_line + reader.line_num
    except csv.Error as error:
        raise ValueError(
            f"{name}:{line}: broken row ({error}). Close its quotes, and double any "
            "quote inside them."
        ) from None


def _is_unquoted(
    lines: Iterable[str], name: str, n_before: int, n_columns: int
) -> bool:
    """Tell whether quotes are text, as in the TSV of many programs.

    They are if every line is a whole row, and some stand where quoting puts none.
    """
    row: list[str] = []
    is_open, is_stray, n_quoted, spanning = False, False, 0, 0
    for number, line in enumerate(lines, start=n_before + 1):
        if line.strip() and line.count("\t") != n_columns - 1:
            return False
        if not is_stray and (is_open or '"' in line):
            row.append(line)
            if not (is_open := is_open != line.count('"') % 2):
                text = "".join(row)
                is_stray = not _QUOTED_ROW.fullmatch(text)
                n_quoted += 1 + ('""' in text)
                spanning, row = number + 1 - len(row) if row[1:] else spanning, []
    if spanning and n_quoted == 1 and not (is_stray or is_open):
        raise ValueError(
            f"{name}:{spanning}: the quote here may open a cell of several lines, or "
            "be part of the text. Save the table as CSV or JSON Lines."
        )
    return is_stray or is_open
