"""Find the words of themes in clauses."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import permutations
from operator import itemgetter
from typing import Any, NamedTuple

from rapidfuzz.distance import Prefix

from sknlpsim.sentiment._language_file import language
from sknlpsim.sentiment._phrases import BREAK, Match, plain, split_words
from sknlpsim.summarization.clauses._cutting import Clause
from sknlpsim.summarization.clauses._words import (
    is_function_word,
    is_vague,
    known_words,
    theme_list,
)
from sknlpsim.summarization.topics._parsing import ParsedSentence

_TAGGED = re.compile(r"([a-z]{2,3}):(\S.*)")
_COMPOUNDING = ("de", "nl")
# Shorter parts turn up inside words by chance.
_SHORTEST_PART, _LONGEST_WORD = 4, 40
# The letters in which a form may differ from the end of its listed word.
_ENDING = 2
# A weak word yields to a theme that is named this near.
_WEAK_REACH = 4
_IDIOM, _IGNORED = object(), object()  # They stand where a title would.
# "~weight gain" also finds "gained a lot of weight".
LOOSE, _LONGEST_LOOSE = "~", 4

Listings = list[tuple[Any, str]]  # Titles, each with the word as its theme lists it.


class Hit(NamedTuple):
    """A theme's word in a clause."""

    theme: str
    word: str
    start: int  # Among the clause's words.
    end: int


class Finder:
    """The words of some themes in one language."""

    def __init__(self, lang: str, themes: Iterable[tuple[Any, Sequence[str]]]) -> None:
        self._lang, forms, cues = lang, language(lang).forms, theme_list(lang).cues
        own = [(idiom, (_IDIOM, idiom)) for idiom in cues["idioms"]]
        for title, words in themes:
            in_language = [word for word in words if word.startswith(f"{lang}:")]
            used = words if title is _IGNORED else in_language or words
            own += [(e, (title, word)) for word in used if (e := entry_in(word, lang))]
        loose = [(o, listing) for entry, listing in own for o in _orders(entry, lang)]
        self._listed, self._entries = forms.index_lists(own), [e for e, _ in own]
        self._loose = forms.index_lists(loose) if loose else None
        self._weak = {*map(plain, cues["weak words"])}
        self._breaks = {BREAK, *cues["and"]}
        self._listed_part = lru_cache(100_000)(self._find_part)
        self._closest = dict[str, Listings]()

    def hits(self, words: list[str]) -> list[Hit]:
        """In "the delivery was slow", "slow" is about delivery and no other theme."""
        if self._lang in _COMPOUNDING:
            words = [*map(self._listed_part, words)]
        if not (listed := self._with_loose(self._listed.find(words), words)):
            return []
        found = [
            Hit(title, word, start, end)
            for start, end, listings in listed
            if listings[-1][0] is not _IGNORED
            for title, word in self._meant(words[start:end], listings)
            if title is not _IDIOM
        ]
        return [
            hit
            for at, hit in enumerate(found)
            if not self._yields(hit, found[max(0, at - 3) : at + 4], words)
        ]

    def _with_loose(self, listed: list[Match], words: list[str]) -> list[Match]:
        """Add the phrases whose words have only small ones between them."""
        if self._loose is None or not any(map(self._loose.__getitem__, words)):
            return listed
        taken = {at for a, b, _ in listed if b - a > 1 for at in range(a, b)}
        places = [
            at
            for at, word in enumerate(words)
            if word in self._breaks
            or not (is_function_word(word, self._lang) or is_vague(word, self._lang))
        ]
        found = self._loose.find([BREAK if at in taken else words[at] for at in places])
        listed = listed + [(places[a], places[b - 1] + 1, own) for a, b, own in found]
        return sorted(listed, key=itemgetter(0))

    def _meant(self, words: list[str], listings: Listings) -> Listings:
        """Stemmers join strangers, as "comida" and "com", so compare the spellings."""
        if words[1:]:
            return [*dict(listings[::-1]).items()]
        if (word := words[0]) not in self._closest:
            bare, gaps = plain(word), {}
            for listing in listings:
                spelling = _spelling(listing[1])
                shared = Prefix.similarity(bare, spelling)
                is_other = untagged(listing[1]).lower() != word  # By its accents.
                gaps[listing] = len(spelling) - shared, len(bare) - shared, is_other
            best = min(gaps.values())
            is_form = best[0] <= _ENDING and not is_function_word(word, self._lang)
            kept = dict(k for k, gap in gaps.items() if gap == best)
            self._closest[word] = [*kept.items()] * (is_form or best[:2] == (0, 0))
        return self._closest[word]

    @cached_property
    def _parts(self) -> set[str]:
        return {*map(_spelling, self._entries)} - self._weak

    def _find_part(self, word: str) -> str:
        """The listed word with which a compound begins, or else ends; or itself."""
        if self._listed[word]:
            return word
        known = known_words(self._lang)
        last = min(len(word), _LONGEST_WORD) - _SHORTEST_PART
        splits = [(word[:at], word[at:]) for at in range(last, _SHORTEST_PART - 1, -1)]
        for part, rest in splits + [pair[::-1] for pair in splits[::-1]]:
            is_word = rest in known or rest.strip("s") in known  # An "s" may join them.
            if is_word and plain(part) in self._parts:
                return part
        return word

    def _yields(self, weak: Hit, neighbours: list[Hit], words: list[str]) -> bool:
        for hit in neighbours if _spelling(weak.word) in self._weak else ():
            if hit.theme != weak.theme and _spelling(hit.word) not in self._weak:
                between = words[min(weak.end, hit.end) : max(weak.start, hit.start)]
                if len(between) < _WEAK_REACH and self._breaks.isdisjoint(between):
                    return True
        return False


