"""A page's main text: all that its author marked, or else trafilatura's guess."""

import re
from itertools import filterfalse
from typing import Any

from sknlpsim.text._elements import (
    HEADINGS,
    is_block,
    is_links,
    line_of,
    outermost,
    paragraphs_of,
    remove,
)

# From the narrowest mark to the widest.
_MARKS = (
    "//*[@itemprop='articleBody']",
    "//*[contains(concat(' ', @class, ' '), ' entry-content ')]",  # Of microformats.
    "//main | //*[@role='main']",
    "//article",
)
# What a site's theme adds among the author's blocks. An id is the author's own word.
_FURNITURE = re.compile(
    r"(?<![a-z])(?:ads?|advert\w*|breadcrumbs?|byline|comments|meta|navigation"
    r"|noscript|pagination|shar(?:e|edaddy|ing)|social|tags)(?![a-z])"
)
_MAX_FURNITURE_CHARACTERS = 200
_ADVERT = re.compile("advert(?:isement)?", re.IGNORECASE)
_LISTS = "ul", "ol", "dl"
_MAX_DEPTH = 100  # trafilatura recurses.
# Printable, so that trafilatura keeps them: one parts paragraphs, one guards a dash.
_BREAK, _GUARD = "⸘⁂⸘", "⁂⸘⁂"


def marked_text(tree: Any) -> list[str]:
    """Give the main content's paragraphs, less its menus; none if it is not marked."""
    for mark in _MARKS:
        # Several articles are a list of them, of which the page may be about one.
        if len(roots := outermost(tree.xpath(mark))) == 1:
            remove(filter(_is_furniture, roots[0].iterdescendants()))
            if paragraphs := [*filterfalse(_ADVERT.fullmatch, paragraphs_of(roots[0]))]:
                return paragraphs
    return []


def guessed_text(tree: Any, n_characters: int) -> list[str]:
    """Let trafilatura choose the paragraphs of a page of so many characters."""
    from trafilatura import extract, settings

    _flatten_depths(tree)
    _plain_paragraphs(tree)
    options = settings.Extractor(comments=False)
    # Below this size it distrusts its result, and falls back on a dump that breaks
    # lines at every tag. A small page is right to give little.
    size = min(n_characters // 100, len(line_of(tree)) // 4)
    options.min_extracted_size = min(options.min_extracted_size, size)
    text = re.sub(r"(?m)^ *- ", "", extract(tree, options=options) or "")
    lines = text.replace(_BREAK, "\n").replace(_GUARD, "").split("\n")
    return [*filter(None, map(str.strip, lines))]


def _is_furniture(element: Any) -> bool:
    if element.tag == "nav":
        return True
    is_named = is_block(element) and _FURNITURE.search(element.get("class", "").lower())
    return bool(is_named) and len(line_of(element)) < _MAX_FURNITURE_CHARACTERS


def _flatten_depths(tree: Any) -> None:
    for element in tree.xpath("/*" * _MAX_DEPTH):
        _rewrite(element, paragraphs_of(element))


def _plain_paragraphs(tree: Any) -> None:
    """Make one plain paragraph of each run of prose.

    trafilatura loses some inline elements, and the lists and headings outside the
    containers that it knows, and takes quadratic time in the paragraphs with links.
    """
    for element in tree.iter():
        if element.tag != "pre" and element.text:
            element.text = re.sub(
                r"^(\s*)-", rf"\1{_GUARD}-", element.text.replace("\n", " ")
            )
        if element.tail:
            element.tail = element.tail.replace("\n", " ")
    for parent in dict.fromkeys(p.getparent() for p in tree.iter("p")):
        runs: list[list[Any]] = [[]]
        for child in parent:
            if is_prose := _is_prose(child):
                runs[-1].append(child)
            if not is_prose or (child.tail or "").strip() or child.get("class"):
                runs.append([])
        for run in filter(None, runs):
            paragraphs = [p for child in run for p in paragraphs_of(child)]
            for child in run[:-1]:
                parent.remove(child)
            _rewrite(run[-1], paragraphs)
    for cell in tree.xpath("//li | //td"):
        if not any(map(is_block, cell.iterdescendants())) and not is_links(cell):
            cell.text, cell[:] = line_of(cell), []


def _is_prose(element: Any) -> bool:
    is_plain = element.tag == "div" and not (
        element.attrib or any(map(is_block, element))
    )
    return (is_plain or element.tag in ("p", *_LISTS, *HEADINGS)) and not is_links(
        element
    )


def _rewrite(element: Any, paragraphs: list[str]) -> None:
    element.tag, element.text, element[:] = "p", _BREAK.join(paragraphs), []
