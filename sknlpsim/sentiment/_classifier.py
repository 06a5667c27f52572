"""PolarityClassifier."""

import reprlib
from collections.abc import Sequence
from copy import copy
from itertools import filterfalse
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.checks import check_not_empty, is_missing
from sknlpsim._core.estimator import atomic
from sknlpsim._core.messages import warn
from sknlpsim._core.numbering import pick, where_true
from sknlpsim._stored import VersionedEstimator
from sknlpsim.exceptions import NoLexiconWarning
from sknlpsim.sentiment._judge import (
    Lexicons,
    is_served,
    judge_all,
    lexicon_for,
    load_lexicons,
)
from sknlpsim.sentiment._language_file import is_no_answer
from sknlpsim.sentiment._learning import Corrections, corrections_of, learn_corrections
from sknlpsim.sentiment._meaning import examples, learn_axes, logits_by_meaning
from sknlpsim.sentiment._question import read_question
from sknlpsim.sentiment._wording import wording_of
from sknlpsim.text._encoder import fit_encoder, unit_vectors
from sknlpsim.text._reading import TextInputMixin, each_document
from sknlpsim.text._tokens import count_words

CLASSES = ("negative", "neutral", "positive")

# In a long sentence, a faint complaint such as a bare "not" is seldom one.
_NOISE_PER_WORD = 0.005
# Logits: for each unit of polarity, and for "neutral" where there is none.
_SLOPE, _NEUTRAL_LOGIT = 3.0, 1.0
# Where labels leave no "neutral", a sentence that shows no side more often praises.
_LEANING = 0.1


class PolarityClassifier(TextInputMixin, ClassifierMixin, VersionedEstimator):
    """Tell praise from complaint in the sentences of reviews.

    Without labels, and without `fit`, it adds up the words of a lexicon of review
    language, under rules for negation, contrast ("but") and excess ("too small"). The
    lexicons are model-written, for English, Spanish, French, German, Portuguese, Dutch,
    Russian, Turkish and Chinese. With labels it learns on top of that, in any language,
    so a few of them change only the sentences that resemble them.

    Parameters
    ----------
    lexicon : path or mapping, default=None
        A folder of files such as ``it.txt``, which add to the bundled ones. Or anything
        that :func:`~sknlpsim.sentiment.load_lexicon` reads, whose words then replace
        the bundled words under the same rules.
    encoder : SentenceEncoder, transformer or str, default=None
        Adds the meaning of the whole sentence to its words, in every language that the
        encoder knows. It needs no labels. A string is a model's name or folder.

    Attributes
    ----------
    classes_ : ndarray of str of shape (n_classes,)
        "negative", "neutral" and "positive", or the two of them that `y` holds.

    Examples
    --------
    >>> from sknlpsim import PolarityClassifier
    >>> sentences = ["The strap is too short.", "No noise at all.", "Llegó el lunes."]
    >>> PolarityClassifier().fit(sentences).predict(sentences).tolist()
    ['negative', 'positive', 'neutral']
    """

    _is_wary = False

    def __init__(self, *, lexicon: Any = None, encoder: Any = None) -> None:
        self.lexicon = lexicon
        self.encoder = encoder

    @atomic
    def fit(self, X: Any, y: Any = None) -> Self:
        """Load the lexicons, and learn from labels if there are any.

        Parameters
        ----------
        X : documents of shape (n_sentences,)
            Anything that :func:`sknlpsim.text.as_documents` reads. Give ``lang`` where
            you know it: a few words say little of their language.
        y : array-like of str of shape (n_sentences,), default=None
            Two or three of "negative", "neutral" and "positive". None or NaN marks a
            sentence without a label.

        Returns
        -------
        self : PolarityClassifier
            The fitted classifier.
        """
        self._lexicons = load_lexicons(self.lexicon)
        pairs = self._read(X)
        check_not_empty(pairs)
        self.classes_ = np.array(CLASSES)
        self._corrections: Corrections | None = None
        texts = [text for text, _ in pairs]
        self._encoder = fit_encoder(self.encoder, [*examples(), *texts])
        self._axes = None if self._encoder is None else learn_axes(self._encoder)
        if y is None:
            return self
        rows, labels = _labels(y, len(pairs))
        pairs, texts = pick(pairs, rows), pick(texts, rows)
        if not any(map(str.strip, texts)):
            raise ValueError("Every text in X is blank, so there is nothing to learn.")
        self.classes_, codes = np.unique(labels, return_inverse=True)
        self._taught = self.classes_
        judgements, vectors, logits = self._untrained(pairs)
        leaning = _LEANING * (self.classes_ == "positive") * ("neutral" not in labels)
        start = logits[:, self._columns()] + leaning
        self._corrections = learn_corrections(
            texts, judgements, vectors, start, codes, self.classes_ != "neutral"
        )
        self._corrections["intercepts"] += leaning
        return self

    def predict_proba(self, X: Any) -> Array:
        """Say how sure each class is; untrained, this only ranks the sentences.

        Parameters
        ----------
        X : documents of shape (n_sentences,)
            As for :meth:`fit`. Without labels or an encoder, a language that has no
            lexicon is neutral, with one warning.

        Returns
        -------
        probabilities : ndarray of shape (n_sentences, n_classes)
            In the order of `classes_`.
        """
        if not hasattr(self, "classes_"):
            return copy(self).fit([""]).predict_proba(X)
        pairs = self._read(X)
        if not pairs:
            return np.zeros((0, len(self.classes_)))
        texts, languages = zip(*pairs, strict=True)
        if unknown := sorted(filterfalse(self.can_judge, {*languages})):
            warn(
                f"There is no lexicon for {', '.join(map(repr, unknown))}, so such "
                "sentences count as neutral. Use an encoder, which needs none; or fit "
                "a PolarityClassifier on labels, or give it a lexicon.",
                NoLexiconWarning,
            )
        judgements, vectors, logits = self._untrained(pairs)
        if self._corrections is not None:
            logits *= self._corrections["kept"]
            logits[:, self._columns()] += corrections_of(
                self._corrections, texts, judgements, vectors
            )
        return softmax(logits[:, np.searchsorted(CLASSES, self.classes_)], axis=1)

    def predict(self, X: Any) -> Array:
        """Give each sentence its class.

        Parameters
        ----------
        X : documents of shape (n_sentences,)
            As for :meth:`predict_proba`.

        Returns
        -------
        labels : ndarray of str of shape (n_sentences,)
            The most probable of `classes_`.
        """
        classes = getattr(self, "classes_", np.array(CLASSES))
        return classes[self.predict_proba(X).argmax(axis=1)]

    def can_judge(self, lang: str) -> bool:
        """Tell whether a sentence in a language can be anything but neutral.

        Parameters
        ----------
        lang : str
            A language's code, such as "it".

        Returns
        -------
        can_judge : bool
            Whether there is a lexicon for it, or an encoder, or there were labels.
        """
        is_trained = getattr(self, "_corrections", None) is not None
        return is_trained or self.encoder is not None or is_served(lang, self._loaded())

    def read_question(
        self, query: str, languages: Sequence[str] = ()
    ) -> tuple[tuple[str, ...], str]:
        """Tell which sides a question asks for, and about what.

        Parameters
        ----------
        query : str
            The question.
        languages : sequence of str, default=()
            The languages in which to try it before English.

        Returns
        -------
        sides : tuple of str
            "negative", "positive", both or neither.
        subject : str
            The question without the words that only ask, such as "people dislike".
        """
        return read_question(query, languages, self._loaded())

    def for_counting(self) -> Self:
        """Make a copy whose answers are to be counted, as a table of themes does.

        Returns
        -------
        classifier : PolarityClassifier
            With an encoder, it calls more of the plain details neutral. It has all
            three classes, even if its labels had two.
        """
        wary = copy(self)
        wary._is_wary = True
        if hasattr(self, "classes_"):
            wary.classes_ = np.array(CLASSES)
        return wary

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = tags.target_tags.required = False
        return tags

    def _derive_stale(self) -> None:
        """Convert the vectorizer in which the learned n-grams were once kept."""
        if model := getattr(self, "_corrections", None):
            model["ngrams"], order = wording_of(model["ngrams"])
            model["weights"] = np.r_[
                model["weights"][order], model["weights"][len(order) :]
            ]

    def _loaded(self) -> Lexicons:
        return getattr(self, "_lexicons", None) or load_lexicons(self.lexicon)

    def _read(self, X: Any) -> list[tuple[str, str]]:
        """Give each sentence's text and language."""
        lexicons = self._loaded()
        return [(d.main_text, lexicon_for(d, lexicons)) for d in each_document(X)]

    def _columns(self) -> Array:
        """Where the classes of the labels stand among all three."""
        return np.searchsorted(CLASSES, self._taught)

    def _untrained(self, pairs: list[tuple[str, str]]) -> tuple[Array, Array, Array]:
        """Give the judgements of the rules, the vectors, and the logits of both."""
        texts, languages = zip(*pairs, strict=True)
        judgements = judge_all(pairs, self._lexicons)
        logits = _logits(judgements, texts)
        if self._axes is None:
            return judgements, np.zeros((len(texts), 0)), logits
        vectors = unit_vectors(self._encoder, texts)
        polarity = judgements[:, 0] - judgements[:, 1]
        served = np.array([is_served(lang, self._lexicons) for lang in languages])
        # An encoder gives some vector even to a text that has no word.
        has_word = [any(map(str.isalpha, t)) and not is_no_answer(t) for t in texts]
        meant = logits_by_meaning(self._axes, vectors, polarity, served, self._is_wary)
        logits[has_word] = meant[has_word]
        return judgements, vectors, logits


