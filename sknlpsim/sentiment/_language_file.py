"""Read a language's file of words and rules, and find its entries in a text."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from itertools import compress, count, filterfalse
from typing import Any

import regex

from sknlpsim.text._markup import as_written
from sknlpsim.text._tokens import UNSPACED, normalize_text, stem

RULES = (
    *("negation", "negation after", "negation either way", "false negation"),
    *("and", "contrast", "concession", "excess"),
)
QUESTIONS = ("praise", "complaints", "both sides", "no side")
_SECTIONS = (*RULES, *QUESTIONS, "negating endings", "vague")

BREAK = ","
_TOKEN = regex.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+|[,;:.!?()—…。、\n]| - ")
_ASCII_TOKEN = re.compile(r"[a-z0-9]+|[,;:.!?()\n]| - ")
# It opens with one letter, which `re` can skip to.
_CONTRACTED = re.compile(
    r"n(?: ?'t\b|ot\b(?<=\bcannot)|t\b(?:(?<=\b(?:do|is|ca|wo)nt)|(?<=ouldnt)"
    r"|(?<=\b(?:did|was|are|has)nt)|(?<=\b(?:does|were|have)nt)))"
)
_ACCENTS = re.compile("(?<=[a-zе])[\u0300-\u036f]+")
_MAX_REMEMBERED = 200_000

# A trie: each key leads to another table, and `_END` to the value of an entry.
Table = dict[str, Any]
_END = ""


class Language:
    """A file's entries, as runs of keys; a key stands for all forms of a word."""

    def __init__(self, lang: str, source: str) -> None:
        self.lang = lang
        self.sections = _sections(source, lang)
        entries = [entry for listed in self.sections.values() for entry in listed]
        marked = [_plain(word) for entry in entries for word in entry.split()]
        self._exact = {word[1:] for word in marked if word[0] == "="}
        self._prefixes = {word[:-1] for word in marked if word[-1] == "*"}
        self._endings = [_plain(e) for e in self.sections.get("negating endings", ())]
        self._keys: dict[str, str] = {}
        scores = [name for name in self.sections if name not in _SECTIONS]
        # What scores 0 is a rule too: it only stops its words from counting.
        rules = [*RULES, *(name for name in scores if not float(name))]
        self.rules, self.entries = self._table(rules), self._table([*scores, *rules])
        self.rules[BREAK] = self.entries[BREAK] = {_END: BREAK}
        self.questions = self._table(list(QUESTIONS))
        self.vague = {
            key for e in self.sections.get("vague", ()) for key in self._run(e)
        }

    def words(self, text: str) -> list[str]:
        """Split a text into lower-case words, with `BREAK` for its punctuation."""
        text = normalize_text(as_written(text).replace("´", "'").replace("`", "'"))
        text = text.replace("İ", "i").lower()
        if self.lang == "en":
            text = _CONTRACTED.sub(" not", text)
        return (_ASCII_TOKEN if text.isascii() else _TOKEN).findall(text)

    def keys(self, words: list[str]) -> list[str]:
        """Reduce words to what is looked up."""
        if len(self._keys) > _MAX_REMEMBERED:
            self._keys = {}
        known = self._keys
        for word in filterfalse(known.__contains__, words):
            known[word] = self._key(word)
        return [*map(known.__getitem__, words)]

    def negates_itself(self, word: str, key: str) -> bool:
        """Whether a word has a negating ending beyond the entry that it matched."""
        if not self._endings:
            return False
        rest = _plain(word)[len(key) - 1 if key[-1] == "*" else 2 :]
        return any(ending in rest for ending in self._endings)

    def _key(self, word: str) -> str:
        if not word[0].isalnum():
            return BREAK
        word = _plain(word)
        if word in self._exact:
            return f"={word}"
        for length in range(min(len(word), 20), 1, -1):
            if word[:length] in self._prefixes:
                return f"{word[:length]}*"
        # Prefixes serve better than the stemmer where endings pile up.
        return word if self._endings else stem([word], self.lang)[0] or word

    def _run(self, entry: str) -> tuple[str, ...]:
        return tuple(self.keys(self.words(entry)))

    def _table(self, names: list[str]) -> Table:
        """Index the entries of some sections; a later section wins."""
        table: Table = {}
        for name in names:
            for run in filter(None, map(self._run, self.sections.get(name, ()))):
                node = table
                for key in run:
                    node = node.setdefault(key, {})
                node[_END] = name if name in _SECTIONS else float(name)
        return table


def matches(keys: list[str], table: Table) -> list[tuple[int, int, Any]]:
    """List the start, end and value of the longest entry at each place."""
    found, end, n_keys = [], 0, len(keys)
    for start in compress(count(), map(table.__contains__, keys)):
        if start < end:
            continue
        node, at, value = table, start, None
        while at < n_keys and keys[at] in node:
            node, at = node[keys[at]], at + 1
            if _END in node:
                end, value = at, node[_END]
        if value is not None:
            found.append((start, end, value))
    return found


@cache
def bundled_sources() -> Mapping[str, str]:
    """The text of each bundled file, by language."""
    folder = files(__package__).joinpath("lexicons")
    return {f.name.removesuffix(".txt"): f.read_text("utf-8") for f in folder.iterdir()}


@lru_cache(maxsize=64)
def language(lang: str, source: str) -> Language:
    """Read a file once."""
    return Language(lang, source)


def _plain(word: str) -> str:
    """Drop the accents that people often leave out."""
    if word.isascii():
        return word
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word.casefold()))
    return unicodedata.normalize("NFC", bare).replace("ı", "i").replace("œ", "oe")


def _sections(source: str, lang: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    current = None
    for number, line in enumerate(map(str.strip, source.splitlines()), start=1):
        if not line or line[0] == "#":
            continue
        name = line.strip("[]").strip().lower()
        if line[0] == "[" and (
            name in _SECTIONS or re.fullmatch(r"[-+]?(0?\.\d+|0|1(\.0)?)", name)
        ):
            current = sections.setdefault(name, [])
        elif line[0] == "[" or current is None:
            raise ValueError(
                f"{lang}.txt:{number} is {line[:40]!r}; expected a heading: a score "
                f"from [-1] to [1], or one of {', '.join(_SECTIONS)}."
            )
        else:
            current += filter(None, map(str.strip, line.split(",")))
    return sections
