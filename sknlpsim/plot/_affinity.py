"""An affinity matrix ordered by story."""

from typing import Any

import numpy as np
from scipy import sparse

from sknlpsim.plot._axes import Axes, axes_or_new

# More rows than a screen has pixels show nothing more.
_MAX_DOCUMENTS = 5_000


def plot_affinity(
    affinity: Any, labels: Any, *, languages: Any = None, ax: Axes | None = None
) -> Axes:
    """Draw a similarity matrix with its documents ordered by story.

    Parameters
    ----------
    affinity : {array-like, sparse matrix} of shape (n_documents, n_documents)
        Similarities of at most 5,000 documents.
    labels : array-like of shape (n_documents,)
        The story of each document; each story gets a frame.
    languages : array-like of str of shape (n_documents,), default=None
        If given, colours along two edges mark them.
    ax : matplotlib Axes, default=None
        Where to draw, and what is returned. None makes a new figure.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from sknlpsim import CognateNEVectorizer, CrossLingualAffinity
    >>> from sknlpsim.datasets import load_news
    >>> from sknlpsim.plot import plot_affinity
    >>> news = load_news()
    >>> X = CognateNEVectorizer().fit_transform(news.data)
    >>> similarity = CrossLingualAffinity().fit_transform(X)
    >>> ax = Figure().subplots()
    >>> _ = plot_affinity(similarity, news.target, languages=X.languages, ax=ax)
    """
    labels, size = np.asarray(labels), len(labels)
    if np.shape(affinity) != (size, size) or not 0 < size <= _MAX_DOCUMENTS:
        raise ValueError(
            f"affinity has shape {np.shape(affinity)} and labels {size} entries; "
            "expected a square matrix with a row for each label, "
            f"at most {_MAX_DOCUMENTS:,}."
        )
    if languages is not None and np.shape(languages) != (size,):
        raise ValueError(
            f"languages has shape {np.shape(languages)}; expected ({size},)."
        )
    ax = axes_or_new(ax)
    order = np.lexsort((labels,) if languages is None else (languages, labels))
    values = affinity.toarray() if sparse.issparse(affinity) else np.asarray(affinity)
    image = ax.imshow(
        values[np.ix_(order, order)], cmap="Blues", extent=(0, size, size, 0)
    )
    ax.figure.colorbar(image, ax=ax, label="Similarity", shrink=0.8)
    stories, starts, sizes = np.unique(
        labels[order], return_index=True, return_counts=True
    )
    ax.bar(starts, sizes, sizes, starts, align="edge", fill=False, linewidth=0.8)
    margin = 0.0
    if languages is not None:
        margin = size / 30
        _mark_languages(ax, np.asarray(languages)[order], margin)
    is_large = sizes >= size / 25
    ax.set_yticks(
        (starts + sizes / 2)[is_large], stories[is_large].astype(str), parse_math=False
    )
    ax.set(xlim=(-margin, size), ylim=(size, -margin), xticks=[], ylabel="Story")
    return ax


def _mark_languages(ax: Axes, languages: Any, margin: float) -> None:
    for index, lang in enumerate(np.unique(languages)):
        rows, color = np.flatnonzero(languages == lang), f"C{index + 1}"
        ax.bar(rows, margin, 1, -margin, align="edge", color=color, label=lang)
        ax.barh(rows, margin, 1, -margin, align="edge", color=color)
    ax.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=6,
        frameon=False,
        columnspacing=1,
        handlelength=1,
    )
