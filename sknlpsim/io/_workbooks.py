"""Read the sheets of a workbook as they are shown."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sknlpsim._core.messages import warn
from sknlpsim.io._columns import HEADER_ROWS, Columns, Row, width
from sknlpsim.io._layouts import Layout, read_layouts
from sknlpsim.text._fields import column_key

# The reader holds every cell of a sheet's rectangle, also the empty ones.
_MAX_EMPTY_CELLS = 5_000_000


def workbook(path: Path, name: str, columns: Columns) -> Iterator[Row]:
    """Read every visible sheet that has the text."""
    sheets = [(title, rows, own) for title, rows, own in _sheets(path, name) if rows]
    headers = [columns.header_index(rows[:HEADER_ROWS]) for _, rows, _ in sheets]
    for (title, rows, layout), header in zip(sheets, headers, strict=True):
        where = name if len(sheets) == 1 else f"{name}[{title}]"
        if header is not None:
            _complete(rows, header, layout, columns)
            below = range(header + 1, len(rows))
            shown = (n for n in below if n not in layout.hidden)
            numbered = ((f"{where}:{n + 1}", rows[n]) for n in shown)
            yield from columns.name_cells(rows[header], numbered, where)
            hidden = (rows[n] for n in below if n in layout.hidden)
            _left_out(where, "row", sum(width(cells) > 0 for cells in hidden))
        elif {*headers} == {None}:
            raise columns.no_header(rows, where)
        else:
            warn(f'{name}: skipped the sheet {title!r}, which has no "{columns.text}".')


def _sheets(path: Path, name: str) -> Iterator[tuple[str, list[list[Any]], Layout]]:
    """Yield each visible sheet's title, rows and layout."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    layouts = read_layouts(path, name)
    for title, layout in layouts.items():
        n_empty = layout.n_rows * layout.n_columns - layout.n_cells
        if n_empty > _MAX_EMPTY_CELLS:
            raise ValueError(
                f"{name}[{title}] spans {n_empty:,} empty cells, to row "
                f"{layout.n_rows:,}; the limit is {_MAX_EMPTY_CELLS:,}. Delete the "
                "stray cells outside the table."
            )
    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        visible = SheetVisibleEnum.Visible
        titles = [own.name for own in book.sheets_metadata if own.visible == visible]
        _left_out(name, "sheet", len(book.sheet_names) - len(titles))
        for title in titles:
            layout = layouts.get(title, Layout())
            must_ask = layout.merged is None
            sheet = book.get_sheet_by_name(title, load_merged_cells=must_ask)
            layout.merged = sheet.merged_cell_ranges if must_ask else layout.merged
            rows = sheet.to_python(skip_empty_area=False)
            _empty_hidden_columns(rows, layout, f"{name}[{title}]")
            yield title, rows, layout
    except CalamineError as error:
        raise ValueError(f"{name} is no workbook that can be read: {error}") from None


def _empty_hidden_columns(rows: list[list[Any]], layout: Layout, where: str) -> None:
    n_hidden = 0
    for column in range(len(rows[0]) if rows else 0):
        if any(column in hidden for hidden in layout.hidden_columns):
            n_hidden += bool(width([row[column] for row in rows]))
            for row in rows:
                row[column] = ""
    _left_out(where, "column", n_hidden)


def _complete(
    rows: list[list[Any]], header: int, layout: Layout, columns: Columns
) -> None:
    """Repeat a label that is merged down, and count serial dates from 1900."""
    keys: list[str] = [*map(column_key, rows[header])]
    texts = columns.find("text", keys) or columns.find("title", keys)
    for (top, left), (bottom, _) in layout.merged or ():
        if header < top < len(rows) and left < len(keys) and keys[left] not in texts:
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    for column in map(keys.index, columns.find("date", keys)):
        for row in rows[header + 1 :]:
            if isinstance(row[column], int | float) and row[column] < 100_000:
                row[column] += layout.days_after_1900


def _left_out(where: str, noun: str, number: int) -> None:
    if number:
        warn(f"{where}: left out {number:,} hidden {noun}{'s' * (number > 1)}.")
