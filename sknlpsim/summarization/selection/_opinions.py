"""Which side each sentence takes, whether it says anything, and who says the same."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, Sparse, unit_rows
from sknlpsim.sentiment._classifier import CLASSES, PolarityClassifier, check_labels
from sknlpsim.sentiment._judge import Lexicons, language_of, load_lexicons
from sknlpsim.sentiment._phrases import matches
from sknlpsim.summarization.features._measures import is_question, pronoun_share
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.text._documents import TextDocument

POLARITIES = (None, "positive", "negative", "query")

# How much the other sentences count towards what recurs on a side.
_OTHER_SIDE = 0.1
# Powers of how sure the side is, of the share of documents that name the thing, and of
# the length: a verdict is short, where an anecdote is long and speaks of "I".
_SURE, _SHARED, _LENGTH = 2.0, 0.15, -0.4
_PERSONAL = 0.7
_MIN_COSINE = 0.25
# "Great" and "excellent" say the same, so the judging words count less than the thing.
_JUDGEMENT_WEIGHT = 0.5


class Sides(NamedTuple):
    """Each sentence's class, and how sure the classifier is of it."""

    labels: Array
    confidence: Array


def classify(classifier: Any, analysis: Analysis) -> Sides:
    """Ask any classifier; each sentence is a string that also knows its language."""
    texts = [TextDocument(s.trimmed, lang=s.lang) for s in analysis.sentences]
    is_ours = isinstance(classifier, PolarityClassifier)
    if is_ours or (
        hasattr(classifier, "predict_proba") and hasattr(classifier, "classes_")
    ):
        probabilities = np.asarray(classifier.predict_proba(texts))
        classes = np.asarray(getattr(classifier, "classes_", CLASSES))
        labels = classes[probabilities.argmax(axis=1)]
        confidence = probabilities.max(axis=1)
    else:
        labels, confidence = np.asarray(classifier.predict(texts)), np.ones(len(texts))
    if labels.shape != (len(texts),):
        raise ValueError(
            f"sentiment must give each sentence of {analysis.where} one class."
        )
    check_labels(labels, f"What sentiment predicts for {analysis.where}")
    # "Is it any good?" states no opinion.
    return Sides(np.where(is_question(analysis), "neutral", labels), confidence)


def lexicons_of(classifier: Any) -> Lexicons:
    """The files by which to read a question: the classifier's, or the bundled ones."""
    is_ours = isinstance(classifier, PolarityClassifier)
    return classifier._loaded() if is_ours else load_lexicons(None)


def side_focus(sides: Sides, side: str | None) -> Array:
    """Weigh the sentences, so that what recurs on one side counts."""
    return np.where(sides.labels == side, 1, _OTHER_SIDE)


def things(analysis: Analysis) -> tuple[Sparse, Array]:
    """The content stems of each sentence that name something; and who judges at all."""
    is_judging, is_vague = np.zeros((2, len(analysis.words)))
    lexicons = load_lexicons(None)
    for index, (lang, word) in enumerate(analysis.words):
        language = language_of(lang, lexicons)
        keys = language.keys(language.words(word))
        values = [
            v
            for start, end, v in matches(keys, language.entries)
            if end - start == len(keys)
        ]
        is_judging[index] = any(isinstance(v, float) and abs(v) > 0.3 for v in values)
        is_vague[index] = bool(keys) and all(map(language.vague.__contains__, keys))
    is_thing = analysis.stem_means(np.maximum(is_judging, is_vague)) < 0.5
    judges = np.bincount(analysis.token_rows, is_judging[analysis.token_words]) > 0
    named = analysis.content_counts.sign() @ sparse.diags(is_thing * 1.0)
    named.eliminate_zeros()
    return named, judges


def prefer_substance(scores: Array, analysis: Analysis, sides: Sides | None) -> Array:
    """Rule out vague verdicts; on one side, prefer sure ones on much-named things."""
    named, judges = things(analysis)
    # "I love it!" is taken only where there is nothing else.
    is_vague = (named.getnnz(axis=1) == 0) & (judges | (sides is not None))
    is_usable = scores > -np.inf
    if (is_usable & ~is_vague).any():
        is_usable &= ~is_vague
    if sides is None or not is_usable.any():
        return np.where(is_usable, scores, -np.inf)
    shares = analysis.document_shares(named)
    most_shared = (named @ sparse.diags(shares)).max(axis=1).toarray().ravel()
    factors = (
        np.where(is_vague, 1, most_shared) ** _SHARED
        * sides.confidence**_SURE
        * analysis.lengths**_LENGTH
        * np.where(pronoun_share(analysis) > 0, _PERSONAL, 1)
    )
    # A regressor's scores may be negative.
    merits = np.where(is_usable, scores - scores[is_usable].min(initial=0), 0)
    # Where the query names a subject, relevance to it comes first.
    ranks = merits * factors**0.5 if analysis.in_query.any() else merits**0.5 * factors
    return np.where(is_usable, ranks, -np.inf)


def supporters(
    analysis: Analysis, labels: Array, rows: list[int]
) -> list[tuple[IntArray, Array]]:
    """For each row, the others on its side that name its things, with their cosines."""
    named, _ = things(analysis)
    content = analysis.content_counts.sign()
    # The root of the IDF: what many mention is what many can agree on.
    weights = sparse.diags(np.sqrt(analysis.idf))
    vectors = unit_rows(
        (_JUDGEMENT_WEIGHT * content + (1 - _JUDGEMENT_WEIGHT) * named) @ weights
    )
    found = []
    for row in rows:
        cosines = (vectors @ vectors[row].T).toarray().ravel()
        shares_thing = (named @ named[row].T).toarray().ravel() > 0
        agrees = (cosines >= _MIN_COSINE) & (labels == labels[row])
        agrees &= shares_thing | (named[row].nnz == 0)
        agrees[row] = False
        others = np.flatnonzero(agrees)
        found.append((others[np.argsort(-cosines[others], kind="stable")], cosines))
    return found
