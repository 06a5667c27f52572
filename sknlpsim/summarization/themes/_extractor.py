"""ThemeExtractor."""

from collections import Counter
from itertools import chain
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import Array
from sknlpsim._core.checks import (
    check_count,
    check_not_empty,
    unexpected,
)
from sknlpsim._core.defaults import DefaultPartsMixin
from sknlpsim._core.estimator import atomic, rereadable
from sknlpsim._core.messages import warn
from sknlpsim._stored import VersionedEstimator
from sknlpsim.sentiment._classifier import PolarityClassifier
from sknlpsim.sentiment._phrases import join_words
from sknlpsim.summarization.clauses._index import Hit, ThemeIndex
from sknlpsim.summarization.themes._choice import Choice, Themes
from sknlpsim.summarization.themes._labels import (
    Labels,
    read_labels,
    read_themes,
    read_words,
    respelled,
    unrefuted,
)
from sknlpsim.summarization.themes._lesson import corrected, learn
from sknlpsim.summarization.themes._meaning import (
    add_nearest,
    evidence_of,
    learn_centroids,
)
from sknlpsim.summarization.themes._pile import RATING, Pile, Reviews, shared_titles
from sknlpsim.summarization.themes._quotes import Mention, Quotes, mention
from sknlpsim.summarization.topics._sides import (
    check_can_judge,
    question_of,
    ready_classifier,
)
from sknlpsim.text._encoder import fit_encoder
from sknlpsim.text._language import main_language
from sknlpsim.text._reading import TextInputMixin, as_reviews

_SIDES = {"positive": "praise", "negative": "complaints"}
_QUOTES = {"positive": "praise_quotes", "negative": "complaint_quotes"}
_WORDS_SHOWN = 8
# So many reviews show which themes lead; reading more would only cost time.
_MIN_READ, _READ_PER_THEME = 2000, 150


