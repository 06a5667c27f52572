"""Read and prune the elements of a parsed page."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from sknlpsim.text._blocks import BOLD_LEVEL, CONTENTS_TITLE, bold_heading
from sknlpsim.text._markup import BLOCKS

HEADINGS = tuple(f"h{level}" for level in range(1, 7))
_BLOCK = re.compile(
    f"{BLOCKS}|address|article|aside|body|caption|center|d[dlt]|details|fieldset"
    "|figcaption|figure|footer|form|header|main|nav|pre|section|summary|table|th"
)
# The attributes in which an item has its number, and a sealed table its kind.
NUMBER, KIND = "data-sknlpsim-number", "data-sknlpsim-kind"
_IDLE = " \t\r\n\xa0:"
_UNSEEN = (
    "head script style template noscript svg iframe object button select textarea "
    "del s strike"
)
_PANEL = re.compile(
    r"(?<![a-z])(?:tab(?:bed|s)?[-_]*(?:pane|content|item|block)|accordion|until-found)",
    re.IGNORECASE,
)
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_COMMENTS = re.compile(
    r"(?:^| )(?:comments?(?:[-_]?(?:area|body|box|container|item|list|section|thread"
    r"|wrapper))?|disqus_thread)(?: |$)",
    re.IGNORECASE,
)


class Part(NamedTuple):
    """A block of a page that has no offsets yet."""

    kind: str
    text: str
    level: int = 0
    marker: str = ""  # Of a numbered item.


def is_block(element: Any) -> bool:
    """Whether an element stands on lines of its own."""
    return _BLOCK.fullmatch(element.tag) is not None


def line_of(element: Any) -> str:
    """Give an element's words on one line."""
    return " ".join("".join(element.itertext()).split())


def is_links(element: Any) -> bool:
    """Whether most of an element's words are links, as in a menu."""
    linked = sum(len(line_of(link)) for link in element.iter("a") if link.get("href"))
    return 2 * linked > len(line_of(element))


def parts_of(root: Any) -> list[Part]:
    """Give all the text in an element, a part for each block."""
    from lxml import etree

    parts: list[Part] = []
    words: list[str] = []
    inside, level, marker, is_bold = Counter[str](), 0, None, True
    for event, element in etree.iterwalk(root, events=("start", "end")):
        is_start, tag = event == "start", element.tag
        if element is root or (is_block(element) and not (level and tag == "br")):
            line = " ".join("".join(words).split())
            if line and level:
                parts.append(Part("heading", line, level * (not inside["blockquote"])))
            elif line and marker is not None:
                parts.append(Part("item", line, marker=marker))
            elif line:
                is_nested = inside["blockquote"] or inside["li"]
                is_title = is_bold and not is_nested and bold_heading(line)
                kind = "heading" if is_title else "paragraph"
                parts.append(Part(kind, line, BOLD_LEVEL * bool(is_title)))
            words, marker, is_bold = [], None if line else marker, True
        inside[tag] += 1 if is_start else -1
        if tag in HEADINGS:
            level = int(tag[1]) * is_start
        elif tag == "li":
            marker = element.get(NUMBER, "") if is_start else None
        text = element.text if is_start else element is not root and element.tail
        if is_start and tag == "pre" and text:
            parts += [Part("paragraph", marker.strip())] if marker else []
            parts.append(Part(element.get(KIND, "code"), text))
            marker = None
        elif text or tag == "br":
            words.append(" " * (tag == "br") + (text or ""))
            is_bold &= bool(
                inside["b"] or inside["strong"] or not words[-1].strip(_IDLE)
            )
    return parts


def outermost(elements: Iterable[Any]) -> list[Any]:
    """Leave out the elements that lie inside earlier ones."""
    kept, inside = [], set()
    for element in elements:
        if element not in inside:
            kept.append(element)
            inside.update(element.iter())
    return kept


def remove(elements: Iterable[Any]) -> None:
    """Empty elements; the text after each stays."""
    for element in list(elements):
        element.clear(keep_tail=True)


def remove_unseen(tree: Any) -> None:
    """Remove scripts, controls, anchors, and what the page hides or strikes out."""
    _label_icons(tree)
    _open_panels(tree)
    remove(tree.iter(*_UNSEEN.split()))
    for element in tree.xpath("//body//*[@hidden or @style] | //dialog[not(@open)]"):
        is_hidden = element.get("hidden") is not None or element.tag == "dialog"
        if is_hidden or _INVISIBLE.search(element.get("style", "")):
            element.clear(keep_tail=True)
            element.tag = "span"  # So it counts as no cell and no item.
    for link in (a for heading in tree.iter(*HEADINGS) for a in heading.iter("a")):
        if link.get("href", "").startswith("#"):
            del link.attrib["href"]
            if not any(map(str.isalnum, line_of(link))):
                link.text, link[:] = "", []
    for contents in filter(_is_contents, outermost(tree.iter("ul", "ol"))):
        title = contents.getprevious()
        is_named = title is not None and CONTENTS_TITLE.fullmatch(line_of(title))
        remove([contents, title] if is_named else [contents])


def _label_icons(tree: Any) -> None:
    """Put words into a cell that holds only an icon, lest it read as empty."""
    for cell in tree.xpath("//td[* and not(.//td) and not(normalize-space())]"):
        labels = cell.xpath(".//@alt | .//@aria-label | .//@title")
        cell.text = next(filter(None, labels), "✓" * len(cell.xpath(".//*[@checked]")))


def _open_panels(tree: Any) -> None:
    """Show the tabs and folds that a reader can open, each under its label."""
    tabs = {tab.get("id"): line_of(tab) for tab in tree.xpath("//button[@id]")}
    opened = {*tree.xpath("//*[@role='tab' or @aria-expanded]/@aria-controls")}
    for panel in tree.xpath("//body//*[@hidden or @style or @role='tabpanel']"):
        names = " ".join(panel.get(name, "") for name in ("role", "class", "hidden"))
        if _PANEL.search(names) or (panel.get("id") in opened and not is_links(panel)):
            if label := tabs.get(panel.get("aria-labelledby")):
                panel.insert(0, first := panel.makeelement("p"))
                first.text, first.tail, panel.text = label, panel.text, None
            panel.attrib.clear()
    for heading in tree.iter(*HEADINGS):
        for button in heading.findall("button")[:1]:
            button.tag = "span" if line_of(button) == line_of(heading) else "button"


def _is_contents(element: Any) -> bool:
    """Whether a list holds only links into its own page."""
    links = element.xpath(".//a[starts-with(@href, '#')]")
    if len(links) < 2:
        return False
    return sum(map(_n_letters, outermost(links))) == _n_letters(element)


def _n_letters(element: Any) -> int:
    return sum(map(str.isalpha, line_of(element)))


def take_comments(tree: Any) -> list[Part]:
    """Remove the readers' comments from a page, and return them."""
    named = tree.xpath("//body//*[@class or @id][not(self::pre or .//h1 or .//main)]")
    blocks = outermost(
        element
        for element in named
        if _COMMENTS.search(f"{element.get('class', '')} {element.get('id', '')}")
        and is_block(element)
    )
    remove(form for block in blocks for form in block.iter("form", "nav"))
    comments = [part for block in blocks for part in parts_of(block)]
    remove(blocks)
    return comments
