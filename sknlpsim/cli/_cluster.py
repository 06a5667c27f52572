"""Group news articles in any mix of languages into stories."""

import argparse
import json
import sys
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from sknlpsim.cli._digest import show_digest
from sknlpsim.cli._encoder import add_encoder_option
from sknlpsim.cli._input import cell_of, name_of, no_column, read_input
from sknlpsim.cli._meaning import embedding_column, set_meaning
from sknlpsim.cli._spool import Spool, spool
from sknlpsim.cli._stories import show_as_csv, show_as_json, show_as_text
from sknlpsim.cli._terminal import report
from sknlpsim.cli.state._file import open_state
from sknlpsim.cli.state._parts import digest_of
from sknlpsim.cli.state._tables import Record, State, iso_date
from sknlpsim.datasets import load_news
from sknlpsim.news import StoryClusterer
from sknlpsim.text import Document, as_documents, read_dates

FIELDS = ("title", "date", "entities")
HAS_PAGE = True
# About a second's work, and what an article costs beside its text.
_QUIET_CHARACTERS, _CHARACTERS_PER_ARTICLE = 1_000_000, 500
# Each batch indexes the window again, so it should be no smaller than a busy window.
_BATCH_ARTICLES = 30_000
_LEAD_CHARACTERS = 150
_URL_COLUMNS = "url", "link"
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
        help="the number of stories, if known; it holds for this run only",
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
        help="continue the stories in this file, and save them to it; without input, "
        "list its open stories",
    )
    add_encoder_option(parser)
    parser.add_argument(
        "--embedding-column",
        metavar="NAME",
        help="a column that holds a vector for each article, in place of --encoder",
    )
    parser.add_argument("--n-jobs", type=int, metavar="N", help="processes to use")
    parser.add_argument("--verbose", action="store_true", help="show progress bars")


def days(argument: str) -> float | None:
    """Read a number of days; argparse names this function in its error."""
    return None if argument.lower() == "none" else float(argument)


def run(arguments: argparse.Namespace) -> None:
    """Cluster the articles and print their stories, the largest first."""
    has_input = arguments.files or arguments.sample
    if arguments.state and not has_input and not arguments.state.exists():
        raise ValueError(f"{arguments.state}: no such state; name files to begin one.")
    with open_state(arguments.state) as state, spool() as documents:
        if state.is_new and arguments.state:
            report("note", f"a new state begins in {arguments.state}.")
        set_meaning(state, arguments)
        given = {k: v for k, v in vars(arguments).items() if k in _PARAMETERS}
        is_changed = any(getattr(state.model, k) != v for k, v in given.items())
        state.model.set_params(**given)
        n_earlier = state.n_articles
        places = None
        if has_input or not arguments.state:
            places = _add(state, documents, arguments)
        # Articles that all came before are a run that is repeated, and change nothing.
        if state.n_articles > n_earlier or places == {}:
            state.save(n_earlier)
        elif is_changed or state.is_new:
            state.save_model()
        _show(state, documents, places, arguments)


def _add(
    state: State, documents: Spool, arguments: argparse.Namespace
) -> dict[int, int]:
    """Cluster the input; give each of its articles' place in `documents`, by number."""
    new: dict[str, int] = {}  # The place of each article that the state lacks.
    places, dated, n_characters = {}, [], 0
    read = read_input(arguments, _sample, True, may_be_empty=bool(arguments.state))
    for place, document in enumerate(read):
        documents.append(document)
        key = _fingerprint(document) if arguments.state else str(place)
        if (number := state.find(key)) is not None:
            places[number] = place
        elif new.setdefault(key, place) == place:
            dated.append(_dated(document))
            n_characters += len(document.text) + _CHARACTERS_PER_ARTICLE
    is_long = n_characters > _QUIET_CHARACTERS and sys.stderr.isatty()
    model = state.model.set_params(
        n_jobs=arguments.n_jobs, verbose=arguments.verbose or is_long
    )
    dates, state.day_first = read_dates(dated, day_first=state.day_first)
    keys, dated, column = [*new], [], embedding_column(model)
    for rows in _batches(dates, model.window) if keys else ():
        first, own = state.n_articles, [keys[row] for row in rows]
        articles = [
            documents[new[key]].replace(date=date)
            for key, date in zip(own, dates[rows], strict=True)
        ]
        urls = [str(cell_of(a, *_URL_COLUMNS) or "").strip() or None for a in articles]
        articles = [_with_vector(article, column) for article in articles]
        (model.partial_fit if first else model.fit)(articles)
        for index, (key, article) in enumerate(zip(own, articles, strict=True)):
            places[first + index] = new[key]
            state.add_article(
                article=first + index,
                source=name_of(article),
                url=urls[index],
                title=article.headline,
                lang=article.lang,
                date=iso_date(article.date),
                fingerprint=key,
            )
        del articles
    return places


def _show(
    state: State,
    documents: Spool,
    places: dict[int, int] | None,
    arguments: argparse.Namespace,
) -> None:
    """Print the input's stories with its articles, or else the open ones with all."""
    model, is_whole = state.model, places is None or arguments.html
    touched = {*model.merged_into_[model.labels_[[*places]]].tolist()} if places else ()

    def articles_of(story: int) -> list[Record]:
        articles = state.articles_of(story)
        if places is None or is_whole:
            return articles
        articles = [article for article in articles if article["article"] in places]
        for article in articles if arguments.csv else ():
            document = documents[places[article["article"]]]
            article |= {"text": document.main_text, "columns": document.columns}
            article["title"] *= bool(document.title)
        return articles

    stories = (
        story | {"documents": articles_of(story["story"])}
        for story in state.stories()
        if story["story"] in touched or (is_whole and story["status"] != "closed")
    )
    if arguments.html:
        show_digest(stories)
    elif arguments.json:
        show_as_json(stories)
    elif arguments.csv:
        read = sorted((places or {}).values())
        show_as_csv(
            stories, {name: 0 for place in read for name in documents[place].columns}
        )
    else:
        show_as_text(stories)


def _fingerprint(document: Document) -> str:
    known = json.dumps([name_of(document), document.title or "", document.text])
    return digest_of(known.encode())


def _with_vector(document: Document, column: str | None) -> Document:
    """Leave an article no column but its vector, since the model keeps them."""
    if column is None:
        return document.replace(columns=None)
    if (vector := cell_of(document, column)) is None:
        raise no_column(name_of(document), column, document)
    return document.replace(columns={column: vector})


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
