"""Title each part of a text by the phrases that set it apart from the others."""

from collections import Counter
from collections.abc import Iterator
from math import sqrt

from sknlpsim.segmentation.chapters._phrases import Key, Phrase, phrases_of
from sknlpsim.text._tokens import first_words, may_be_unspaced

_MAX_PHRASES, _MAX_WORDS, _MAX_CHARACTERS = 3, 7, 60
# This is taken off the number of uses, so that a phrase said once scores very little.
_BY_CHANCE = 0.95
# A further phrase must have this share of the best one's score.
_WORTH_ADDING = 0.4
# A phrase's score is multiplied by this for each earlier title that has it.
_USED_AGAIN = 0.4


def phrase_titles(texts: list[str], lang: str, *, is_speech: bool = False) -> list[str]:
    """Return a title for each of the texts that make up one document."""
    found = [phrases_of(text, lang) for text in texts]
    totals: Counter[Key] = Counter()
    for phrases in found:
        totals.update({key: phrase.uses for key, phrase in phrases.items()})
    titles, used = [], Counter[Key]()
    for text, phrases in zip(texts, found, strict=True):
        scores = {
            key: _score(phrase, totals[key]) * _USED_AGAIN ** used[key]
            for key, phrase in phrases.items()
        }
        chosen = [*_best(phrases, scores)]
        used.update(chosen)
        comma = "、" if may_be_unspaced(text) and lang in ("ja", "zh") else ", "
        title = comma.join(phrases[key].text for key in chosen)
        # A part with nothing but function words takes its first words as its title.
        title = title or " ".join(first_words(text, _MAX_WORDS).split())
        titles.append(_capitalized(title[:_MAX_CHARACTERS]))
    return titles


def _score(phrase: Phrase, total: int) -> float:
    """Favour what is said often here, seldom elsewhere, and names something."""
    return sqrt((phrase.uses - _BY_CHANCE) * phrase.uses / total) * phrase.weight


def _best(phrases: dict[Key, Phrase], scores: dict[Key, float]) -> Iterator[Key]:
    """Take the best phrases that fit and share no word."""
    taken: list[str] = []
    n_phrases, room = 0, _MAX_CHARACTERS
    least = _WORTH_ADDING * max(scores.values(), default=0)
    for key in sorted(scores, key=scores.__getitem__, reverse=True):
        if scores[key] < least or n_phrases == _MAX_PHRASES:
            return
        fits = len(taken) + len(key) <= _MAX_WORDS and len(phrases[key].text) <= room
        if fits and set(key).isdisjoint(taken):
            taken += key
            n_phrases, room = n_phrases + 1, room - len(phrases[key].text) - 2
            yield key


def _capitalized(title: str) -> str:
    """Leave alone a first word with capitals of its own, such as "iPhone"."""
    return title[0].upper() + title[1:] if title.partition(" ")[0].islower() else title
