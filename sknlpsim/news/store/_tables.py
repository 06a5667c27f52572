"""Make a clusterer of a state's tables, and write back what it has changed.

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
from sknlpsim._core.numbering import pick
from sknlpsim.news.features._embeddings import EmbeddingVectorizer
from sknlpsim.news.features._union import SourceUnion, default_sources
from sknlpsim.news.store._parts import digest_of, read_parts, write_parts
from sknlpsim.news.store._schema import (
    LISTS,
    Record,
    as_json,
    as_moments,
    iso_dates,
    put,
    put_settings,
    read_settings,
)
from sknlpsim.news.stories._clusterer import StoryClusterer
from sknlpsim.news.stories._desk import Desk, unread
from sknlpsim.news.stories._graph import Graph
from sknlpsim.news.stories._link import read_link
from sknlpsim.news.stories._table import empty_table
from sknlpsim.text._encoder import encoder_name

# What a state keeps of a clusterer's parameters, beside its `embedding_column`.
PARAMETERS = "threshold", "time_scale", "window", "headline_lang", "encoder", "link"
_LASTING = "day_first", "boilerplate", "languages"
_DERIVED = "analysis", "nodes", "wording", "n_background"
_STRENGTH_DIGITS = 3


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
    table = _read_table(database, articles, index_of) | {
        "headline_lang": settings["headline_lang"]
    }
    texts = database.execute(
        "SELECT texts.*, lang, date FROM texts JOIN articles USING (article) "
        "ORDER BY arrival"
    ).fetchall()
    column = settings["parameters"]["embedding_column"]
    clock = {
        name: np.array(days, float)[()] for name, days in settings["clock"].items()
    }
    feed: Any = model._desk.graph.feed | {
        **{name: settings[name] for name in _LASTING},
        "records": [_as_record(row, column) for row in texts],
        "rows": np.array([index_of[row["article"]] for row in texts], int),
        "days": np.array([row["day"] for row in texts], float),
        "clock": clock,
        "n_seen": len(index_of),
    }
    numbers = read_link(settings["link"], encoder_name(model.encoder))
    desk = model._desk._replace(table=table, numbers=numbers)  # type: ignore[arg-type]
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


def save(database: Database, model: StoryClusterer, *, lasts: bool = True) -> None:
    """Write what differs from the tables. Unless it `lasts`, only what a user reads."""
    desk, numbers = model._desk, article_numbers(database)
    _save_articles(database, desk, numbers)
    _save_stories(database, model, numbers)
    parameters = parameters_of(model)
    put_settings(database, parameters=parameters)
    if not lasts:
        return
    _save_texts(database, desk, numbers, parameters["embedding_column"])
    for label, story in desk.table["named"].items():
        put(database, "labels", {"label": label, "story": int(story)})
    database.executemany(
        "REPLACE INTO parted VALUES (?, ?)", desk.table["apart"].tolist()
    )
    feed: Any = desk.graph.feed
    put_settings(
        database,
        **{name: feed[name] for name in _LASTING},
        link=model.link_,
        headline_lang=desk.table["headline_lang"],
        clock={
            name: np.where(np.isnan(d), None, d) for name, d in feed["clock"].items()
        },
        model=_save_fitted(database, desk),
    )


def _columns(database: Database, rows: str) -> dict[str, list[Any]]:
    cursor = database.execute(f"SELECT * FROM {rows}")
    found = cursor.fetchall()
    return {d[0]: [row[i] for row in found] for i, d in enumerate(cursor.description)}


def _read_table(database: Database, articles: Record, index_of: dict[int, int]) -> Any:
    def indices(numbers: list[int | None]) -> IntArray:
        return np.array([index_of.get(n, -1) for n in numbers], int)  # type: ignore[arg-type]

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


def _save_articles(database: Database, desk: Desk, numbers: IntArray) -> None:
    table, columns = (
        desk.table,
        "story, strength, duplicate_of, taught, lang, date, article",
    )
    stored = database.execute(f"SELECT {columns} FROM articles ORDER BY arrival")
    found = zip(
        desk.stories.tolist(),
        table["strengths"].round(_STRENGTH_DIGITS).tolist(),
        pick([*numbers.tolist(), None], table["duplicate_of"]),
        table["taught"].tolist(),
        [lang or None for lang in table["article_languages"].tolist()],
        iso_dates(table["dates"]),
        numbers.tolist(),
        strict=True,
    )
    changed = [now for now, was in zip(found, stored, strict=True) if now != tuple(was)]
    names = columns.removesuffix(", article")
    database.executemany(
        f"UPDATE articles SET ({names}) = (?, ?, ?, ?, ?, ?) WHERE article = ?", changed
    )


def _save_stories(database: Database, model: StoryClusterer, numbers: IntArray) -> None:
    """Describe the latest run as a whole, though it may have taken several batches."""
    info, desk, run = (
        model.get_story_info(),
        model._desk,
        read_settings(database).get("run", {"first_article": 0, "first_story": 0}),
    )
    stored = {
        row["story"]: dict(row) for row in database.execute("SELECT * FROM stories")
    }
    is_added = numbers >= run["first_article"]
    added = np.bincount(desk.stories[is_added], minlength=model.n_clusters_).tolist()
    merged: dict[int, list[int]] = {}
    for story, row in stored.items():
        into = int(info["merged_into"][story])
        # A run begins by emptying these lists.
        own = [story] * (into != story == row["merged_into"]) + json.loads(
            row["merged"]
        )
        merged.setdefault(into, []).extend(own)
    first_dates, last_dates = map(iso_dates, (info["first_date"], info["last_date"]))
    for story, status in enumerate(info["status"]):
        if status != "closed":
            grown = "growing" if added[story] else "quiet"
            status = "new" if story >= run["first_story"] else grown
        index, size = model.central_documents_[story], int(info["size"][story])
        central = int(numbers[index]) if index >= 0 else None
        headline = info["headline"][story]
        if not size:  # It must not keep the words of an article that is later removed.
            headline, info["names"][story] = "", []
        elif not headline:  # The texts of its articles are gone.
            query = "SELECT coalesce(title, '') FROM articles WHERE article = ?"
            [[headline]] = database.execute(query, [central])
        lists = {"merged": sorted(merged.get(story, []))} | {
            n: info[n][story] for n in LISTS[1:]
        }
        record = {
            "story": story,
            "merged_into": int(info["merged_into"][story]),
            "status": status,
            "size": size,
            "added": added[story],
            "headline": headline,
            "first_date": first_dates[story],
            "last_date": last_dates[story],
            "central": central,
            **{name: as_json(items) for name, items in lists.items()},
        }
        if record != stored.get(story):
            put(database, "stories", record)


def _save_texts(
    database: Database, desk: Desk, numbers: IntArray, column: str | None
) -> None:
    feed = desk.graph.feed
    stored = dict(map(tuple, database.execute("SELECT article, day FROM texts")))
    days = [None if np.isnan(day) else day for day in feed["days"].tolist()]
    for number, record, day in zip(
        numbers[feed["rows"]].tolist(), feed["records"], days, strict=True
    ):
        if stored.pop(number, "") != day:
            row = {name: record.get(name) for name in ("title", "text")}
            row["entities"] = as_json(record.get("entities"))
            row["vector"] = column and record[column].astype("<f4").tobytes()
            put(database, "texts", row | {"article": number, "day": day})
    database.executemany("DELETE FROM texts WHERE article = ?", [[n] for n in stored])


def _save_fitted(database: Database, desk: Desk) -> str:
    """Write the parts that are new, and delete those that are no longer in use."""
    stored, used = (
        {part for (part,) in database.execute("SELECT part FROM model")},
        set(),
    )

    def put_part(data: bytes | memoryview) -> str:
        if (part := digest_of(data)) not in stored and part not in used:
            database.execute("INSERT INTO model VALUES (?, ?)", [part, data])
        used.add(part)
        return part

    vectorizer, affinity, feed = desk.graph
    fitted = {
        "vectorizer": vectorizer,
        "affinity": affinity.set_params(n_jobs=None, verbose=0),
        "derived": {name: feed[name] for name in _DERIVED},  # type: ignore[literal-required]
        "lessons": desk.lessons,
        "start": desk.start,
        "n_articles": [len(desk.stories), len(feed["rows"])],
    }
    first = write_parts(fitted, put_part)
    database.executemany(
        "DELETE FROM model WHERE part = ?", [[p] for p in stored - used]
    )
    return first
