"""Join new articles to those in the window, and reduce them to clean originals."""

from typing import Any, NamedTuple

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.labelled_rows import joined_labels
from sknlpsim.news._articles import Articles
from sknlpsim.news.stories._copies import NO_COPY, find_originals
from sknlpsim.news.stories._feed import Feed, as_records, feed_time
from sknlpsim.text._dates import as_days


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
