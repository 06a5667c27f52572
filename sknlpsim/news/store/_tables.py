"""Write a clusterer to a state's tables, and make one of them again.

The tables hold all that is known. The table `model` only saves time: it holds the
fitted steps, which can be made again from the window's texts.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from sknlpsim._core.arrays import IntArray
from sknlpsim._core.numbering import pick
from sknlpsim.news.features._embeddings import EmbeddingVectorizer
from sknlpsim.news.features._union import SourceUnion, default_sources
from sknlpsim.news.store._parts import as_parts, from_parts
from sknlpsim.news.store._schema import (
    Database,
    Record,
    as_json,
    as_moments,
    iso_dates,
    storable,
)
from sknlpsim.news.stories._clusterer import StoryClusterer
from sknlpsim.news.stories._desk import Desk, unread
from sknlpsim.news.stories._graph import Graph
from sknlpsim.news.stories._link import read_link
from sknlpsim.news.stories._table import StoryTable, empty_table
from sknlpsim.text._encoder import encoder_name

# What a state keeps of a clusterer's parameters, beside its `embedding_column`.
PARAMETERS = "threshold", "time_scale", "window", "headline_lang", "encoder", "link"
# What the tables hold of a feed. All else in it goes with the fitted steps.
_IN_SETTINGS, _IN_TEXTS = ("boilerplate", "languages"), ("records", "rows", "days")
_STRENGTH_DIGITS = 3


@contextmanager
def damage_reported(verdict: str) -> Iterator[None]:
    """Take whatever goes wrong while a state is read for damage."""
    try:
        yield
    except (sqlite3.Error, OSError, MemoryError):
        raise
    except Exception as error:  # Other bytes can make a reader raise anything.
        raise ValueError(f"{verdict}: {error}") from None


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


def save(database: Database, model: StoryClusterer) -> None:
    """Write what differs from the tables; in a temporary one, what a user reads."""
    desk, numbers = model._desk, database.article_numbers()
    table, parameters = desk.table, parameters_of(model)
    database.update(
        "articles",
        article=numbers.tolist(),
        story=desk.stories.tolist(),
        strength=table["strengths"].round(_STRENGTH_DIGITS).tolist(),
        duplicate_of=pick([*numbers.tolist(), None], table["duplicate_of"]),
        taught=table["taught"].tolist(),
        lang=[lang or None for lang in table["article_languages"].tolist()],
        date=iso_dates(table["dates"]),
    )
    _save_stories(database, model, numbers)
    database.put_settings(parameters=parameters)
    if not database.lasts:
        return
    _save_texts(database, desk, numbers, parameters["embedding_column"])
    for label, story in table["named"].items():
        database.put("labels", label=label, story=int(story))
    database.executemany("REPLACE INTO parted VALUES (?, ?)", table["apart"].tolist())
    feed: Any = desk.graph.feed
    database.put_settings(
        **{name: feed[name] for name in _IN_SETTINGS},
        link=model.link_,
        headline_lang=table["headline_lang"],
        clock={
            n: np.where(np.isnan(days), None, days) for n, days in feed["clock"].items()
        },
        model=_save_fitted(database, desk),
    )


def _save_stories(database: Database, model: StoryClusterer, numbers: IntArray) -> None:
    """Describe the latest run as a whole, though it may have taken several batches."""
    info, stories = model.get_story_info(), np.arange(model.n_clusters_)
    run = database.setting("run", {"first_article": 0, "first_story": 0})
    is_added = numbers >= run["first_article"]
    added = np.bincount(model._desk.stories[is_added], minlength=len(stories))
    status = np.where(added, "growing", "quiet")
    status[run["first_story"] :] = "new"
    status[np.array(info["status"], str) == "closed"] = "closed"
    # A run begins by emptying these lists.
    merged: list[list[int]] = [[] for _ in stories]
    for old in database.execute("SELECT story, merged_into, merged FROM stories"):
        into = info["merged_into"][story := old["story"]]
        merged[into] += json.loads(old["merged"])
        if into != story == old["merged_into"]:
            merged[into].append(story)
    # An absorbed story must not keep the words of an article that is later removed.
    for story in np.flatnonzero(info["size"] == 0):
        info["headline"][story], info["names"][story] = "", []
    database.update(
        "stories",
        **{name: info[name].tolist() for name in ("story", "merged_into", "size")},
        **{name: map(as_json, info[name]) for name in ("names", "languages")},
        **{name: iso_dates(info[name]) for name in ("first_date", "last_date")},
        status=status.tolist(),
        added=added.tolist(),
        merged=map(as_json, map(sorted, merged)),
        headline=map(storable, info["headline"]),
        central=pick([*numbers.tolist(), None], model.central_documents_),
    )
    # A title must do where the texts of a story's articles are gone.
    title = "SELECT title FROM articles WHERE article = central"
    database.execute(
        f"UPDATE stories SET headline = coalesce(({title}), '') "
        "WHERE size AND headline = ''"
    )


def _save_texts(
    database: Database, desk: Desk, numbers: IntArray, column: str | None
) -> None:
    feed = desk.graph.feed
    stored = database.mapping("SELECT article, day FROM texts")
    days = [None if np.isnan(day) else day for day in feed["days"].tolist()]
    for number, record, day in zip(
        numbers[feed["rows"]].tolist(), feed["records"], days, strict=True
    ):
        if stored.pop(number, "") != day:
            row = {name: record.get(name) for name in ("title", "text")}
            row["entities"] = as_json(record.get("entities"))
            row["vector"] = column and record[column].astype("<f4").tobytes()
            database.put("texts", article=number, day=day, **row)
    database.executemany("DELETE FROM texts WHERE article = ?", [[n] for n in stored])


def _save_fitted(database: Database, desk: Desk) -> str:
    """Write the parts that are new, in the room of those that are no longer in use."""
    vectorizer, affinity, feed = desk.graph
    declared = (*_IN_SETTINGS, *_IN_TEXTS, "clock")
    fitted = {
        "vectorizer": vectorizer,
        "affinity": affinity.set_params(n_jobs=None, verbose=0),
        "feed": {name: value for name, value in feed.items() if name not in declared},
        "lessons": desk.lessons,
        "start": desk.start,
        "n_articles": [len(desk.stories), len(feed["rows"])],
    }
    first, parts = as_parts(fitted)
    for stored in database.column("SELECT part FROM model"):
        if parts.pop(stored, None) is None:
            database.rows("DELETE FROM model WHERE part = ?", stored)
    database.executemany("INSERT INTO model VALUES (?, ?)", parts.items())
    return first


def load(database: Database) -> StoryClusterer:
    """Read the clusterer."""
    parameters, link = database.setting("parameters", {}), database.setting("link")
    model = new_model(parameters)
    if link is None:
        return model
    articles = _columns(database, "articles ORDER BY arrival")
    index_of = {number: index for index, number in enumerate(articles["article"])}
    texts = database.rows(
        "SELECT texts.*, lang, date FROM texts JOIN articles USING (article) "
        "ORDER BY arrival"
    )
    clock = database.setting("clock")
    feed: Any = model._desk.graph.feed | {
        **{name: database.setting(name) for name in _IN_SETTINGS},
        "records": [_as_record(row, parameters["embedding_column"]) for row in texts],
        "rows": np.array([index_of[row["article"]] for row in texts], int),
        "days": np.array([row["day"] for row in texts], float),
        "clock": {name: np.array(days, float)[()] for name, days in clock.items()},
        "n_seen": len(index_of),
    }
    numbers = read_link(link, encoder_name(model.encoder))
    table = _read_table(database, articles, index_of)
    desk = model._desk._replace(table=table, numbers=numbers)
    if not database.rows("SELECT 1 FROM model LIMIT 1"):
        # What the link was learned from is gone, so it is the start from now on.
        model.set_params(link=link)
        graph = unread(desk.graph._replace(feed=feed))
        return model._keep(desk._replace(graph=graph, start=numbers))
    fitted = from_parts(database, database.setting("model"))
    if fitted["n_articles"] != [len(index_of), len(texts)]:
        raise ValueError("its articles are not those of its model")
    graph = Graph(fitted["vectorizer"], fitted["affinity"], feed | fitted["feed"])
    return model._keep(
        desk._replace(graph=graph, lessons=fitted["lessons"], start=fitted["start"])
    )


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
    parted = database.rows("SELECT story, other FROM parted")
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
        "named": database.mapping("SELECT label, story FROM labels"),
        "headline_lang": database.setting("headline_lang"),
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
