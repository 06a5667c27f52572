"""Group news articles in any mix of languages into stories."""

import argparse
import sys
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from sknlpsim.cli._input import name_of, read_input
from sknlpsim.cli._spool import spool
from sknlpsim.cli._state import load_state, saving_state
from sknlpsim.cli._stories import describe, show_stories, stories_of
from sknlpsim.datasets import load_news
from sknlpsim.news import StoryClusterer
from sknlpsim.text import Document, as_documents, read_dates

FIELDS = ("title", "date", "entities")
# About a second's work, and what an article costs beside its text.
_QUIET_CHARACTERS, _CHARACTERS_PER_ARTICLE = 1_000_000, 500
# Each batch indexes the window again, so it should be no smaller than a busy window.
_BATCH_ARTICLES = 30_000
_LEAD_CHARACTERS = 150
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
    model = state["model"].set_params(**given, n_jobs=arguments.n_jobs)
    n_before, names = len(getattr(model, "labels_", ())), dict(state["sources"])
    with spool() as documents, spool() as described:
        dated, n_characters = [], 0
        for document in read_input(arguments, _sample):
            documents.append(document)
            dated.append(_dated(document))
            n_characters += len(document.text) + _CHARACTERS_PER_ARTICLE
        is_long = n_characters > _QUIET_CHARACTERS and sys.stderr.isatty()
        model.set_params(verbose=arguments.verbose or is_long)
        dates, state["day_first"] = read_dates(dated, day_first=state["day_first"])
        del dated
        for rows in _batches(dates, model.window):
            articles = [documents[row].replace(date=dates[row]) for row in rows]
            first_row = len(getattr(model, "labels_", ()))
            (model.partial_fit if first_row else model.fit)(articles)
            names.update(enumerate(map(name_of, articles), first_row))
            for article in articles:
                described.append(describe(article, arguments.csv))
            del articles
        with saving_state(arguments.state, {**state, "sources": names}):
            show_stories(stories_of(model, names, described, n_before), arguments)


def _dated(document: Document) -> Document:
    """Keep what it takes to read an article's date, which may be in its language."""
    lead = f"{document.title or ''} {document.text[:_LEAD_CHARACTERS]}"
    known = {"lang": document.given_lang, "date": document.date}
    return Document(
        lead * isinstance(document.date, str),
        source=name_of(document),
        format="text",
        **known,
    )


def _batches(dates: np.ndarray, window: float | None) -> list[np.ndarray]:
    """Divide a long feed by date, if a window lets the model forget."""
    if window is None or len(dates) <= _BATCH_ARTICLES or np.isnat(dates).all():
        return [np.arange(len(dates))]
    # An article without a date stays beside the dated one before it.
    dated = np.flatnonzero(~np.isnat(dates))
    nearest = np.maximum(np.searchsorted(dated, np.arange(len(dates)), "right") - 1, 0)
    order = np.argsort(dates[dated[nearest]], kind="stable")
    return np.array_split(order, ceil(len(order) / _BATCH_ARTICLES))


def _sample() -> list[Document]:
    return as_documents(load_news().data)
