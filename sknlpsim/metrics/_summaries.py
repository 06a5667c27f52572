"""Scores of summaries against what people wrote."""

from typing import Any

import numpy as np

from sknlpsim._core.checks import check_number, check_option, is_collection, unexpected
from sknlpsim.metrics._rouge import (
    VARIANTS,
    Units,
    count_units,
    overlap,
    perl_tokens,
    unicode_tokens,
)
from sknlpsim.text._codes import normalize_language
from sknlpsim.text._language import main_language
from sknlpsim.text._reading import as_documents

_CHARACTERS_PER_NUGGET = 100


def rouge(
    y_true: Any,
    y_pred: Any,
    *,
    variant: str | int = "2",
    measure: str = "f",
    stem: bool = True,
    lang: str | None = "en",
    mode: str = "unicode",
) -> float:
    """Measure how many of their references' words or word pairs summaries hold.

    Line ends count as spaces and stop words are kept. A text too short to hold one
    unit, such as one word under ROUGE-2, scores 0.

    Parameters
    ----------
    y_true : sequence of shape (n_topics,)
        For each topic, a reference summary or a list of them. If `y_pred` is one
        string, the reference or references of that one topic.
    y_pred : str or sequence of str of shape (n_topics,)
        The summaries.
    variant : {"1", "2", "su4"}, default="2"
        What is counted: words; adjacent pairs; or pairs with up to four words
        between them, plus every word but the last.
    measure : {"f", "precision", "recall"}, default="f"
        Whether hits are a share of the summary (precision), of the reference
        (recall), or the harmonic mean of the two.
    stem : bool, default=True
        Whether words are compared by their stems.
    lang : str or None, default="en"
        The language of the stemmer; None detects each topic's from its texts. The Perl
        mode always uses Porter's, for English.
    mode : {"unicode", "perl"}, default="unicode"
        "unicode" reads any script, by character where it has no spaces, and averages
        the scores against each reference. "perl" equals ROUGE-1.5.5.pl with ``-f A``,
        without its WordNet exceptions: it reads only ASCII letters and digits, and
        pools hits and counts over the references.

    Returns
    -------
    score : float
        The mean over topics, from 0 to 1; higher is better.

    Examples
    --------
    >>> from sknlpsim.metrics import rouge
    >>> rouge("The battery lasts all day.", "The battery lasted an hour.")
    0.5
    >>> rouge([["Батарея держит долго."]], ["Батарея держит долго."], variant="su4")
    1.0
    """
    variant = str(variant).lower()
    check_option(variant, "variant", VARIANTS)
    check_option(measure, "measure", ["f", "precision", "recall"])
    check_option(stem, "stem", [False, True])
    check_option(mode, "mode", ["unicode", "perl"])
    lang = None if lang is None else normalize_language(lang)
    if isinstance(y_pred, str):
        y_true, y_pred = [y_true], [y_pred]
    summaries = [document.text for document in as_documents(y_pred, name="y_pred")]
    if not summaries:
        raise ValueError("y_pred is empty; rouge needs at least one summary.")

    def units(text: str, lang: str) -> Units:
        if mode == "perl":
            return count_units(perl_tokens(text, stem), variant)
        return count_units(unicode_tokens(text, lang if stem else None), variant)

    def score(references: list[str], summary: str) -> float:
        own_lang = lang or main_language([*references, summary])
        *wanted, found = (units(text, own_lang) for text in [*references, summary])
        pools = [wanted] if mode == "perl" else [[one] for one in wanted]
        return float(np.mean([overlap(pool, found, measure) for pool in pools]))

    references = as_references(y_true, len(summaries), "y_true")
    return float(np.mean(list(map(score, references, summaries))))


def nugget_f_score(
    y_true: Any, y_pred: Any, *, summary: str, beta: float = 1.0
) -> float:
    """Score one summary by the facts it holds and its length, as TAC 2008 did.

    Recall is the matched nuggets' share of the weight. Each match allows 100
    characters other than spaces, and precision is the share of the summary within that
    allowance.

    Parameters
    ----------
    y_true : array-like of shape (n_nuggets,)
        The weight of each nugget: a fact that a good summary holds.
    y_pred : array-like of bool of shape (n_nuggets,)
        Whether a reader found each nugget in the summary.
    summary : str
        The summary.
    beta : float, default=1.0
        How many times more recall matters than precision.

    Returns
    -------
    score : float
        From 0 to 1; higher is better.

    Examples
    --------
    >>> from sknlpsim.metrics import nugget_f_score
    >>> nugget_f_score([3, 1], [True, False], summary="The screen is sharp.")
    0.857...
    """
    check_number(beta, "beta", above_low=True)
    weights, matched = np.asarray(y_true, dtype=float), np.asarray(y_pred)
    if weights.ndim != 1 or weights.shape != matched.shape:
        raise ValueError(
            "y_true and y_pred need one value for each nugget; their shapes are "
            f"{weights.shape} and {matched.shape}."
        )
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise ValueError("y_true must hold finite weights >= 0, not all of them 0.")
    if not np.isin(matched, [0, 1]).all():
        raise ValueError("y_pred must hold True or False for each nugget.")
    if not isinstance(summary, str):
        raise unexpected("summary", summary, "a string")
    recall = weights[matched == 1].sum() / weights.sum()
    if not recall:
        return 0.0
    allowance = _CHARACTERS_PER_NUGGET * int(matched.sum())
    precision = allowance / max(allowance, len("".join(summary.split())))
    return float((beta**2 + 1) * precision * recall / (beta**2 * precision + recall))


def as_references(references: Any, n_topics: int, name: str) -> list[list[str]]:
    """Read a reference summary or a list of them for each topic."""
    if hasattr(references, "columns"):
        references = references.to_numpy()  # A table iterates over its columns.
    if not is_collection(references):
        expected = "a list with the reference summaries of each topic"
        raise unexpected(name, references, expected)
    rows = []
    for index, row in enumerate(references):
        where = f"{name}[{index}]"
        if not isinstance(row, str) and not is_collection(row):
            raise unexpected(where, row, "a reference summary or a list of them")
        documents = as_documents([row] if isinstance(row, str) else row, name=where)
        if not documents:
            raise ValueError(f"{where} is empty; each topic needs a reference summary.")
        rows.append([document.text for document in documents])
    if len(rows) != n_topics:
        raise ValueError(
            f"{name} has {len(rows)} items for {n_topics} topics; give one list of "
            "reference summaries for each topic."
        )
    return rows
