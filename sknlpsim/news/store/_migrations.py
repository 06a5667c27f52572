"""Fill today's tables from a state of an earlier release, which held a whole model."""

import re
from pathlib import Path

import numpy as np

from sknlpsim.news.store._identity import address_of, digest_of, fingerprint_of
from sknlpsim.news.store._parts import from_parts
from sknlpsim.news.store._pickled import read_pickled
from sknlpsim.news.store._schema import Database, Record, as_moments
from sknlpsim.news.store._tables import damage_reported, save
from sknlpsim.news.stories._clusterer import StoryClusterer

# An article was known by its id, or else by a file and a place in it.
_PLACE = re.compile(r"(?!\w+://).*\.\w+\W.*\d\]?|-:\d+|article \d+")


def upgrade(database: Database) -> None:
    """Turn format 3 into today's."""
    with damage_reported("This state is damaged"):
        settings = database.mapping("SELECT name, value FROM settings")
        model = from_parts(database, settings["model"], digest_of)
        rows = database.rows("SELECT * FROM articles ORDER BY article")
        if len(rows) != len(getattr(model, "labels_", ())):
            raise ValueError("its articles are not those of its model")
        [[n_added, first_story]] = database.execute(
            "SELECT total(added), coalesce(min(story) FILTER (WHERE status = 'new'), "
            "count(*)) FROM stories"
        )
        database.execute("DROP TABLE articles")
        database.execute("DELETE FROM settings")
        run = {"first_article": len(rows) - int(n_added), "first_story": first_story}
        _adopt(database, model, [*map(dict, rows)], settings["day_first"], run)


def adopt_pickle(database: Database, path: Path, name: str) -> None:
    """Take over the pickle of release 0.2, which knew only some articles' names."""
    with damage_reported(f"{name} is no state that can be read"):
        old = read_pickled(path)
        n_articles, sources = len(old["model"].labels_), old["sources"]
        rows = [{"source": sources.get(n, f"article {n}")} for n in range(n_articles)]
        run = {"first_article": n_articles, "first_story": old["model"].n_clusters_}
        _adopt(database, old["model"], rows, old["day_first"], run)


def _adopt(
    database: Database,
    model: StoryClusterer,
    rows: list[Record],
    day_first: int | None,
    run: Record,
) -> None:
    database.create()
    if not rows:
        model._start()
    table, feed = model._desk.table, model._desk.graph.feed
    records = dict(zip(feed["rows"].tolist(), feed["records"], strict=True))
    languages = table["article_languages"].tolist()
    for number, row in enumerate(rows):
        known = [row.get("fingerprint")]
        if record := records.get(number):
            known.append(fingerprint_of(record.get("title") or "", record["text"]))
        for fingerprint in filter(None, known):
            database.put("versions", fingerprint=fingerprint, article=number)
        row["id"] = None if _PLACE.fullmatch(row["source"]) else row["source"]
        row["address"] = address_of(row.get("url"))
        database.put("articles", **row | {"article": number, "arrival": number})
        languages[number] = languages[number] or row.get("lang") or ""
        if row.get("date"):
            table["dates"][number] = as_moments([row["date"]])[0]
    table["article_languages"] = np.array(languages, str)
    day_first = None if day_first is None else bool(day_first)
    database.put_settings(run=run, n_numbered=len(rows), day_first=day_first)
    save(database, model)
