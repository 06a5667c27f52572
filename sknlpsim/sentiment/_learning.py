"""Learn from labels how to correct the logits that the rules give."""

from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.feature_extraction.text import TfidfVectorizer

from sknlpsim._core.arrays import Array, IntArray, Sparse, row_sums
from sknlpsim.text._markup import as_written
from sknlpsim.text._tokens import normalize_text

_LONGEST_NGRAM = 5
# A rare class weighs more, but a few labels do not show which is rare.
_EVEN_ROWS = 30
# An imagined text that shares no wording: the mean of two or three is mostly their own.
_UNLIKE_ROWS = 1
# How far each weight is expected to lie from 0. The wording may overrule the rules in
# one sentence. What touches every sentence takes dozens of labels to move.
_OF_WORDING, _OF_MEANING, _OF_RULES = 4.0, 1.5, 0.25


class Corrections(TypedDict):
    """A linear model, whose logits are added to a share of those of the rules."""

    ngrams: Any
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
    ngrams = TfidfVectorizer(
        analyzer="char",
        ngram_range=(1, _LONGEST_NGRAM),
        sublinear_tf=True,
        max_features=200_000,
        norm=None,
    ).fit(map(_padded, texts))
    ngrams.idf_ = ngrams.idf_ - 0.9  # What all texts hold then weighs almost nothing.
    X = _features(ngrams, texts, judgements, vectors)
    n_ngrams, n_dimensions = len(ngrams.idf_), vectors.shape[1]
    sizes = [n_ngrams, X.shape[1] - n_ngrams - n_dimensions, n_dimensions]
    scales = np.repeat([_OF_WORDING, _OF_RULES, _OF_MEANING], sizes)
    # What all texts share, in wording or meaning, would carry a few labels to every
    # sentence, as a second intercept that nothing holds back.
    centre = np.outer(X.mean(axis=0), np.ones(len(is_side)))
    centre[n_ngrams : X.shape[1] - n_dimensions] = 0
    # "Neutral" may move as a whole: the rules say it of all that they do not know.
    centre[:n_ngrams] *= is_side * len(y) / (len(y) + _UNLIKE_ROWS)
    scaled = X @ sparse.diags(scales)
    weights, intercepts = _fit(scaled, centre * scales[:, None], logits, y)
    weights *= scales[:, None]
    return Corrections(ngrams=ngrams, weights=weights, intercepts=intercepts, kept=1.0)


def corrections_of(
    model: Corrections, texts: Sequence[str], judgements: Array, vectors: Array
) -> Array:
    """What to add to the logits of each text."""
    X = _features(model["ngrams"], texts, judgements, vectors)
    return X @ model["weights"] + model["intercepts"]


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


def _features(
    ngrams: Any, texts: Sequence[str], judgements: Array, vectors: Array
) -> Sparse:
    padded = [*map(_padded, texts)]
    wording = ngrams.transform(padded)
    if ngrams.norm is None:
        # Unknown n-grams count towards the length too. Otherwise a text that shares
        # only "it is" with an example would seem to be just like it.
        unknown = _LONGEST_NGRAM * np.array([*map(len, padded)]) - wording.getnnz(
            axis=1
        )
        squares = row_sums(wording.power(2)) + unknown * ngrams.idf_.mean() ** 2
        wording = sparse.diags(squares**-0.5) @ wording
    side = np.sign(judgements[:, :1] - judgements[:, 1:2])
    dense = np.hstack([np.tanh(judgements), side / 2, abs(side) / 2, vectors])
    return sparse.hstack([wording, dense], "csr")


def _padded(text: str) -> str:
    return f" {normalize_text(as_written(text))} "
