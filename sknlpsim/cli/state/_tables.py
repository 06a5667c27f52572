"""The tables of a state: its stories, its articles, and the model that goes on."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from sknlpsim.cli.state._parts import digest_of, read_parts, write_parts
from sknlpsim.news import StoryClusterer

Record = dict[str, Any]

FORMAT_VERSION = 4
_APPLICATION = int.from_bytes(b"sknl")
_TABLES = {
    "stories": "story INTEGER PRIMARY KEY, merged_into INTEGER, status TEXT, "
    "size INTEGER, added INTEGER, merged TEXT, headline TEXT, names TEXT, "
    "languages TEXT, first_date TEXT, last_date TEXT, central INTEGER",
    "articles": "article INTEGER PRIMARY KEY, story INTEGER, source TEXT, url TEXT, "
    "title TEXT, lang TEXT, date TEXT, strength REAL, duplicate_of INTEGER, "
    "fingerprint TEXT UNIQUE",
    "settings": "name TEXT PRIMARY KEY, value",
    "model": "part TEXT PRIMARY KEY, data BLOB",
}
_LISTS = "merged", "names", "languages"  # As JSON.


class State:
    """A database in an open transaction, and its model; unnamed, it is not kept."""

    def __init__(self, database: sqlite3.Connection, name: str | None) -> None:
        self._database, self._name = database, name
        database.row_factory = sqlite3.Row
        self.model = StoryClusterer()
        self.day_first: bool | None = None
        kinds = dict(
            map(tuple, database.execute("SELECT name, type FROM sqlite_master"))
        )
        self.is_new = not kinds
        if self.is_new:
            self._create()
        else:
            self._check(kinds)
            self._load()
        self._saved = _Saved(self.model)

    @property
    def n_articles(self) -> int:
        """The articles that the model has seen."""
        return len(getattr(self.model, "labels_", ()))

    def find(self, fingerprint: str) -> int | None:
        """Give the number of an article that came before."""
        query = "SELECT article FROM articles WHERE fingerprint = ?"
        return next(
            iter(self._database.execute(query, [fingerprint]).fetchone() or ()), None
        )

    def add_article(self, **article: Any) -> None:
        """Enter an article; `save` gives it its story."""
        self._put("articles", article)

    def adopt(
        self, model: StoryClusterer, sources: Mapping[int, str], day_first: Any
    ) -> None:
        """Take over a model of whose articles only some names are known."""
        self.model, self.day_first = model, day_first
        for row in range(self.n_articles):
            self.add_article(article=row, source=sources.get(row, f"article {row}"))
        self._saved.n_stories = model.n_clusters_
        self.save(n_earlier=self.n_articles)

    def save(self, n_earlier: int) -> None:
        """Write what has changed since the model had so many articles."""
        if self.n_articles:
            self._save_articles(now := _Saved(self.model))
            self._save_stories(now, n_earlier)
        if self._name:
            self.save_model()

    def save_model(self) -> None:
        """Write the parts of the model that are new, without one run's options."""
        self.model.set_params(n_clusters=None, n_jobs=None, verbose=0)
        execute, used = self._database.execute, set()
        stored = {part for (part,) in execute("SELECT part FROM model")}

        def put(data: bytes | memoryview) -> str:
            if (part := digest_of(data)) not in stored and part not in used:
                execute("INSERT INTO model VALUES (?, ?)", [part, data])
            used.add(part)
            return part

        self._put("settings", {"name": "model", "value": write_parts(self.model, put)})
        self._put("settings", {"name": "day_first", "value": self.day_first})
        execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        for part in stored - used:
            execute("DELETE FROM model WHERE part = ?", [part])

    def stories(self) -> Iterator[Record]:
        """Yield the stories that are not part of another, the largest first."""
        for row in self._database.execute(
            "SELECT stories.*, source FROM stories LEFT JOIN articles "
            "ON article = central WHERE size ORDER BY size DESC, stories.story"
        ):
            story = dict(row) | {name: json.loads(row[name]) for name in _LISTS}
            story["central"] = story.pop("source")
            yield story

    def articles_of(self, story: int) -> list[Record]:
        """List a story's articles as they came; `original` names a copy's."""
        rows = self._database.execute(
            "SELECT own.*, first.source AS original FROM articles AS own "
            "LEFT JOIN articles AS first ON first.article = own.duplicate_of "
            "WHERE own.story = ? ORDER BY own.article",
            [story],
        )
        return [*map(dict, rows)]

    def _create(self) -> None:
        for statement in [
            *(
                f"CREATE TABLE {table} ({columns})"
                for table, columns in _TABLES.items()
            ),
            "CREATE INDEX articles_by_story ON articles (story)",
            f"PRAGMA application_id = {_APPLICATION}",
        ]:
            self._database.execute(statement)

    def _check(self, kinds: dict[str, str]) -> None:
        application, version = (
            self._database.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("application_id", "user_version")
        )
        if application == _APPLICATION and version > FORMAT_VERSION:
            raise ValueError(
                f"{self._name} has format {version}, of a later release of sknlpsim; "
                f"this one reads up to format {FORMAT_VERSION}. Upgrade sknlpsim."
            )
        has_tables = all(kinds.get(table) == "table" for table in _TABLES)
        if application != _APPLICATION or not has_tables:
            raise ValueError(f"{self._name} is no state of 'sknlpsim cluster'.")
        if "trigger" in kinds.values():
            raise ValueError(f"{self._name} holds a trigger, which is code. Drop it.")

    def _load(self) -> None:
        execute = self._database.execute

        def get(part: str) -> bytes:
            [[data]] = execute("SELECT data FROM model WHERE part = ?", [part])
            if digest_of(data) != part:
                raise ValueError("a part of its model has changed")
            return data

        try:
            settings = dict(map(tuple, execute("SELECT name, value FROM settings")))
            self.model = read_parts(settings["model"], get)
            self.day_first = (
                None if settings["day_first"] is None else bool(settings["day_first"])
            )
            [[count]] = execute("SELECT count(*) FROM articles")
            if not isinstance(self.model, StoryClusterer) or count != self.n_articles:
                raise ValueError("its articles are not those of its model")
        except (
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
            RecursionError,
        ) as error:
            raise ValueError(f"{self._name} is damaged: {error}") from None

    def _put(self, table: str, record: Record) -> None:
        # SQLite takes no lone surrogate.
        values = [
            v.encode(errors="backslashreplace").decode() if isinstance(v, str) else v
            for v in record.values()
        ]
        places = ", ".join("?" * len(record))
        statement = f"REPLACE INTO {table} ({', '.join(record)}) VALUES ({places})"
        self._database.execute(statement, values)

    def _save_articles(self, now: "_Saved") -> None:
        before, n = self._saved, len(self._saved.stories)
        changed = (now.stories[:n] != before.stories) | (
            now.strengths[:n] != before.strengths
        )
        rows = np.append(np.flatnonzero(changed), np.arange(n, self.n_articles))
        columns = now.stories, now.strengths, self.model.duplicate_of_
        self._database.executemany(
            "UPDATE articles SET story = ?, strength = ?, duplicate_of = nullif(?, -1) "
            "WHERE article = ?",
            zip(
                *(column[rows].tolist() for column in columns),
                rows.tolist(),
                strict=True,
            ),
        )

    def _save_stories(self, now: "_Saved", n_earlier: int) -> None:
        """Describe the run as a whole, which may have taken several batches."""
        info, before = self.model.get_story_info(), self._saved
        added = np.bincount(now.stories[n_earlier:], minlength=now.n_stories)
        merged: dict[int, list[int]] = {}
        for story in np.unique(before.stories).tolist():
            if (into := int(info["merged_into"][story])) != story:
                merged.setdefault(into, []).append(story)
        query = "SELECT story, merged_into FROM stories WHERE status = 'closed' "
        query += "AND NOT added"
        settled = dict(map(tuple, self._database.execute(query)))
        for story, status in enumerate(info["status"]):
            into = int(info["merged_into"][story])
            if status == "closed" and not added[story] and settled.get(story) == into:
                continue
            if status != "closed":
                grown = "growing" if added[story] else "quiet"
                status = "new" if story >= before.n_stories else grown
            lists = {"merged": merged.get(story, [])} | {
                n: info[n][story] for n in _LISTS[1:]
            }
            self._put(
                "stories",
                {
                    "story": story,
                    "merged_into": into,
                    "status": status,
                    "size": int(info["size"][story]),
                    "added": int(added[story]),
                    "headline": info["headline"][story],
                    "first_date": iso_date(info["first_date"][story]),
                    "last_date": iso_date(info["last_date"][story]),
                    "central": int(self.model.central_documents_[story]),
                    **{n: json.dumps(v, ensure_ascii=False) for n, v in lists.items()},
                },
            )


class _Saved:
    """What the tables say of each article."""

    def __init__(self, model: StoryClusterer) -> None:
        self.stories, self.strengths = np.empty(0, int), np.empty(0)
        self.n_stories = getattr(model, "n_clusters_", 0)
        if self.n_stories:
            self.stories = model.merged_into_[model.labels_]
            self.strengths = model.strengths_.round(3)


def iso_date(date: Any) -> str | None:
    """Write a datetime64 in UTC."""
    return None if np.isnat(date) else str(np.datetime_as_string(date, "s", "UTC"))
