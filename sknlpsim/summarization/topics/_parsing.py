"""Split a topic's documents into sentences."""

from collections.abc import Iterator
from typing import NamedTuple

from sknlpsim.summarization.topics._editing import fold_spaces, remove_discourse_phrases
from sknlpsim.summarization.topics._topic import Topic
from sknlpsim.text import Document, as_documents, sentence_spans
from sknlpsim.text._documents import language_in_corpus
from sknlpsim.text._language import main_language
from sknlpsim.text._markdown import markdown_prose, without_inline_markup
from sknlpsim.text._markup import as_written, without_edge_tags
from sknlpsim.text._tokens import count_words
from sknlpsim.text._wrapping import unwrapped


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


def parse_documents(topic: Topic, where: str) -> Iterator[list[ParsedSentence]]:
    """Yield, for each document, its sentences that have a word."""
    documents = as_documents(topic.documents, name=f"{where}.documents")
    usual = topic.lang or main_language([doc.main_text for doc in documents])
    for index, document in enumerate(documents):
        lang = document.given_lang or topic.lang or language_in_corpus(document, usual)
        yield [
            *document_sentences(document, index, lang, split_lines=topic.split_lines)
        ]


def document_sentences(
    document: Document,
    index: int,
    lang: str,
    *,
    split_lines: bool = True,
    trim: bool = True,
) -> Iterator[ParsedSentence]:
    """Yield the sentences of a document's main text that have a word."""
    edit = remove_discourse_phrases if trim and lang == "en" else fold_spaces
    paragraph_line_ends = 1 if split_lines else 2
    text = prose = document.main_text
    if is_markdown := document.format == "markdown":
        prose = markdown_prose(text, is_sure=bool(document.given_format))
    prose, previous_end = unwrapped(prose) if split_lines else prose, None
    for span in sentence_spans(prose, lang, split_lines=split_lines):
        start, end = without_edge_tags(text, *span)
        words = as_written(prose[start:end])
        trimmed = edit(without_inline_markup(words) if is_markdown else words)
        if any(map(str.isalnum, trimmed)):
            n_line_ends = sum(
                prose.count(s, previous_end, start) for s in ("\n", "<br")
            )
            opens = previous_end is None or n_line_ends >= paragraph_line_ends
            place, n_words = (index, start, end, opens), count_words(trimmed)
            yield ParsedSentence(text[start:end], *place, lang, trimmed, n_words)
            previous_end = end
