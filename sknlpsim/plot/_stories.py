"""Stories over time."""

from typing import Any

import numpy as np

from sknlpsim._core.checks import check_count
from sknlpsim.plot._axes import Axes, axes_or_new
from sknlpsim.text._dates import parse_dates

_NAMES_IN_LABEL = 3
_LARGEST_MARKER = 200


def plot_stories(
    dates: Any,
    labels: Any,
    *,
    names: Any = None,
    max_stories: int = 20,
    ax: Axes | None = None,
) -> Axes:
    """Draw a line for each of the largest stories, with a dot for each day's articles.

    A dot's area is in proportion to its articles.

    Parameters
    ----------
    dates : array-like of shape (n_documents,)
        The date of each article, in any form that :class:`StoryClusterer` reads. An
        article without one is not drawn.
    labels : array-like of int of shape (n_documents,)
        The story of each article; -1 is none.
    names : list of list of str, default=None
        A clusterer's ``story_names_``, to label the lines.
    max_stories : int, default=20
        How many stories to draw. They are ordered by their first day.
    ax : matplotlib Axes, default=None
        Where to draw, and what is returned. None makes a new figure.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from sknlpsim.plot import plot_stories
    >>> dates = ["2024-03-01", "2024-03-04", "2024-03-02"]
    >>> ax = Figure().subplots()
    >>> _ = plot_stories(dates, [0, 0, 1], names=[["Tarvik"], ["Moravel"]], ax=ax)
    """
    check_count(max_stories, "max_stories")
    days = parse_dates(list(dates), "dates[{}]".format)[0].astype("datetime64[D]")
    labels = np.asarray(labels)
    if labels.shape != days.shape:
        raise ValueError(f"labels has shape {labels.shape}; expected {days.shape}.")
    is_drawn = ~np.isnat(days) & (labels != -1)
    if not is_drawn.any():
        raise ValueError("No article has both a date and a story.")
    days, labels = days[is_drawn], labels[is_drawn]
    stories, sizes = np.unique(labels, return_counts=True)
    largest = stories[np.argsort(-sizes, kind="stable")[:max_stories]].tolist()
    dots = {s: np.unique(days[labels == s], return_counts=True) for s in largest}
    largest.sort(key=lambda story: dots[story][0][0])
    area = _LARGEST_MARKER / max(counts.max() for _, counts in dots.values())
    ax = axes_or_new(ax)
    for line, story in enumerate(largest):
        when, counts = dots[story]
        ax.plot(when[[0, -1]], [line, line], color="C0", linewidth=0.8)
        ax.scatter(when, np.full(len(when), line), counts * area, "C0", alpha=0.7)
    ticks = [
        f"{s}" if names is None else f"{s}: {', '.join(names[s][:_NAMES_IN_LABEL])}"
        for s in largest
    ]
    ax.set_yticks(range(len(largest)), ticks, parse_math=False)
    ax.set(ylim=(len(largest) - 0.5, -0.5), ylabel="Story")
    from matplotlib.dates import ConciseDateFormatter  # Known by now to be installed.

    ax.xaxis.set_major_formatter(ConciseDateFormatter(ax.xaxis.get_major_locator()))
    return ax
