"""Read a pile of reviews into clauses with their sides."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import Any

import numpy as np

from sknlpsim._core.arrays import Array
from sknlpsim._core.messages import option, warn
from sknlpsim._core.nesting import steps_of
from sknlpsim._core.numbering import pick
from sknlpsim.exceptions import NoLexiconWarning
from sknlpsim.sentiment._classifier import PolarityClassifier
from sknlpsim.sentiment._constructions import PLAIN
from sknlpsim.sentiment._language_file import is_no_answer, language
from sknlpsim.summarization.clauses._cutting import Clause, clause_sides, cut_clauses
from sknlpsim.summarization.clauses._words import theme_list, whole_words
from sknlpsim.summarization.topics._analysis import copy_key
from sknlpsim.summarization.topics._parsing import ParsedSentence, document_sentences
from sknlpsim.summarization.topics._sides import Sides, is_unjudged
from sknlpsim.text import Document
from sknlpsim.text._documents import language_in_corpus, title_of
from sknlpsim.text._tokens import tokens_in

RATING = "rating"
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_TOP_RATINGS = (5, 10, 100)
# A title is shared by many if a tenth of the titles are the same, within these bounds.
_MANY_TITLES = (3, 5)


class Reviews:
    """Which reviews count, and which of these `classifier` can judge.

    Most are in the language `usual`. The `shared` titles are not read; with None, no
    title is.
    """

    def __init__(
        self,
        documents: list[Document],
        classifier: Any,
        usual: str,
        shared: Container[str] | None = (),
    ) -> None:
        self.documents, self.classifier = documents, classifier
        self.titles = [_own_title(document, shared) for document in documents]
        self.originals = np.arange(len(documents))  # What each review is a copy of.
        self.states = np.full(len(documents), "copy", dtype=object)
        self.languages: dict[int, str] = {}  # Of those that count.
        firsts = dict[tuple[str | None, str], int]()
        for index, document in enumerate(documents):
            if key := copy_key(tokens_in(document.main_text, usual)):
                first = firsts.setdefault((document.given_lang, key), index)
                self.originals[index] = first
            if is_no_answer(document.main_text) and not self.titles[index]:
                self.states[index] = "blank"
            elif self.originals[index] == index:
                self.languages[index] = language_in_corpus(document, usual)
        unjudged = is_unjudged(classifier, [*self.languages.values()])
        self.states[[*self.languages]] = [("counted", "unjudged")[u] for u in unjudged]

    def warn_of_unjudged(self) -> None:
        """Ours is not shown such reviews, and so cannot give its own warning."""
        pairs = self.languages.items()
        unknown = [lang for index, lang in pairs if self.states[index] == "unjudged"]
        if unknown and isinstance(steps_of(self.classifier)[-1], PolarityClassifier):
            warn(
                f"There is no lexicon for {', '.join(map(repr, sorted({*unknown})))}, "
                f"so {len(unknown):,} of {len(self.languages):,} reviews could not be "
                "judged: they count as neither praise nor complaints. Use an "
                f"{option('encoder')}, which needs none, or a lexicon of yours.",
                NoLexiconWarning,
            )

    def text(self, index: int) -> str:
        """All that is read of a review."""
        return f"{self.titles[index]} {self.documents[index].main_text}".strip()

    def sentences(self, index: int) -> Iterator[tuple[ParsedSentence, bool]]:
        """Yield a review's sentences, and whether each stands in its title."""
        lang, parts = self.languages[index], [(self.documents[index], False)]
        if title := self.titles[index]:
            parts = [(Document(title, format="text"), True), *parts]
        for part, in_title in parts:
            if not (title and is_no_answer(part.main_text)):
                for sentence in document_sentences(part, index, lang, trim=False):
                    yield sentence, in_title

    def spread(self, n_reviews: int) -> list[int]:
        """Take about so many from all over the pile, and some of each language."""
        by_language = defaultdict[str, list[int]](list)
        for index, lang in self.languages.items():
            by_language[lang].append(index)
        step = max(1, -(-len(self.languages) // n_reviews))
        return sorted(index for own in by_language.values() for index in own[::step])

    def satisfaction(self) -> Array:
        """Each review's rating as a share of the top one; NaN where it has none."""
        found = (_NUMBER.search(str(d.columns.get(RATING))) for d in self.documents)
        numbers = [number[0].replace(",", ".") if number else "nan" for number in found]
        ratings = np.array(numbers, dtype=float)
        highest = np.nanmax(ratings, initial=0)
        return ratings / next((top for top in _TOP_RATINGS if highest <= top), highest)


class Pile:
    """The clauses of some reviews."""

    sides: Sides

    def __init__(self, reviews: Reviews, chosen: Iterable[int]) -> None:
        self.reviews = reviews
        read = [pair for index in chosen for pair in reviews.sentences(index)]
        self.clauses = cut_clauses(sentence for sentence, _ in read)
        self.in_title = [read[clause.sentence][1] for clause in self.clauses]
        self.texts = [clause.trimmed for clause in self.clauses]
        self.documents = np.array([clause.document for clause in self.clauses], int)
        self.sentences = np.array([clause.sentence for clause in self.clauses], int)
        self.is_unjudged = (reviews.states == "unjudged")[self.documents]

    def judge(self, asked: str | None = None, wanted: Array | slice = np.s_[:]) -> None:
        """Give each clause its side; or only those in the sentence of a wanted one.

        `asked` is the side for which the writers were asked, if any.
        """
        is_read = np.isin(self.sentences, self.sentences[wanted]) & ~self.is_unjudged
        rows, classifier = np.flatnonzero(is_read), self.reviews.classifier
        labels = np.full(len(is_read), "neutral", dtype=object)
        confidence = np.zeros(len(is_read))
        labels[rows], confidence[rows] = clause_sides(
            classifier, pick(self.clauses, rows), "X", to_count=True
        )
        for row in rows if asked else ():
            if labels[row] != asked and _only_answers(self.clauses[row], labels[row]):
                labels[row], confidence[row] = asked, 0.5
        self.sides = Sides(labels, confidence)

    def by_review(self, found: Array, among: Array | bool = True) -> Array:
        """Whether each review has a clause on each theme, among some clauses or all."""
        has = np.zeros((len(self.reviews.documents), found.shape[1]), dtype=bool)
        rows, themes = (found & np.reshape(among, (-1, 1))).nonzero()
        has[self.documents[rows], themes] = True
        return has


def shared_titles(documents: list[Document]) -> list[str]:
    """The titles that many reviews have, as they would a product's name."""
    distinct = {(title_of(d).casefold(), d.text) for d in documents if title_of(d)}
    many = min(np.clip(len(distinct) / 10, *_MANY_TITLES), max(2, len(distinct)))
    counts = Counter(title for title, _ in distinct)
    return sorted(title for title, count in counts.items() if count >= many)


def _own_title(document: Document, shared: Container[str] | None) -> str:
    if shared is None or not (title := title_of(document).casefold()):
        return ""
    # Some shops make a title of the review's first words.
    is_opening = document.main_text.casefold().startswith(title.rstrip(". …"))
    is_own = not (title in shared or is_opening or is_no_answer(title))
    return str(document.title) if is_own else ""


def _only_answers(clause: Clause, side: str) -> bool:
    """Whether a clause names what was asked for, and passes no verdict of its own.

    Asked what to improve, "Better pay" and "Friendly staff" complain. "The staff are
    friendly", "I like the staff" and "Great staff" still praise.
    """
    own, cues = language(clause.lang), theme_list(clause.lang)
    values = [value for *_, value in own.entries.find(clause.words)]
    scores = [value for value in values if isinstance(value, float)]
    if side != "positive":
        return side == "neutral" or not (
            min(scores, default=0) <= -PLAIN or "excess" in values
        )
    compares = any("comparison" in roles for *_, roles in own.roles.find(clause.words))
    verbs = cues.cues["after nouns"] + cues.cues["before other words"] * (not compares)
    is_statement = not {*verbs}.isdisjoint(whole_words(clause.words, clause.lang))
    is_denial = any("negation" in str(value) for value in values)
    return not (is_statement or is_denial or max(scores, default=0) > PLAIN)
