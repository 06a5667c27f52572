"""Ask any classifier which side each sentence or clause takes.

It needs only `predict`. It may also have `predict_proba` with `classes_`, `can_judge`,
`read_question` and `for_counting`, as PolarityClassifier has.
"""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import Array
from sknlpsim._core.messages import for_caller, option
from sknlpsim._core.nesting import declared, steps_of, transform_through
from sknlpsim.sentiment._classifier import PolarityClassifier, check_labels
from sknlpsim.sentiment._question import Question
from sknlpsim.text._codes import UNDETERMINED
from sknlpsim.text._documents import TextDocument

QUESTION_MARKS = "?？؟"


class Sides(NamedTuple):
    """Each piece's class, and how sure the classifier is of it."""

    labels: Array
    confidence: Array


def ready_classifier(sentiment: Any) -> Any:
    """Check a `sentiment` parameter, and fit it if it needs no examples."""
    if not hasattr(sentiment, "predict"):
        raise ValueError(
            f"sentiment is {sentiment!r}; expected a classifier with predict, such as "
            "PolarityClassifier()."
        )
    *transformers, last_step = steps_of(sentiment)
    if _needs_no_examples(last_step) and not hasattr(last_step, "classes_"):
        # It reads its files now, so they need not be there when it is used.
        last_step = clone(last_step).fit([""])
    if not transformers:
        return copy(last_step)
    check_is_fitted(
        pipeline := make_pipeline(*transformers, last_step),
        msg="sentiment is not fitted. Fit it on labelled sentences first; to clone "
        "or search what holds it, wrap it in FrozenEstimator.",
    )
    return pipeline


def classify(
    classifier: Any, pieces: Iterable[Any], where: str, *, to_count: bool = False
) -> Sides:
    """Classify each distinct sentence or clause; more warily if they are counted."""
    rows: dict[tuple[str, str], int] = {}
    order = [rows.setdefault((p.trimmed, p.lang), len(rows)) for p in pieces]
    if not rows:
        return Sides(np.array([], dtype=object), np.zeros(0))
    texts = [TextDocument(text, lang=lang) for text, lang in rows]
    labels, confidence = _predict(classifier, texts, to_count)
    if labels.shape != (len(rows),):
        raise ValueError(f"sentiment must give each sentence of {where} one class.")
    check_labels(labels, f"What sentiment predicts for {where}")
    # "Is it any good?" states no opinion.
    asks = [any(map(text.__contains__, QUESTION_MARKS)) for text, _ in rows]
    return Sides(np.where(asks, "neutral", labels)[order], confidence[order])


def is_unjudged(classifier: Any, languages: Sequence[str]) -> list[bool]:
    """Whether the classifier knows no sides in each of some languages."""
    can_judge = declared(classifier, "can_judge", lambda lang: True)
    unknown = {lang for lang in {*languages} if not can_judge(lang)}
    return [lang in unknown for lang in languages]


def check_can_judge(classifier: Any, languages: Sequence[str], where: str) -> None:
    """Refuse texts of which none can be judged, and not report that none complains."""
    known = sorted({*languages} - {UNDETERMINED})
    if known and all(is_unjudged(classifier, known)):
        remedy = for_caller(
            "pass as sentiment a PolarityClassifier with a lexicon of yours, or fitted "
            "on labels",
            "give summarize a --lexicon of yours",
        )
        raise ValueError(
            f"No sentence of {where} can be judged: there is no lexicon for "
            f"{', '.join(map(_named, known))}. Use an {option('encoder')}, which needs "
            f"none; or {remedy}. If the language is wrong, state it."
        )


def question_of(
    query: str, languages: Sequence[str], classifier: Any = None
) -> Question:
    """Read a query as the classifier does, or else by the bundled files."""
    read = declared(classifier, "read_question", PolarityClassifier().read_question)
    return Question(*read(query, languages)) if query else Question((), "")


def _needs_no_examples(step: Any) -> bool:
    if not (hasattr(step, "fit") and hasattr(step, "__sklearn_tags__")):
        return False
    tags = get_tags(step)
    return not (tags.requires_fit or tags.target_tags.required)


def _predict(classifier: Any, texts: list[TextDocument], to_count: bool) -> Sides:
    *transformers, last_step = steps_of(classifier)
    if to_count and hasattr(last_step, "for_counting"):
        last_step = last_step.for_counting()
    X = transform_through(transformers, texts)
    if not (hasattr(last_step, "predict_proba") and hasattr(last_step, "classes_")):
        return Sides(np.asarray(last_step.predict(X)), np.ones(len(texts)))
    probabilities = np.asarray(last_step.predict_proba(X))
    labels = np.asarray(last_step.classes_)[probabilities.argmax(axis=1)]
    return Sides(labels, probabilities.max(axis=1))


def _named(lang: str) -> str:
    from babel import Locale

    return f"{Locale('en').languages.get(lang, lang)} ({lang!r})"
