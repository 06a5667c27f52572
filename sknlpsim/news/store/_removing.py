"""Take articles out of a state, and leave none of their words in it."""

import numpy as np

from sknlpsim._core.arrays import IntArray
from sknlpsim._core.numbering import pick
from sknlpsim.news.store._identity import marks_of
from sknlpsim.news.store._schema import Database
from sknlpsim.news.stories._boilerplate import Boilerplate
from sknlpsim.news.stories._clusterer import StoryClusterer
from sknlpsim.news.stories._copies import NO_COPY
from sknlpsim.news.stories._corrections import draft_of
from sknlpsim.news.stories._desk import Desk, refreshed, unread, without


def remove_articles(
    database: Database, model: StoryClusterer, indices: IntArray
) -> None:
    """Erase some of the model's articles, and learn again from the window's rest."""
    numbers = database.article_numbers()
    titles = "\n".join(_erase(database, n) for n in {*numbers[indices].tolist()})
    # A copy that was moved away has borrowed its original's headline.
    headlines = enumerate(model._desk.table["headline"])
    borrowers = [story for story, line in headlines if line and line in titles]
    left = np.union1d(model._desk.stories[indices], np.array(borrowers, int))
    desk = without(_with_heirs(database, model._desk, numbers, indices), indices)
    for story in left.tolist():
        _keep_attested(database, desk, story)
    # A footer or a byline is the articles' own words too.
    desk.graph.feed["boilerplate"] = Boilerplate(pieces=[], openings={})
    model._keep(refreshed(model._analysed(desk), left))


def _erase(database: Database, number: int) -> str:
    """Give the title that the article had."""
    [row] = database.rows("SELECT * FROM articles WHERE article = ?", number)
    query = "SELECT fingerprint FROM versions WHERE article = ?"
    for mark in marks_of(row, database.column(query, number)):
        database.put("removed", fingerprint=mark)
    for table in "articles", "texts", "versions":
        database.rows(f"DELETE FROM {table} WHERE article = ?", number)
    return row["title"] or ""


def _with_heirs(
    database: Database, desk: Desk, numbers: IntArray, removed: IntArray
) -> Desk:
    """Give a removed original's place in the window to its first copy.

    That keeps the story open. A copy's text was never kept, so its title must do.
    """
    table, feed = draft_of(desk.table), desk.graph.feed.copy()
    originals = table["duplicate_of"]
    originals[removed] = NO_COPY
    rows, records = feed["rows"].copy(), [*feed["records"]]
    query = "SELECT title, lang FROM articles WHERE article = ?"
    for original in np.intersect1d(removed, originals):
        copies = np.flatnonzero(originals == original)
        heir = copies[0]
        originals[copies], originals[heir] = heir, NO_COPY
        [[title, lang]] = database.rows(query, int(numbers[heir]))
        for place in np.flatnonzero(rows == original) if title else ():
            own = {"title": title, "text": "", "lang": lang, "entities": None}
            rows[place], records[place] = heir, records[place] | own
    order = np.argsort(rows)
    feed["rows"], feed["days"] = rows[order], feed["days"][order]
    feed["records"] = pick(records, order)
    return desk._replace(table=table, graph=unread(desk.graph._replace(feed=feed)))


def _keep_attested(database: Database, desk: Desk, story: int) -> None:
    """Leave a story, in place, only the words that its remaining titles hold.

    One that has left the window cannot be described again.
    """
    query = "SELECT coalesce(title, '') FROM articles WHERE story = ?"
    titles = "\n".join(database.column(query, story))
    names, headlines = desk.table["names"], desk.table["headline"]
    names[story] = [name for name in names[story] if name in titles]
    if headlines[story] not in titles:
        headlines[story] = ""
