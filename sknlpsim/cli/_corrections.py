"""Correct and explain stories from a shell: by options, or by an edited table."""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import filterfalse
from typing import Any
from unicodedata import normalize

from sknlpsim.cli._input import cell_of, name_of, no_column
from sknlpsim.cli._terminal import one_line, show, show_csv, show_json
from sknlpsim.news import StoryStore
from sknlpsim.text import Document

_NEW = "new"
_NO_LABEL = "", "-", "na", "n/a", "#n/a", "nan", "null", "none"  # As programs write it.


def correct(store: StoryStore, arguments: argparse.Namespace) -> set[int]:
    """Apply the options, and give the stories that they have changed."""
    if not (arguments.merge or arguments.move or arguments.remove):
        return set()
    before = _stories_by_article(store) if not arguments.files else None
    for pair in arguments.merge:
        store.merge(*map(_story, pair))
    for source, story in arguments.move:
        store.move(_article(source), None if story.lower() == _NEW else _story(story))
    if arguments.remove:
        store.remove([_article(source) for source in arguments.remove])
    changes = (before or {}).items() ^ _stories_by_article(store).items()
    return {story for _, story in changes} if before else set()


def show_explanation(store: StoryStore, arguments: argparse.Namespace) -> None:
    """Print what the two articles of --explain share."""
    shares = store.explain(*map(_article, arguments.explain))
    rows = [{"term": term, "share": round(share, 3)} for term, share in shares.items()]
    if arguments.json:
        show_json(rows)
    elif arguments.csv:
        show_csv(["term", "share"], rows)
    else:
        lines = [f"{share:4.0%}  {one_line(term)}" for term, share in shares.items()]
        show("\n".join(lines) or "They share no name, word or number.")


def label_of(document: Document, column: str) -> str | None:
    """Read a label as people type it, in any letter case."""
    if (cell := cell_of(document, column)) is None:
        raise no_column(name_of(document), column, document)
    label = one_line(normalize("NFKC", str(cell))).casefold()
    return None if label in _NO_LABEL else label


def printed_rows(store: StoryStore, documents: Sequence[Document]) -> dict[int, int]:
    """Give each article's place in a table that --csv has printed, if this is one."""
    if not (store.path and store.path.exists() and documents):
        return {}
    if None in (cell_of(documents[0], name) for name in ("source", "story")):
        return {}
    known: dict[str, list[dict[str, Any]]] = {}
    for article in store.articles():
        known.setdefault(article["source"], []).append(article)
    places, strangers = {}, []
    for place, document in enumerate(documents):
        source = str(cell_of(document, "source") or "")
        # An apostrophe keeps a cell from being a formula, and a file's name may recur.
        own = known.get(source) or known.get(source.removeprefix("'")) or []
        title = document.headline.removeprefix("'")
        if own := [a for a in own if a["title"] == title] or own:
            places[own[-1]["article"]] = place
        else:
            strangers.append(f"{document.source}: the state has no article {source!r}")
    if places and strangers:
        raise ValueError(f"{strangers[0]}. Add new articles in a run of their own.")
    return places


def follow_table(
    store: StoryStore, labels: dict[int, str | None], *, has_numbers: bool
) -> None:
    """Move the articles whose story was edited: to its number, or else to a new one."""
    stories = _stories_by_article(store)
    numbered = cache(partial(_numbered_story, store))
    # By a story's number, a word of the user's, or for "new" the article itself.
    groups: dict[int | str | tuple[int], list[int]] = {}
    for article, label in labels.items():
        if label is not None:
            story = numbered(label) if has_numbers else label
            if story != stories[article]:
                own = (article,) if label == _NEW else story
                groups.setdefault(own, []).append(article)

    def empties_a_target(key: Any) -> bool:
        leaving = Counter(stories[article] for article in groups[key])
        return any(s in groups and n == sizes[s] for s, n in leaving.items())

    # A story that is emptied becomes part of another, so it must first gain its own.
    while groups:
        sizes = Counter(stories.values())
        if (key := next(filterfalse(empties_a_target, groups), None)) is None:
            break
        store.move(groups.pop(key), key if isinstance(key, int) else None)
        stories = _stories_by_article(store)
    for articles in groups.values():  # These stories only swap their numbers.
        store.move(articles)


def _numbered_story(store: StoryStore, label: str) -> int | str:
    """Give today's story for a number, which a table may write as 3.0, or the label."""
    if number := re.fullmatch(r"(\d{1,9})(?:[.,]0+)?", label):
        with suppress(ValueError, IndexError):
            return store.articles(int(number[1]))[0]["story"]
    return label


def _stories_by_article(store: StoryStore) -> dict[int, int]:
    return {article["article"]: article["story"] for article in store.articles()}


def _story(argument: str) -> int:
    if not argument.isdecimal():
        raise ValueError(f"{argument!r} is no story's number.")
    return int(argument)


def _article(argument: str) -> int | str:
    return int(argument[1:]) if re.fullmatch(r"#\d+", argument) else argument
