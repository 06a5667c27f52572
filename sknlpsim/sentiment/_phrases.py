"""Find listed words and phrases in a text, in whatever form they are written."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress, count, filterfalse, product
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
_MAX_REMEMBERED = 200_000

# A trie: each key leads to another table, and `_END` to the value of an entry.
Table = dict[str, Any]
_END, _ANY_WORD = "", "_"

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
    """Reduces words to keys, so that all forms of a listed word have the same key.

    A key is a stem, and the group of `derivations` that the stemmer took off: "useful"
    finds "usefully" but not "use", while "use" finds both. An entry's ``=word`` finds
    only that form, and ``prefix*`` all that begin so.
    """

    def __init__(
        self,
        lang: str,
        entries: Sequence[str],
        *,
        derivations: Sequence[str] = (),
        is_stemmed: bool = True,
    ) -> None:
        self.lang, self._is_stemmed = lang, is_stemmed
        marked = [plain(word) for entry in entries for word in entry.split()]
        self._prefixes = {word[:-1] for word in marked if word[-1] == "*"}
        groups = [plain(group).split() for group in derivations]
        self._tag_of = {end: f"-{group[0]}" for group in groups for end in group}
        self._tags = [*dict.fromkeys(self._tag_of.values())]
        self._suffix = re.compile(
            f"(?:{'|'.join(map(re.escape, self._tag_of)) or '(?!)'})$"
        )
        self._exact = {word[1:] for word in marked if word[0] == "="}
        self._exact_forms = defaultdict[str, list[str]](list)
        for word in self._exact:
            self._exact_forms[self._general_key(word)].append(f"={word}")
        self._listed = {self._key(word.strip("=*")) for word in marked}
        self._known: dict[str, str] = {}

    def keys(self, words: list[str]) -> list[str]:
        """Reduce words to what is looked up; punctuation becomes `BREAK`."""
        if len(self._known) > _MAX_REMEMBERED:
            self._known = {}
        known = self._known
        for word in filterfalse(known.__contains__, words):
            known[word] = self._best_key(word)
        return [*map(known.__getitem__, words)]

    def run(self, entry: str) -> tuple[str, ...]:
        """The keys of an entry, in which ``_`` stands for any one word."""
        keys = list[str]()
        for part in entry.split():
            words = map(plain, split_words(part, self.lang))
            key = self._key if part[0] == "=" else self._general_key
            keys += [_ANY_WORD] if part == _ANY_WORD else map(key, words)
        return tuple(key for key in keys if key not in PUNCTUATION)

    def table(self, values: Iterable[tuple[tuple[str, ...], Any]]) -> Table:
        """Index runs of keys with their values; a later one wins."""
        table: Table = {}
        for run, value in values:
            node = table
            for key in run:
                node = node.setdefault(key, {})
            if run:
                node[_END] = value
        return self._widened(_with_wildcards(table))

    def _widened(self, node: Table) -> Table:
        """Let a word's derived and exact forms lead wherever the word itself does."""
        node = {k: v if k == _END else self._widened(v) for k, v in node.items()}
        for general in sorted(node.keys() - {_END}, key=len, reverse=True):
            child = node[general]
            derived = [general + tag for tag in self._tags if general.isalpha()]
            for key in [general, *derived]:
                for form in [key, *self._exact_forms.get(key, ())]:
                    node[form] = _merged(child, node[form]) if form in node else child
        return node

    def _best_key(self, word: str) -> str:
        if word in PUNCTUATION:
            return BREAK
        word = plain(word)
        key = self._key(word)
        if self._is_listed(key):
            return key
        return next(filter(self._is_listed, map(self._key, _unstretched(word))), key)

    def _is_listed(self, key: str) -> bool:
        return key in self._listed or root_of(key) in self._listed

    def _key(self, word: str) -> str:
        return f"={word}" if word in self._exact else self._general_key(word)

    def _general_key(self, word: str) -> str:
        if not word[:1].isalnum():
            return word.replace("-", "")  # The nose of ":-)".
        for length in range(min(len(word), _LONGEST_PREFIX), 1, -1):
            if word[:length] in self._prefixes:
                return f"{word[:length]}*"
        root = stem([word], self.lang)[0] if self._is_stemmed else word
        if root in ("", word):
            return word
        singulars = word, word.removesuffix("s"), word.removesuffix("es")
        for singular in singulars:
            if (found := self._suffix.search(singular)) and not root.endswith(found[0]):
                return root + self._tag_of[found[0]]
        return root


def root_of(key: str) -> str:
    """A key without its derivation."""
    return key.partition("-")[0]


def matches(keys: list[str], table: Table) -> list[Match]:
    """List the longest entry at each place."""
    found, end, n_keys = [], 0, len(keys)
    for start in compress(count(), map(table.__contains__, keys)):
        if start < end:
            continue
        node, at, value = table[keys[start]], start + 1, None
        while node:
            if _END in node:
                end, value = at, node[_END]
            if at == n_keys or keys[at] == BREAK:
                break
            node, at = node.get(keys[at]) or node.get(_ANY_WORD), at + 1
        if value is not None:
            found.append((start, end, value))
    return found


def plain(word: str) -> str:
    """Drop the accents that people often leave out."""
    if word.isascii():
        return word.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word.casefold()))
    return unicodedata.normalize("NFC", bare).replace("ı", "i").replace("œ", "oe")


def _with_wildcards(node: Table) -> Table:
    """Let each word lead wherever any word does, so that a search never turns back."""
    anything = node.get(_ANY_WORD, {})
    return {
        key: child if key == _END else _with_wildcards(_merged(anything, child))
        for key, child in node.items()
    }


def _merged(general: Table, specific: Table) -> Table:
    if general is specific or not general:
        return specific
    shared = (general.keys() & specific.keys()) - {_END}
    return general | specific | {k: _merged(general[k], specific[k]) for k in shared}


def _unstretched(word: str) -> list[str]:
    """Spell "goooood" with each long run as two letters, and as one."""
    parts = _STRETCH.split(word, _MAX_STRETCHES)
    choices = [[p * 2, p] if at % 2 else [p] for at, p in enumerate(parts)]
    return [*map("".join, product(*choices))] if parts[1:] else []
