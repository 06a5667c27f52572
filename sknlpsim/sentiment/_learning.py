"""Learn from labels how to correct the logits that the rules give."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim.sentiment._wording import Wording, describe, learn_wording
from sknlpsim.text._markup import as_written
from sknlpsim.text._tokens import normalize_text

_SHARED_IDF = 0.1  # What all texts hold weighs almost nothing.
# A rare class weighs more, but a few labels do not show which is rare.
_EVEN_ROWS = 30
# An imagined text that shares no wording: the mean of two or three is mostly their own.
_UNLIKE_ROWS = 1
# How far each weight is expected to lie from 0. The wording may overrule the rules in
# one sentence. What touches every sentence takes dozens of labels to move.
_OF_WORDING, _OF_MEANING, _OF_RULES = 4.0, 1.5, 0.25


class Corrections(TypedDict):
    """A linear model, whose logits are added to a share of those of the rules."""

    ngrams: Wording
    weights: Array  # Of shape (n_features, n_classes).
    intercepts: Array
    kept: float


def learn_corrections(
    texts: Sequence[str],
    judgements: Array,
    vectors: Array,
    logits: Array,
    y: IntArray,
    is_side: Array,
) -> Corrections:
    """Fit a logistic regression that starts from `logits`, and weighs classes alike."""
    ngrams = learn_wording(pieces := _pieces(texts), _SHARED_IDF)
    # Otherwise a text that shares only "it is" with an example would seem just like it.
    ngrams["unknown"] = float(ngrams["idf"].mean())
    wording, rules = describe(ngrams, pieces), _of_rules(judgements)
    X = sparse.hstack([wording, rules, vectors], "csr")
    sizes = [part.shape[1] for part in (wording, rules, vectors)]
    scales = np.repeat([_OF_WORDING, _OF_RULES, _OF_MEANING], sizes)
    # What all texts share, in wording or meaning, would carry a few labels to every
    # sentence, as a second intercept that nothing holds back.
    centre = np.outer(X.mean(axis=0), np.ones(len(is_side)))
    centre[sizes[0] : sizes[0] + sizes[1]] = 0
    # "Neutral" may move as a whole: the rules say it of all that they do not know.
    centre[: sizes[0]] *= is_side * len(y) / (len(y) + _UNLIKE_ROWS)
    scaled = X @ sparse.diags(scales)
    weights, intercepts = _fit(scaled, centre * scales[:, None], logits, y)
    weights *= scales[:, None]
    return Corrections(ngrams=ngrams, weights=weights, intercepts=intercepts, kept=1.0)


def corrections_of(
    model: Corrections, texts: Sequence[str], judgements: Array, vectors: Array
) -> Array:
    """What to add to the logits of each text."""
    wording, weights = describe(model["ngrams"], _pieces(texts)), model["weights"]
    others, n_ngrams = np.hstack([_of_rules(judgements), vectors]), wording.shape[1]
    sums = wording @ weights[:n_ngrams] + others @ weights[n_ngrams:]
    return sums + model["intercepts"]


def _fit(X: Sparse, centre: Array, logits: Array, y: IntArray) -> tuple[Array, Array]:
    """Give weights and intercepts, as if each class saw `X` less its `centre`."""
    wanted = np.eye(logits.shape[1])[y]
    counts = wanted.sum(axis=0) + _EVEN_ROWS
    shares = (counts.mean() / counts)[y, None]

    def model(flat: Array) -> tuple[Array, Array]:
        rows = flat.reshape(-1, logits.shape[1])
        return rows[1:], _OF_RULES * rows[0] - (centre * rows[1:]).sum(axis=0)

    def loss(flat: Array) -> tuple[float, Array]:
        weights, intercepts = model(flat)
        logs = log_softmax(logits + X @ weights + intercepts, axis=1)
        errors = shares * (np.exp(logs) - wanted)
        total = errors.sum(axis=0)
        slopes = np.vstack([_OF_RULES * total, X.T @ errors - centre * total])
        return flat @ flat / 2 - (shares * wanted * logs).sum(), slopes.ravel() + flat

    start = np.zeros((1 + X.shape[1]) * logits.shape[1])
    return model(minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-7).x)


def _of_rules(judgements: Array) -> Array:
    side = np.sign(judgements[:, :1] - judgements[:, 1:2])
    return np.hstack([np.tanh(judgements), side / 2, abs(side) / 2])


def _pieces(texts: Sequence[str]) -> list[list[str]]:
    """Each text is one piece, since a side lies in phrases too."""
    words = (normalize_text(as_written(text)).lower().split() for text in texts)
    return [[f" {' '.join(own)} "] for own in words]
