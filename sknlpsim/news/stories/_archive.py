"""Cluster an archive in slices of time, and join the stories where slices overlap."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.checks import is_collection
from sknlpsim._core.parallel import map_items
from sknlpsim.news._articles import Articles, read_articles
from sknlpsim.news.affinity._rows import check_days
from sknlpsim.news.features._sources import vector_columns
from sknlpsim.news.stories._clusterer import StoryClusterer
from sknlpsim.news.stories._merging import components, majorities
from sknlpsim.text._dates import as_days

_DEFAULT_WINDOW = 14.0
_END_QUANTILE = 0.98


class _Slice(NamedTuple):
    """What a worker returns, which holds no text."""

    labels: IntArray
    shared_rows: IntArray  # The latest articles of the slice before.
    shared_labels: IntArray


def cluster_archive(
    slices: Sequence[Any],
    read: Callable[[Any], Any],
    *,
    clusterer: StoryClusterer | None = None,
    n_jobs: int | None = None,
    verbose: int = 0,
) -> list[IntArray]:
    """Find the stories of more articles than one machine holds.

    Each worker reads a slice, and clusters it with the last `window` days of the slice
    before. Two stories are one if either holds most of the other's articles from those
    days, so a later slice can merge earlier stories. Only labels come back. Under
    joblib's Dask backend the workers are the cluster's, and a slice whose worker is
    lost runs again.

    Parameters
    ----------
    slices : sequence of shape (n_slices,)
        In order of time, whatever `read` takes, such as the path of each month's file.
        A slice should span several windows.
    read : callable
        From a slice to its dated articles, as :meth:`StoryClusterer.fit` takes them:
        ``pandas.read_parquet``, for instance. It runs on the workers, twice for most
        slices, and must give the same rows each time.
    clusterer : StoryClusterer, default=None
        Its parameters serve for every slice, and so does its `link_` if it is fitted.
        It needs a `window`, and no `n_clusters`. None is ``StoryClusterer(window=14)``.
    n_jobs : int, default=None
        Processes that cluster slices. None is 1 and -1 is all cores or workers.
    verbose : int, default=0
        Whether to show a progress bar.

    Returns
    -------
    labels : list of ndarray of shape (n_articles_in_slice,)
        For each slice, the story of each article, numbered from 0 over the archive.

    Examples
    --------
    >>> from sknlpsim.datasets import load_news
    >>> from sknlpsim.news import cluster_archive
    >>> def read(day):
    ...     items = load_news().data[day::2]
    ...     return [{**item, "date": f"2024-03-1{day}"} for item in items]
    >>> [labels[:6].tolist() for labels in cluster_archive([0, 1], read)]
    [[0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 1, 1]]
    """
    if not is_collection(slices):
        raise ValueError(f"slices is {slices!r}; expected a list, such as of paths.")
    if not callable(read):
        raise ValueError(f"read must be a function of a slice; got {read!r}.")
    model = StoryClusterer(window=_DEFAULT_WINDOW) if clusterer is None else clusterer
    if (
        not isinstance(model, StoryClusterer)
        or model.n_clusters
        or model.window is None
    ):
        raise ValueError(
            "clusterer must be a StoryClusterer with a window and without n_clusters; "
            f"got {model!r}."
        )
    check_days(model.window, "window")
    slices, link = list(slices), getattr(model, "link_", model.link)
    results = map_items(
        _cluster_slice,
        range(len(slices)),
        slices,
        read,
        clone(model).set_params(link=link),
        n_jobs=n_jobs,
        verbose=verbose,
        description="Slices",
    )
    # Each slice's stories are numbered after those of the slices before.
    labels: list[IntArray] = []
    same, n_stories = [np.empty((2, 0), int)], 0
    for result in results:
        if len(result.shared_rows):
            earlier = labels[-1][result.shared_rows]
            same.append(_same_stories(earlier, n_stories + result.shared_labels))
        labels.append(n_stories + result.labels)
        n_stories += np.append(result.labels, result.shared_labels).max(initial=-1) + 1
    left, right = np.hstack(same)
    merged = components(left, right, n_stories)
    used = np.unique(merged[np.concatenate([left[:0], *labels])])
    return [np.searchsorted(used, merged[own]) for own in labels]


def _cluster_slice(
    index: int, slices: list[Any], read: Callable[[Any], Any], model: Any
) -> _Slice:
    articles, days = _read(index, slices, read, model)
    rows = np.empty(0, int)
    if articles and index:
        before, days_before = _read(index - 1, slices, read, model)
        if before and np.nanmedian(days_before) > np.nanmedian(days):
            raise ValueError(
                f"slices[{index}] is older than the one before; sort them by time."
            )
        end = _end(days_before) if before else np.nan
        rows = np.flatnonzero(days_before >= end - model.window)
        articles = before.take(rows) + articles
        del before
    labels = clone(model).fit_predict(articles) if articles else rows
    return _Slice(labels[len(rows) :], rows, labels[: len(rows)])


def _read(
    index: int, slices: list[Any], read: Callable[[Any], Any], model: Any
) -> tuple[Articles, Array]:
    where = f"slices[{index}], {slices[index]!r:.200}"
    try:
        articles = read_articles(read(slices[index]), vector_columns(model.vectorizer))
    except ValueError as error:
        raise ValueError(f"In {where}: {error}") from error
    days = as_days(articles.dates)
    if articles and np.isnan(days).all():
        raise ValueError(f"No article in {where}, has a date.")
    return articles, days


def _end(days: Array) -> float:
    """Tell when a slice ends; a few mistyped years do not move it."""
    return float(np.nanquantile(days, _END_QUANTILE, method="lower"))


def _same_stories(earlier: IntArray, later: IntArray) -> IntArray:
    """Pair the stories that two slices give their shared articles, where they agree."""
    forwards, backwards = majorities(earlier, later), majorities(later, earlier)[::-1]
    return np.hstack([forwards, backwards])
