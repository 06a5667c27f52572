"""Split a topic's documents into sentences."""

from collections.abc import Iterator
from typing import NamedTuple

from sknlpsim.summarization.topics._editing import fold_spaces, remove_discourse_phrases
from sknlpsim.summarization.topics._topic import Topic
from sknlpsim.text import as_documents, sentence_spans
from sknlpsim.text._language import language_in_corpus, main_language
from sknlpsim.text._markup import as_written, without_edge_tags
from sknlpsim.text._pages import plain_text
from sknlpsim.text._tokens import count_words, tokenize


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


def parse_sentences(
    topic: Topic, where: str, skip_copies: bool
) -> tuple[list[ParsedSentence], dict[int, int]]:
    """Give each sentence that has a word, and the original of each skipped copy."""
    documents = as_documents(topic.documents)
    texts = [
        plain_text(document, f"{where}.documents[{index}]")
        for index, document in enumerate(documents)
    ]
    main = topic.lang or main_language(texts)
    copies = find_copies(texts) if skip_copies else {}
    sentences: list[ParsedSentence] = []
    for index, (document, text) in enumerate(zip(documents, texts, strict=True)):
        if index not in copies:
            lang = document.given_lang or topic.lang or language_in_corpus(text, main)
            sentences += _document_sentences(text, index, lang, topic.split_lines)
    return sentences, copies


def find_copies(texts: list[str]) -> dict[int, int]:
    """Map each text that repeats an earlier one, but for case and marks, to it."""
    firsts: dict[str, int] = {}
    return {
        index: first
        for index, text in enumerate(texts)
        if (words := " ".join(tokenize(as_written(text))))
        and (first := firsts.setdefault(words, index)) != index
    }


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
            opens = (
                previous_end is None
                or text.count("\n", previous_end, start)
                + text.count("<br", previous_end, start)
                >= paragraph_line_ends
            )
            yield ParsedSentence(
                sentence,
                document,
                start,
                end,
                opens,
                lang,
                trimmed,
                count_words(trimmed),
            )
            previous_end = end
