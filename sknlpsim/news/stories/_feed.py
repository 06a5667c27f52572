"""What the graph keeps of its feed, and how a batch of articles joins it."""

from collections import Counter
from typing import Any, NamedTuple, TypedDict

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.labelled_rows import joined_labels
from sknlpsim._core.numbering import pick
from sknlpsim.news._articles import Articles, read_articles, vector_of
from sknlpsim.news.stories._boilerplate import (
    Boilerplate,
    endings_of,
    find_boilerplate,
    remembered,
    without_boilerplate,
)
from sknlpsim.news.stories._clock import Clock, advanced, stopped_clock
from sknlpsim.news.stories._copies import NO_COPY, find_originals, lowest_shingles
from sknlpsim.news.stories._headlines import Wording, wording_of
from sknlpsim.news.stories._pieces import Pieces
from sknlpsim.text._dates import as_days
from sknlpsim.text._documents import title_of

# A small batch looks this far back for the lines that recur.
_MIN_RECENT_ARTICLES = 200


class Analysis(TypedDict):
    """What was found in each of the window's articles when it came."""

    shingles: Array  # A row for each, with its lowest.
    names: list[list[str]]


class Feed(TypedDict):
    """Plain data, so that every serialiser takes it."""

    # The window: the originals that are still compared with new articles.
    records: list[dict[str, Any]]
    rows: IntArray  # Among all the articles that the model has seen.
    days: Array  # For an article without a date, the feed's time when it came.
    y: list[Any] | None
    analysis: Analysis | None  # If None, the next batch begins with the window.
    # What the articles so far have shown.
    clock: Clock
    day_first: bool | None
    boilerplate: Boilerplate
    languages: dict[str, int]
    n_seen: int
    nodes: IntArray  # The article of each: those of the window, and some that left it.
    wording: Wording  # Of each node.
    n_background: float  # The further articles among which their features are weighed.


def empty_feed() -> Feed:
    """The feed before its first article."""
    return Feed(
        records=[],
        rows=np.empty(0, int),
        days=np.empty(0),
        y=None,
        analysis=None,
        clock=stopped_clock(),
        day_first=None,
        boilerplate=Boilerplate(pieces=[], openings={}),
        languages={},
        n_seen=0,
        nodes=np.empty(0, int),
        wording=wording_of([], [], []),
        n_background=0,
    )


def cleaned(articles: Articles, boilerplate: Boilerplate) -> Articles:
    """Remove what is known to be boilerplate."""
    return articles.with_texts(without_boilerplate(Pieces(articles.texts), boilerplate))


class Batch(NamedTuple):
    """The articles of one call, and all that they are compared with.

    The "originals" are those of the window, then the new ones.
    """

    feed: Feed  # With what the new articles show, and the window as it was.
    columns: list[str]  # Of vectors.
    new: Articles
    original_of: IntArray  # For each new article, its original's index, or its own.
    duplicate_of: IntArray  # The same among all articles seen, or NO_COPY.
    unread: Articles  # The last of the originals: those that are yet to be analysed.
    rows: IntArray  # For each original, its index among all articles seen.
    dates: Array
    languages: list[str]
    shingles: Array
    y: Array | None

    def originals(self, chosen: IntArray) -> Articles:
        """Give some originals, in rising order; those of the window are read again."""
        n_read = len(self.rows) - len(self.unread)
        return _read(self.feed, self.columns, self.unread, n_read, chosen)


