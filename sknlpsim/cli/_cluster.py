"""Group news articles in any mix of languages into stories."""

import argparse
import sys
from pathlib import Path

from sknlpsim.cli._corrections import (
    correct,
    follow_table,
    label_of,
    printed_rows,
    show_explanation,
)
from sknlpsim.cli._digest import show_digest
from sknlpsim.cli._input import read_input
from sknlpsim.cli._spool import Spool, spool
from sknlpsim.cli._stories import Story, show_as_csv, show_as_json, show_as_text
from sknlpsim.datasets import load_news
from sknlpsim.news import StoryStore
from sknlpsim.text import Document, as_documents

# About a second's work, and what an article costs beside its text.
_QUIET_CHARACTERS, _CHARACTERS_PER_ARTICLE = 1_000_000, 500
_PARAMETERS = (
    "n_clusters threshold time_scale window headline_lang encoder "
    "embedding_column n_jobs"
)


def run(arguments: argparse.Namespace) -> None:
    """Cluster the articles and print their stories, the largest first."""
    has_input = arguments.files or arguments.sample or not arguments.state
    if not has_input and not arguments.state.exists():
        raise ValueError(f"{arguments.state}: no such state; name files to begin one.")
    if arguments.labels_column and not has_input:
        raise ValueError("--labels-column needs a file that has that column.")
    with spool() as documents:
        is_long = has_input and _read(arguments, documents) and sys.stderr.isatty()
        given = {k: v for k, v in vars(arguments).items() if k in _PARAMETERS.split()}
        verbose = arguments.verbose or is_long
        # The run counts only once it has printed, so one that dies can be repeated.
        with StoryStore(arguments.state, **given, verbose=verbose) as store:
            places = _add(store, documents, arguments) if has_input else None
            touched = correct(store, arguments)
            if arguments.explain:
                show_explanation(store, arguments)
            else:
                _show(store, documents, places, touched, arguments)
            sys.stdout.flush()


def _read(arguments: argparse.Namespace, documents: Spool) -> bool:
    """Read all the input before the state is locked; say whether there is much."""
    state = arguments.state and arguments.state.resolve()
    if any(Path(name).resolve() == state for name in arguments.files):
        raise ValueError(f"{arguments.state} is the state, and cannot be input too.")
    own = [f"{state}{end}" for end in ("", "-journal", ".migrating") if state]
    n_characters = 0
    for document in read_input(
        arguments, _sample, True, may_be_empty=bool(state), exclude=own
    ):
        documents.append(document)
        n_characters += len(document.text) + _CHARACTERS_PER_ARTICLE
    return n_characters > _QUIET_CHARACTERS


def _add(
    store: StoryStore, documents: Spool, arguments: argparse.Namespace
) -> dict[int, int]:
    """Cluster the input; give each of its articles' place in `documents`, by number."""
    if not (column := arguments.labels_column):
        return {n: place for place, n in enumerate(store.add(documents).tolist())}
    labels = [label_of(document, column) for document in documents]
    if arguments.state and (printed := printed_rows(store, documents)):
        edited = {number: labels[place] for number, place in printed.items()}
        follow_table(store, edited, has_numbers=column.casefold() == "story")
        return printed
    numbers = store.add(documents, labels=labels).tolist()
    return {number: place for place, number in enumerate(numbers)}


def _show(
    store: StoryStore,
    documents: Spool,
    places: dict[int, int] | None,
    touched: set[int],
    arguments: argparse.Namespace,
) -> None:
    """Print the stories of the input and of corrections, or else the open ones."""
    is_whole = arguments.html or (places is None and not touched)

    def with_articles(story: Story) -> Story:
        articles = store.articles(story["story"])
        own = [article for article in articles if article["article"] in (places or ())]
        if arguments.csv and places:
            for article in own:
                document = documents[places[article["article"]]]
                article |= {"text": document.main_text, "columns": document.columns}
                article["title"] *= bool(document.title)
        is_open = story["status"] != "closed"
        has_all = story["story"] in touched or (is_whole and (own or is_open))
        return story | {"documents": articles if has_all else own}

    found = (
        story
        for story in store.stories()
        if places or story["status"] != "closed" or story["story"] in touched
    )
    stories = (story for story in map(with_articles, found) if story["documents"])
    if arguments.html:
        show_digest(stories)
    elif arguments.json:
        show_as_json(stories)
    elif arguments.csv:
        show_as_csv(stories, {name: 0 for d in documents for name in d.columns})
    else:
        show_as_text(stories)


def _sample() -> list[Document]:
    return as_documents(load_news().data)
