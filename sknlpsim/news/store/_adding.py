"""Add a run's documents to a state's clusterer, a batch at a time."""

from collections.abc import Sequence
from functools import partial
from itertools import count, islice
from math import ceil
from typing import Any

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.messages import for_caller, holding
from sknlpsim.news.store._identity import REMOVED, Arrivals, cell_of
from sknlpsim.news.store._schema import Database
from sknlpsim.news.store._tables import parameters_of
from sknlpsim.news.stories._clusterer import StoryClusterer
from sknlpsim.news.stories._corrections import Labels, with_labels
from sknlpsim.news.stories._desk import refreshed, without
from sknlpsim.text._documents import Document, name_of
from sknlpsim.text._encoder import SentenceEncoder
from sknlpsim.text._models import MAY_DOWNLOAD

# Each batch indexes the window again, so it should be no smaller than a busy window.
_BATCH_ARTICLES = 30_000
_LEAD_CHARACTERS = 150
# An encoder is known by its vector for this text, up to another machine's rounding.
_PROBE, _ROUNDING = "The ferry left the harbour on Monday.", 0.01


def dated(document: Document) -> Document:
    """Keep what it takes to read an article's date, which may be in its language."""
    lead = f"{document.title or ''} {document.text[:_LEAD_CHARACTERS]}"
    known = {"lang": document.given_lang, "date": document.date}
    source = document.id or name_of(document)
    return Document(
        lead * isinstance(document.date, str), source=source, format="text", **known
    )


def check_encoder(database: Database, name: str, *, was_named: bool) -> None:
    """Load a state's encoder, and require the weights with which the state began."""
    try:
        with holding(MAY_DOWNLOAD, was_named):
            vector = SentenceEncoder(model=name).transform([_PROBE])[0]
    except ValueError as error:
        if was_named:
            raise
        flag = for_caller(f"encoder={name!r}", f"--encoder {name}")
        raise ValueError(
            f"This state needs the encoder {name}, which is not on this machine. If "
            f"you trust it, pass {flag} to download it."
        ) from error
    first = np.array(database.setting("probe", vector))
    allowed = _ROUNDING * np.linalg.norm(first)
    if first.shape != vector.shape or np.linalg.norm(first - vector) > allowed:
        raise ValueError(
            f"The encoder {name} no longer has the weights with which this state "
            "began. Restore them, or begin a new state."
        )
    database.put_settings(probe=first)


def add_documents(
    database: Database,
    model: StoryClusterer,
    numbers: IntArray,
    arrivals: Arrivals,
    documents: Sequence[Document],
    dates: Array,
    labels: Labels,
) -> None:
    """Cluster the arrivals; `numbers` are the articles that the model has so far."""
    outdated = np.flatnonzero(np.isin(numbers, [*arrivals.outdated]))
    left = model._desk.stories[outdated]
    # A new version stays in the story of the old, and so is no news.
    story_of = {
        number: story
        for number, story in zip(numbers[outdated].tolist(), left.tolist(), strict=True)
        if number not in arrivals.strangers
    }
    vouched = {*numbers[model.taught_].tolist()} & story_of.keys()
    if len(outdated):
        model._keep(without(model._desk, outdated))
    new, places = np.array([*arrivals.new.items()]).T
    [arrival] = database.column("SELECT coalesce(max(arrival) + 1, 0) FROM articles")
    column, order = parameters_of(model)["embedding_column"], count(arrival)
    for rows in _batches(dates[places], model.window):
        own, batch = new[rows].tolist(), places[rows].tolist()
        articles = [_for_model(documents[p], dates[p], column) for p in batch]
        known = {row: labels[p] for row, p in enumerate(batch) if p in labels}
        if not model.n_clusters_:
            model.fit(articles, labels=[*map(known.get, range(len(batch)))])
        else:
            stories = {row: story_of[n] for row, n in enumerate(own) if n in story_of}
            model._add(model._read_new(articles), None, known, stories)
        del articles
        model.taught_[-len(own) :] |= [number in vouched for number in own]
        database.update("articles", article=own, arrival=islice(order, len(own)))
    if len(outdated):
        model._keep(refreshed(model._desk, model.merged_into_[left]))


def relabel(
    database: Database, model: StoryClusterer, arrivals: Arrivals, labels: Labels
) -> bool:
    """Apply the labels of articles that came before, if they say anything new."""
    entered = {*arrivals.new.values()}
    own = {arrivals.numbers[p]: x for p, x in labels.items() if p not in entered}
    if not own.keys() - {REMOVED}:
        return False
    numbers = enumerate(database.article_numbers().tolist())
    by_index = {index: own[number] for index, number in numbers if number in own}
    old, new = model._table, with_labels(model._table, by_index)
    is_news = new["named"].keys() != old["named"].keys() or not (
        np.array_equal(new["labels"], old["labels"])
        and np.array_equal(new["taught"], old["taught"])
    )
    if is_news:
        model._correct(partial(with_labels, labels=by_index))
    return is_news


def _for_model(document: Document, date: Any, column: str | None) -> Document:
    """Leave an article no column but its vector, since the model keeps them."""
    if column is None:
        return document.replace(date=date, columns=None)
    if (vector := cell_of(document, column)) is None:
        others = ", ".join(map(repr, document.columns)) or "none"
        raise ValueError(
            f'{name_of(document)} has no "{column}"; its other columns are {others}.'
        )
    return document.replace(date=date, columns={column: vector})


def _batches(dates: Array, window: float | None) -> list[IntArray]:
    """Divide a long feed by date, if a window lets the model forget."""
    if window is None or len(dates) <= _BATCH_ARTICLES or np.isnat(dates).all():
        return [np.arange(len(dates))]
    # An article without a date stays beside the dated one before it.
    known = np.flatnonzero(~np.isnat(dates))
    nearest = np.maximum(np.searchsorted(known, np.arange(len(dates)), "right") - 1, 0)
    order = np.argsort(dates[known[nearest]], kind="stable")
    return np.array_split(order, ceil(len(order) / _BATCH_ARTICLES))
