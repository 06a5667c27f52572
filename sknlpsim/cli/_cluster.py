"""Group news articles in any mix of languages into stories."""

import argparse
import sys
from pathlib import Path
from typing import Any

import numpy as np

from sknlpsim.cli._sources import Source, as_plain, read_sources, rows_named
from sknlpsim.cli._state import load_state, saving_state
from sknlpsim.cli._terminal import one_line, show, show_csv, show_json
from sknlpsim.datasets import load_news
from sknlpsim.news import StoryClusterer
from sknlpsim.news._articles import Article, read_articles
from sknlpsim.text import as_documents

FIELDS = ("title", "date", "entities")
_CSV_COLUMNS = "story names size source date lang strength duplicate_of title text"
# About a second's work.
_QUIET_CHARACTERS = 1_000_000
_TITLE_CHARACTERS = 70
_PARAMETERS = ("n_clusters", "threshold", "time_scale", "window")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    defaults = StoryClusterer()
    # An option that is left out keeps the value that the state has.
    unset: dict[str, Any] = {"default": argparse.SUPPRESS}
    parser.add_argument(
        "--sample", action="store_true", help="use the bundled articles"
    )
    parser.add_argument(
        "--n-clusters",
        type=int,
        metavar="N",
        help="the number of stories, if known",
        **unset,
    )
    parser.add_argument(
        "--threshold",
        type=float,
        help="0.2 gives broad subjects, 0.6 single events "
        f"(default: {defaults.threshold})",
        **unset,
    )
    parser.add_argument(
        "--time-scale",
        type=days,
        metavar="DAYS",
        help="the gap at which two articles' likeness counts for a quarter, or 'none' "
        f"to ignore dates (default: {defaults.time_scale:g})",
        **unset,
    )
    parser.add_argument(
        "--window",
        type=days,
        metavar="DAYS",
        help="close a story that has had nothing new for so long (default: none)",
        **unset,
    )
    parser.add_argument(
        "--state",
        type=Path,
        metavar="FILE",
        help="continue the stories in this file, and save them to it; it is a pickle, "
        "so use only your own",
    )
    parser.add_argument("--n-jobs", type=int, metavar="N", help="processes to use")
    parser.add_argument("--verbose", action="store_true", help="show progress bars")


def days(argument: str) -> float | None:
    """Read a number of days; argparse names this function in its error."""
    return None if argument.lower() == "none" else float(argument)


def run(arguments: argparse.Namespace) -> None:
    """Cluster the articles and print their stories, the largest first."""
    state = load_state(arguments.state)
    given = {key: value for key, value in vars(arguments).items() if key in _PARAMETERS}
    model = state["model"]
    sources = [*map(as_plain, read_sources(arguments, _sample))]
    is_long = sum(len(s.document.text) + 500 for s in sources) > _QUIET_CHARACTERS
    verbose = arguments.verbose or (is_long and sys.stderr.isatty())
    model.set_params(**given, n_jobs=arguments.n_jobs, verbose=verbose)
    n_before = len(getattr(model, "labels_", ()))
    with rows_named(sources):
        articles, state["day_first"] = read_articles(
            [source.document for source in sources], day_first=state["day_first"]
        )
        titles = [*map(_title, articles)]
        (model.partial_fit if n_before else model.fit)(articles)
    names = state["sources"] | dict(enumerate((s.name for s in sources), n_before))
    stories = _stories(model, names, np.unique(model.labels_[n_before:]).tolist())
    for row, (article, title) in enumerate(
        zip(articles, titles, strict=True), n_before
    ):
        stories[model.labels_[row]]["documents"].append(
            {
                "source": names[row],
                "lang": article.lang,
                "title": title,
                "date": _date(article.date),
                "strength": round(float(model.strengths_[row]), 3),
                "duplicate_of": names.get(model.duplicate_of_[row]),
            }
            | (
                {"title": article.title, "text": article.given_text}
                if arguments.csv
                else {}
            )
        )
    with saving_state(arguments.state, {**state, "sources": names}):
        show_all = (
            show_json
            if arguments.json
            else _show_csv
            if arguments.csv
            else _show_stories
        )
        show_all(sorted(stories.values(), key=lambda story: -story["size"]))


def _sample() -> list[Source]:
    records = load_news().data
    documents = as_documents(records)
    return [Source(r["id"], d) for r, d in zip(records, documents, strict=True)]


def _stories(
    model: StoryClusterer, names: dict[int, str], labels: list[int]
) -> dict[int, dict[str, Any]]:
    info = model.get_story_info()
    return {
        story: {
            "story": story,
            "names": info["names"][story],
            "central": names[model.central_documents_[story]],
            "headline": info["headline"][story],
            "size": int(info["size"][story]),
            "first_date": _date(info["first_date"][story]),
            "last_date": _date(info["last_date"][story]),
            "documents": [],
        }
        for story in labels
    }


def _date(date: np.datetime64) -> str | None:
    return None if np.isnat(date) else str(np.datetime_as_string(date, "s", "UTC"))


def _title(article: Article) -> str:
    line = one_line(article.title or article.text.strip().partition("\n")[0])
    return (
        line if len(line) <= _TITLE_CHARACTERS else line[: _TITLE_CHARACTERS - 1] + "…"
    )


def _show_csv(stories: list[dict[str, Any]]) -> None:
    rows = (
        story | document | {"names": ", ".join(story["names"])}
        for story in stories
        for document in story["documents"]
    )
    show_csv(_CSV_COLUMNS.split(), rows)


def _show_stories(stories: list[dict[str, Any]]) -> None:
    alone = [story["documents"][0] for story in stories if story["size"] == 1]
    sections = [(_heading(s), s["documents"]) for s in stories if s["size"] > 1]
    sections += [("On their own", alone)] * bool(alone)
    for index, (heading, documents) in enumerate(sections):
        show(f"\n{heading}" if index else heading)
        width = max(len(document["source"]) for document in documents)
        for document in documents:
            name = one_line(document["source"])
            day = f"{document['date'][:10]}  " if document["date"] else ""
            show(f"  {document['lang']}  {name:{width}}  {day}{document['title']}")


def _heading(story: dict[str, Any]) -> str:
    heading = f"Story {story['story']}: {', '.join(story['names']) or '(no names)'}"
    n_earlier = story["size"] - len(story["documents"])
    return f"{heading} (and {n_earlier} earlier)" if n_earlier else heading
