"""A topic's sentences as numbers: computed once, shared by scorers and selection."""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from functools import cached_property
from itertools import count
from statistics import mode

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from sknlpsim._core.arrays import Array, IntArray, Sparse, membership, unit_rows
from sknlpsim.summarization.topics._parsing import ParsedSentence, parse_documents
from sknlpsim.summarization.topics._topic import Topic
from sknlpsim.text import stem, stop_words, tokenize
from sknlpsim.text._codes import UNDETERMINED
from sknlpsim.text._tokens import tokens_in

# The general English list drops "good", "room" and "problem", which opinions are
# about. scikit-learn's keeps them, but lacks the pieces of contractions.
_ENGLISH_FUNCTION_WORDS = ENGLISH_STOP_WORDS.union(
    {"s", "t", "d", "m", "ll", "re", "ve", "did", "does", "just"},
    {"don't", "doesn't", "didn't", "isn't", "wasn't", "can't", "won't"},
)
# Many people write the same few words; only a longer text that recurs is a copy.
_MIN_COPY_TOKENS = 12

Tokenized = list[tuple[ParsedSentence, list[str]]]


class Analysis:
    """The sentences of one topic, with their tokens numbered.

    A *word* is a distinct pair of language and token; a *term* is a stem or a pair of
    adjacent stems. Term columns hold the stems first, then the pairs.
    """

    focus: Array | float = 1.0  # How much each sentence counts.
    kind = "auto"  # As it was given; `kind_of` says what to assume.

    def __init__(self, topic: Topic, where: str, kind: str = "auto") -> None:
        self.topic, self.where, self.kind = topic, where, kind
        self.sentences: list[ParsedSentence] = []
        # The sentences of documents that repeat an earlier one, and their rows there.
        self.copies: list[tuple[ParsedSentence, int]] = []
        words: dict[tuple[str, str], int] = defaultdict(count().__next__)
        originals: dict[str, range] = {}
        token_words, n_tokens = [], []
        for read in self._read():
            own = range(len(self), len(self) + len(read))
            key = copy_key([token for _, tokens in read for token in tokens])
            rows = originals.setdefault(key, own) if key else own
            for place, (sentence, tokens) in enumerate(read):
                if rows is own:
                    self.sentences.append(sentence)
                    token_words += [words[sentence.lang, token] for token in tokens]
                    n_tokens.append(len(tokens))
                else:  # With other marks it may have split into more sentences.
                    self.copies.append((sentence, rows[min(place, len(rows) - 1)]))
        self.words = list(words)
        self.documents = np.array([s.document for s in self.sentences], dtype=int)
        self.lengths = np.array([s.n_words for s in self.sentences], dtype=int)
        self.languages = sorted({sentence.lang for sentence in self.sentences})
        self.token_words = np.array(token_words, dtype=np.int64)
        self.token_rows = np.repeat(np.arange(len(self)), n_tokens)

        stems: dict[str, int] = defaultdict(count().__next__)
        word_stems = [stems[stem([token], lang)[0]] for lang, token in self.words]
        self.stems = dict(stems)
        self.token_stems = np.array(word_stems, dtype=np.int64)[self.token_words]

    def _read(self) -> Iterator[Tokenized]:
        """Yield, for each document, its sentences with their tokens."""
        asked = {*tokenize(self.topic.query)}
        for parsed in parse_documents(self.topic, self.where):
            yield [(s, t) for s in parsed if (t := _tokens_of(s, asked))]

    def __len__(self) -> int:
        return len(self.sentences)

    def with_copies(self) -> list[tuple[ParsedSentence, int]]:
        """Pair each sentence of every document with its row, or its original's."""
        rows = [*zip(self.sentences, count()), *self.copies]
        return sorted(rows, key=lambda pair: pair[0].document)

    def focused(self, query: str, focus: Array | float = 1.0) -> "Analysis":
        """The same sentences under another query, with their focus multiplied."""
        other = copy(self)
        other.topic, other.focus = copy(self.topic), self.focus * focus
        other.topic.query = query
        vars(other).pop("in_query", None)
        return other

    def count(self, rows: IntArray, columns: IntArray, n_columns: int) -> Sparse:
        """Count how often each column occurs in each sentence."""
        entries = np.ones(len(rows)), (rows, columns)
        return sparse.csr_matrix(entries, shape=(len(self), n_columns))

    def stem_means(self, word_values: Array) -> Array:
        """Average a value of words over the occurrences of each stem."""
        totals = np.bincount(self.token_stems, word_values[self.token_words])
        return totals / np.bincount(self.token_stems)

    @cached_property
    def lang(self) -> str:
        """The language of most sentences."""
        return mode([sentence.lang for sentence in self.sentences] or [UNDETERMINED])

    @cached_property
    def is_content(self) -> Array:
        """Whether each stem mostly comes from words other than stop words."""
        flags = [token not in function_words(lang) for lang, token in self.words]
        return self.stem_means(np.array(flags, dtype=float)) >= 0.5

    @cached_property
    def content_counts(self) -> Sparse:
        """Counts of content stems, of shape (n_sentences, n_stems)."""
        kept = self.is_content[self.token_stems]
        return self.count(
            self.token_rows[kept], self.token_stems[kept], len(self.stems)
        )

    @cached_property
    def idf(self) -> Array:
        """How rare each stem is among the sentences; always above zero."""
        return np.log((len(self) + 1) / (self.content_counts.getnnz(axis=0) + 0.5))

    @cached_property
    def vectors(self) -> Sparse:
        """Unit TF-IDF rows, of shape (n_sentences, n_stems)."""
        return unit_rows(self.content_counts @ sparse.diags(self.idf))

    @cached_property
    def in_query(self) -> Array:
        """Whether each stem is a content word of the query."""
        return self._stems_in(self.topic.query)

    def holds(self, words: list[str]) -> Array:
        """Whether each sentence holds one of some content words, in any form."""
        return self.content_counts @ self._stems_in(" ".join(words)) > 0

    def _stems_in(self, text: str) -> Array:
        asked = np.zeros(len(self.stems), dtype=bool)
        for lang in self.languages:
            known = telling_stems(text, lang) & self.stems.keys()
            asked[[self.stems[own] for own in known]] = True
        return asked & self.is_content

    @cached_property
    def _terms(self) -> tuple[Sparse, IntArray, IntArray]:
        n_stems, stems, rows = len(self.stems), self.token_stems, self.token_rows
        adjacent = rows[:-1] == rows[1:]
        codes = (stems[:-1] * n_stems + stems[1:])[adjacent]
        pairs, columns = np.unique(codes, return_inverse=True)
        counts = self.count(
            np.r_[rows, rows[1:][adjacent]],
            np.r_[stems, n_stems + columns],
            n_stems + len(pairs),
        )
        first, last = np.divmod(pairs, n_stems)
        own = np.arange(n_stems)
        return counts.sign(), np.r_[own, first], np.r_[own, last]

    @property
    def terms(self) -> Sparse:
        """Whether each sentence holds each term, of shape (n_sentences, n_terms)."""
        return self._terms[0]

    @property
    def term_stems(self) -> tuple[IntArray, IntArray]:
        """The first and the last stem of each term."""
        return self._terms[1:]

    @property
    def is_pair(self) -> Array:
        """Whether each term is a pair of stems."""
        return np.arange(self.terms.shape[1]) >= len(self.stems)

    @property
    def positions(self) -> Array:
        """Each sentence's index over its document's sentence count."""
        firsts = np.searchsorted(self.documents, self.documents)
        sizes = np.bincount(self.documents)[self.documents]
        return (np.arange(len(self)) - firsts) / sizes

    def document_shares(self, counts: Sparse) -> Array:
        """The share of the documents with text that hold each column of `counts`."""
        _, documents = np.unique(self.documents, return_inverse=True)
        return (membership(documents).T @ counts).getnnz(axis=0) / (documents[-1] + 1)


def _tokens_of(sentence: ParsedSentence, asked: set[str]) -> list[str]:
    """What recurs in code is its syntax, so of code only the query's words count."""
    tokens = tokens_in(sentence.trimmed, sentence.lang)
    if sentence.code:
        tokens += sorted(asked.intersection(tokenize(sentence.code)) - {*tokens})
    return tokens


def copy_key(tokens: list[str]) -> str:
    """A key that copies of a document share; empty if it is too short to be one."""
    return " ".join(tokens) if len(tokens) >= _MIN_COPY_TOKENS else ""


def telling_stems(text: str, lang: str) -> set[str]:
    """The stems of all but a text's function words."""
    ignored = function_words(lang)
    return {*stem([t for t in tokens_in(text, lang) if t not in ignored], lang)}


def function_words(lang: str) -> frozenset[str]:
    """The words that carry no content in a language."""
    return _ENGLISH_FUNCTION_WORDS if lang == "en" else stop_words(lang)
