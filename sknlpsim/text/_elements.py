"""Read and prune the elements of a parsed page."""

import re
from collections.abc import Iterable
from typing import Any

from sknlpsim.text._markup import BLOCKS

HEADINGS = tuple(f"h{level}" for level in range(1, 7))
_BLOCK = re.compile(
    f"{BLOCKS}|address|article|aside|body|caption|center|d[dlt]|details|fieldset"
    "|figcaption|figure|footer|form|header|main|nav|pre|section|summary|table|th"
)
_UNSEEN = "head script style template noscript svg iframe object button select textarea"
_INVISIBLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_COMMENTS = re.compile(
    r"(?:^| )(?:comments?(?:[-_]?(?:area|body|box|container|item|list|section|thread"
    r"|wrapper))?|disqus_thread)(?: |$)",
    re.IGNORECASE,
)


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


def paragraphs_of(root: Any) -> list[str]:
    """Give all the text in an element, a paragraph for each block."""
    from lxml import etree

    parts, n_preformatted = [], 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        is_start = event == "start"
        n_preformatted += (element.tag == "pre") * (1 if is_start else -1)
        text = element.text if is_start else element is not root and element.tail
        parts.append("\n" * is_block(element))
        parts.append(
            (text or "") if n_preformatted else (text or "").replace("\n", " ")
        )
    lines = (" ".join(line.split()) for line in "".join(parts).split("\n"))
    return [*filter(None, lines)]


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
    """Remove scripts, controls and what the page hides."""
    remove(tree.iter(*_UNSEEN.split()))
    remove(
        element
        for element in tree.xpath("//body//*[@hidden or @style]")
        if element.get("hidden") is not None or _INVISIBLE.search(element.get("style"))
    )


def take_comments(tree: Any) -> list[str]:
    """Remove the readers' comments from a page, and return them."""
    named = tree.xpath(
        "//body//*[@class or @id][not(ancestor::pre or .//h1 or .//main)]"
    )
    blocks = outermost(
        element
        for element in named
        if _COMMENTS.search(f"{element.get('class', '')} {element.get('id', '')}")
        and is_block(element)
    )
    remove(form for block in blocks for form in block.iter("form", "nav"))
    comments = [paragraph for block in blocks for paragraph in paragraphs_of(block)]
    remove(blocks)
    return comments
