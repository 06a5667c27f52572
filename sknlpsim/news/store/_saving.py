"""Write to a state's tables what its clusterer has changed."""

import json
from sqlite3 import Connection as Database
from typing import Any

import numpy as np

from sknlpsim._core.arrays import IntArray
from sknlpsim._core.numbering import pick
from sknlpsim.news.store._parts import digest_of, write_parts
from sknlpsim.news.store._schema import (
    LISTS,
    Record,
    as_json,
    iso_dates,
    put,
    put_settings,
    read_settings,
)
from sknlpsim.news.store._tables import LASTING, article_numbers, parameters_of
from sknlpsim.news.stories._clusterer import StoryClusterer
from sknlpsim.news.stories._desk import Desk

_DERIVED = "analysis", "nodes", "wording", "n_background"
_STRENGTH_DIGITS = 3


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
        **{name: feed[name] for name in LASTING},
        link=model.link_,
        headline_lang=desk.table["headline_lang"],
        clock={
            name: np.where(np.isnan(d), None, d) for name, d in feed["clock"].items()
        },
        model=_save_fitted(database, desk),
    )


def _save_articles(database: Database, desk: Desk, numbers: IntArray) -> None:
    table, columns = desk.table, "story, strength, duplicate_of, taught, lang, date"
    stored = database.execute(
        f"SELECT {columns}, article FROM articles ORDER BY arrival"
    )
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
    database.executemany(
        f"UPDATE articles SET ({columns}) = (?, ?, ?, ?, ?, ?) WHERE article = ?",
        changed,
    )


def _save_stories(database: Database, model: StoryClusterer, numbers: IntArray) -> None:
    """Describe the latest run as a whole, though it may have taken several batches."""
    info, desk = model.get_story_info(), model._desk
    run = read_settings(database).get("run", {"first_article": 0, "first_story": 0})
    stored = {
        row["story"]: dict(row) for row in database.execute("SELECT * FROM stories")
    }
    is_added = numbers >= run["first_article"]
    added = np.bincount(desk.stories[is_added], minlength=model.n_clusters_).tolist()
    merged: dict[int, list[int]] = {}
    for story, row in stored.items():
        into = int(info["merged_into"][story])
        absorbed = merged.setdefault(into, [])
        absorbed += json.loads(row["merged"])  # A run begins by emptying these lists.
        if into != story == row["merged_into"]:
            absorbed.append(story)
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
    stored = {part for (part,) in database.execute("SELECT part FROM model")}
    used: set[str] = set()

    def put_part(data: bytes | memoryview) -> str:
        if (part := digest_of(data)) not in stored and part not in used:
            database.execute("INSERT INTO model VALUES (?, ?)", [part, data])
        used.add(part)
        return part

    vectorizer, affinity, _ = desk.graph
    feed: Record = dict(desk.graph.feed)
    fitted = {
        "vectorizer": vectorizer,
        "affinity": affinity.set_params(n_jobs=None, verbose=0),
        "derived": {name: feed[name] for name in _DERIVED},
        "lessons": desk.lessons,
        "start": desk.start,
        "n_articles": [len(desk.stories), len(feed["rows"])],
    }
    first = write_parts(fitted, put_part)
    database.executemany(
        "DELETE FROM model WHERE part = ?", [[p] for p in stored - used]
    )
    return first
