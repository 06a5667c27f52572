"""A picture of what C99 sees in a document."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import IntArray
from sknlpsim.metrics._segmentation import number_segments
from sknlpsim.plot._axes import Axes, axes_or_new
from sknlpsim.segmentation import C99Segmenter
from sknlpsim.segmentation._labels import check_label_count
from sknlpsim.segmentation._sentences import Sentences, find_boundaries
from sknlpsim.segmentation._vectors import vectorize
from sknlpsim.segmentation.c99 import rank_matrix
from sknlpsim.text._reading import as_document


def plot_rank_matrix(
    segmenter: C99Segmenter, document: Any, y: Any = None, *, ax: Axes | None = None
) -> Axes:
    """Draw C99's rank matrix, where a topic is a dark square on the diagonal.

    The segments found are outlined above the diagonal, and the true ones below it.

    Parameters
    ----------
    segmenter : C99Segmenter
        A fitted segmenter.
    document : str or list of str
        One document.
    y : array-like of shape (n_sentences,), default=None
        The true segment label of each sentence.
    ax : matplotlib.axes.Axes, default=None
        Where to draw, and what is returned. None makes a new figure.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from sknlpsim.datasets import make_segmented_documents
    >>> from sknlpsim.plot import plot_rank_matrix
    >>> from sknlpsim import C99Segmenter
    >>> X, y = make_segmented_documents(1, random_state=0)
    >>> ax = plot_rank_matrix(C99Segmenter().fit(X), X[0], y[0], ax=Figure().subplots())
    """
    if not isinstance(segmenter, C99Segmenter):
        raise ValueError(f"segmenter must be a C99Segmenter; got {segmenter!r}.")
    check_is_fitted(segmenter)
    document = as_document(document, "document", allow_sentences=True)
    sentences = Sentences(document, split_lines=segmenter.split_lines)
    if not (n := len(sentences)):
        raise ValueError("document has no sentences, so there is nothing to draw.")
    labels = None if y is None else number_segments(y, "y")
    if labels is not None:
        check_label_count(labels, n, "y", "document")
    found = _staircase(segmenter._segment(sentences), n)
    vectors = vectorize(segmenter.vectorizer_, sentences)
    ranks = rank_matrix(vectors, segmenter.mask_size)

    ax = axes_or_new(ax)
    image = ax.imshow(ranks, cmap="Greys", vmin=0, vmax=1, extent=(0, n, n, 0))
    ax.figure.colorbar(image, ax=ax, label="Rank of the cosine among its neighbours")
    ax.plot(*found, color="tab:orange", linewidth=2, label="Found")
    if labels is not None:
        true = _staircase(find_boundaries(labels), n)
        ax.plot(*true[::-1], color="tab:blue", linewidth=2, label="True")
    ax.set(xlabel="Sentence", ylabel="Sentence")
    ax.legend(loc="upper right", framealpha=1)
    return ax


def _staircase(boundaries: IntArray, n_sentences: int) -> tuple[IntArray, IntArray]:
    """The x and y of a line along the top and right of each segment's square."""
    corners = np.r_[0, boundaries, n_sentences].repeat(2)
    return corners[1:], corners[:-1]
