"""Split a topic's documents into sentences."""

from collections.abc import Iterator
from typing import NamedTuple

from sknlpsim.summarization.topics._editing import fold_spaces, remove_discourse_phrases
from sknlpsim.summarization.topics._topic import Topic
from sknlpsim.text import as_documents, sentence_spans
from sknlpsim.text._documents import language_in_corpus
from sknlpsim.text._language import main_language
from sknlpsim.text._markup import as_written, without_edge_tags
from sknlpsim.text._tokens import count_words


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
        yield [*_document_sentences(document.main_text, index, lang, topic.split_lines)]


def _document_sentences(
    text: str, document: int, lang: str, split_lines: bool
) -> Iterator[ParsedSentence]:
    trim = remove_discourse_phrases if lang == "en" else fold_spaces
    paragraph_line_ends = 1 if split_lines else 2
    previous_end = None
    for span in sentence_spans(text, lang, split_lines=split_lines):
        start, end = without_edge_tags(text, *span)
        sentence = text[start:end]
        trimmed = trim(as_written(sentence))
        if any(map(str.isalnum, trimmed)):
            n_line_ends = sum(text.count(s, previous_end, start) for s in ("\n", "<br"))
            opens = previous_end is None or n_line_ends >= paragraph_line_ends
            place, n_words = (document, start, end, opens), count_words(trimmed)
            yield ParsedSentence(sentence, *place, lang, trimmed, n_words)
            previous_end = end
