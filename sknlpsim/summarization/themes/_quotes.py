"""Choose the clauses that show best what reviews say of a theme."""

import numpy as np

from sknlpsim._core.arrays import IntArray, Sparse, count_columns, unit_rows
from sknlpsim.sentiment._constructions import PLAIN
from sknlpsim.sentiment._language_file import language
from sknlpsim.sentiment._phrases import join_words
from sknlpsim.summarization.clauses._cutting import Clause
from sknlpsim.summarization.clauses._index import Hit, untagged
from sknlpsim.summarization.clauses._lists import theme_list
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


class Quotes:
    """A good quote is typical, sure of its side, and plainly about its theme."""

    def __init__(self, pile: Pile, found: Sparse, hits: list[list[Hit]]) -> None:
        self._pile, self._hits = pile, hits
        labels, confidence = pile.sides
        signs = (labels == "positive") * 1.0 - (labels == "negative")
        tones = np.bincount(pile.documents, signs) / np.bincount(pile.documents).clip(1)
        lengths = np.array([count_words(clause.trimmed) for clause in pile.clauses])
        # Three stars of five go with either side.
        is_contradicted = (
            signs * (pile.reviews.satisfaction()[pile.documents] - 0.6) < -0.1
        )
        sentences = np.array([clause.sentence for clause in pile.clauses], int)
        is_part = np.bincount(sentences)[sentences] > 1
        self._merits = (
            (confidence + 0.01) ** 2
            * (2 + signs * tones[pile.documents])
            * np.minimum(lengths / _SHORT, _LONG / lengths.clip(_LONG))
            * np.where(is_part, _PART, 1)
            * np.where(is_contradicted, _CONTRADICTED, 1)
            * _DOUBT ** found.getnnz(axis=1)
        )

    def best(self, theme: int, title: str, rows: IntArray, side: str) -> list[int]:
        """Choose among a theme's clauses some that differ, from different reviews."""
        reviews = self._pile.documents
        # A review that comes back to a theme is really about it.
        returns = np.bincount(reviews[rows])[reviews[rows]].clip(max=_MAX_RETURNS)
        is_own = self._pile.sides.labels[rows] == side
        rows, returns = rows[is_own], returns[is_own]
        if not len(rows):
            return []
        vectors = _word_vectors([self._pile.clauses[row] for row in rows])
        # The root keeps the theme's own name from deciding alone.
        typical = vectors @ np.sqrt(np.ravel(vectors.mean(axis=0)))
        scores = self._merits[rows] * returns * np.sqrt(typical + 0.01)
        places = np.argsort(-scores, kind="stable")[:_SHORTLIST]
        rows, vectors = rows[places], vectors[places]
        doubts = [self._doubts(row, theme, title) for row in rows]
        scores = scores[places] * _DOUBT ** np.array(doubts)
        chosen = list[int]()
        floor = _WEAKEST * scores.max()
        while len(chosen) < N_QUOTES and scores.max() > floor:
            best = scores.argmax()
            chosen.append(int(rows[best]))
            is_alike = vectors @ vectors[best].toarray().ravel() > _MAX_LIKENESS
            scores[is_alike | (reviews[rows] == reviews[rows[best]])] = 0
        return chosen

    def _doubts(self, row: int, theme: int, title: str) -> int:
        """A clause should name its theme, open with it, and judge it."""
        clause = self._pile.clauses[row]
        hits = [hit for hit in self._hits[row] if hit.theme == theme]
        names = theme_list(clause.lang).names | {title}
        return (
            names.isdisjoint(untagged(hit.word) for hit in hits)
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
        for verb in theme_list(clause.lang).cue("after nouns")
    )


def _word_vectors(clauses: list[Clause]) -> Sparse:
    columns: dict[str, int] = {}
    contents = [
        [w for w in c.words if w.isalpha() and w not in function_words(c.lang)]
        for c in clauses
    ]
    numbers = [columns.setdefault(w, len(columns)) for words in contents for w in words]
    starts = np.cumsum([0, *map(len, contents)])
    return unit_rows(count_columns(numbers, starts, len(columns) + 1).sign())
