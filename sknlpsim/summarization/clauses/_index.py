"""Find the words of themes in clauses."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import permutations
from operator import itemgetter
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from sknlpsim.sentiment._language_file import language
from sknlpsim.sentiment._phrases import BREAK, Match, plain, split_words
from sknlpsim.summarization.clauses._cutting import Clause
from sknlpsim.summarization.clauses._lists import theme_list
from sknlpsim.summarization.clauses._words import (
    is_function_word,
    is_vague,
    known_words,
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
_NO_THEME, _IGNORED = -1, -2
# "~weight gain" also finds "gained a lot of weight".
LOOSE, _LONGEST_LOOSE = "~", 4

Listings = list[tuple[int, str]]  # Themes, each with the word as it lists it.


class Hit(NamedTuple):
    """A theme's word in a clause."""

    theme: int
    word: str
    start: int  # Among the clause's words.
    end: int


class Finder:
    """The words of some themes in one language."""

    def __init__(
        self, lang: str, themes: Sequence[Sequence[str]], ignored: Iterable[str]
    ) -> None:
        self._lang, cues = lang, theme_list(lang)
        own = [
            (theme, word, entry)
            for theme, words in enumerate(themes)
            for word in [w for w in words if w.startswith(f"{lang}:")] or words
            if (entry := entry_in(word, lang))
        ]
        own += [(_NO_THEME, idiom, idiom) for idiom in cues.cue("idioms")]
        own += [(_IGNORED, w, entry) for w in ignored if (entry := entry_in(w, lang))]
        forms = language(lang).forms
        self._listed = forms.index_lists((e, (t, word)) for t, word, e in own)
        loose = []
        for theme, word, entry in own:
            if entry[0] == LOOSE:
                parts = [p for p in entry[1:].split() if not is_function_word(p, lang)]
                if 1 < len(parts) <= _LONGEST_LOOSE:
                    loose += [(" ".join(o), (theme, word)) for o in permutations(parts)]
        self._loose = forms.index_lists(loose) if loose else None
        self._spellings = {word: plain(entry).strip("=*") for _, word, entry in own}
        weak = {plain(word) for word in cues.cue("weak words")}
        self._weak = {word for word, bare in self._spellings.items() if bare in weak}
        self._parts = {*self._spellings.values()} - weak
        self._breaks = {BREAK, *cues.cue("and")}
        self._listed_part = lru_cache(100_000)(self._find_part)
        self._closest = dict[str, Listings]()

    def hits(self, words: list[str]) -> list[Hit]:
        """In "the delivery was slow", "slow" is about delivery and no other theme."""
        if self._lang in _COMPOUNDING:
            words = [*map(self._listed_part, words)]
        listed = self._listed.find(words)
        if self._loose is not None:
            listed = self._with_loose(listed, words)
        if not listed:
            return []
        found = [
            Hit(theme, word, start, end)
            for start, end, listings in listed
            if listings[-1][0] != _IGNORED
            for theme, word in self._meant(words[start:end], listings)
            if theme != _NO_THEME
        ]
        return [
            hit
            for at, hit in enumerate(found)
            if hit.word not in self._weak
            or not self._yields(hit, found[max(0, at - 3) : at + 4], words)
        ]

    def _with_loose(self, listed: list[Match], words: list[str]) -> list[Match]:
        """Add the phrases whose words have only small ones between them."""
        taken = {at for a, b, _ in listed if b - a > 1 for at in range(a, b)}
        places = [
            at
            for at, word in enumerate(words)
            if word in self._breaks or not _is_small(word, self._lang)
        ]
        rest = [BREAK if at in taken else words[at] for at in places]
        found = self._loose.find(rest)
        listed = listed + [(places[a], places[b - 1] + 1, own) for a, b, own in found]
        return sorted(listed, key=itemgetter(0))

    def _meant(self, words: list[str], listings: Listings) -> Listings:
        """Stemmers join strangers, as "comida" and "com", so compare the spellings."""
        if words[1:]:
            return [*dict(listings[::-1]).items()]
        if (word := words[0]) not in self._closest:
            bare, gaps = plain(word), {}
            for listing in listings:
                spelling = self._spellings[listing[1]]
                shared = Prefix.similarity(bare, spelling)
                is_other = untagged(listing[1]).lower() != word  # By its accents.
                gaps[listing] = len(spelling) - shared, len(bare) - shared, is_other
            best = min(gaps.values(), default=(0, 0, False))
            is_form = best[0] <= _ENDING and not is_function_word(word, self._lang)
            kept = dict(k for k, gap in gaps.items() if gap == best)
            self._closest[word] = [*kept.items()] * (is_form or best[:2] == (0, 0))
        return self._closest[word]

    def _find_part(self, word: str) -> str:
        """The listed word with which a compound begins, or else ends; or itself."""
        if self._listed[word]:
            return word
        known = known_words(self._lang)
        cuts = range(
            min(len(word), _LONGEST_WORD) - _SHORTEST_PART, _SHORTEST_PART - 1, -1
        )
        splits = [(word[:at], word[at:]) for at in cuts]
        for part, rest in splits + [pair[::-1] for pair in splits[::-1]]:
            # An "s" may join the two.
            if plain(part) in self._parts and (
                rest in known or rest.strip("s") in known
            ):
                return part
        return word

    def _yields(self, weak: Hit, neighbours: list[Hit], words: list[str]) -> bool:
        for hit in neighbours:
            between = words[min(weak.end, hit.end) : max(weak.start, hit.start)]
            is_near = len(between) < _WEAK_REACH and self._breaks.isdisjoint(between)
            if is_near and hit.theme != weak.theme and hit.word not in self._weak:
                return True
        return False


