"""From a document's mentions to the terms that are compared across languages."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from sknlpsim.text._tokens import letter_runs, normalize_text
from sknlpsim.text.names._capitalized import is_acronym, non_name_words
from sknlpsim.text.names._ner import category_of
from sknlpsim.text.names._places import may_begin_place, place_named
from sknlpsim.text.names._skeleton import romanize, skeleton

_POSSESSIVE = re.compile(r"'s\b")
_LETTER = re.compile("[a-z]")
# Two letters match too much across languages: initials, particles, "EU" and "UE".
MIN_LETTERS = 3
# Edit distance is quadratic, and anything longer is no name but a heading or a hash.
_COMPARED_CHARACTERS = 200
_MAX_PLACE_WORDS = 4
_MAX_REMEMBERED = 200_000


class Term(NamedTuple):
    """A name, or one word of it."""

    key: str  # What is compared.
    spelling: str  # What was written.
    category: str
    label: str = ""  # Set for a known entity: a place, or a name that the user gave.
    is_guess: bool = False  # Whether it may be an ordinary word with a capital.


def words_of(name: str) -> list[str]:
    """Split a name into its words, without punctuation or a possessive."""
    return letter_runs(_POSSESSIVE.sub("", normalize_text(name)))


def _folded(words: Iterable[str]) -> str:
    return " ".join(words).casefold()


@lru_cache(maxsize=2**17)
def spelling_key(spelling: str) -> str:
    """Return what is compared of a spelling, or "" if it is too short or a number."""
    romanized = romanize(spelling[:_COMPARED_CHARACTERS])
    is_name = len(romanized) >= MIN_LETTERS and _LETTER.search(romanized)
    return skeleton(romanized) if is_name else ""


class TermReader:
    """Turn mentions into terms, under the user's corrections."""

    def __init__(self, unit: str, aliases: Any, keep_apart: Any, places: bool) -> None:
        self.by_word, self.places = unit == "token", places
        self.seen: dict[tuple[str, str, str, bool | None], list[Term]] = {}
        self.aliases = {
            _folded(words_of(spelling)): name
            for name, *spellings in _alias_groups(aliases)
            for spelling in spellings
        }
        groups = _name_groups(keep_apart, "keep_apart")
        self.apart = {_folded(words_of(n)): n for group in groups for n in group}
        for group in groups:
            meant = [_folded(words_of(self._unaliased(name))) for name in set(group)]
            if len(set(meant)) < len(meant):
                raise ValueError(
                    f"keep_apart holds {group}, but aliases, case or punctuation make "
                    "two of them one name."
                )
        corrected = (name.count(" ") + 1 for name in (*self.aliases, *self.apart))
        self.max_words = max([_MAX_PLACE_WORDS, *corrected])
        self.targets = {_folded(words_of(name)): name for name in self.aliases.values()}

    def _unaliased(self, name: str) -> str:
        return self.aliases.get(_folded(words_of(name)), name)

    def read(
        self, lang: str, name: str, label: str, is_guess: bool | None
    ) -> list[Term]:
        """Return the terms of one mention; `is_guess` is None if a tagger gave it."""
        mention = name, label, lang, is_guess
        if mention not in self.seen:
            if len(self.seen) > _MAX_REMEMBERED:
                self.seen.clear()
            category = category_of(label)
            terms = category and self._terms(words_of(name), category, lang, is_guess)
            self.seen[mention] = terms or []
        return self.seen[mention]

    def _terms(
        self, words: list[str], category: str, lang: str, is_guess: bool | None
    ) -> list[Term]:
        is_given, is_guess = is_guess is None, bool(is_guess)
        if not self.by_word:
            spelling = " ".join(words)
            term = self._known(spelling, category, lang, is_given)
            term = term or Term(
                spelling_key(spelling), spelling, category, "", is_guess
            )
            return [term] if term.key or term.label else []
        terms, known_until = [], 0
        for start, word in enumerate(words):
            if start < known_until:
                continue
            if self.aliases or self.apart or may_begin_place(word, lang):
                for end in range(min(len(words), start + self.max_words), start, -1):
                    spelling = " ".join(words[start:end])
                    if term := self._known(spelling, category, lang, is_given):
                        terms.append(term)
                        known_until = end
                        break
            is_filler = len(words) > 1 and word.lower() in non_name_words(lang)
            is_filler &= is_guess or not is_acronym(word)
            if start >= known_until and not is_filler and (key := spelling_key(word)):
                terms.append(Term(key, word, category, "", is_guess))
        return terms

    def _known(
        self, spelling: str, category: str, lang: str, is_given: bool
    ) -> Term | None:
        """Recognise a corrected name or a place; these stay whole."""
        folded = spelling.casefold()
        name = self.aliases.get(folded) or self.targets.get(folded)
        if name:
            folded = _folded(words_of(name))
        if folded in self.apart:
            return Term(spelling_key(folded), spelling, category, self.apart[folded])
        is_person = is_given and category == "PER"
        if (
            self.places
            and not is_person
            and (place := place_named(name or spelling, "en" if name else lang))
        ):
            category = category if is_given else "LOC"
            return Term(spelling_key(name or place), spelling, category, name or place)
        return Term(spelling_key(name), spelling, category, name) if name else None


def short_forms(keys: Mapping[str, int]) -> dict[str, str]:
    """Link the mentions of one entity, given how often each name occurs.

    "merkel", "angela merkel" and "chancellor angela merkel" are linked, since each
    ending is always preceded by the same word. All map to the commonest full name.
    """
    preceding = defaultdict(set)
    for key in keys:
        words = key.split(" ")[-_MAX_PLACE_WORDS - 1 :]
        for start in range(1, len(words)):
            preceding[" ".join(words[start:])].add(words[start - 1])
    longer = {
        ending: f"{min(words)} {ending}"
        for ending, words in preceding.items()
        if len(words) == 1
    }
    linked: dict[str, str] = {}
    for ending in longer.keys() - longer.values():
        chain = [ending]
        while chain[-1] in longer:
            chain.append(longer[chain[-1]])
        full_names = [key for key in chain if " " in key and key in keys]
        if full_names:
            linked |= dict.fromkeys(chain, max(full_names, key=keys.__getitem__))
    return {short: full for short, full in sorted(linked.items()) if short != full}


def _alias_groups(aliases: Any) -> list[list[str]]:
    """Read aliases as groups that each begin with the name that is meant."""
    if isinstance(aliases, Mapping):
        aliases = [
            [other, name] if isinstance(other, str) else [name, *_as_list(other)]
            for name, other in aliases.items()
        ]
    return _name_groups(aliases, "aliases")


def _as_list(value: Any) -> list[Any]:
    is_group = isinstance(value, Iterable) and not isinstance(value, str)
    return list(value) if is_group else [value]


def _name_groups(groups: Any, parameter: str) -> list[list[str]]:
    if groups is None:
        return []
    groups = _as_list(groups)
    if groups and all(isinstance(name, str) for name in groups):
        groups = [groups]
    groups = [_as_list(group) for group in groups]
    for group in groups:
        if len(group) < 2 or not all(isinstance(n, str) and words_of(n) for n in group):
            raise ValueError(
                f"{parameter} holds {group!r}; expected groups of two or more names, "
                "such as [('Kiev', 'Kyiv')]."
            )
    return groups
