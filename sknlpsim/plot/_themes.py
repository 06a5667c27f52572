"""Praise against complaints."""

from typing import Any

import numpy as np

from sknlpsim._core.checks import check_count
from sknlpsim.plot._axes import Axes, axes_or_new

_COLUMNS = ("theme", "praise", "complaints")


def plot_themes(info: Any, *, max_themes: int = 20, ax: Axes | None = None) -> Axes:
    """Draw each theme's complaints to the left, and its praise to the right.

    Each bar is labelled with its number of reviews.

    Parameters
    ----------
    info : mapping or DataFrame of shape (n_themes, ...)
        As from :meth:`ThemeExtractor.get_theme_info`.
    max_themes : int, default=20
        How many themes to draw. Those with the most complaints come first.
    ax : matplotlib Axes, default=None
        Where to draw, and what is returned. None makes a new figure.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from sknlpsim import ThemeExtractor
    >>> from sknlpsim.datasets import load_reviews
    >>> from sknlpsim.plot import plot_themes
    >>> reviews = load_reviews().data
    >>> info = ThemeExtractor().fit(reviews).get_theme_info(reviews)
    >>> _ = plot_themes(info, ax=Figure().subplots())
    """
    check_count(max_themes, "max_themes")
    if not hasattr(info, "__contains__") or not all(name in info for name in _COLUMNS):
        raise ValueError(
            f"info must have the columns {', '.join(_COLUMNS)}, like get_theme_info."
        )
    titles, praise, complaints = (np.asarray(info[name]) for name in _COLUMNS)
    rows = np.lexsort([-praise, -complaints])[:max_themes]
    ax, lines = axes_or_new(ax), range(len(rows))
    for counts, sign, name, color in [
        (complaints[rows], -1, "Complaints", "C3"),
        (praise[rows], 1, "Praise", "C0"),
    ]:
        bars = ax.barh(lines, sign * counts, color=color, label=name)
        ax.bar_label(bars, [f"{n:,}" if n else "" for n in counts], padding=3)
    ax.axvline(0, color="black", linewidth=0.8)
    ax.set_yticks(lines, titles[rows], parse_math=False)
    ax.set(xlabel="Reviews", ylim=(max(1, len(rows)) - 0.5, -0.5), xmargin=0.1)
    if "unjudged" in info:
        ax.set_xlabel("Reviews, without those whose language could not be judged")
    ax.xaxis.set_major_formatter(lambda value, _: f"{abs(value):,g}")
    ax.locator_params("x", integer=True)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    return ax
