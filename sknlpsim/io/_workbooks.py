"""Read the sheets of a workbook as they are shown."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sknlpsim._core.messages import warn
from sknlpsim.io._columns import Columns
from sknlpsim.io._header import (
    HEADER_ROWS,
    Row,
    header_index,
    named_rows,
    no_header,
    width,
)
from sknlpsim.io._layouts import Layout, read_layouts
from sknlpsim.text._fields import column_key

# The reader holds every cell of a sheet's rectangle, also the empty ones.
_MAX_EMPTY_CELLS = 5_000_000


def workbook(path: Path, name: str, columns: Columns) -> Iterator[Row]:
    """Read every visible sheet that has the text."""
    sheets = {title: own for title, *own in _sheets(path, name) if own[0]}
    headers = {
        t: header_index(own[0][:HEADER_ROWS], columns) for t, own in sheets.items()
    }
    for title, (rows, merged, layout) in sheets.items():
        where = name if len(sheets) == 1 else f"{name}[{title}]"
        if (index := headers[title]) is not None:
            _complete(rows, index, merged, layout, columns)
            shown = _shown(rows, index + 1, layout, where)
            yield from named_rows(rows[index], shown, columns, where)
        elif {*headers.values()} == {None}:
            raise no_header(where, rows, columns)
        else:
            warn(f'{name}: skipped the sheet {title!r}, which has no "{columns.text}".')


def _sheets(path: Path, name: str) -> Iterator[tuple[str, Any, Any, Any]]:
    """Yield each visible sheet's title, rows, merged ranges and layout."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        layouts = read_layouts(path, name)
        for title, layout in layouts.items():
            if layout.n_empty > _MAX_EMPTY_CELLS:
                raise ValueError(
                    f"{name}[{title}] spans {layout.n_empty:,} empty cells, to row "
                    f"{layout.n_rows:,}; the limit is {_MAX_EMPTY_CELLS:,}. Delete the "
                    "stray cells outside the table."
                )
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        hidden = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.visible != SheetVisibleEnum.Visible
        ]
        if hidden:
            warn(f"{name}: left out {_count(len(hidden), 'hidden sheet')}.")
        for title in book.sheet_names:
            if title not in hidden:
                layout = layouts.get(title, Layout())
                must_ask = layout.merged is None
                sheet = book.get_sheet_by_name(title, load_merged_cells=must_ask)
                merged = sheet.merged_cell_ranges if must_ask else layout.merged
                rows = sheet.to_python(skip_empty_area=False)
                _empty_hidden_columns(rows, layout, f"{name}[{title}]")
                yield title, rows, merged, layout
    except CalamineError as error:
        raise ValueError(f"{name} is no workbook that can be read: {error}") from None


def _empty_hidden_columns(rows: list[list[Any]], layout: Layout, where: str) -> None:
    n_hidden = 0
    for column in range(len(rows[0]) if rows else 0):
        if any(column in hidden for hidden in layout.hidden_columns):
            n_hidden += bool(width([row[column] for row in rows]))
            for row in rows:
                row[column] = ""
    if n_hidden:
        warn(f"{where}: left out {_count(n_hidden, 'hidden column')}.")


def _complete(
    rows: list[list[Any]], header: int, merged: Any, layout: Layout, columns: Columns
) -> None:
    """Repeat a label that is merged down, and count serial dates from 1900."""
    keys: list[str] = [*map(column_key, rows[header])]
    texts = columns.find("text", keys) or columns.find("title", keys)
    for (top, left), (bottom, _) in merged:
        if header < top < len(rows) and left < len(keys) and keys[left] not in texts:
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    for column in map(keys.index, columns.find("date", keys)):
        for row in rows[header + 1 :]:
            if isinstance(row[column], int | float) and row[column] < 100_000:
                row[column] += layout.days_after_1900


def _shown(
    rows: list[list[Any]], start: int, layout: Layout, where: str
) -> Iterator[tuple[str, list[Any]]]:
    n_hidden = 0
    for index in range(start, len(rows)):
        if index not in layout.hidden:
            yield f"{where}:{index + 1}", rows[index]
        elif width(rows[index]):
            n_hidden += 1
    if n_hidden:
        warn(f"{where}: left out {_count(n_hidden, 'hidden row')}.")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number > 1)}"
