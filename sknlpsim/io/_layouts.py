"""What calamine does not tell of a sheet: what it hides, its extent and its epoch."""

import io
import posixpath
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_DAYS_TO_1904 = 1462


@dataclass
class Layout:
    """Rows and columns count from 0."""

    hidden: set[int] = field(default_factory=set)
    hidden_columns: list[range] = field(default_factory=list)
    merged: list[Any] | None = None  # Only of ODS, for which calamine has none.
    n_rows: int = 0
    n_columns: int = 0
    n_cells: int = 0
    days_after_1900: int = 0

    def add(self, n_rows: int, n_columns: int, n_cells: int) -> None:
        """Count some cells with values, which reach so far."""
        self.n_rows, self.n_cells = max(self.n_rows, n_rows), self.n_cells + n_cells
        self.n_columns = max(self.n_columns, n_columns)


def read_layouts(path: Path, name: str) -> dict[str, Layout]:
    """Give the layout of each sheet, by its title."""
    import xlrd

    broken = BadZipFile, zlib.error, SyntaxError, LookupError, ValueError
    try:
        with path.open("rb") as file:
            if file.read(len(_OLD_EXCEL)) == _OLD_EXCEL:
                return _xls(
                    xlrd.open_workbook(path, io.StringIO(), formatting_info=True)
                )
        with ZipFile(path) as archive:
            is_ods = "content.xml" in archive.namelist()
            return _ods(archive) if is_ods else _xlsx(archive)
    except (*broken, xlrd.XLRDError, xlrd.compdoc.CompDocError) as error:
        raise ValueError(f"{name} is no workbook that can be read: {error}") from None


def _xls(book: Any) -> dict[str, Layout]:
    return {
        sheet.name: Layout(
            hidden={row for row, info in sheet.rowinfo_map.items() if info.hidden},
            hidden_columns=[
                range(n, n + 1) for n, info in sheet.colinfo_map.items() if info.hidden
            ],
            days_after_1900=_DAYS_TO_1904 * book.datemode,
        )
        for sheet in book.sheets()
    }


def _xlsx(archive: ZipFile) -> dict[str, Layout]:
    links = _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    targets = {link.get("Id"): link.get("Target") for link in links}
    layouts, days = {}, 0
    for element in _elements(archive, "xl/workbook.xml", "workbookPr", "sheet"):
        own = _attributes(element)
        if "name" not in own:
            days = days or _DAYS_TO_1904 * _is_set(own.get("date1904"))
            continue
        layout = layouts[own["name"]] = Layout(days_after_1900=days)
        part, number = posixpath.join("/xl", targets[own["id"]])[1:], 0
        for row in _elements(archive, part, "row", "col"):
            if row.tag.endswith("}col"):
                if _is_set(row.get("hidden")) or row.get("width") == "0":
                    first, last = (int(row.attrib[end]) for end in ("min", "max"))
                    layout.hidden_columns.append(range(first - 1, last))
                continue
            number = int(row.get("r", number + 1))
            if _is_set(row.get("hidden")):
                layout.hidden.add(number - 1)
            if filled := [cell for cell in row if len(cell)]:
                last = _column_number(filled[-1].get("r", ""))
                layout.add(number, max(last, len(filled)), len(filled))
    return layouts


def _ods(archive: ZipFile) -> dict[str, Layout]:
    layouts, layout, end = {}, Layout(), 0
    merged: list[Any] = []
    right, tags = 0, ("table-column", "table-row", "table")
    for element in _elements(archive, "content.xml", *tags):
        own = _attributes(element)
        if element.tag.endswith("}table-column"):
            left, right = right, right + int(own.get("number-columns-repeated", 1))
            if own.get("visibility", "visible") != "visible":
                layout.hidden_columns.append(range(left, right))
            continue
        if element.tag.endswith("}table"):
            layouts[own.get("name", "")] = replace(layout, merged=merged)
            layout, merged, end, right = Layout(), [], 0, 0
            continue
        start, end, column = end, end + int(own.get("number-rows-repeated", 1)), 0
        for cell in map(_attributes, element):
            n_columns = int(cell.get("number-columns-repeated", 1))
            if (n_spanned := int(cell.get("number-rows-spanned", 1))) > 1:
                merged.append(((start, column), (start + n_spanned - 1, column)))
            column += n_columns
            if "value-type" in cell:
                layout.add(end, column, n_columns)
        if own.get("visibility", "visible") != "visible" and layout.n_rows == end:
            layout.hidden.update(range(start, min(end, 2**20)))
    return layouts


def _elements(archive: ZipFile, part: str, *tags: str) -> Iterator[Any]:
    from lxml import etree

    with archive.open(part) as file:
        wanted = [f"{{*}}{tag}" for tag in tags]
        for _, element in etree.iterparse(file, tag=wanted, resolve_entities=False):
            yield element
            element.clear()


def _attributes(element: Any) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _is_set(flag: str | None) -> bool:
    return flag in ("1", "true")


def _column_number(reference: str) -> int:
    letters = reference.rstrip("0123456789")[::-1]
    return sum((ord(c) - ord("A") + 1) * 26**place for place, c in enumerate(letters))
