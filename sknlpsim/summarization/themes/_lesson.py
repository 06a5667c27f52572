"""Learn from labelled reviews where the themes' words mislead, and what they miss.

A review's chance of a theme starts from how often such a match proved right. A ridge
regression on its wording, and its meaning if there is an encoder, learns the rest.
"""

from collections.abc import Iterator
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple, TypedDict

import numpy as np
import regex
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import ridge_regression

from sknlpsim._core.arrays import Array, Sparse, count_columns, membership, unit_rows
from sknlpsim.summarization.themes._pile import Pile
from sknlpsim.text._tokens import may_be_unspaced, normalize_text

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
_MAX_NGRAMS = 100_000
_WORD = regex.compile(r"\w+|\S")


class Evidence(NamedTuple):
    """What is known of each clause before any label."""

    words: Sparse  # Of shape (n_clauses, n_themes), as the next two.
    nearest: Sparse
    cosines: Array
    vectors: Array  # It has no columns without an encoder.


class Lesson(TypedDict):
    """What the labels taught, about the themes that they name."""

    themes: Array
    rates: Array  # Of shape (2, n_themes).
    slope: float  # Of the cosine.
    ngrams: tuple[dict[str, int], Array]  # The column of each, and their IDF.
    weights: Array  # Of shape (n_features, n_themes).
    n_labels: int
    known: dict[str, list[int]]  # The themes of each labelled review, by its digest.


def learn(pile: Pile, evidence: Evidence, labels: dict[int, list[int]]) -> Lesson:
    """Learn from the reviews of a pile that have `labels`, the numbers of themes."""
    themes = np.array(sorted(set().union(*labels.values())))
    reviews, rows = _reviews(pile)
    read = np.flatnonzero(np.isin(reviews, [*labels]))
    y = np.array([np.isin(themes, labels[index]) for index in reviews[read]], float)
    by_word, cosines = (part[read] for part in _matches(evidence, rows, themes))
    rates = np.array([*_rates(y, by_word)])
    errors = y - np.where(by_word, *rates[::-1])
    slope = max(0, (cosines * errors).sum()) / ((cosines**2).sum() + _COSINE_PENALTY)
    texts = _texts(pile, rows)
    ngrams = TfidfVectorizer(analyzer=_ngrams, max_features=_MAX_NGRAMS).fit(texts)
    vocabulary, idf = {k: int(v) for k, v in ngrams.vocabulary_.items()}, ngrams.idf_
    X = _features(vocabulary, idf, texts, rows.T @ evidence.vectors)[read]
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
        ngrams=(vocabulary, idf),
        weights=weights.reshape(len(themes), -1).T.astype(np.float32),
        n_labels=len(read),
        known=known,
    )


def corrected(lesson: Lesson, pile: Pile, evidence: Evidence) -> Sparse:
    """Give each clause its themes. A labelled review has just those of its label."""
    themes, (reviews, rows) = lesson["themes"], _reviews(pile)
    by_word, cosines = _matches(evidence, rows, themes)
    X = _features(*lesson["ngrams"], _texts(pile, rows), rows.T @ evidence.vectors)
    by_meaning = (rows.T @ evidence.nearest)[:, themes].toarray() > 0
    chances = np.where(by_word, *lesson["rates"][::-1]) + X @ lesson["weights"]
    chances += lesson["slope"] * cosines
    chances += by_meaning * ~by_word / (1 + lesson["n_labels"] / _ENCODER_LABELS)
    doubt = _DOUBT / (1 + lesson["n_labels"] / _WORD_LABELS)
    has = chances > _ENOUGH + np.where(by_word, -doubt, doubt)
    for row, index in enumerate(reviews):
        if (own := lesson["known"].get(_digest(pile.reviews.text(index)))) is not None:
            has[row] = np.isin(themes, own)
    found = (evidence.words + evidence.nearest).toarray() > 0
    found[:, themes] &= rows @ has > 0
    # A theme that no word shows is carried by the clause that is most like it.
    starts = np.r_[np.searchsorted(pile.documents, reviews), len(pile.clauses)]
    is_new = has & ~by_word & ~by_meaning
    for row in np.flatnonzero(is_new.any(axis=1)).tolist():
        own_rows = slice(starts[row], starts[row + 1])
        texts = [clause.trimmed for clause in pile.clauses[own_rows]]
        X = _features(*lesson["ngrams"], texts, evidence.vectors[own_rows])
        scores = (
            X @ lesson["weights"] + lesson["slope"] * evidence.cosines[own_rows, themes]
        )
        found[starts[row] + scores.argmax(axis=0)[is_new[row]], themes[is_new[row]]] = (
            True
        )
    return sparse.csr_matrix(found, dtype=float)


def _reviews(pile: Pile) -> tuple[Array, Sparse]:
    """The reviews that have clauses, and to which of them each clause belongs."""
    reviews, owners = np.unique(pile.documents, return_inverse=True)
    return reviews, membership(owners, len(reviews))


def _texts(pile: Pile, rows: Sparse) -> list[str]:
    texts = [""] * rows.shape[1]
    for row, clause in zip(rows.indices, pile.clauses, strict=True):
        texts[row] += f" {clause.trimmed}"
    return texts


def _matches(evidence: Evidence, rows: Sparse, themes: Array) -> tuple[Array, Array]:
    """Whether a word shows each theme in each review; and if not, the best cosine."""
    by_word = (rows.T @ evidence.words)[:, themes].toarray() > 0
    best = evidence.cosines.max(axis=1, keepdims=True)
    near = np.where(evidence.cosines >= best - _ABOUT_NEAREST, evidence.cosines, 0)
    cosines = np.zeros(by_word.shape)
    np.maximum.at(cosines, rows.indices, near[:, themes] - _CHANCE_COSINE)
    return by_word, cosines * ~by_word


def _rates(y: Array, by_word: Array) -> Iterator[Array]:
    """How often each theme is there without a word and with one, smoothed."""
    for among, prior, weight in zip(
        (~by_word, by_word), _PRIOR_RATES, _PRIOR_LABELS, strict=True
    ):
        right, seen = (y * among).sum(axis=0), among.sum(axis=0)
        usual = (right.sum() + weight * prior) / (seen.sum() + weight)
        yield (right + weight * usual) / (seen + weight)


def _features(
    vocabulary: dict[str, int], idf: Array, texts: list[str], vectors: Array
) -> Sparse:
    columns = [
        [vocabulary[n] for n in _ngrams(text) if n in vocabulary] for text in texts
    ]
    starts = np.cumsum([0, *map(len, columns)])
    counts = count_columns([c for own in columns for c in own], starts, len(idf))
    counts.data = (1 + np.log(counts.data)) * idf[counts.indices]
    return sparse.hstack([unit_rows(counts), _MEANING * unit_rows(vectors)], "csr")


def _ngrams(text: str) -> list[str]:
    """Runs of characters within each word; shorter ones where a character says more."""
    words = _WORD.findall(normalize_text(text).casefold())
    return [ngram for word in words for ngram in _word_ngrams(word)]


@lru_cache(maxsize=50_000)
def _word_ngrams(word: str) -> tuple[str, ...]:
    word, sizes = (word, (1, 2)) if may_be_unspaced(word) else (f" {word} ", (3, 4, 5))
    return tuple(word[at : at + n] for n in sizes for at in range(len(word) - n + 1))


def _digest(text: str) -> str:
    """Know a review again, however a spreadsheet has spaced it, and keep no text."""
    words = "".join(filter(str.isalnum, normalize_text(text).casefold()))
    return blake2b(words.encode(), digest_size=8).hexdigest()
