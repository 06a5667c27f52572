"""Mention, and the clauses that show best what reviews say of a theme."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from math import fsum, sqrt

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim.sentiment._constructions import PLAIN
from sknlpsim.sentiment._language_file import language
from sknlpsim.sentiment._phrases import join_words
from sknlpsim.summarization.clauses._cutting import Clause
from sknlpsim.summarization.clauses._index import Hit, untagged
from sknlpsim.summarization.clauses._words import theme_list
from sknlpsim.summarization.themes._pile import Pile
from sknlpsim.summarization.topics._analysis import function_words
from sknlpsim.text._tokens import count_words, may_be_unspaced

N_QUOTES = 3
# A shorter clause says little, and a longer one is about several things.
_SHORT, _LONG = 4, 12
# What is left of a quote for each sign that it is not quite about the theme.
_DOUBT = 0.4
# And of one from a review whose stars are for the other side.
_CONTRADICTED = 0.05
# And of a part of a sentence, which may not stand alone.
_PART = 0.6
_SUBJECT_WORDS, _JUDGING_REACH = 3, 2
_MAX_RETURNS = 3
_MAX_LIKENESS = 0.6
# Of the best quote's score. Fewer quotes are better than poor ones.
_WEAKEST = 0.3
# Only the best need a close reading.
_SHORTLIST = 200


@dataclass(frozen=True)
class Mention:
    """A clause in which a review speaks of a theme.

    Attributes
    ----------
    document : int
        The index of the review.
    theme : str
        The theme's title.
    side : {"negative", "neutral", "positive"}
        What the clause makes of it.
    start : int
        The offset of its first character.
    end : int
        The offset just after its last character.
    text : str
        The clause as it stands: ``text == X[document][start:end]``. For a web page the
        offsets are into :func:`~sknlpsim.text.html_to_text` of it.
    quote : str
        The clause as it reads: on one line, without markup or character references.
    in_title : bool
        Whether it stands in the review's title, into which its offsets then are.
    is_judged : bool
        False in a language whose sides cannot be told; `side` is then "neutral".

    Examples
    --------
    >>> from sknlpsim import ThemeExtractor
    >>> reviews = ["It looks good, but it&#39;s expensive."]
    >>> [mention] = ThemeExtractor(themes=["price"]).fit(reviews).mentions(reviews)
    >>> mention.side, mention.start, mention.quote
    ('negative', 19, "it's expensive.")
    """

    document: int
    theme: str
    side: str
    start: int
    end: int
    text: str
    quote: str
    in_title: bool = False
    is_judged: bool = True


def mention(pile: Pile, row: int, title: str) -> Mention:
    """Describe one clause's mention of a theme."""
    clause, side = pile.clauses[row], str(pile.sides.labels[row])
    place = clause.start, clause.end
    flags = pile.in_title[row], not pile.is_unjudged[row]
    return Mention(
        clause.document, title, side, *place, clause.text, clause.trimmed, *flags
    )


class Quotes:
    """A good quote is typical, sure of its side, and plainly about its theme."""

    def __init__(self, pile: Pile, found: Array, hits: list[list[Hit]]) -> None:
        self._pile, self._hits = pile, hits
        labels, confidence = pile.sides
        signs = (labels == "positive") * 1.0 - (labels == "negative")
        tones = np.bincount(pile.documents, signs) / np.bincount(pile.documents).clip(1)
        lengths = np.array([*map(count_words, pile.texts)])
        # Three stars of five go with either side.
        contentment = pile.reviews.satisfaction()[pile.documents] - 0.6
        is_part = np.bincount(pile.sentences)[pile.sentences] > 1
        self._merits = (
            (confidence + 0.01) ** 2
            * (2 + signs * tones[pile.documents])
            * np.minimum(lengths / _SHORT, _LONG / lengths.clip(_LONG))
            * np.where(is_part, _PART, 1)
            * np.where(signs * contentment < -0.1, _CONTRADICTED, 1)
            * _DOUBT ** found.sum(axis=1)
        )

    def best(self, title: str, rows: IntArray, side: str) -> list[Mention]:
        """Choose among a theme's clauses some that differ, from different reviews."""
        clauses, labels = self._pile.clauses, self._pile.sides.labels
        # A review that comes back to a theme is really about it.
        returns = Counter(self._pile.documents[rows].tolist())
        rows = rows[labels[rows] == side].tolist()
        words, scores = {row: _content(clauses[row]) for row in rows}, {}
        for row, typical in zip(rows, _typicality([*words.values()]), strict=True):
            n_returns = min(returns[clauses[row].document], _MAX_RETURNS)
            scores[row] = self._merits[row] * n_returns * sqrt(typical + 0.01)
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:_SHORTLIST]
        scores = {row: scores[row] * _DOUBT ** self._doubts(row, title) for row in best}
        chosen, floor = list[int](), _WEAKEST * max(scores.values(), default=0)
        for row in sorted(scores, key=scores.__getitem__, reverse=True):
            repeats = any(
                clauses[row].document == clauses[other].document
                or len(words[row] & words[other])
                > _MAX_LIKENESS * sqrt(len(words[row]) * len(words[other]))
                for other in chosen
            )
            if scores[row] > floor and len(chosen) < N_QUOTES and not repeats:
                chosen.append(row)
        return [mention(self._pile, row, title) for row in chosen]

    def _doubts(self, row: int, title: str) -> int:
        """A clause should name its theme, open with it, and judge it."""
        clause = self._pile.clauses[row]
        hits = [hit for hit in self._hits[row] if hit.theme == title]
        said = {untagged(hit.word) for hit in hits}
        return (
            (title not in said and said.isdisjoint(theme_list(clause.lang).all_names))
            + all(hit.start >= _SUBJECT_WORDS for hit in hits)
            + (not any(_is_judged(clause, hit) for hit in hits))
        )


def _is_judged(clause: Clause, hit: Hit) -> bool:
    """Whether a verdict stands by a word, or a verb follows: "the room is ..."."""
    own, reach = language(clause.lang), _JUDGING_REACH
    reach *= 2 if may_be_unspaced(clause.trimmed) else 1
    near = clause.words[max(0, hit.start - reach) : hit.end + reach]
    scores = [score for *_, score in own.entries.find(near)]
    after = join_words(clause.words[hit.end : hit.end + reach]) + " "
    return any(isinstance(s, float) and abs(s) >= PLAIN for s in scores) or any(
        after.startswith(verb if may_be_unspaced(verb) else f"{verb} ")
        for verb in theme_list(clause.lang).cues["after nouns"]
    )


def _content(clause: Clause) -> set[str]:
    return {*filter(str.isalpha, clause.words)} - function_words(clause.lang)


def _typicality(clauses: list[set[str]]) -> list[float]:
    """Multiply each clause's unit vector of words by the root of their mean.

    The root keeps the theme's own name from deciding alone.
    """
    means = defaultdict[str, float](float)
    for words in clauses:
        for word in words:
            means[word] += 1 / sqrt(len(words)) / len(clauses)
    return [fsum(sqrt(means[word] / len(words)) for word in words) for words in clauses]
