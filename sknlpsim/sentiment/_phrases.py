"""Find listed words and phrases in a text, in whatever form they are written."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, compress, count, product
from typing import Any

import regex

from sknlpsim.text._markup import as_written
from sknlpsim.text._tokens import UNSPACED, normalize_text, stem

BREAK = ","
_FACE = r"[:;]-?[()d](?![a-z0-9])|<3\b(?! ?\w)"
_MARKS = r"[,;:.!?()\n$]| - "
_TOKEN = regex.compile(
    rf"[{UNSPACED}]|[^\W_{UNSPACED}\ufe0f]+|{_FACE}|{_MARKS}"
    r"|[—…。、\p{Sc}\p{Extended_Pictographic}]"
)
_ASCII_TOKEN = re.compile(rf"[a-z0-9]+|{_FACE}|{_MARKS}")
PUNCTUATION = frozenset([*",;:.!?()\n—…。、", " - "])
# It opens with one letter, which `re` can skip to.
_CONTRACTED = re.compile(
    r"n(?: ?' ?t\b|ot\b(?<=\bcannot)|t\b(?:(?<=\b(?:do|is|ca|wo)nt)|(?<=ouldnt)"
    r"|(?<=\b(?:did|was|are|has)nt)|(?<=\b(?:does|were|have)nt)))"
)
_ACCENTS = re.compile("(?<=[a-zе])[\u0300-\u036f]+")
_SPACE_IN_IDEOGRAPHS = re.compile(r"(?<=[\u2e80-\u9fff]) (?=[\u2e80-\u9fff])")
_STRETCH = re.compile(r"([^\W\d])\1{2,}")
_MAX_STRETCHES = 3
_LONGEST_PREFIX = 20
_MAX_REMEMBERED = 50_000
_ANY_WORD = "_"

Run = tuple[str, ...]  # The keys of an entry's words.
Match = tuple[int, int, Any]  # Where an entry starts and ends, and its value.


def split_words(text: str, lang: str) -> list[str]:
    """Split a text into lower-case words, punctuation, emoji and emoticons."""
    text = normalize_text(as_written(text).replace("´", "'").replace("`", "'"))
    text = text.replace("İ", "i").lower()
    if lang == "en":
        text = _CONTRACTED.sub(" not", text)
    return (_ASCII_TOKEN if text.isascii() else _TOKEN).findall(text)


def join_words(words: Sequence[str]) -> str:
    """Put spaces between words, but not between ideographs."""
    return _SPACE_IN_IDEOGRAPHS.sub("", " ".join(words))


class Forms:
    """Gives a word the keys by which entries find it, in one language.

    A key is a stem, and the group of `derivations` that the stemmer took off: "useful"
    finds "usefully" but not "use", while "use" finds both. An entry's ``=word`` finds
    only that form, ``prefix*`` all that begin so, and ``_`` any one word.
    """

    def __init__(
        self, lang: str, derivations: Sequence[str] = (), *, is_stemmed: bool = True
    ) -> None:
        self._lang, self._is_stemmed = lang, is_stemmed
        groups = [plain(group).split() for group in derivations]
        self._tag_of = {end: f"-{group[0]}" for group in groups for end in group}
        self._suffixes = tuple(sorted(self._tag_of, key=len, reverse=True))
        remembered = lru_cache(_MAX_REMEMBERED)
        self.key, self.keys = remembered(self._key), remembered(self._keys)
        self.run = remembered(self._run)

    def index(self, entries: Iterable[tuple[str, Any]]) -> "Phrases":
        """Prepare to find entries, each with its value; a later one wins."""
        return Phrases(self, ((self.run(entry), value) for entry, value in entries))

    def index_lists(self, entries: Iterable[tuple[str, Any]]) -> "Phrases":
        """As `index`, but an entry has the list of all the values that it is given."""
        values = defaultdict[Run, list[Any]](list)
        for entry, value in entries:
            values[self.run(entry)].append(value)
        return Phrases(self, values.items())

    def _key(self, word: str) -> str:
        """What all forms of a word share."""
        if not (word := plain(word))[:1].isalnum():
            return word.replace("-", "")  # The nose of ":-)".
        root = stem([word], self._lang)[0] if self._is_stemmed else word
        if root in ("", word):
            return word
        for singular in word, word.removesuffix("s"), word.removesuffix("es"):
            if singular.endswith(self._suffixes):
                suffix = next(filter(singular.endswith, self._suffixes))
                if not root.endswith(suffix):
                    return root + self._tag_of[suffix]
        return root

    def _keys(self, word: str) -> list[str]:
        """All that find a word, from the most general to the most particular."""
        if word in PUNCTUATION:
            return [BREAK]
        keys = [_ANY_WORD]
        for form in _unstretched(plain(word)):
            key = self.key(form)
            prefixes = accumulate(form[2:_LONGEST_PREFIX], initial=f"*{form[:2]}")
            keys += root_of(key), key, *prefixes, f"={form}"
        return keys

    def _run(self, entry: str) -> Run:
        keys = list[str]()
        for part in entry.split():
            words = [w for w in split_words(part, self._lang) if w not in PUNCTUATION]
            own = [f"={plain(w)}" if part[0] == "=" else self.key(w) for w in words]
            if words and part[-1] == "*":
                own[-1] = f"*{plain(words[-1])}"
            keys += [part] if part == _ANY_WORD or entry == BREAK else own
        return tuple(keys)


class Phrases(dict[str, Any]):
    """Entries to find among words: a trie that grows only where words lead.

    It maps a word to the value of the entry that ends with it and the Phrases that go
    on, or to None. So it costs little to make, and a known word costs one look.
    """

    def __init__(self, forms: Forms, entries: Iterable[tuple[Run, Any]]) -> None:
        self._forms = forms
        self._by_first = defaultdict[str, list[tuple[Run, Any]]](list)
        for run, value in entries:
            if run:
                self._by_first[run[0]].append((run[1:], value))

    def __missing__(self, word: str) -> Any:
        if len(self) > _MAX_REMEMBERED:
            self.clear()
        step, keys = None, self._forms.keys(word)
        if not self._by_first.keys().isdisjoint(keys):
            begun = dict[Run, Any]()
            for key in keys:
                begun.update(self._by_first.get(key, ()))
            value = begun.pop((), None)
            step = value, Phrases(self._forms, begun.items()) if begun else None
        self[word] = step
        return step

    def find(self, words: list[str]) -> list[Match]:
        """List the longest entry at each place."""
        found, end, n_words = [], 0, len(words)
        steps = [*map(self.__getitem__, words)]
        for start in compress(count(), steps):
            if start < end:
                continue
            value, longer = steps[start]
            at = end = start + 1
            while longer is not None and at < n_words and (step := longer[words[at]]):
                longer, at = step[1], at + 1
                if step[0] is not None:
                    value, end = step[0], at
            if value is not None:
                found.append((start, end, value))
        return found

    def value_of(self, words: list[str]) -> Any:
        """The value of the entry that is all of some words, or None."""
        return next((v for a, b, v in self.find(words) if b - a == len(words)), None)


def root_of(key: str) -> str:
    """A key without its derivation."""
    return key.partition("-")[0]


def plain(word: str) -> str:
    """Drop the accents that people often leave out."""
    if word.isascii():
        return word.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word.casefold()))
    return unicodedata.normalize("NFC", bare).replace("ı", "i").replace("œ", "oe")


def _unstretched(word: str) -> list[str]:
    """Spell "goooood" with each long run as one letter, as two, and then as it is."""
    if len(parts := _STRETCH.split(word, _MAX_STRETCHES)) == 1:
        return parts
    choices = [[p, p * 2] if at % 2 else [p] for at, p in enumerate(parts)]
    return [*map("".join, product(*choices)), word]
