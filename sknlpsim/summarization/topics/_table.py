"""The rows of one query in a user's table, as a topic."""

import reprlib
from collections.abc import Iterator
from statistics import mode

from sknlpsim.summarization.topics._analysis import Analysis, Tokenized
from sknlpsim.summarization.topics._editing import fold_spaces
from sknlpsim.summarization.topics._parsing import ParsedSentence
from sknlpsim.summarization.topics._topic import Topic
from sknlpsim.text import Document
from sknlpsim.text._tokens import count_words


class RowAnalysis(Analysis):
    """A topic whose every document is one sample, however many sentences it has."""

    def _read(self) -> Iterator[Tokenized]:
        rows = [*super()._read()]
        usual = mode([row[0][0].lang for row in rows if row] or ["en"])
        for index, row in enumerate(rows):
            text = self.topic.documents[index].main_text
            words = " ".join(sentence.trimmed for sentence, _ in row)
            # Marks alone, such as ":)", count as one word.
            words = words or fold_spaces(text)
            tokens = [token for _, own in row for token in own] or [words]
            place = index, 0, len(text), True
            lang, n_words = row[0][0].lang if row else usual, count_words(words) or 1
            yield [(ParsedSentence(text, *place, lang, words, n_words), tokens)]


def analyse_rows(query: str, documents: list[Document]) -> tuple[Analysis, list[int]]:
    """Analyse the distinct texts, and tell which sentence stands for each row."""
    keys = [(fold_spaces(d.text), d.given_lang or "") for d in documents]
    # Sorted, so that the order of the table decides no tie.
    distinct = dict(sorted(dict(zip(keys, documents, strict=True)).items()))
    topic = Topic([*distinct.values()], query)
    analysis = RowAnalysis(topic, f"the query {reprlib.repr(query)}")
    rows = {sentence.document: row for row, sentence in enumerate(analysis.sentences)}
    rows |= {sentence.document: row for sentence, row in analysis.copies}
    row_of = {key: rows[index] for index, key in enumerate(distinct)}
    return analysis, [row_of[key] for key in keys]