def find_batch(
    feed: Feed,
    new: Articles,
    y: Any,
    *,
    columns: list[str],
    max_gap: float,
    window: float,
    settings: dict[str, Any],
) -> Batch:
    """Clean new articles, and set aside the copies among them."""
    n_kept, analysis = len(feed["rows"]), feed["analysis"]
    if y is not None and len(y) != len(new):
        raise ValueError(f"y has {len(y)} labels, but X has {len(new)} documents.")
    y = joined_labels([feed["y"], y], [n_kept, len(new)]) if n_kept else y
    n_read = n_kept if analysis else 0
    unread = read_articles(feed["records"][n_read:], columns) + new
    # Boilerplate goes first: two headlines over one footer look like copies.
    recent = _recent(feed, new) if analysis else []
    judged = read_articles(recent) + unread
    pieces, titles = Pieces(judged.texts), [*map(title_of, judged.documents)]
    boilerplate = remembered(feed["boilerplate"], find_boilerplate(pieces, titles))
    unread = unread.with_texts(without_boilerplate(pieces, boilerplate)[len(recent) :])
    del pieces, judged
    rows = np.append(feed["rows"], feed["n_seen"] + np.arange(len(new)))
    feed = feed | {
        "boilerplate": boilerplate,
        "day_first": new.day_first,
        "clock": advanced(feed["clock"], as_days(new.dates), window),
        "n_seen": feed["n_seen"] + len(new),
    }

    unread.parts(**settings)
    shingles = lowest_shingles(unread)
    if analysis:
        shingles = np.vstack([analysis["shingles"], shingles])
    kept_dates = [record["date"] for record in feed["records"]]
    dates = np.append(np.array(kept_dates, new.dates.dtype), new.dates)
    copy_of = find_originals(
        shingles,
        lambda chosen: _read(feed, columns, unread, n_read, chosen),
        as_days(dates),
        max_gap,
        n_kept,
    )
    unread, chosen = unread.without_words(), np.flatnonzero(copy_of == NO_COPY)
    first = np.where(copy_of == NO_COPY, np.arange(len(rows)), copy_of)
    originals = unread.take(chosen[n_read:] - n_read)
    new = unread.take(np.arange(n_kept - n_read, len(unread)))
    feed["languages"] = dict(Counter(feed["languages"]) + Counter(new.languages()))
    return Batch(
        feed=feed,
        columns=columns,
        new=new,
        original_of=np.searchsorted(chosen, first[n_kept:]),
        duplicate_of=np.where(copy_of == NO_COPY, NO_COPY, rows[first])[n_kept:],
        unread=originals,
        rows=rows[chosen],
        dates=dates[chosen],
        languages=[r["lang"] for r in feed["records"][:n_read]] + originals.languages(),
        shingles=shingles[chosen],
        y=None if y is None else np.asarray(y)[chosen],
    )


def _recent(feed: Feed, new: Articles) -> list[dict[str, Any]]:
    """Choose the window's articles in which the lines of new ones may recur."""
    n_older = max(len(feed["records"]) - len(new), 0)
    older = feed["records"][-_MIN_RECENT_ARTICLES:n_older]
    if older:
        texts = without_boilerplate(Pieces(new.texts), feed["boilerplate"])
        asked = {ending for text in texts for ending in endings_of(text)}
        older = [r for r in older if asked & endings_of(r["text"], r.get("title"))]
    return older + feed["records"][n_older:]


def with_window(batch: Batch, names: list[list[str]], length: float) -> Feed:
    """Keep the originals that are at most `length` days behind the feed."""
    feed = batch.feed
    n_kept, clock = len(feed["days"]), feed["clock"]
    days = np.append(feed["days"], as_days(batch.dates[n_kept:]))
    days[np.isnan(days)] = clock["now"]
    keep = np.flatnonzero(~(clock["settled"] - days > length))
    added = _as_records(batch.originals(keep[keep >= n_kept]), batch.columns)
    return feed | {
        "records": pick(feed["records"], keep[keep < n_kept]) + added,
        "rows": batch.rows[keep],
        "days": days[keep],
        "y": None if batch.y is None else batch.y[keep].tolist(),
        "analysis": Analysis(shingles=batch.shingles[keep], names=pick(names, keep)),
    }


def read_window(feed: Feed, columns: list[str], chosen: IntArray) -> Articles:
    """Read some of the window's articles again, without their boilerplate."""
    articles = read_articles(pick(feed["records"], chosen), columns)
    return cleaned(articles, feed["boilerplate"])


def _read(
    feed: Feed, columns: list[str], unread: Articles, n_read: int, chosen: IntArray
) -> Articles:
    later = unread.take(chosen[chosen >= n_read] - n_read)
    earlier = chosen[chosen < n_read]
    return read_window(feed, columns, earlier) + later if len(earlier) else later


def _as_records(articles: Articles, columns: list[str]) -> list[dict[str, Any]]:
    """Write articles as `read_articles` reads them."""
    return [
        {
            "text": document.main_text,
            "title": title_of(document),
            "date": None if date == "NaT" else date,
            "lang": lang,
            "entities": document.entities,
            **{column: vector_of(document, column) for column in columns},
        }
        for document, date, lang in zip(
            articles.documents,
            articles.dates.astype(str).tolist(),
            articles.languages(),
            strict=True,
        )
    ]
