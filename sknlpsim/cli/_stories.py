"""Print stories as text, JSON or CSV, holding the articles of only one at a time."""

from collections.abc import Iterable, Iterator
from typing import Any

from sknlpsim.cli._terminal import one_line, show, show_csv, show_json

_STORY_KEYS = (
    "story names central headline size first_date last_date status added merged"
)
_ARTICLE_KEYS = "source lang title date url strength duplicate_of"
_CSV_COLUMNS = "story names size source date lang strength duplicate_of title text"
_CSV_COLUMNS += " headline status added merged url"
_TITLE_CHARACTERS = 70

Story = dict[str, Any]  # A row of the state's stories, with its "documents".


def show_as_json(stories: Iterable[Story]) -> None:
    """Print a list of stories."""
    show_json(
        {key: story[key] for key in _STORY_KEYS.split()}
        | {"documents": [*map(_brief, story["documents"])]}
        for story in stories
    )


def show_as_csv(stories: Iterable[Story], others: Iterable[str]) -> None:
    """Print a row for each article, with the `others` of its input's columns."""
    ours = _CSV_COLUMNS.split()
    is_printed = {"story", "source", "strength"} <= {*others}  # Ours, given back.
    headed = {
        f"input_{name}" if name.casefold() in ours else name: name
        for name in others
        if name.casefold() != "url" and not (is_printed and name in ours)
    }
    rows = (
        story
        | {"text": ""}
        | document
        | {"names": ", ".join(story["names"]), "duplicate_of": document["original"]}
        | {"merged": ", ".join(map(str, story["merged"]))}
        | {head: document.get("columns", {}).get(name) for head, name in headed.items()}
        for story in stories
        for document in story["documents"]
    )
    show_csv([*ours, *headed], rows)


def show_as_text(stories: Iterable[Story]) -> None:
    """Print each story above its articles, and those of one article together."""
    for index, (heading, lines) in enumerate(_sections(stories)):
        show(f"\n{heading}" if index else heading)
        width = max(len(document["source"]) for _, document in lines)
        for prefix, document in lines:
            name = one_line(document["source"])
            day = f"{document['date'][:10]}  " if document["date"] else ""
            title = _brief(document)["title"] or ""
            show(f"  {prefix}{document['lang'] or '  '}  {name:{width}}  {day}{title}")


def _brief(document: dict[str, Any]) -> dict[str, Any]:
    title = document["title"]
    if title and len(title) > _TITLE_CHARACTERS:
        title = title[: _TITLE_CHARACTERS - 1] + "…"
    shown = document | {"title": title, "duplicate_of": document["original"]}
    return {key: shown[key] for key in _ARTICLE_KEYS.split()}


def _sections(stories: Iterable[Story]) -> Iterator[tuple[str, list[tuple[str, Any]]]]:
    alone = []
    for story in stories:
        if story["size"] == 1:
            prefix = f"Story {story['story']} ({story['status']})  "
            alone.append((prefix, story["documents"][0]))
        else:
            yield _heading(story), [("", document) for document in story["documents"]]
    if alone:
        yield "On their own", alone


def _heading(story: Story) -> str:
    facts = f"{story['status']}, {story['added']:,} added, {story['size']:,} in all"
    if story["merged"]:
        facts += f", absorbed {', '.join(map(str, story['merged']))}"
    names = one_line(", ".join(story["names"])) or "(no names)"
    return f"Story {story['story']}: {names} ({facts})\n{one_line(story['headline'])}"