class ThemeExtractor(
    DefaultPartsMixin,
    TextInputMixin,
    TransformerMixin,
    VersionedEstimator,
):
    """Find what reviews are about, and count who praises and who complains of each.

    Each review is cut into clauses, and each clause gets a side and the themes whose
    words it holds. The words come from model-written lists of common themes, in the
    nine languages of :class:`PolarityClassifier`, and from the pile's own nouns.
    Labels teach it where these words mislead, and what they miss.

    Parameters
    ----------
    themes : list of str or mapping of str to list of str, default=None
        None discovers the themes. A name in a list also gets the listed words for it,
        so "price" finds "expensive"; a phrase is found as a phrase. A mapping gives
        each title its words, and nothing is added but the title.
    n_themes : int, default=15
        The most themes to discover. Those on which most reviews take a side are kept.
    ignore : collection of str, default=()
        Words and phrases that are no theme and belong to none, such as a product's
        name. Most such names are recognised without it.
    sentiment : classifier, default=None
        Tells the side of each clause, as for :class:`OpinionSummarizer`. None is
        :class:`PolarityClassifier`, with `encoder`.
    encoder : SentenceEncoder, transformer or str, default=None
        Gathers words that mean the same into themes, and finds a theme in clauses that
        have none of its words. It helps most where the lists do not. A string is a
        model's name or folder.
    question : str, default=None
        What the writers were asked. After "What should we improve?", an answer such as
        "Better pay" is a complaint.

    Attributes
    ----------
    themes_ : dict of str to list of str
        Each theme's title and words. Edit it, and give it back as `themes`. In a pile
        of several languages each word has its language, as in "de:teuer".
    review_counts_ : dict of str to int
        How many of the reviews given to :meth:`fit` were ``counted``, ``blank`` or
        ``copies``; and how many of the counted were ``unjudged``, for their language.
    language_ : str
        The language of most reviews, to which the reading of short ones leans.
    sentiment_ : classifier
        The classifier of sides.

    Examples
    --------
    >>> from sknlpsim import ThemeExtractor
    >>> reviews = [
    ...     "The battery dies fast, but the price is fair.",
    ...     "Far too expensive.",
    ...     "The charger stopped working.",
    ... ]
    >>> info = ThemeExtractor().fit(reviews).get_theme_info(reviews)
    >>> info["theme"], info["praise"].tolist(), info["complaints"].tolist()
    (['battery', 'price', 'reliability'], [0, 1, 0], [2, 1, 1])
    """

    def __init__(
        self,
        *,
        themes: Any = None,
        n_themes: int = 15,
        ignore: Any = (),
        sentiment: Any = None,
        encoder: Any = None,
        question: str | None = None,
    ) -> None:
        self.themes = themes
        self.n_themes = n_themes
        self.ignore = ignore
        self.sentiment = sentiment
        self.encoder = encoder
        self.question = question

    @atomic
    def fit(self, X: Any, y: Any = None, *, labels: Any = None) -> Self:
        """Find the themes, or the words of the given ones, and learn from any labels.

        Of a large pile, some thousand reviews from all over it are read for this.

        Parameters
        ----------
        X : documents of shape (n_reviews,)
            Anything that :func:`sknlpsim.text.as_documents` reads. A ``title`` is read
            too, unless many of these reviews share it.
        y : None
            Ignored.
        labels : iterable of shape (n_reviews,), default=None
            For each review a list of its themes, which may be empty, or None if it was
            not read. A new name becomes a theme, and a given theme that no label names
            keeps its matches. With labels, a language whose sides cannot be judged is
            no error.

        Returns
        -------
        self : ThemeExtractor
            The fitted extractor.
        """
        check_count(self.n_themes, "n_themes")
        self._ignored = read_words(self.ignore, "ignore")
        given = read_themes(self.themes)
        documents = as_reviews(X, [RATING])
        check_not_empty(documents)
        read = read_labels(labels, len(documents))
        if self.question is not None and not isinstance(self.question, str):
            raise unexpected("question", self.question, "a string or None")
        self.sentiment_ = ready_classifier(self._part("sentiment"))
        self.language_ = main_language([d.main_text for d in documents])
        self._shared_titles = shared_titles(documents)
        reviews = self._reviews(documents)
        languages = sorted({*reviews.languages.values()})
        if labels is None:
            check_can_judge(self.sentiment_, languages, "X")
        reviews.warn_of_unjudged()
        states = Counter(reviews.states)
        self.review_counts_ = {
            "counted": len(reviews.languages),
            "blank": states["blank"],
            "copies": states["copy"],
            "unjudged": states["unjudged"],
        }
        sides, _ = question_of(self.question or "", languages, self.sentiment_)
        self._asked = sides[0] if len(sides) == 1 else None
        chosen = {*reviews.spread(max(_MIN_READ, _READ_PER_THEME * self.n_themes))}
        chosen |= reviews.languages.keys() & reviews.originals[[*read]].tolist()
        pile = Pile(reviews, sorted(chosen))
        texts = [*(given or ()), *dict.fromkeys(chain(*read.values())), *pile.texts]
        encoder = self._encoder = fit_encoder(self.encoder, texts) if texts else None
        self.themes_, read = self._choose(pile, given, read)
        self._centroids = self._lesson = None
        if not self.themes_:
            warn(f"Found no theme: {_why_none(pile)}.")
            return self
        if encoder is None and not read:
            return self
        found, _ = self._find_words(pile)
        if encoder is not None:
            self._centroids = learn_centroids(encoder, pile.texts, found, self.themes_)
        if numbered := self._numbered(pile, read):
            evidence = evidence_of(encoder, self._centroids, pile.texts, found)
            self._lesson = learn(pile, evidence, numbered)
        return self

    @atomic
    def fit_transform(self, X: Any, y: Any = None, *, labels: Any = None) -> Array:
        """Fit, then transform the same reviews.

        Parameters
        ----------
        X, y, labels : iterable of shape (n_reviews,)
            As for :meth:`fit`.

        Returns
        -------
        features : ndarray of shape (n_reviews, 2 * n_themes)
            As from :meth:`transform`.
        """
        return self.fit(X := rereadable(X), labels=labels).transform(X)

    def transform(self, X: Any) -> Array:
        """Tell whether each review praises, and whether it complains about, each theme.

        Parameters
        ----------
        X : documents of shape (n_reviews,)
            Reviews.

        Returns
        -------
        features : ndarray of shape (n_reviews, 2 * n_themes)
            Ones and zeros: for each theme its praise, and then its complaints.
        """
        pile, found, _ = self._read(X)
        sides = [pile.by_review(found, pile.sides.labels == side) for side in _SIDES]
        features = np.dstack(sides)[pile.reviews.originals].astype(float)
        return features.reshape(len(features), 2 * found.shape[1])

    def mentions(self, X: Any) -> list[Mention]:
        """List every clause that speaks of a theme.

        Parameters
        ----------
        X : documents of shape (n_reviews,)
            Reviews. A long one that repeats an earlier one is a copy, and is left out.

        Returns
        -------
        mentions : list of Mention
            In the order of the reviews. A clause with two themes is listed twice.
        """
        pile, found, _ = self._read(X)
        titles, pairs = [*self.themes_], np.argwhere(found).tolist()
        return [mention(pile, row, titles[column]) for row, column in pairs]

    def get_theme_info(self, X: Any) -> dict[str, Any]:
        """Count and quote each theme, in columns for a DataFrame.

        A review counts once for a theme and a side, and its copies do not count.

        Parameters
        ----------
        X : documents of shape (n_reviews,)
            Reviews. Where they have a ``rating``, quotes are taken from those whose
            rating agrees. Counts never depend on it.

        Returns
        -------
        info : dict of columns of shape (n_themes,)
            ``theme``, the title; ``words``, those that found it most often;
            ``reviews``, how many speak of it; ``praise`` and ``complaints``, how many
            take each side; and ``praise_quotes`` and ``complaint_quotes``, each a list
            of up to three :class:`Mention`. If some reviews' sides could not be judged,
            ``unjudged`` is how many of them speak of each theme.
        """
        pile, found, hits = self._read(X)
        said = {title: Counter[str]() for title in self.themes_}
        for clause, own in zip(pile.clauses, hits, strict=True):
            for title, _, start, end in own:
                said[title][join_words(clause.words[start:end])] += 1
        info: dict[str, Any] = {
            "theme": [*said],
            "words": [
                [w for w, _ in c.most_common(_WORDS_SHOWN)] for c in said.values()
            ],
            "reviews": pile.by_review(found).sum(axis=0),
        }
        for side, name in _SIDES.items():
            info[name] = pile.by_review(found, pile.sides.labels == side).sum(axis=0)
        if pile.is_unjudged.any():
            info["unjudged"] = pile.by_review(found, pile.is_unjudged).sum(axis=0)
        quotes, rows = Quotes(pile, found, hits), [*map(np.flatnonzero, found.T)]
        for side, name in _QUOTES.items():
            info[name] = [
                quotes.best(t, own, side) for t, own in zip(said, rows, strict=True)
            ]
        return info

    def get_review_states(self, X: Any) -> Array:
        """Tell of each review whether it is in the counts.

        Parameters
        ----------
        X : documents of shape (n_reviews,)
            Reviews.

        Returns
        -------
        states : ndarray of str of shape (n_reviews,)
            "counted"; "unjudged" if it is counted, but on neither side; "blank" if it
            is empty or a non-answer such as "N/A"; or "copy".
        """
        return self._reviews(X).states

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Name the columns of :meth:`transform`.

        Parameters
        ----------
        input_features : None
            Ignored.

        Returns
        -------
        names : ndarray of str of shape (2 * n_themes,)
            Such as "price_praise" and "price_complaints".
        """
        check_is_fitted(self)
        names = [
            f"{title}_{name}" for title in self.themes_ for name in _SIDES.values()
        ]
        return np.array(names, dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _default_parts(self) -> dict[str, Any]:
        return {"sentiment": PolarityClassifier(encoder=self.encoder)}

    def _reviews(self, X: Any) -> Reviews:
        check_is_fitted(self)
        shared = None if self._shared_titles is None else {*self._shared_titles}
        return Reviews(as_reviews(X, [RATING]), self.sentiment_, self.language_, shared)

    def _choose(self, pile: Pile, given: Any, labels: Labels) -> tuple[Themes, Labels]:
        """Give the themes, and the labels in the spelling of their titles."""
        if isinstance(themes := given, dict) and not labels:
            return themes, labels
        choice = Choice(pile, self._ignored)
        if given is None:
            pile.judge(self._asked)
            themes = choice.discover(self.n_themes, self._encoder)
        labels = respelled(labels, [*themes])
        if given is None and any(labels.values()):
            themes = unrefuted(pile, themes, labels, self._ignored)
        names = [*dict.fromkeys(chain(themes, *labels.values()))]
        if isinstance(themes, list):
            return choice.complete(names), labels
        return (choice.complete(names) if names[len(themes) :] else {}) | themes, labels

    def _numbered(self, pile: Pile, labels: Labels) -> dict[int, list[int]]:
        """Give a copy's labels to its original; nothing if there is none to learn."""
        numbers, with_text = self._columns(), {*pile.documents}
        numbered = dict[int, list[int]]()
        for index, names in labels.items():
            if (original := int(pile.reviews.originals[index])) in with_text:
                numbered.setdefault(original, []).extend(numbers[n] for n in names)
        return numbered if any(numbered.values()) else {}

    def _read(self, X: Any) -> tuple[Pile, Array, list[list[Hit]]]:
        """Give the clauses, the themes of each, and the words that show these."""
        reviews = self._reviews(X)
        reviews.warn_of_unjudged()
        pile = Pile(reviews, reviews.languages)
        found, hits = self._find_words(pile)
        if self._lesson is not None and pile.clauses:
            evidence = evidence_of(self._encoder, self._centroids, pile.texts, found)
            found, columns = corrected(self._lesson, pile, evidence), self._columns()
            hits = [
                [hit for hit in own if found[row, columns[hit.theme]]]
                for row, own in enumerate(hits)
            ]
        elif self._centroids is not None:
            add_nearest(self._encoder, self._centroids, pile.texts, found)
        pile.judge(self._asked, found.sum(axis=1) > 0)
        return pile, found, hits

    def _columns(self) -> dict[str, int]:
        return {title: column for column, title in enumerate(self.themes_)}

    def _find_words(self, pile: Pile) -> tuple[Array, list[list[Hit]]]:
        themes = {title: [*words, title] for title, words in self.themes_.items()}
        hits = ThemeIndex(themes, self._ignored).hits(pile.clauses)
        found, columns = np.zeros((len(hits), len(themes)), dtype=bool), self._columns()
        for row, own in enumerate(hits):
            for hit in own:
                found[row, columns[hit.theme]] = True
        return found, hits


def _why_none(pile: Pile) -> str:
    if not pile.clauses:
        return "every review is blank"
    if (pile.sides.labels == "neutral").all():
        return "no review praises or complains"
    return "the reviews judge no listed theme, and no two of them the same thing"
