"""Learn from labelled reviews where the themes' words mislead, and what they miss.

A review's chance of a theme starts from how often such a match proved right. A ridge
regression on its wording, and its meaning if there is an encoder, learns the rest.
"""

from collections.abc import Iterator
from hashlib import blake2b
from itertools import chain, pairwise
from typing import TypedDict

import numpy as np
from scipy import sparse
from sklearn.linear_model import ridge_regression

from sknlpsim._core.arrays import Array, safe_divide, unit_rows
from sknlpsim._core.numbering import pick
from sknlpsim.sentiment._wording import Wording, describe, learn_wording
from sknlpsim.summarization.themes._meaning import Evidence
from sknlpsim.summarization.themes._pile import Pile
from sknlpsim.text._tokens import may_be_unspaced, normalize_text, tokenize

# How often a review has a theme without one of its words, and with one: as if so many
# labels had shown it.
_PRIOR_RATES, _PRIOR_LABELS = (0, 0.8), (30, 8)
_PENALTY = 0.38
_MEANING = 0.45  # The length of a review's vector, beside 1 for its n-grams.
# A clause speaks for the themes that are about its nearest, and nearer than by chance.
_ABOUT_NEAREST, _CHANCE_COSINE, _COSINE_PENALTY = 0.05, 0.45, 0.2
# The F measure is best where a chance of about half of it is enough.
_ENOUGH = 0.27
# With few labels it takes more to overrule the words, or the encoder's own choice. At
# these numbers of labels, half of that doubt is gone.
_DOUBT, _WORD_LABELS, _ENCODER_LABELS = 0.25, 50, 15


class Lesson(TypedDict):
    """What the labels taught, about the themes that they name."""

    themes: Array
    rates: Array  # Of shape (2, n_themes).
    slope: float  # Of the cosine.
    ngrams: Wording
    weights: Array  # Of shape (n_features, n_themes).
    n_labels: int
    known: dict[str, list[int]]  # The themes of each labelled review, by its digest.


def learn(pile: Pile, evidence: Evidence, labels: dict[int, list[int]]) -> Lesson:
    """Learn from the reviews of a pile that have `labels`, the numbers of themes."""
    themes = np.array(sorted(set().union(*labels.values())))
    reviews, starts = np.unique(pile.documents, return_index=True)
    read = np.flatnonzero(np.isin(reviews, [*labels]))
    y = np.array([np.isin(themes, labels[index]) for index in reviews[read]], float)
    by_word, cosines = (part[read] for part in _matches(evidence, starts, themes))
    rates = np.array([*_rates(y, by_word)])
    errors = y - np.where(by_word, *rates[::-1])
    slope = max(0, (cosines * errors).sum()) / ((cosines**2).sum() + _COSINE_PENALTY)
    texts = _by_review([*map(_pieces, pile.texts)], starts)
    ngrams = learn_wording(texts)
    meanings = _MEANING * unit_rows(np.add.reduceat(evidence.vectors, starts)[read])
    X = sparse.hstack([describe(ngrams, pick(texts, read)), meanings], "csr")
    weights = ridge_regression(
        X, errors - slope * cosines, _PENALTY, solver="lsqr", tol=1e-6
    )
    known = dict[str, list[int]]()
    for index, own in labels.items():
        digest = _digest(pile.reviews.text(index))
        known[digest] = sorted({*known.get(digest, ()), *own})
    return Lesson(
        themes=themes,
        rates=rates,
        slope=float(slope),
        ngrams=ngrams,
        weights=weights.reshape(len(themes), -1).T.astype(np.float32, order="C"),
        n_labels=len(read),
        known=known,
    )


def corrected(lesson: Lesson, pile: Pile, evidence: Evidence) -> Array:
    """Give each clause its themes. A labelled review has just those of its label."""
    themes, pieces = lesson["themes"], [*map(_pieces, pile.texts)]
    reviews, starts, owners = np.unique(
        pile.documents, return_index=True, return_inverse=True
    )
    by_word, cosines = _matches(evidence, starts, themes)
    by_meaning = np.logical_or.reduceat(evidence.nearest[:, themes], starts)
    vectors = np.add.reduceat(evidence.vectors, starts)
    chances = np.where(by_word, lesson["rates"][1], lesson["rates"][0])
    chances += _learned(lesson, _by_review(pieces, starts), vectors)
    chances += lesson["slope"] * cosines
    chances += by_meaning * ~by_word / (1 + lesson["n_labels"] / _ENCODER_LABELS)
    doubt = _DOUBT / (1 + lesson["n_labels"] / _WORD_LABELS)
    has = chances > _ENOUGH + np.where(by_word, -doubt, doubt)
    for row, index in enumerate(reviews):
        if (own := lesson["known"].get(_digest(pile.reviews.text(index)))) is not None:
            has[row] = np.isin(themes, own)
    found = evidence.words | evidence.nearest
    found[:, themes] &= has[owners]
    # A theme that no word shows is carried by the clause that is most like it.
    is_new = has & ~by_word & ~by_meaning
    if len(rows := np.flatnonzero(is_new.any(axis=1)[owners])):
        scores = lesson["slope"] * evidence.cosines[:, themes]
        scores[rows] += _learned(lesson, pick(pieces, rows), evidence.vectors[rows])
        ends = [*starts[1:], len(found)]
        for review, column in np.argwhere(is_new):
            own_scores = scores[starts[review] : ends[review], column]
            found[starts[review] + own_scores.argmax(), themes[column]] = True
    return found


def _learned(lesson: Lesson, texts: list[list[str]], vectors: Array) -> Array:
    """What the regression adds to each text's chance of each theme."""
    wording = describe(lesson["ngrams"], texts).astype(np.float32)  # As the weights.
    of_wording, of_meaning = np.split(lesson["weights"], [wording.shape[1]])
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return wording @ of_wording + _MEANING * safe_divide(vectors, lengths) @ of_meaning


def _matches(evidence: Evidence, starts: Array, themes: Array) -> tuple[Array, Array]:
    """Whether a word shows each theme in each review; and if not, the best cosine."""
    by_word = np.logical_or.reduceat(evidence.words[:, themes], starts)
    best = evidence.cosines.max(axis=1, keepdims=True)
    near = np.where(evidence.cosines >= best - _ABOUT_NEAREST, evidence.cosines, 0)
    cosines = np.maximum.reduceat(near[:, themes], starts) - _CHANCE_COSINE
    return by_word, cosines.clip(0) * ~by_word


def _rates(y: Array, by_word: Array) -> Iterator[Array]:
    """How often each theme is there without a word and with one, smoothed."""
    for among, prior, weight in zip(
        (~by_word, by_word), _PRIOR_RATES, _PRIOR_LABELS, strict=True
    ):
        right, seen = (y * among).sum(axis=0), among.sum(axis=0)
        usual = (right.sum() + weight * prior) / (seen.sum() + weight)
        yield (right + weight * usual) / (seen + weight)


def _pieces(text: str) -> list[str]:
    """A theme lies in single words, or in the pairs of a script without spaces."""
    return [t if may_be_unspaced(t) else f" {t} " for t in tokenize(text)] or [" "]


def _by_review(pieces: list[list[str]], starts: Array) -> list[list[str]]:
    return [[*chain(*pieces[a:b])] for a, b in pairwise([*starts, None])]


def _digest(text: str) -> str:
    """Know a review again, however a spreadsheet has spaced it, and keep no text."""
    words = "".join(filter(str.isalnum, normalize_text(text).casefold()))
    return blake2b(words.encode(), digest_size=8).hexdigest()