def _logits(judgements: Array, texts: Sequence[str]) -> Array:
    praise, complaint, reservation = judgements.T
    polarity = np.round(praise - complaint, 9)
    neutral, rows = np.zeros(len(texts)), np.flatnonzero(polarity < 0)
    neutral[rows] = [_NOISE_PER_WORD * count_words(t) for t in pick(texts, rows)]
    # A reservation makes the side less sure, but does not change it.
    logits = _SLOPE * np.array([-polarity, neutral, polarity]) / (1 + 4 * reservation)
    logits[1, polarity == 0] = _NEUTRAL_LOGIT
    return logits.T


def check_labels(labels: Any, name: str) -> None:
    """Require the three classes, and name the first row that has another."""
    others = {
        str(label): row
        for row, label in reversed([*enumerate(labels)])
        if str(label) not in CLASSES
    }
    if others:
        raise ValueError(
            f"{name} holds {reprlib.repr(sorted(others))}, first in row "
            f"{min(others.values())}; expected only {', '.join(map(repr, CLASSES))}."
        )


def _labels(y: Any, n_rows: int) -> tuple[IntArray, Array]:
    """Give the rows that have a label, and their labels."""
    labels = np.array(list(y), dtype=object).ravel()
    if len(labels) != n_rows:
        raise ValueError(f"y has {len(labels)} labels, but X has {n_rows} sentences.")
    is_given = ~where_true(is_missing, [*labels])
    check_labels(np.where(is_given, labels, "neutral"), "y")
    if len(classes := {*map(str, labels[is_given])}) < 2:
        held = f"only {classes.pop()!r}" if classes else "no label"
        raise ValueError(f"y holds {held}; it needs two classes or three.")
    return np.flatnonzero(is_given), labels[is_given].astype(str)
