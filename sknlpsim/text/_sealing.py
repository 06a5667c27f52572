"""Write out a page's code, tables and numbers, before anything else can harm them."""

import re
from typing import Any

from sknlpsim.text._elements import (
    HEADINGS,
    KIND,
    NUMBER,
    is_block,
    is_links,
    line_of,
    outermost,
    parts_of,
    remove,
)

CODE_MARK = "\ufdd0"  # On both sides of the code in a sentence; it is no character.
_LINE_NUMBERS = re.compile(r"(?:^| )(?:linenos?|lnt?|(?:rouge-)?gutter)(?: |$)")
_INTEGER = re.compile(r"\s*(-?\d{1,9})")
# Without a header, a table with a longer cell lays out the page.
_MAX_CELL_CHARACTERS = 500
# Spans may make a table's text so many times as long as its cells are.
_MAX_GROWTH = 50


def seal_blocks(tree: Any) -> None:
    """Make each block of code and each table of data a ``pre`` with its final text."""
    remove(
        element
        for element in tree.xpath("//pre//span[@class] | //td[@class][.//pre]")
        if _LINE_NUMBERS.search(element.get("class"))
    )
    for pre in outermost(tree.iter("pre")):
        _seal(_with_wrappers(pre), "code", _verbatim(pre))
    for code in outermost(tree.iter("code", "kbd", "samp", "tt")):
        if not any(map(is_block, code.iter())) and (words := line_of(code)):
            before, _, after = re.sub(r"\s+", " ", code.text_content()).partition(words)
            code.text, code[:] = CODE_MARK.join([before, words, after]), []
    for ordered in tree.iter("ol"):
        items, step = ordered.findall("li"), -1 if "reversed" in ordered.attrib else 1
        number = _integer(ordered, "start", 1 if step > 0 else len(items)) - step
        for item in items:
            number = _integer(item, "value", number + step)
            item.set(NUMBER, f"{number}. ")
    for table in [*filter(_holds_data, tree.iter("table"))]:
        _seal_table(table)


def _seal(element: Any, kind: str, text: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = "pre", text
    element.set(KIND, kind)


def _with_wrappers(element: Any) -> Any:
    """Climb the elements that hold only the code, whose names may be like a menu's."""
    while (parent := element.getparent()).tag in ("div", "figure", "code", "listing"):
        others = (child for child in parent if child is not element)
        if parent.xpath("text()[normalize-space()][1]") or any(map(line_of, others)):
            break
        element = parent
    return element


def _verbatim(pre: Any) -> str:
    from lxml import etree

    parts = ["\n"]
    for event, element in etree.iterwalk(pre, events=("start", "end")):
        if element.tag == "br":
            parts += "\n" * (event == "start")
        elif is_block(element) and not parts[-1].endswith("\n"):
            parts.append("\n")
        text = element.text if event == "start" else element is not pre and element.tail
        parts += [text] if text else []
    return re.sub(r"^\s*\n", "", re.sub(r"\r\n?", "\n", "".join(parts))).rstrip()


def _holds_data(table: Any) -> bool:
    inner = next(table.iterdescendants("table"), None)
    if inner is not None or table.get("role") in ("presentation", "none"):
        return False
    if table.find(".//th") is not None or table.find("thead") is not None:
        return True
    cells = [*map(line_of, table.iter("td"))]
    return (
        len(cells) > len(table.findall(".//tr"))
        and max(map(len, cells)) <= _MAX_CELL_CHARACTERS
        and next(table.iter("pre", *HEADINGS), None) is None
        and not is_links(table)
    )


def _seal_table(table: Any) -> None:
    lines = [f"| {' | '.join(row)} |" for row in _rows(table) if any(row)]
    for caption in table.findall("caption"):
        caption.tag, caption.tail = "p", None
        table.addprevious(caption)
    # A row is one line, so longer code follows the table as well.
    listings = [pre for pre in table.iter("pre") if "\n" in (pre.text or "")]
    _seal(table, "table", "\n".join(lines))
    for pre in reversed(listings):
        pre.tail = None
        table.addnext(pre)


def _rows(table: Any) -> list[list[str]]:
    """Give each row's cells; one that spans several places stands in each of them."""
    rows = [
        [
            (
                _cell_text(cell),
                _integer(cell, "colspan", 1),
                _integer(cell, "rowspan", 1),
            )
            for cell in row.iterchildren("td", "th")
        ]
        for row in table.iter("tr")
    ]
    room = _MAX_GROWTH * sum(len(text) + 3 for row in rows for text, *_ in row)
    grid: list[dict[int, str]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        left = 0
        for text, width, height in row:
            while left in grid[top]:
                left += 1
            # A cell that is alone in its row is a title for the rows below.
            width = 1 if len(row) == 1 and not grid[top] else max(width, 1)
            height = min(max(height, 1), len(rows) - top)
            if width * height > 1:
                room -= height * (left + width * (len(text) + 3))
            if room < 0:
                width = height = 1
            for places in grid[top : top + height]:
                places.update(dict.fromkeys(range(left, left + width), text))
    return [[row.get(i, "") for i in range(max(row, default=-1) + 1)] for row in grid]


def _cell_text(cell: Any) -> str:
    parts = [p.marker + p.text for p in parts_of(cell)] if len(cell) else [cell.text]
    return " ".join(" ".join(filter(None, parts)).split()).replace("|", r"\|")


def _integer(element: Any, attribute: str, default: int) -> int:
    found = _INTEGER.match(element.get(attribute, ""))
    return int(found[1]) if found else default
