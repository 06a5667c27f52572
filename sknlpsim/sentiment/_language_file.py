"""Read a language's file of words and rules."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib.resources import files

from sknlpsim.sentiment._phrases import (
    BREAK,
    PUNCTUATION,
    Forms,
    Phrases,
    plain,
    split_words,
)

RULES = (
    *("negation", "negation after", "negation either way", "harmless negation"),
    *("false negation", "and", "contrast", "concession", "excess"),
)
# Words that play a part in a construction, beside any score that they have.
ROLES = (
    *("comparison", "wish", "unreal", "unsurpassed"),
    *("relief", "relief after", "request"),
)
QUESTIONS = ("praise", "complaints", "both sides", "no side")
_SECTIONS = (
    *(*RULES, *ROLES, *QUESTIONS),
    *("scales", "derivations", "negating endings", "vague", "yes or no"),
    *("troubles", "definite", "no answer"),
)
_SCORE = re.compile(r"[-+]?(0?\.\d+|0|1(\.0)?)")
_SHORTEST_PREFIX = 4
_LONGEST_NON_ANSWER = 40
_ANY_LANGUAGE = "emoji"


class Language:
    """A file's entries, ready to be found among a text's words."""

    def __init__(self, lang: str, source: str) -> None:
        self.lang = lang
        self.sections = read_sections(source, f"{lang}.txt")
        self.endings = [*map(plain, self.under("negating endings"))]
        # Prefixes serve better than the stemmer where endings pile up.
        self.forms = Forms(lang, self.under("derivations"), is_stemmed=not self.endings)
        scores = [name for name in self.sections if name not in _SECTIONS]
        # What scores 0 is a rule too: it only stops its words from counting.
        rules = [*RULES, *(name for name in scores if not float(name))]
        self.rules = self._index(*rules, breaks=True)
        self.entries = self._index("troubles", *scores, *rules, breaks=True)
        roles = [(entry, name) for name in ROLES for entry in self.under(name)]
        self.roles = self.forms.index_lists([*roles, *self._scales(1, -1)])
        self.things = self.forms.index_lists(self._scales(0))
        self.definite = frozenset(map(str.lower, self.under("definite")))
        self.questions = self._index(*QUESTIONS)
        self.yes_or_no, self.vague = self._index("yes or no"), self._index("vague")
        words = " ".join(self.under(*self.sections)).split()
        self._prefixes = self.forms.index((w, w[:-1]) for w in words if w[-1] == "*")

    def under(self, *headings: str) -> list[str]:
        """The entries under some headings."""
        return [entry for name in headings for entry in self.sections.get(name, ())]

    def with_endings(self, entry: str) -> str:
        """Make an entry find its other forms, in a language that is not stemmed."""
        last = entry.rpartition(" ")[2]
        is_open = last.isalpha() and len(last) >= _SHORTEST_PREFIX
        return f"{entry}*" if self.endings and is_open else entry

    def prefix_of(self, word: str) -> str:
        """The longest ``prefix*`` that finds a word, if any."""
        return self._prefixes.value_of([word]) or ""

    def negates_itself(self, word: str) -> bool:
        """Whether a word has a negating ending beyond the entry that it matched."""
        rest = plain(word)[len(self.prefix_of(word)) or 2 :]
        return any(ending in rest for ending in self.endings)

    def _index(self, *headings: str, breaks: bool = False) -> Phrases:
        """Give entries their heading's name or score; a later heading wins."""
        entries = [
            (entry, name if name in _SECTIONS else float(name))
            for name in headings
            for entry in self.under(name)
        ]
        return self.forms.index(entries + [(BREAK, BREAK)] * breaks)

    def _scales(self, *signs: int) -> Iterator[tuple[str, tuple[int, int]]]:
        """Give words their scale's number, and 0 for a thing or ±1 for a quality."""
        for number, scale in enumerate(self.under("scales")):
            if scale.count("|") != 2:
                raise ValueError(
                    f"{self.lang}.txt has the scale {scale[:40]!r}; expected things, "
                    "their good words and their bad words, parted by |."
                )
            for sign in signs:
                yield from ((w, (number, sign)) for w in scale.split("|")[sign].split())


@cache
def bundled_sources() -> Mapping[str, str]:
    """The text of each bundled file, by language."""
    folder = files(__package__).joinpath("lexicons")
    texts = {
        f.name.removesuffix(".txt"): f.read_text("utf-8") for f in folder.iterdir()
    }
    emoji = texts.pop(_ANY_LANGUAGE)
    return {lang: f"{text}\n{emoji}" for lang, text in texts.items()}


@lru_cache(maxsize=64)
def language(lang: str, added: str = "") -> Language:
    """Read a language's bundled file, if it has one, and what a user adds."""
    return Language(lang, f"{bundled_sources().get(lang, '')}\n{added}")


def is_no_answer(text: str) -> bool:
    """Whether a text only declines to answer, as "No comment", "N/A" and "-" do."""
    return len(text) <= _LONGEST_NON_ANSWER and _spelling(text) in _non_answers()


@cache
def _non_answers() -> frozenset[str]:
    """Those of all languages, since so few words do not show theirs."""
    files = (read_sections(text, lang) for lang, text in bundled_sources().items())
    return frozenset(["", *(_spelling(e) for own in files for e in own["no answer"])])


def _spelling(text: str) -> str:
    return plain("".join(w for w in split_words(text, "en") if w not in PUNCTUATION))


def read_sections(
    source: str, name: str, *, any_heading: bool = False
) -> dict[str, list[str]]:
    """List the entries under each [heading]; a lexicon's are scores or sections."""
    sections: dict[str, list[str]] = {}
    current = None
    for number, line in enumerate(map(str.strip, source.splitlines()), start=1):
        if not line or line[0] == "#":
            continue
        if line[0] != "[" and current is not None:
            current += filter(None, map(str.strip, line.split(",")))
            continue
        heading = line.strip("[]").strip().lower() if line[0] == "[" else ""
        if not (any_heading or heading in _SECTIONS or _SCORE.fullmatch(heading)):
            raise ValueError(
                f"{name}:{number} is {line[:40]!r}; expected a heading: a score from "
                f"[-1] to [1], or one of {', '.join(_SECTIONS)}."
            )
        current = sections.setdefault(heading, [])
    return sections
