"""A language's list of common themes, and the small words that tell its nouns.

A file is written as a polarity lexicon is. Its first headings are the cues below. Each
other heading is a theme's English title, and holds the theme's names in the file's
language, a bar, and its other words.
"""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from sknlpsim.sentiment._language_file import read_sections

_CUES = (
    "and",  # A clause may end before these.
    "before nouns",
    "after nouns",
    "before other words",
    "before names",  # "This" often stands before the product's own name.
    "before places",
    "weak words",  # They hint at a theme, but do not show that a pile has it.
    "no themes",
    "who is asked",  # A pattern whose group is the "tenants" of "What do tenants like?"
    "idioms",  # Their words mean something else here.
)


class Listed(NamedTuple):
    """A common theme in one language."""

    names: list[str]  # The first is its title.
    others: list[str]

    @property
    def words(self) -> list[str]:
        """Its names, and then its other words."""
        return self.names + self.others


class ThemeList(NamedTuple):
    """One file. Its parts are empty for a language without one."""

    themes: dict[str, Listed]  # By the English title, which all languages share.
    cues: dict[str, list[str]]
    names: frozenset[str]  # Of all its themes.

    def cue(self, name: str) -> list[str]:
        """The words under one of the file's first headings."""
        return self.cues.get(name, [])


@cache
def theme_list(lang: str) -> ThemeList:
    """Read a language's file once."""
    path = files(__package__).joinpath("lists", f"{lang}.txt")
    source = path.read_text("utf-8") if path.is_file() else ""
    sections = read_sections(source, path.name, any_heading=True)
    themes = {
        name: Listed(*map(_entries, ",".join(entries).split("|")))
        for name, entries in sections.items()
        if name not in _CUES
    }
    cues = {name: sections[name] for name in _CUES if name in sections}
    names = frozenset(name for listed in themes.values() for name in listed.names)
    return ThemeList(themes, cues, names)


def title_of(name: str, languages: Iterable[str]) -> str:
    """What the first of some languages that has a list calls a listed theme."""
    known = (theme_list(lang).themes.get(name) for lang in languages)
    return next((listed.names[0] for listed in known if listed), name)


def _entries(listed: str) -> list[str]:
    return [entry.strip() for entry in listed.split(",")]
