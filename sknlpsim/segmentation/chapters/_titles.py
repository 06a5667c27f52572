"""Title each part of a text by the phrases that set it apart from the others."""

import re
from collections import Counter
from collections.abc import Iterator
from math import sqrt

from sknlpsim.segmentation.chapters._announcements import (
    is_question,
    says,
    without_announcements,
    without_opening,
)
from sknlpsim.segmentation.chapters._phrases import Key, Phrase, phrases_of
from sknlpsim.text._tokens import count_words, first_words, may_be_unspaced, tokens_in

_MAX_PHRASES, _MAX_WORDS, _MAX_CHARACTERS = 3, 7, 60
# This is taken off the number of uses, so that a phrase said once scores very little.
_BY_CHANCE = 0.95
# A further phrase must have this share of the best one's score.
_WORTH_ADDING = 0.4
# A phrase's score is multiplied by this for each earlier title that has it.
_USED_AGAIN = 0.4
# A speaker names the subject first and then gives examples, so first words count more.
_ANNOUNCED = 3.0
# A question is the title if it starts within so many words, and has at most so many.
_QUESTION_WITHIN, _QUESTION_WORDS = 60, 12
_QUOTED = re.compile(r'[“"«„]([^“”"«»]+[?？])[”"»“]?$')


def phrase_titles(texts: list[str], lang: str, *, is_speech: bool = False) -> list[str]:
    """Return a title for each of the texts that make up one document."""
    named = [without_announcements(t, lang) for t in texts] if is_speech else texts
    found = [phrases_of(text, lang) for text in named]
    totals: Counter[Key] = Counter()
    for phrases in found:
        totals.update({key: phrase.uses for key, phrase in phrases.items()})
    titles, used = [], Counter[Key]()
    for text, phrases in zip(texts, found, strict=True):
        scores = {
            key: _score(phrase, totals[key], is_speech) * _USED_AGAIN ** used[key]
            for key, phrase in phrases.items()
        }
        chosen = [*_best(phrases, scores)]
        used.update(chosen)
        comma = "、" if may_be_unspaced(text) and lang in ("ja", "zh") else ", "
        title = comma.join(phrases[key].text for key in chosen)
        if is_speech and (question := _opening_question(text, chosen, lang)):
            title = question
        # A part with nothing but function words takes its first words as its title.
        title = title or " ".join(first_words(text, _MAX_WORDS).split())
        titles.append(_capitalized(title[:_MAX_CHARACTERS]))
    return titles


def _score(phrase: Phrase, total: int, is_speech: bool) -> float:
    """Favour what is said often here, seldom elsewhere, and names something."""
    weight = phrase.weight * (_ANNOUNCED if is_speech and phrase.opens else 1)
    return sqrt((phrase.uses - _BY_CHANCE) * phrase.uses / total) * weight


def _opening_question(text: str, chosen: list[Key], lang: str) -> str | None:
    """Find a short question that asks for the best phrase; a line is a sentence."""
    stems, n_words = {stem for key in chosen[:1] for stem in key}, 0
    for sentence in text.split("\n"):
        if n_words > _QUESTION_WITHIN:
            break
        n_words += count_words(sentence)
        quoted = _QUOTED.search(sentence)
        asked = without_opening(quoted[1] if quoted else sentence, lang)
        if (
            is_question(asked)
            and 2 < count_words(asked) <= _QUESTION_WORDS
            and len(asked) <= _MAX_CHARACTERS
            and not says("continues", [tokens_in(asked, lang)], lang)[0]
            and any(stems.intersection(key) for key in phrases_of(asked, lang))
        ):
            return asked.rstrip('”"»')
    return None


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
