"""A writer's sentences, apart from the code, tables and markup around them."""

import re
from bisect import bisect_left
from collections.abc import Callable

from sknlpsim._core.arrays import Span
from sknlpsim.text._blocks import BOLD_LEVEL, Block, typed_contents
from sknlpsim.text._documents import Document, blocks_of
from sknlpsim.text._markup import CODE_SPAN, as_written
from sknlpsim.text._wrapping import unwrapped

# The sentence splitter takes code for a word, and markup for emphasis.
_MASKS = {"span": "x", "markup": "*", "blank": " "}
_CODE = "\U00010280"  # A letter of a dead script, which stands for code during edits.
_CLOSED = re.compile(r"[.!?:。！？：]\W*$")
_SOFT_BREAK = re.compile(r"(?<!  )(?<![^\W\d]-)\r?\n")


class Prose:
    """In `text`, which has the main text's offsets, all but the prose is masked."""

    def __init__(self, document: Document, *, split_lines: bool) -> None:
        self.source, self.is_page = document.main_text, document.format == "html"
        self.blocks: list[Block] = []
        self.insides: list[Block] = []
        text = self.source
        if document.format != "text":
            for block in blocks_of(document, inline=True):
                (self.insides if block.kind in _MASKS else self.blocks).append(block)
            text = self._paragraphs(is_sure=self.is_page or bool(document.given_format))
        elif "`" in text:
            self.insides = [
                Block("span", *code.span(), words=re.sub(r"\s*\n\s*", " ", code[0]))
                for code in CODE_SPAN.finditer(text)
            ]
        if self.insides:
            shown = (b for b in self.insides if text[b.start] != "\n")
            text = _overwritten(text, [(b.start, b.end, _MASKS[b.kind]) for b in shown])
        if "\n" in text and (contents := [*typed_contents(text)]):
            text = _overwritten(text, [(*span, "\n") for span, _ in contents])
        self.text = unwrapped(text) if split_lines else text

    @property
    def has_code(self) -> bool:
        """Whether there is code in or between the sentences."""
        return any(b.kind in ("span", "code") for b in (*self.insides, *self.blocks))

    def words(
        self, span: Span, edit: Callable[[str], str], *, raw: bool = False
    ) -> str:
        """Give a stretch as it is shown, edited everywhere but in its code.

        With `raw` it may be one that is masked, such as a row.
        """
        (start, end), text = span, self.source if raw else self.text
        # A page's tags are gone, so what looks like one is its text.
        plain = str if self.is_page else as_written
        if not self.insides:
            return edit(plain(text[start:end]))
        parts, codes = list[str](), list[str]()
        index = bisect_left(self.insides, start + 1, key=lambda block: block.end)
        while index < len(self.insides) and (block := self.insides[index]).start < end:
            parts += text[start : block.start], _CODE * (block.kind == "span")
            codes += [block.words] * (block.kind == "span")
            start, index = block.end, index + 1
        edited, found = edit(plain("".join([*parts, text[start:end]]))), iter(codes)
        return re.sub(_CODE, lambda _: next(found, _CODE), edited)

    def _paragraphs(self, *, is_sure: bool) -> str:
        """Keep only the paragraphs.

        Unless the text is surely Markdown, indented and underlined lines are prose.
        """
        source, parts, at = self.source, list[str](), 0
        is_marked = [
            source.startswith(("#", "```", "~~~"), b.start) for b in self.blocks
        ]
        is_typeset = is_sure or any(is_marked)
        for index, (kind, start, end, level, _) in enumerate(self.blocks):
            if kind in ("code", "heading") and not (is_sure or is_marked[index]):
                is_announced = source[max(start - 20, 0) : start].rstrip().endswith(":")
                if source[start] != "<" and not (kind == "code" and is_announced):
                    self.blocks[index] = Block(kind := "paragraph", start, end)
            if kind in ("paragraph", "html") or level == BOLD_LEVEL:
                words = source[start:end]
                if is_typeset and kind != "html" and _CLOSED.search(words[-20:]):
                    words = _SOFT_BREAK.sub(lambda end: " " * len(end[0]), words)
                parts += "\n" * (start - at), words
                at = end
        return "".join(parts).ljust(len(source), "\n")


def _overwritten(text: str, masks: list[tuple[int, int, str]]) -> str:
    parts, at = list[str](), 0
    for start, end, mask in masks:
        parts += text[at:start], mask * (end - max(start, at))
        at = max(at, end)
    return "".join([*parts, text[at:]])
