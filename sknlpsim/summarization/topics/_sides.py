"""Ask any classifier which side each sentence or clause takes."""

from collections.abc import Sequence
from copy import copy
from typing import Any, NamedTuple, Protocol

import numpy as np
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import Array
from sknlpsim.sentiment._classifier import CLASSES, PolarityClassifier, check_labels
from sknlpsim.sentiment._judge import Lexicons, load_lexicons
from sknlpsim.text._codes import UNDETERMINED
from sknlpsim.text._documents import TextDocument

QUESTION_MARKS = "?？؟"


class Piece(Protocol):
    """A sentence or a clause."""

    @property
    def lang(self) -> str: ...
    @property
    def trimmed(self) -> str: ...


class Sides(NamedTuple):
    """Each piece's class, and how sure the classifier is of it."""

    labels: Array
    confidence: Array


def ready_classifier(sentiment: Any, **defaults: Any) -> Any:
    """Check a `sentiment` parameter; None is a PolarityClassifier with `defaults`."""
    if sentiment is None:
        return PolarityClassifier(**defaults).fit([""])
    if isinstance(sentiment, FrozenEstimator):
        sentiment = sentiment.estimator
    if not hasattr(sentiment, "predict"):
        raise ValueError(
            f"sentiment is {sentiment!r}; expected a classifier with predict, such as "
            "PolarityClassifier()."
        )
    if isinstance(sentiment, Pipeline):
        check_is_fitted(
            sentiment,
            msg="sentiment is not fitted. Fit it on labelled sentences first; to clone "
            "or search what holds it, wrap it in FrozenEstimator.",
        )
    return copy(sentiment)


def classify(
    classifier: Any, pieces: Sequence[Piece], where: str, *, to_count: bool = False
) -> Sides:
    """Classify each distinct piece once; more warily if the sides will be counted."""
    rows: dict[tuple[str, str], int] = {}
    order = [rows.setdefault((p.trimmed, p.lang), len(rows)) for p in pieces]
    if not rows:
        return Sides(np.array([], dtype=object), np.zeros(0))
    labels, confidence = _predict(classifier, [*rows], to_count)
    if labels.shape != (len(rows),):
        raise ValueError(f"sentiment must give each sentence of {where} one class.")
    check_labels(labels, f"What sentiment predicts for {where}")
    # "Is it any good?" states no opinion.
    asks = [any(map(text.__contains__, QUESTION_MARKS)) for text, _ in rows]
    return Sides(np.where(asks, "neutral", labels)[order], confidence[order])


def is_unjudged(classifier: Any, languages: Sequence[str]) -> list[bool]:
    """Whether the classifier knows no sides in each of some languages."""
    is_ours = isinstance(classifier, PolarityClassifier)
    unknown = classifier._unknown({*languages}) if is_ours else ()
    return [lang in unknown for lang in languages]


def check_can_judge(classifier: Any, languages: Sequence[str], where: str) -> None:
    """Refuse texts of which none can be judged, and not report that none complains."""
    known = sorted({*languages} - {UNDETERMINED})
    if known and all(is_unjudged(classifier, known)):
        raise ValueError(
            f"No sentence of {where} can be judged: there is no lexicon for "
            f"{', '.join(map(_named, known))}. Use an encoder, which needs none; or "
            "pass as sentiment a PolarityClassifier with a lexicon of yours, or fitted "
            "on labels. If the language is wrong, state it."
        )


def lexicons_of(classifier: Any) -> Lexicons:
    """The files by which to read a question: the classifier's, or the bundled ones."""
    is_ours = isinstance(classifier, PolarityClassifier)
    return classifier._loaded() if is_ours else load_lexicons(None)


def _predict(classifier: Any, pairs: list[tuple[str, str]], to_count: bool) -> Sides:
    """Another classifier gets strings that also know their language."""
    if type(classifier) is PolarityClassifier:
        probabilities = classifier._probabilities(pairs, to_count)
    else:
        texts = [TextDocument(text, lang=lang) for text, lang in pairs]
        if not (
            hasattr(classifier, "predict_proba") and hasattr(classifier, "classes_")
        ):
            return Sides(np.asarray(classifier.predict(texts)), np.ones(len(texts)))
        probabilities = np.asarray(classifier.predict_proba(texts))
    classes = np.asarray(getattr(classifier, "classes_", CLASSES))
    return Sides(classes[probabilities.argmax(axis=1)], probabilities.max(axis=1))


def _named(lang: str) -> str:
    from babel import Locale

    return f"{Locale('en').languages.get(lang, lang)} ({lang!r})"