class ThemeIndex:
    """Finds themes in any language.

    Words such as "de:Bad" count only in their language, in place of the plain ones.
    """

    def __init__(
        self, themes: Mapping[str, Sequence[str]], ignored: Sequence[str] = ()
    ) -> None:
        pairs = [*themes.items(), (_IGNORED, ignored)]
        frozen = tuple((title, tuple(words)) for title, words in pairs)
        self.finder = cache(lambda lang: _finder(lang, frozen))

    def hits(self, clauses: Iterable[Clause]) -> list[list[Hit]]:
        """List the themes' words in each clause."""
        return [self.finder(clause.lang).hits(clause.words) for clause in clauses]

    def themes_with(self, word: str, lang: str) -> set[str]:
        """The themes that list all of a word or phrase."""
        words = split_words(entry_in(word, lang), lang)
        hits = self.finder(lang).hits(words)
        return {hit.theme for hit in hits if hit.end - hit.start == len(words)}


# Preparing the words takes longer than searching a few reviews.
_finder = lru_cache(maxsize=64)(Finder)


@cache
def _common_themes(lang: str) -> Finder:
    return Finder(lang, theme_list(lang).words.items())


def themes_in(text: str, lang: str) -> dict[str, set[str]]:
    """Map each listed word in a text to the English titles of its themes."""
    found = dict[str, set[str]]()
    for hit in _common_themes(lang).hits(split_words(text, lang)):
        found.setdefault(hit.word, set()).add(hit.theme)
    return found


def themes_of(sentence: ParsedSentence) -> set[str]:
    """The English titles of the listed themes that a sentence speaks of."""
    return set().union(*themes_in(sentence.trimmed, sentence.lang).values())


def untagged(word: str) -> str:
    """A word without the language to which "de:" or the like keeps it."""
    return found[2] if (found := _TAGGED.fullmatch(word)) else word


@lru_cache(maxsize=100_000)
def entry_in(word: str, lang: str) -> str:
    """What to look up for a word in a language; nothing if it is another's."""
    if found := _TAGGED.fullmatch(word):
        word = found[2] if found[1] == lang else ""
    return language(lang).with_endings(word)


@lru_cache(maxsize=100_000)
def _spelling(word: str) -> str:
    return plain(untagged(word)).strip("=*")


@lru_cache(maxsize=100_000)
def _orders(entry: str, lang: str) -> list[str]:
    """The orders in which the words of a loose phrase may stand."""
    parts = [part for part in entry[1:].split() if not is_function_word(part, lang)]
    is_loose = entry[0] == LOOSE and 1 < len(parts) <= _LONGEST_LOOSE
    return [*map(" ".join, permutations(parts))] if is_loose else []
