"""Read the themes that a user names, and those given to some reviews."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import chain
from typing import Any

from sknlpsim._core.checks import is_collection, is_missing, unexpected
from sknlpsim.summarization.clauses._index import ThemeIndex
from sknlpsim.summarization.themes._choice import Themes
from sknlpsim.summarization.themes._pile import Pile
from sknlpsim.text._tokens import normalize_text

_REFUTING = 3  # So many reviews, or half of a theme's.

Labels = dict[int, list[str]]  # By the index of each review that was read.


def read_themes(themes: Any) -> list[str] | dict[str, list[str]] | None:
    """Check `themes`."""
    if themes is None:
        return None
    is_mapping = isinstance(themes, Mapping)
    names = read_words([*themes] if is_mapping else themes, "themes")
    if not names:
        raise ValueError("themes is empty; name some, or pass None to discover them.")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"themes holds {repeated[0]!r} twice.")
    if is_mapping:
        return {name: read_words(themes[name], f"themes[{name!r}]") for name in themes}
    return names


def read_words(values: Any, name: str) -> list[str]:
    """Check a collection of words, which errors call `name`."""
    if isinstance(values, set | frozenset):
        values = sorted(values, key=str)
    if not is_collection(values):
        raise unexpected(name, values, "a list of words")
    for index, value in enumerate(values := list(values)):
        if not isinstance(value, str) or not value.strip():
            raise unexpected(f"{name}[{index}]", value, "a word")
    return [*map(str, values)]


def read_labels(labels: Any, n_reviews: int) -> Labels:
    """Check `labels`; a string alone is one theme."""
    if labels is None:
        return {}
    if (
        not is_collection(labels)
        or hasattr(labels, "columns")
        or isinstance(labels, dict)
    ):
        raise unexpected("labels", labels, "a list of themes, or None, for each review")
    if len(rows := list(labels)) != n_reviews:
        raise ValueError(
            f"labels has {len(rows)} entries, but X has {n_reviews} reviews. Give None "
            "for each review that was not read."
        )
    read = Labels()
    for index, row in enumerate(rows):
        if isinstance(row, set | frozenset):
            row = sorted(row, key=str)
        if is_collection(row):
            read[index] = [*row]
        elif not is_missing(row):
            read[index] = [row]
        for name in read.get(index, ()):
            if not isinstance(name, str) or not name.strip():
                expected = "the names of themes, or None if the review was not read"
                raise unexpected(f"labels[{index}]", row, expected)
    return read


def respelled(labels: Labels, titles: list[str]) -> Labels:
    """Make "Price " the theme "price": as a title has it, or as it is first written."""
    spellings = {_key(title): title for title in reversed(titles)}
    return {
        index: [
            name
            if name in titles
            else spellings.setdefault(_key(name), " ".join(name.split()))
            for name in names
        ]
        for index, names in labels.items()
    }


def unrefuted(pile: Pile, themes: Themes, labels: Labels, ignored: list[str]) -> Themes:
    """Drop each discovered theme that no label names, though its reviews were read."""
    speakers, named = defaultdict[str, set[int]](set), {*chain(*labels.values())}
    hits = ThemeIndex(themes, ignored).hits(pile.clauses)
    for clause, own in zip(pile.clauses, hits, strict=True):
        for hit in own:
            speakers[hit.theme].add(clause.document)
    return {
        title: words
        for title, words in themes.items()
        if title in named
        or len(speakers[title] & labels.keys())
        < min(_REFUTING, len(speakers[title]) / 2)
    }


def _key(name: str) -> str:
    return " ".join(normalize_text(name).casefold().split())