class ThemeIndex:
    """Finds themes in any language.

    Words such as "de:Bad" count only in their language, in place of the plain ones.
    """

    def __init__(
        self, themes: Mapping[str, Sequence[str]], ignored: Sequence[str] = ()
    ) -> None:
        self.titles = [*themes]
        words = tuple(map(tuple, themes.values()))
        self.finder = cache(lambda lang: _finder(lang, words, tuple(ignored)))

    def hits(self, clauses: Iterable[Clause]) -> list[list[Hit]]:
        """List the themes' words in each clause."""
        return [self.finder(clause.lang).hits(clause.words) for clause in clauses]


# Preparing the words takes longer than searching a few reviews.
_finder = lru_cache(maxsize=64)(Finder)


def _is_small(word: str, lang: str) -> bool:
    return is_function_word(word, lang) or is_vague(word, lang)


@cache
def _common_themes(lang: str) -> Finder:
    """All the listed themes of a language."""
    return Finder(
        lang, [listed.words for listed in theme_list(lang).themes.values()], ()
    )


def themes_in(text: str, lang: str) -> dict[str, set[str]]:
    """Map each listed word in a text to the English titles of its themes."""
    titles, found = [*theme_list(lang).themes], dict[str, set[str]]()
    for hit in _common_themes(lang).hits(split_words(text, lang)):
        found.setdefault(hit.word, set()).add(titles[hit.theme])
    return found


def themes_of(sentence: ParsedSentence) -> set[str]:
    """The English titles of the listed themes that a sentence speaks of."""
    return set().union(*themes_in(sentence.trimmed, sentence.lang).values())


def tagged(word: str, lang: str) -> str:
    """Keep a word to one language."""
    return f"{lang}:{word}"


def language_of(word: str) -> str:
    """The language of a tagged word."""
    return word.partition(":")[0]


def untagged(word: str) -> str:
    """A word without its language."""
    return found[2] if (found := _TAGGED.fullmatch(word)) else word


def entry_in(word: str, lang: str) -> str:
    """What to look up for a word in a language; nothing if it is another's."""
    if found := _TAGGED.fullmatch(word):
        word = found[2] if found[1] == lang else ""
    return language(lang).with_endings(word)
