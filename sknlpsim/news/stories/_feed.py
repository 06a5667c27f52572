"""All that a StoryClusterer keeps of its feed, and how a batch of articles joins it."""

from typing import Any, NamedTuple, TypedDict

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim._core.labelled_rows import joined_labels
from sknlpsim.news._articles import Articles, vector_of
from sknlpsim.news.stories._boilerplate import Boilerplate
from sknlpsim.news.stories._copies import NO_COPY, find_originals
from sknlpsim.news.stories._descriptions import StoryTable, with_rows
from sknlpsim.news.stories._linkage import Groups
from sknlpsim.text._dates import as_days
from sknlpsim.text._documents import title_of

# The feed's time is read off its latest arrivals, and not off the highest date, so
# that one mistyped year does not close every story.
_MIN_ARRIVALS, _CLOCK_QUANTILE = 30, 0.9


class Feed(TypedDict):
    """Plain data, so that every serialiser takes it."""

    # The window: the originals that are still compared with new articles.
    records: list[dict[str, Any]]
    rows: IntArray  # Among all the articles that the model has seen.
    days: Array  # For an article without a date, the feed's time when it came.
    y: list[Any] | None
    # What the articles so far have shown.
    now: float  # NaN until a date is seen.
    day_first: bool | None
    boilerplate: Boilerplate
    stories: StoryTable
    # For `predict`: the story of each article of the affinity, and the stories' edges.
    labels: IntArray
    groups: Groups


def empty_feed() -> Feed:
    """The feed before its first article."""
    return Feed(
        records=[],
        rows=np.empty(0, int),
        days=np.empty(0),
        y=None,
        now=np.nan,
        day_first=None,
        boilerplate=Boilerplate(pieces=[], openings={}),
        stories=with_rows(None, 0),
        labels=np.empty(0, int),
        groups=Groups(size=np.empty(0), inner=np.empty(0), outer=np.empty(0)),
    )


def feed_time(days: Array, n_new: int, before: float) -> float:
    """Tell the day that a feed has reached, from its dates in order of arrival."""
    if np.isnan(days[len(days) - n_new :]).all():
        return before
    latest = days[-max(n_new, _MIN_ARRIVALS) :]
    return float(np.nanquantile(latest, _CLOCK_QUANTILE, method="lower"))


def cut_long_edges(
    graph: Sparse, row_days: Array, column_days: Array, length: float | None
) -> None:
    """Remove the edges of over `length` days, so that no story has such a gap."""
    if length is not None:
        gaps = row_days.repeat(np.diff(graph.indptr)) - column_days[graph.indices]
        graph.data[np.abs(gaps) > length] = 0
        graph.eliminate_zeros()


def as_records(articles: Articles, columns: list[str]) -> list[dict[str, Any]]:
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


class Batch(NamedTuple):
    """The articles of one call."""

    new: Articles
    original_of: IntArray  # For each new article, its original's index, or its own.
    duplicate_of: IntArray  # The same among all articles seen, or NO_COPY.
    originals: Articles  # Those of the window, then the new ones.
    rows: IntArray  # Their indices among all articles seen.
    y: Array | None
    now: float


def find_batch(
    feed: Feed, articles: Articles, y: Any, n_seen: int, max_gap: float
) -> Batch:
    """Set aside the copies among the window's articles and the new ones after them."""
    n_kept, days = len(feed["rows"]), as_days(articles.dates)
    n_new = len(articles) - n_kept
    if y is not None and len(y) != n_new:
        raise ValueError(f"y has {len(y)} labels, but X has {n_new} documents.")
    y = joined_labels([feed["y"], y], [n_kept, n_new]) if n_kept else y
    copy_of = find_originals(articles, days, max_gap, n_kept)
    chosen = np.flatnonzero(copy_of == NO_COPY)
    rows = np.append(feed["rows"], n_seen + np.arange(n_new))
    first = np.where(copy_of == NO_COPY, np.arange(len(articles)), copy_of)
    return Batch(
        new=articles.take(np.arange(n_kept, len(articles))),
        original_of=np.searchsorted(chosen, first[n_kept:]),
        duplicate_of=np.where(copy_of == NO_COPY, NO_COPY, rows[first])[n_kept:],
        originals=articles.take(chosen),
        rows=rows[chosen],
        y=None if y is None else np.asarray(y)[chosen],
        now=feed_time(days, n_new, feed["now"]),
    )


def with_window(feed: Feed, batch: Batch, length: float, columns: list[str]) -> Feed:
    """Keep the originals that are at most `length` days behind the feed."""
    days = np.append(feed["days"], as_days(batch.originals.dates)[len(feed["days"]) :])
    days[np.isnan(days)] = batch.now
    keep = np.flatnonzero(~(batch.now - days > length))
    return {
        **feed,
        "records": as_records(batch.originals.take(keep), columns),
        "rows": batch.rows[keep],
        "days": days[keep],
        "y": None if batch.y is None else batch.y[keep].tolist(),
        "now": batch.now,
    }
