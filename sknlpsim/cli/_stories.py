"""Print stories, holding the articles of only one at a time."""

import argparse
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from sknlpsim.cli._spool import Spool
from sknlpsim.cli._terminal import one_line, show, show_csv, show_json
from sknlpsim.news import StoryClusterer
from sknlpsim.text import Document

_CSV_COLUMNS = "story names size source date lang strength duplicate_of title text"
_TITLE_CHARACTERS = 70

Story = dict[str, Any]


def describe(article: Document, whole: bool) -> dict[str, Any]:
    """Keep what is printed of an article; a table gets its `whole` title and text."""
    title = article.headline
    shown = {"lang": article.lang, "title": title, "date": _date(article.date)}
    if whole:
        return shown | {"title": title * bool(article.title), "text": article.main_text}
    is_short = len(title) <= _TITLE_CHARACTERS
    return (
        shown if is_short else shown | {"title": title[: _TITLE_CHARACTERS - 1] + "…"}
    )


def stories_of(
    model: StoryClusterer, names: dict[int, str], described: Spool, n_before: int
) -> Iterator[Story]:
    """Yield the stories of the articles from `n_before` on, the largest first."""
    info = model.get_story_info()
    story_of = model.merged_into_[model.labels_[n_before:]]
    stories, sizes = np.unique(story_of, return_counts=True)
    members = np.split(np.argsort(story_of, kind="stable"), np.cumsum(sizes))
    for index in np.argsort(-info["size"][stories], kind="stable"):
        story = int(stories[index])
        yield {
            "story": story,
            "names": info["names"][story],
            "central": names[model.central_documents_[story]],
            "headline": info["headline"][story],
            "size": int(info["size"][story]),
            "first_date": _date(info["first_date"][story]),
            "last_date": _date(info["last_date"][story]),
            "documents": [
                {
                    "source": names[row],
                    **described[row - n_before],
                    "strength": round(float(model.strengths_[row]), 3),
                    "duplicate_of": names.get(model.duplicate_of_[row]),
                }
                for row in (n_before + members[index]).tolist()
            ],
        }


def show_stories(stories: Iterable[Story], arguments: argparse.Namespace) -> None:
    """Print stories in the form that the arguments ask for."""
    if arguments.json:
        show_json(stories)
    elif arguments.csv:
        rows = (
            story | document | {"names": ", ".join(story["names"])}
            for story in stories
            for document in story["documents"]
        )
        show_csv(_CSV_COLUMNS.split(), rows)
    else:
        _show_text(stories)


def _date(date: np.datetime64) -> str | None:
    return None if np.isnat(date) else str(np.datetime_as_string(date, "s", "UTC"))


def _show_text(stories: Iterable[Story]) -> None:
    for index, (heading, documents) in enumerate(_sections(stories)):
        show(f"\n{heading}" if index else heading)
        width = max(len(document["source"]) for document in documents)
        for document in documents:
            name = one_line(document["source"])
            day = f"{document['date'][:10]}  " if document["date"] else ""
            show(f"  {document['lang']}  {name:{width}}  {day}{document['title']}")


def _sections(stories: Iterable[Story]) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    alone = []
    for story in stories:
        if story["size"] == 1:
            alone += story["documents"]
        else:
            yield _heading(story), story["documents"]
    if alone:
        yield "On their own", alone


def _heading(story: Story) -> str:
    heading = f"Story {story['story']}: {', '.join(story['names']) or '(no names)'}"
    n_earlier = story["size"] - len(story["documents"])
    return f"{heading} (and {n_earlier} earlier)" if n_earlier else heading
