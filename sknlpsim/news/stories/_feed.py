"""All that a StoryClusterer keeps of its feed from one call to the next."""

from typing import Any, TypedDict

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim.news._articles import Articles, vector_of
from sknlpsim.news.stories._boilerplate import Boilerplate
from sknlpsim.news.stories._descriptions import StoryTable, with_rows
from sknlpsim.news.stories._linkage import Groups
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
