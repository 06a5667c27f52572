"""Join new articles to those in the window, and reduce them to clean originals."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.labelled_rows import joined_labels
from sknlpsim.news._articles import Article, dates_of, read_articles
from sknlpsim.news.stories._boilerplate import (
    Boilerplate,
    find_boilerplate,
    without_boilerplate,
)
from sknlpsim.news.stories._copies import NO_COPY, find_originals
from sknlpsim.news.stories._pieces import Pieces
from sknlpsim.news.stories._window import Window, as_record, feed_time
from sknlpsim.text._dates import as_days


class Batch(NamedTuple):
    """The articles of one call."""

    new: list[Article]
    original_of: IntArray  # For each new article, its original's index, or its own.
    duplicate_of: IntArray  # The same among all articles seen, or NO_COPY.
    originals: list[Article]  # Those of the window, then the new ones.
    rows: IntArray  # Their indices among all articles seen.
    days: Array
    y: Array | None
    now: float
    boilerplate: Boilerplate


def join_batch(
    window: Window,
    new: list[Article],
    y: Any,
    n_seen: int,
    columns: Collection[str],
    max_gap: float,
) -> Batch:
    """Strip the boilerplate first: two headlines over one footer look like copies."""
    kept, _ = read_articles(window["records"], columns)
    if y is not None and len(y) != len(new):
        raise ValueError(f"y has {len(y)} labels, but X has {len(new)} documents.")
    articles = kept + new
    y = joined_labels([window["y"], y], [len(kept), len(new)]) if kept else y
    boilerplate = remove_boilerplate(articles)
    days = as_days(dates_of(articles))
    copy_of = find_originals(articles, days, max_gap, len(kept))
    chosen = np.flatnonzero(copy_of == NO_COPY)
    for index in chosen.tolist():
        articles[index].position = index, len(articles)
    rows = np.append(window["rows"], n_seen + np.arange(len(new)))
    first = np.where(copy_of == NO_COPY, np.arange(len(articles)), copy_of)
    return Batch(
        new=new,
        original_of=np.searchsorted(chosen, first[len(kept) :]),
        duplicate_of=np.where(copy_of == NO_COPY, NO_COPY, rows[first])[len(kept) :],
        originals=[articles[index] for index in chosen],
        rows=rows[chosen],
        days=days[chosen],
        y=None if y is None else np.asarray(y)[chosen],
        now=feed_time(days, len(new), window["now"]),
        boilerplate=boilerplate,
    )


def remove_boilerplate(
    articles: list[Article], known: Boilerplate | None = None
) -> Boilerplate:
    """Shorten the texts in place, by what is `known` or else found in them."""
    pieces = Pieces([article.text for article in articles])
    boilerplate = known or find_boilerplate(pieces)
    for article, text in zip(
        articles, without_boilerplate(pieces, boilerplate), strict=True
    ):
        article.text = text
    return boilerplate


def next_window(window: Window, batch: Batch, length: float | None) -> Window:
    """Keep the originals that are at most `length` days behind the feed."""
    days = np.append(window["days"], batch.days[len(window["days"]) :])
    days[np.isnan(days)] = batch.now
    keep = np.flatnonzero(~(batch.now - days > (length or np.inf)))
    return Window(
        records=[as_record(batch.originals[row]) for row in keep],
        rows=batch.rows[keep],
        days=days[keep],
        y=None if batch.y is None else batch.y[keep].tolist(),
        now=batch.now,
        day_first=window["day_first"],
    )
