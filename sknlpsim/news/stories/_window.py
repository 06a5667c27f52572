"""The articles of a feed that are still compared with new ones."""

from typing import Any, TypedDict

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim.news._articles import Article

# The feed's time is read off its latest arrivals, and not off the highest date, so
# that one mistyped year does not close every story.
_MIN_ARRIVALS, _CLOCK_QUANTILE = 30, 0.9


class Window(TypedDict):
    """The originals that are kept, as plain data."""

    records: list[dict[str, Any]]
    rows: IntArray  # Among all the articles that the model has seen.
    days: Array  # For an article without a date, the feed's time when it came.
    y: list[Any] | None
    now: float  # NaN until a date is seen.
    day_first: bool | None


def empty_window() -> Window:
    """The window before the first article."""
    return Window(
        records=[],
        rows=np.empty(0, int),
        days=np.empty(0),
        y=None,
        now=np.nan,
        day_first=None,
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


def as_record(article: Article) -> dict[str, Any]:
    """Write an article as `read_articles` reads it."""
    return {
        "text": article.given_text,
        "title": article.title,
        "date": None if np.isnat(article.date) else str(article.date),
        "lang": article.lang,
        "entities": article.entities,
        **article.vectors,
    }
