"""The blocks of a Markdown document, with their offsets."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

_LINE_END = re.compile(r"\r\n?|\n")
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\r?\n(?:(?:#.*)?\r?\n){0,50}+\w[\w -]*[:=](?s:.){0,20000}?"
    r"\n(?:\1|\.\.\.)[ \t]*(?=[\r\n]|$)"
)
_HEADING_OR_FENCE = r"[ ]{0,3}(?:#{1,6}[ \t]+\S|```|~~~)"
_SIGNS = re.compile(
    rf"\n(?:{_HEADING_OR_FENCE}|(?:==+|--+)[ \t]*[\r\n]|[ |:-]{{0,500}}?-[ :]*\|[ :]*-)"
)
_SURE_SIGNS = re.compile(rf"\n\r?\n{_HEADING_OR_FENCE}")
_LIST = re.compile(r"\n[ ]*(?:[-*+]|\d+\.) .*\n+[ ]*(?:[-*+]|\d+\.) ")
# A long plain text holds a list or a line of dashes somewhere.
_SHORT_CHARACTERS = 50_000
_WHOLE_PAGE = re.compile(r"<(?:!doctype|html|body|pre)\b", re.IGNORECASE)
_MAX_NESTING = 202  # The parser recurses; a list and its item count as two.
_NO_PROSE = re.compile(
    r"!\[[^][]*\]\([^()]*\)|<!--[^<>]*-->|(?m:^ {0,3}\[[^][]+\]: \S+.*)"
)
_MARKERS = re.compile(
    r"(?m)^(?:[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)])(?: \[[ xX]\])?(?= )))++"
)
_FENCE = re.compile(r"\s*(?:```|~~~|---|\+\+\+)")
_KINDS = {
    "paragraph_open": "paragraph",
    "heading_open": "heading",
    "list_item_open": "item",
    "table_open": "table",
    "tr_open": "row",
    "fence": "code",
    "code_block": "code",
    "html_block": "code",
    "hr": "rule",
}


class Block(NamedTuple):
    """Whole lines of a document; an item or a table holds the blocks that follow it."""

    kind: str
    start: int
    end: int
    level: int = 0  # Of a heading; 0 inside a quotation or a list.
    title: str = ""


def looks_like_markdown(text: str) -> bool:
    """Whether a text has headings, fences or tables, or is short and has a list."""
    text = "\n\n" + text.removeprefix("\ufeff")
    if len(text) < _SHORT_CHARACTERS:
        return bool(_SIGNS.search(text) or _LIST.search(text))
    is_frequent = len(_SIGNS.findall(text)) > len(text) / _SHORT_CHARACTERS
    return is_frequent or bool(_SURE_SIGNS.search(text))


def is_markdown_with_tags(text: str) -> bool:
    """Whether a text that opens with a tag goes on as Markdown, as READMEs do."""
    return bool(_SURE_SIGNS.search(text)) and not _WHOLE_PAGE.search(text)


def markdown_blocks(text: str) -> Iterator[Block]:
    """Yield the blocks in the order in which they open."""
    starts = [0, *(end.end() for end in _LINE_END.finditer(text)), len(text)]
    source = text.removeprefix("\ufeff")
    if front := _FRONT_MATTER.match(source):
        # CommonMark would read its last lines as a heading.
        yield Block("code", 0, front.end())
        source = re.sub(r"[^\r\n]", " ", front[0]) + source[front.end() :]
    tokens = _parser().parse(source)
    for index, token in enumerate(tokens):
        if token.level >= _MAX_NESTING - 1:
            raise ValueError(
                f"The Markdown is nested over {_MAX_NESTING // 2 - 1} lists deep, the "
                f"limit, at its line {token.map[0] + 1 if token.map else 1}."
            )
        if kind := _KINDS.get(token.type):
            block = Block(kind, starts[token.map[0]], starts[token.map[1]])
            if kind == "heading" and not token.level:
                title = " ".join(tokens[index + 1].content.split())
                block = block._replace(level=int(token.tag[1]), title=title)
            yield block


def markdown_prose(text: str, *, is_sure: bool) -> str:
    """Blank out all but the writer's sentences, so that offsets stay.

    Unless the text is surely Markdown, indented and underlined lines are prose.
    """
    parts: list[str] = []
    end = 0
    for kind, start, stop, *_ in markdown_blocks(text):
        block = text[start:stop]
        is_marked = _FENCE.match(block) or block.lstrip().startswith("#")
        is_html = block.lstrip().startswith("<")
        if (
            kind in ("heading", "code", "rule")
            and (is_sure or is_marked)
            and not is_html
        ):
            parts += text[end:start], "\n" * len(block)
            end = stop
    prose = "".join([*parts, text[end:]])
    prose = _NO_PROSE.sub(lambda found: " " * len(found[0]), prose)
    # A blank line before an item keeps it apart from the one above.
    return _MARKERS.sub(
        lambda m: ("\n" if m[0].strip("> \t") else " ") * len(m[0]), prose
    )


def without_inline_markup(sentence: str) -> str:
    """Read a sentence of Markdown without its emphasis and the addresses of links."""
    if not re.search(r"[*_`\[~\\]", sentence):
        return sentence
    [inline] = _inline_parser().parseInline(sentence)
    return "".join(
        " " if "break" in t.type else t.content for t in inline.children or ()
    )


@cache
def _inline_parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt().enable("strikethrough")


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    return (
        MarkdownIt(options_update={"maxNesting": _MAX_NESTING})
        .enable("table")
        .disable(["inline", "text_join", "reference"])
    )
