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
# How far each weight is expected to lie from 0. The wording may overrule the rules in
# one sentence. What touches every sentence takes dozens of labels to move.
_OF_WORDING, _OF_MEANING, _OF_RULES = 3.0, 1.5, 0.25


class Corrections(TypedDict):
    """A linear model, whose logits are added to a share of those of the rules."""

    ngrams: Any
    weights: Array  # Of shape (n_features, n_classes).
    intercepts: Array
    kept: float


def learn_corrections(
    texts: Sequence[str], judgements: Array, vectors: Array, logits: Array, y: IntArray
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
    # What all vectors share would carry one label to every sentence.
    centre = vectors.mean(axis=0)
    X = _features(ngrams, texts, judgements, vectors - centre)
    X = sparse.hstack([X, np.ones((len(y), 1))], "csr")
    n_ngrams, n_dimensions = len(ngrams.idf_), len(centre)
    sizes = [n_ngrams, X.shape[1] - n_ngrams - n_dimensions - 1, n_dimensions, 1]
    scales = np.repeat([_OF_WORDING, _OF_RULES, _OF_MEANING, _OF_RULES], sizes)
    weights = scales[:, None] * _fit(X @ sparse.diags(scales), logits, y)
    weights, intercepts = weights[:-1], weights[-1]
    intercepts -= centre @ weights[len(weights) - n_dimensions :]
    return Corrections(ngrams=ngrams, weights=weights, intercepts=intercepts, kept=1.0)


def corrections_of(
    model: Corrections, texts: Sequence[str], judgements: Array, vectors: Array
) -> Array:
    """What to add to the logits of each text."""
    X = _features(model["ngrams"], texts, judgements, vectors)
    return X @ model["weights"] + model["intercepts"]


def _fit(X: Sparse, logits: Array, y: IntArray) -> Array:
    wanted = np.eye(logits.shape[1])[y]
    counts = wanted.sum(axis=0) + _EVEN_ROWS
    shares = (counts.mean() / counts)[y, None]

    def loss(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(X.shape[1], -1)
        logs = log_softmax(logits + X @ weights, axis=1)
        gradient = X.T @ (shares * (np.exp(logs) - wanted)) + weights
        return flat @ flat / 2 - (shares * wanted * logs).sum(), gradient.ravel()

    start = np.zeros(X.shape[1] * logits.shape[1])
    found = minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-7)
    return found.x.reshape(X.shape[1], -1)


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
