"""Make a clusterer of a state's tables.

The tables hold all that is known. The table `model` only saves time: it holds the
fitted steps, which can be made again from the window's texts.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection as Database
from typing import Any

import numpy as np

from sknlpsim._core.arrays import IntArray
from sknlpsim.news.features._embeddings import EmbeddingVectorizer
from sknlpsim.news.features._union import SourceUnion, default_sources
from sknlpsim.news.store._parts import digest_of, read_parts
from sknlpsim.news.store._schema import (
    Record,
    as_moments,
    read_settings,
)
from sknlpsim.news.stories._clusterer import StoryClusterer
from sknlpsim.news.stories._desk import unread
from sknlpsim.news.stories._graph import Graph
from sknlpsim.news.stories._link import read_link
from sknlpsim.news.stories._table import StoryTable, empty_table
from sknlpsim.text._encoder import encoder_name

# What a state keeps of a clusterer's parameters, beside its `embedding_column`.
PARAMETERS = "threshold", "time_scale", "window", "headline_lang", "encoder", "link"
LASTING = "day_first", "boilerplate", "languages"


@contextmanager
def damage_reported(name: str) -> Iterator[None]:
    """Take whatever goes wrong while a state is read for damage."""
    try:
        yield
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
    ) as error:
        raise ValueError(f"{name} is damaged: {error}") from None


def new_model(parameters: Record) -> StoryClusterer:
    """Make the clusterer that a state's parameters describe, without articles."""
    own = {name: value for name, value in parameters.items() if name in PARAMETERS}
    if column := parameters.get("embedding_column"):
        meaning = {"meaning": EmbeddingVectorizer(source=column)}
        own["vectorizer"] = SourceUnion(default_sources() | meaning)
    return StoryClusterer(**own)._start()


def parameters_of(model: StoryClusterer) -> Record:
    """Undo `new_model`."""
    known = model.get_params()
    column = {"embedding_column": known.get("vectorizer__meaning__source")}
    return {name: known[name] for name in PARAMETERS} | column


def article_numbers(database: Database) -> IntArray:
    """List the number of each of the model's articles."""
    rows = database.execute("SELECT article FROM articles ORDER BY arrival")
    return np.array([number for (number,) in rows], int)


def load(database: Database) -> StoryClusterer:
    """Read the clusterer."""
    settings = read_settings(database)
    model = new_model(settings.get("parameters", {}))
    if "link" not in settings:
        return model
    articles = _columns(database, "articles ORDER BY arrival")
    index_of = {number: index for index, number in enumerate(articles["article"])}
    table = _read_table(database, articles, index_of)
    table["headline_lang"] = settings["headline_lang"]
    texts = database.execute(
        "SELECT texts.*, lang, date FROM texts JOIN articles USING (article) "
        "ORDER BY arrival"
    ).fetchall()
    column = settings["parameters"]["embedding_column"]
    clock = {
        name: np.array(days, float)[()] for name, days in settings["clock"].items()
    }
    feed: Any = model._desk.graph.feed | {
        **{name: settings[name] for name in LASTING},
        "records": [_as_record(row, column) for row in texts],
        "rows": np.array([index_of[row["article"]] for row in texts], int),
        "days": np.array([row["day"] for row in texts], float),
        "clock": clock,
        "n_seen": len(index_of),
    }
    numbers = read_link(settings["link"], encoder_name(model.encoder))
    desk = model._desk._replace(table=table, numbers=numbers)
    if not database.execute("SELECT 1 FROM model").fetchone():
        # What the link was learned from is gone, so it is the start from now on.
        model.set_params(link=settings["link"])
        graph = unread(desk.graph._replace(feed=feed))
        return model._keep(desk._replace(graph=graph, start=numbers))
    fitted = read_fitted(database, settings["model"])
    if fitted["n_articles"] != [len(index_of), len(texts)]:
        raise ValueError("its articles are not those of its model")
    graph = Graph(fitted["vectorizer"], fitted["affinity"], feed | fitted["derived"])
    return model._keep(
        desk._replace(graph=graph, lessons=fitted["lessons"], start=fitted["start"])
    )


def read_fitted(database: Database, first: str) -> Any:
    """Put together what the table `model` holds."""

    def get(part: str) -> bytes:
        [[data]] = database.execute("SELECT data FROM model WHERE part = ?", [part])
        if digest_of(data) != part:
            raise ValueError("a part of its model has changed")
        return data

    return read_parts(first, get)


def _columns(database: Database, rows: str) -> dict[str, list[Any]]:
    cursor = database.execute(f"SELECT * FROM {rows}")
    found = cursor.fetchall()
    return {d[0]: [row[i] for row in found] for i, d in enumerate(cursor.description)}


def _read_table(
    database: Database, articles: Record, index_of: dict[int | None, int]
) -> StoryTable:
    def indices(numbers: list[int | None]) -> IntArray:
        return np.array([index_of.get(n, -1) for n in numbers], int)

    stories = _columns(database, "stories ORDER BY story")
    parted = database.execute("SELECT story, other FROM parted").fetchall()
    table: Any = empty_table() | {
        "labels": np.array(articles["story"], int),
        "duplicate_of": indices(articles["duplicate_of"]),
        "strengths": np.array(articles["strength"], float),
        "dates": as_moments(articles["date"]),
        "article_languages": np.array([lang or "" for lang in articles["lang"]], str),
        "taught": np.array(articles["taught"], bool),
        "names": [*map(json.loads, stories["names"])],
        "central": indices(stories["central"]),
        "headline": stories["headline"],
        "languages": [*map(json.loads, stories["languages"])],
        "first_date": as_moments(stories["first_date"]),
        "last_date": as_moments(stories["last_date"]),
        "merged_into": np.array(stories["merged_into"], int),
        "added": np.zeros(len(stories["story"]), int),
        "named": dict(map(tuple, database.execute("SELECT label, story FROM labels"))),
        "apart": np.array([*map(tuple, parted)], int).reshape(-1, 2),
    }
    table["merged_into"][table["merged_into"]][table["labels"]]  # Each must be a story.
    return table


def _as_record(row: Any, column: str | None) -> Record:
    vector = {column: np.frombuffer(row["vector"], "<f4")} if column else {}
    return vector | {
        **{name: row[name] for name in ("text", "title", "lang")},
        "date": row["date"] and row["date"].removesuffix("Z"),
        "entities": json.loads(row["entities"]),
    }
