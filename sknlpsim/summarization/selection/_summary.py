"""From a topic's scored sentences to its summary, in order and wording."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim.summarization.clauses._index import themes_in
from sknlpsim.summarization.clauses._words import score_of
from sknlpsim.summarization.scorers._protocol import Scores
from sknlpsim.summarization.selection._rules import Budget, Rule, select
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._editing import capitalize
from sknlpsim.summarization.topics._parsing import ParsedSentence
from sknlpsim.text._tokens import count_words, first_words

ORDERS = ("coherent", "source", "score")


class ScoredSentence(NamedTuple):
    """A sentence with its score and its source.

    Attributes
    ----------
    text : str
        The sentence as it stands: ``text == topic.documents[document][start:end]``.
        For a web page the offsets are into :func:`~sknlpsim.text.html_to_text` of it.
    score : float
        What the scorer gave it, before any discount for repetition.
    document : int
        The index of its document in the topic.
    start : int
        The offset of its first character.
    end : int
        The offset just after its last character.
    edited : str
        The sentence as a summary shows it. The code to which it leads follows on lines
        of its own, and a table's row comes under its header.

    Examples
    --------
    >>> from sknlpsim import OpinionSummarizer, Topic
    >>> topics = [Topic(["However, the fan is loud."])]
    >>> [[sentence]] = OpinionSummarizer().fit_transform(topics)
    >>> sentence.text, sentence.edited
    ('However, the fan is loud.', 'The fan is loud.')
    """

    text: str
    score: float
    document: int
    start: int
    end: int
    edited: str


class Form(NamedTuple):
    """How long a summary may be, and how it is shown."""

    max_words: int
    max_sentences: int | None
    trim: bool
    order: str


def choose(
    analysis: Analysis, sides: list[Scores], rule: Rule, form: Form
) -> list[int]:
    """Fill the budget from one side, or share it between praise and complaints."""
    max_words, max_sentences, trim, _ = form
    lengths = word_counts(analysis, trim)

    def pick(scores: Scores, words: int, sentences: int | None) -> list[int]:
        fitting = np.where(lengths <= words, scores.sentences, -np.inf)
        if sentences == 0 or not len(rows := candidates(analysis, fitting)):
            return []
        budget = Budget(lengths[rows], words, sentences)
        select(rule, analysis, scores, rows, budget)
        return rows[budget.chosen].tolist()

    def rest(scores: Scores, taken: list[int]) -> list[int]:
        words = max_words - int(lengths[taken].sum())
        return pick(scores, words, max_sentences and max_sentences - len(taken))

    if len(sides) == 1:
        return rest(sides[0], [])
    half = pick(sides[0], max_words // 2, max_sentences and -(-max_sentences // 2))
    second = rest(sides[1], half or pick(sides[0], max_words, 1))
    return second + rest(sides[0], second)


def word_counts(analysis: Analysis, trim: bool) -> IntArray:
    """Count each sentence's words as a summary shows it."""
    return np.array(
        [
            (s.n_words if trim else count_words(s.written))
            + (count_words(s.header + s.code) if s.header or s.code else 0)
            for s in analysis.sentences
        ]
    )


def write_summary(
    analysis: Analysis, chosen: list[int], merits: Array, form: Form
) -> list[ScoredSentence]:
    """Arrange the chosen sentences; if none fitted, cut the best one short."""
    max_words, _, trim, order = form
    if chosen:
        rows = _arrange(analysis, chosen, order)
        return [scored(analysis.sentences[row], merits[row], trim) for row in rows]
    best = merits.argmax()
    if merits[best] == -np.inf or word_counts(analysis, trim)[best] <= max_words:
        return []
    return [_cut(scored(analysis.sentences[best], merits[best], trim), max_words)]


def scored(sentence: ParsedSentence, score: float, trim: bool) -> ScoredSentence:
    """Give a sentence its score, and its wording in a summary."""
    text, document, start, end, *_ = sentence
    edited = sentence.trimmed if trim else sentence.written
    # A careful writer's small letter is meant, but trimming may have taken a capital.
    if trim and not (sentence.minds_case and edited[0] == sentence.written[0]):
        edited = capitalize(edited, sentence.lang)
    edited = "\n".join(filter(None, [sentence.header, edited, sentence.code]))
    text, end = text + sentence.tail, end + len(sentence.tail)
    return ScoredSentence(text, float(score), document, start, end, edited)


def _cut(sentence: ScoredSentence, max_words: int) -> ScoredSentence:
    """Keep the beginning of a sentence that is too long, and mark the cut."""
    edited = first_words(sentence.edited, max_words)
    # The source also spans the words that trimming took out.
    n_trimmed = count_words(sentence.text) - count_words(sentence.edited)
    text = first_words(sentence.text, max_words + n_trimmed)
    end = sentence.start + len(text)
    return sentence._replace(text=text, end=end, edited=edited.rstrip(",;:") + "…")


def _arrange(analysis: Analysis, chosen: list[int], order: str) -> list[int]:
    """Put the chosen sentences, given as they were picked, in one of the `ORDERS`."""
    if order != "coherent":
        return sorted(chosen) if order == "source" else chosen
    by_document = groupby(sorted(chosen), key=analysis.documents.__getitem__)
    runs = [list(rows) for _, rows in by_document]
    openings = analysis.vectors[[run[0] for run in runs]]
    picked_at = {row: turn for turn, row in enumerate(chosen)}
    # Between equally close runs, the one that was picked first goes first.
    preference = np.array(
        [-1e-9 * min(map(picked_at.__getitem__, run)) for run in runs]
    )
    arranged: list[int] = []
    closeness = np.zeros(len(runs))
    for _ in runs:
        following = (closeness + preference).argmax()
        preference[following] = -np.inf
        arranged += runs[following]
        closeness = openings @ analysis.vectors[arranged[-1]].toarray().ravel()
    return arranged


def candidates(analysis: Analysis, scores: Array) -> IntArray:
    """The sentences with a finite score, best first, with one copy of each."""
    # Fragments such as "Thanks!" and "So it is." would fill the last words of every
    # budget, so they are taken only if there is nothing else. "Great food." and "It is
    # loud." are no such fragments.
    n_content = analysis.content_counts.getnnz(axis=1)
    is_informative = n_content >= np.where(analysis.lengths > 2, 1, 2)
    usable = scores > -np.inf
    is_informative |= [bool(sentence.code) for sentence in analysis.sentences]
    for row in np.flatnonzero(usable & ~is_informative & (n_content > 0)):
        is_informative[row] = _judges_a_theme(analysis.sentences[row])
    if (usable & is_informative).any():
        usable &= is_informative
    ranked = np.argsort(-scores, kind="stable")
    bounds = np.searchsorted(analysis.token_rows, np.arange(len(analysis) + 1)).tolist()
    best: dict[bytes, int] = {}
    for row in ranked[usable[ranked]].tolist():
        stems = analysis.token_stems[bounds[row] : bounds[row + 1]]
        best.setdefault(stems.tobytes(), row)
    return np.array(list(best.values()), dtype=int)


def _judges_a_theme(sentence: ParsedSentence) -> bool:
    """Whether one word gives both a subject and a verdict, as "Overpriced!" does."""
    listed = themes_in(sentence.trimmed, sentence.lang)
    return any(score_of(word, sentence.lang) for word in listed)
