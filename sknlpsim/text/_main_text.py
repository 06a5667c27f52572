"""A page's main text: all that its author marked, or else trafilatura's guess."""

import re
from typing import Any

from sknlpsim.text._elements import (
    HEADINGS,
    Part,
    is_block,
    is_links,
    line_of,
    outermost,
    parts_of,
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
_PROSE = "p", "pre", "blockquote", "ul", "ol", "dl", *HEADINGS
_MAX_DEPTH = 100  # trafilatura recurses.
# Printable, so that trafilatura keeps them: one encloses a run, one guards a dash.
_MARK, _GUARD = "⸘⁂⸘", "⁂⁂⁂⸘"
_RUN = re.compile(rf"{_MARK}(\d+) (?s:.)*?{_MARK}")


def marked_text(tree: Any) -> list[Part]:
    """Give the main content's parts, less its menus; none if it is not marked."""
    for mark in _MARKS:
        # Several articles are a list of them, of which the page may be about one.
        if len(roots := outermost(tree.xpath(mark))) == 1:
            remove(filter(_is_furniture, roots[0].iterdescendants()))
            if parts := [
                p for p in parts_of(roots[0]) if not _ADVERT.fullmatch(p.text)
            ]:
                return parts
    return []


def guessed_text(tree: Any, n_characters: int) -> list[Part]:
    """Let trafilatura choose the parts of a page of so many characters."""
    from trafilatura import extract, settings

    levels = {line_of(h): int(h.tag[1]) for h in tree.iter(*HEADINGS)}
    runs = _number_runs(tree)
    options = settings.Extractor(comments=False)
    # Below this size it distrusts its result, and falls back on a dump that breaks
    # lines at every tag. A small page is right to give little.
    size = min(n_characters // 100, len(line_of(tree)) // 4)
    options.min_extracted_size = min(options.min_extracted_size, size)
    text = re.sub(r"(?m)^ *- ", "", extract(tree, options=options) or "")
    return _restored(text.replace(_GUARD, ""), runs, levels)


def _restored(text: str, runs: list[list[Part]], levels: dict[str, int]) -> list[Part]:
    """Put each numbered run back, and take every other line for a block."""
    parts = []
    for index, piece in enumerate(_RUN.split(text)):
        if index % 2:
            parts += runs[int(piece)]
            continue
        for line in filter(None, map(str.strip, piece.split("\n"))):
            level = levels.get(line, 0)
            # What is left of the bars around the cells of a table for layout.
            if line.strip("|- "):
                parts.append(Part("heading" if level else "paragraph", line, level))
    return parts


def _is_furniture(element: Any) -> bool:
    if element.tag == "nav":
        return True
    is_named = is_block(element) and _FURNITURE.search(element.get("class", "").lower())
    return bool(is_named) and len(line_of(element)) < _MAX_FURNITURE_CHARACTERS


def _number_runs(tree: Any) -> list[list[Part]]:
    """Make one plain, numbered paragraph of each run of prose, and list their parts.

    So trafilatura only chooses. It would lose some inline elements, the layout of code,
    and the lists and headings outside the containers that it knows, and it takes
    quadratic time in the paragraphs with links.
    """
    runs: list[list[Part]] = []

    def rewrite(run: list[Any]) -> None:
        found = (part for child in run for part in parts_of(child))
        # A run may hold an earlier one, which lay too deep.
        runs.append([own for part in found for own in _expanded(part, runs)])
        words = " ".join(part.text for part in runs[-1]).replace(_MARK, "").split()
        for child in run[:-1]:
            child.getparent().remove(child)
        numbered = f"{_MARK}{len(runs) - 1} {' '.join(words)}{_MARK}" * bool(words)
        run[-1].tag, run[-1].text, run[-1][:] = "p", numbered, []

    for element in tree.xpath("/*" * _MAX_DEPTH):
        rewrite([element])
    parents = (e.getparent() for e in tree.iter("p", "pre", "ol"))
    for parent in dict.fromkeys(parents):
        run: list[Any] = []
        for child in [*parent] if tree in parent.iterancestors() else ():
            if is_prose := _is_prose(child):
                run.append(child)
            is_last = child.getnext() is None or (child.tail or "").strip()
            if run and (not is_prose or is_last or child.get("class")):
                rewrite(run)
                run = []
    for element in tree.iter():
        if element.text:
            element.text = re.sub(
                r"^(\s*)-", rf"\1{_GUARD}-", element.text.replace("\n", " ")
            )
        if element.tail:
            element.tail = element.tail.replace("\n", " ")
    for cell in tree.xpath("//li | //td"):
        if not any(map(is_block, cell.iterdescendants())) and not is_links(cell):
            cell.text, cell[:] = line_of(cell), []
    return runs


def _expanded(part: Part, runs: list[list[Part]]) -> list[Part]:
    return _restored(part.text, runs, {}) if _MARK in part.text else [part]


def _is_prose(element: Any) -> bool:
    is_plain = element.tag == "div" and not (
        element.attrib or any(map(is_block, element))
    )
    return (is_plain or element.tag in _PROSE) and not is_links(element)
