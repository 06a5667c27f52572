"""Read a language's file of words and rules."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files

from sknlpsim.sentiment._phrases import (
    BREAK,
    PUNCTUATION,
    Forms,
    Table,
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
    *("troubles", "no answer"),
)
_SCORE = re.compile(r"[-+]?(0?\.\d+|0|1(\.0)?)")
_SHORTEST_PREFIX = 4
_LONGEST_NON_ANSWER = 40
_ANY_LANGUAGE = "emoji"

# A role's name, or a scale's number with 0 for its thing, 1 for the good end, or -1.
Role = str | tuple[int, int]


class Language:
    """A file's entries, as tables in which to look up the keys of words."""

    def __init__(self, lang: str, source: str) -> None:
        self.lang = lang
        self.sections = read_sections(source, f"{lang}.txt")
        self._endings = [*map(plain, self.sections.get("negating endings", ()))]
        self._forms = self.forms([e for part in self.sections.values() for e in part])
        self.keys = self._forms.keys
        scores = [name for name in self.sections if name not in _SECTIONS]
        # What scores 0 is a rule too: it only stops its words from counting.
        rules = [*RULES, *(name for name in scores if not float(name))]
        self.rules = self._table(rules)
        self.entries = self._table(["troubles", *scores, *rules])
        for table in self.rules, self.entries:
            table |= self._forms.table([((BREAK,), BREAK)])
        self.roles = self._roles()
        self.questions = self._table(list(QUESTIONS))
        self.yes_or_no = self._table(["yes or no"])
        self.vague = self._table(["vague"])

    def words(self, text: str) -> list[str]:
        """Split a text into what has a key."""
        return split_words(text, self.lang)

    def forms(self, entries: list[str]) -> Forms:
        """Prepare to find other entries in this language."""
        return Forms(
            self.lang,
            entries,
            derivations=self.sections.get("derivations", ()),
            # Prefixes serve better than the stemmer where endings pile up.
            is_stemmed=not self._endings,
        )

    def with_endings(self, entry: str) -> str:
        """Make an entry find its other forms, in a language that is not stemmed."""
        last = entry.rpartition(" ")[2]
        is_open = last.isalpha() and len(last) >= _SHORTEST_PREFIX
        return f"{entry}*" if self._endings and is_open else entry

    def negates_itself(self, word: str, key: str) -> bool:
        """Whether a word has a negating ending beyond the entry that it matched."""
        if not self._endings:
            return False
        rest = plain(word)[len(key) - 1 if key[-1] == "*" else 2 :]
        return any(ending in rest for ending in self._endings)

    def _table(self, names: list[str]) -> Table:
        """Index the entries of some sections; a later section wins."""
        return self._forms.table(
            (self._forms.run(entry), name if name in _SECTIONS else float(name))
            for name in names
            for entry in self.sections.get(name, ())
        )

    def _roles(self) -> Table:
        roles = defaultdict[tuple[str, ...], list[Role]](list)
        for name in ROLES:
            for entry in self.sections.get(name, ()):
                roles[self._forms.run(entry)].append(name)
        for number, scale in enumerate(self.sections.get("scales", ())):
            if scale.count("|") != 2:
                raise ValueError(
                    f"{self.lang}.txt has the scale {scale[:40]!r}; expected things, "
                    "their good words and their bad words, parted by |."
                )
            for sign, words in zip((0, 1, -1), scale.split("|"), strict=True):
                for word in words.split():
                    roles[self._forms.run(word)].append((number, sign))
        return self._forms.table(roles.items())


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
    if len(text) > _LONGEST_NON_ANSWER:
        return False
    return _spelling(text) in _non_answers()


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
