"""From a topic's scored sentences to its summary: candidates, order and wording."""

from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sknlpsim._typing import Array, IntArray
from sknlpsim.sentiment._polarity import sentence_polarity
from sknlpsim.summarization.features._measures import is_question, lexicon_languages
from sknlpsim.summarization.features._term_weights import term_weights
from sknlpsim.summarization.scorers._protocol import apply_scorer
from sknlpsim.summarization.selection._budget import Budget
from sknlpsim.summarization.selection._rules import (
    select_by_clustering,
    select_by_coverage,
    select_by_mmr,
    select_by_qr,
    select_by_threshold,
)
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._editing import capitalize, fold_spaces
from sknlpsim.summarization.topics._topic import Topic
from sknlpsim.text._words import count_words, first_words

if TYPE_CHECKING:
    from sknlpsim.summarization._summarizer import OpinionSummarizer

POLARITIES = (None, "positive", "negative", "query")
SELECTIONS = ("coverage", "threshold", "mmr", "clustering", "qr")
ORDERS = ("coherent", "source", "score")

_SIGNS: dict[str | None, float] = {"positive": 1.0, "negative": -1.0}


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
        The sentence as a summary shows it.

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


def score_all(
    item: tuple[int, Topic], model: "OpinionSummarizer"
) -> list[ScoredSentence]:
    """Score every sentence of a numbered topic."""
    analysis = Analysis(item[1], f"X[{item[0]}]")
    scores, _ = apply_scorer(model.scorer_, analysis)
    return _describe(analysis, range(len(analysis)), scores, model.trim)


def summarize(
    item: tuple[int, Topic], model: "OpinionSummarizer"
) -> list[ScoredSentence]:
    """Choose and arrange the sentences of a numbered topic's summary."""
    analysis = Analysis(item[1], f"X[{item[0]}]")
    scores, weights = apply_scorer(model.scorer_, analysis)
    allowed = (scores > -np.inf) & _has_polarity(analysis, model)
    if not allowed.any():
        return []
    lengths = analysis.lengths
    if not model.trim:
        lengths = np.array([count_words(found.text) for found in analysis.sentences])
    rows = _candidates(analysis, scores, allowed, lengths <= model.max_words)
    if not len(rows):
        best = int(np.where(allowed, scores, -np.inf).argmax())
        [sentence] = _describe(analysis, [best], scores, model.trim)
        return [_cut(sentence, model.max_words)]
    budget = Budget(lengths[rows], model.max_words, model.max_sentences)
    _select(model, analysis, rows, scores[rows], weights, budget)
    chosen = _arrange(analysis, rows[budget.chosen].tolist(), model.order)
    return _describe(analysis, chosen, scores, model.trim)


def _has_polarity(analysis: Analysis, model: "OpinionSummarizer") -> Array:
    """Whether each sentence has the sentiment that the summarizer asks for."""
    sign = _SIGNS.get(model.polarity, 0.0)
    if model.polarity == "query":
        sign = sentence_polarity(analysis.topic.query, model.lexicon_)
    languages = lexicon_languages(analysis, model.lexicon) if model.polarity else []
    if not sign:
        return np.ones(len(analysis), dtype=bool)
    polarities = [
        sentence_polarity(s.trimmed, model.lexicon_) if s.lang in languages else 0
        for s in analysis.sentences
    ]
    # "Is it any good?" states no opinion.
    return (sign * np.array(polarities) > 0) & np.logical_not(is_question(analysis))


def _candidates(
    analysis: Analysis, scores: Array, allowed: Array, fits: Array
) -> IntArray:
    """The sentences to choose from, best first, with one copy of each."""
    # "Thanks!" and "So it is." would fill the last words of every budget. "Great food."
    # and "It is loud." each say something.
    n_content = analysis.content_counts.getnnz(axis=1)
    is_informative = n_content >= np.where(analysis.lengths > 2, 1, 2)
    usable = allowed & fits
    if (usable & is_informative).any():
        usable &= is_informative
    ranked = np.argsort(-scores, kind="stable")
    bounds = np.searchsorted(analysis.token_rows, np.arange(len(analysis) + 1)).tolist()
    best: dict[bytes, int] = {}
    for row in ranked[usable[ranked]].tolist():
        stems = analysis.token_stems[bounds[row] : bounds[row + 1]]
        best.setdefault(stems.tobytes(), row)
    return np.array(list(best.values()), dtype=int)


def _select(
    model: "OpinionSummarizer",
    analysis: Analysis,
    rows: IntArray,
    scores: Array,
    weights: Array | None,
    budget: Budget,
) -> None:
    """Fill the budget from the candidates in `rows` by the summarizer's rule."""
    if model.selection == "coverage":
        weights = term_weights(analysis) if weights is None else weights
        select_by_coverage(scores, analysis.terms[rows], budget, weights)
        return
    vectors = analysis.vectors[rows]
    if callable(model.selection):
        for index in model.selection(scores, vectors, budget.lengths.copy()):
            budget.take(index)
    elif model.selection == "threshold":
        select_by_threshold(scores, vectors, budget, model.threshold)
    elif model.selection == "mmr":
        select_by_mmr(scores, vectors, budget, model.diversity)
    elif model.selection == "clustering":
        select_by_clustering(scores, vectors, budget, model.threshold)
    else:
        select_by_qr(scores, vectors, budget)


def _describe(
    analysis: Analysis, rows: Iterable[int], scores: Array, trim: bool
) -> list[ScoredSentence]:
    described = []
    for row in rows:
        s = analysis.sentences[row]
        edited = capitalize(s.trimmed) if trim else fold_spaces(s.text)
        described.append(
            ScoredSentence(
                s.text, float(scores[row]), s.document, s.start, s.end, edited
            )
        )
    return described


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
