"""Split a topic's documents into sentences."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from sknlpsim.summarization.topics._editing import fold_spaces, remove_discourse_phrases
from sknlpsim.summarization.topics._topic import Topic
from sknlpsim.text import Document, as_documents, sentence_spans
from sknlpsim.text._blocks import Block
from sknlpsim.text._documents import language_in_corpus
from sknlpsim.text._language import main_language
from sknlpsim.text._markup import without_edge_tags
from sknlpsim.text._prose import Prose
from sknlpsim.text._tokens import count_words

_CLOSED = re.compile(r"[.!?…。！？؟।][\"'”’»)\]]*$")
_ANNOUNCES = re.compile(r"\b(?:following|follows|below|like (?:so|this))\b")
_CAPTION = re.compile(r"[\w -]{1,30}: .*[^:]$")  # As "Filename: main.rs".
# Where a book's builder will put a file, its source has nothing to show.
_INCLUDED = re.compile(r"(?m)^ *(?:\{\{ ?#\w*include |--8<-- |\{!.*!\}$)")
_COLONS = ":", "："
# Code of more lines goes only with a sentence that announces it.
_MAX_COMMAND_LINES = 3


class ParsedSentence(NamedTuple):
    """A sentence, where it stands, and what is left of it once trimmed."""

    text: str
    document: int
    start: int
    end: int
    opens_paragraph: bool
    lang: str
    trimmed: str
    n_words: int
    written: str = ""  # Without markup, but not trimmed.
    is_technical: bool = False  # Whether its document has code.
    minds_case: bool = False  # Whether its writer opens sentences with capitals.
    is_fragment: bool = False  # A caption, a row, or a lead-in to what is not shown.
    header: str = ""  # That of its table, if it is a row.
    code: str = ""  # That to which it leads.
    tail: str = ""  # The source from its end to the end of the code.
    heading: str = ""  # That of its section.


def parse_documents(topic: Topic, where: str) -> Iterator[list[ParsedSentence]]:
    """Yield, for each document, its sentences that have a word."""
    documents = as_documents(topic.documents, name=f"{where}.documents")
    usual = topic.lang or main_language([doc.main_text for doc in documents])
    for index, document in enumerate(documents):
        lang = document.given_lang or topic.lang or language_in_corpus(document, usual)
        yield document_sentences(document, index, lang, split_lines=topic.split_lines)


def document_sentences(
    document: Document,
    index: int,
    lang: str,
    *,
    split_lines: bool = True,
    trim: bool = True,
) -> list[ParsedSentence]:
    """List the sentences of a document's main text that have a word."""
    edit = remove_discourse_phrases if trim and lang == "en" else fold_spaces
    paragraph_line_ends = 1 if split_lines else 2
    prose, text = Prose(document, split_lines=split_lines), document.main_text
    spans = sentence_spans(prose.text, lang, split_lines=split_lines)
    is_technical, n_small = prose.has_code, sum(text[a].islower() for a, _ in spans)
    minds_case = is_technical or 2 * n_small < len(spans)
    sentences, previous_end = [], None
    for span in spans:
        start, end = span = without_edge_tags(prose.text, *span)
        if any(map(str.isalnum, trimmed := prose.words(span, edit))):
            n_line_ends = sum(
                prose.text.count(s, previous_end, start) for s in ("\n", "<br")
            )
            opens = previous_end is None or n_line_ends >= paragraph_line_ends
            place = text[start:end], index, start, end, opens, lang
            wording = trimmed, count_words(trimmed), prose.words(span, fold_spaces)
            sentences.append(ParsedSentence(*place, *wording, is_technical, minds_case))
            previous_end = end
    if not prose.blocks:
        return sentences
    blank = ParsedSentence("", index, 0, 0, True, lang, "", 0, "", is_technical, True)
    sentences += _other_lines(prose, blank)
    sentences.sort(key=lambda sentence: sentence.start)
    return _with_headings(_with_code(_with_fragments(sentences, prose), prose), prose)


def _with_headings(
    sentences: list[ParsedSentence], prose: Prose
) -> list[ParsedSentence]:
    headings = [block for block in prose.blocks if block.kind == "heading"]
    starts, words = [h.start for h in headings], ["", *(h.words for h in headings)]
    return [s._replace(heading=words[bisect_right(starts, s.start)]) for s in sentences]


def _other_lines(prose: Prose, blank: ParsedSentence) -> Iterator[ParsedSentence]:
    """Yield the rows of tables, and the headings that lead straight to code."""
    header = ""
    for block, after in pairwise([*prose.blocks, Block("rule", 0, 0)]):
        leads = after.kind == "code" and prose.text[block.start] == "\n"
        if block.kind != "row" and not (block.kind == "heading" and leads):
            header = ""
            continue
        text = prose.source[block.start : block.end].rstrip()
        start, end = block.start, block.start + len(text)
        words = block.words or prose.words((start, end), fold_spaces, raw=True)
        if block.kind == "row" and not header and after.kind == "row":
            header = words
        elif any(map(str.isalnum, words)):
            line = blank._replace(text=text, start=start, end=end, header=header)
            yield line._replace(
                trimmed=words, n_words=count_words(words), written=words
            )


def _with_fragments(
    sentences: list[ParsedSentence], prose: Prose
) -> list[ParsedSentence]:
    """Mark what does not end as a sentence does; an item in plain notes need not."""
    items = [block for block in prose.blocks if block.kind == "item"]
    starts = [item.start for item in items]
    ends = [*accumulate((item.end for item in items), max, initial=0)]
    return [
        s._replace(is_fragment=True)
        if s.trimmed.endswith(_COLONS)
        or not (
            _CLOSED.search(s.trimmed[-9:])
            or (not s.is_technical and s.start < ends[bisect_right(starts, s.start)])
        )
        else s
        for s in sentences
    ]


def _with_code(sentences: list[ParsedSentence], prose: Prose) -> list[ParsedSentence]:
    """Give each block of code to the sentence that leads to it."""
    ends, section = [sentence.end for sentence in sentences], 0
    for block in prose.blocks:
        if block.kind in ("heading", "rule"):
            section = block.start
        elif block.kind == "table":
            section = block.end
        row = bisect_left(ends, block.start + 1) - 1
        if block.kind != "code" or row < 0 or sentences[row].start < section:
            continue
        lead, earlier = sentences[row], sentences[max(row - 1, 0)]
        # A caption, such as a file's name, may stand between the two.
        is_caption = lead.is_fragment and not lead.trimmed.endswith(_COLONS)
        if is_caption and earlier.trimmed.endswith(_COLONS) and not earlier.code:
            row, lead = (row - 1, earlier) if earlier.start >= section else (row, lead)
        is_short = block.words.count("\n") < _MAX_COMMAND_LINES
        leads = not _CLOSED.search(lead.trimmed) or _ANNOUNCES.search(lead.trimmed)
        if (leads or is_short) and not _INCLUDED.search(block.words):
            sentences[row] = lead._replace(
                is_fragment=lead.is_fragment and bool(_CAPTION.match(lead.trimmed)),
                code=block.words.replace("\r\n", "\n"),
                tail=prose.source[lead.end : block.end].rstrip(),
            )
        section = block.end
    return sentences
