"""Rows in two dimensions, before and after a learned metric."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.utils import check_array

from sknlpsim._core.arrays import Array
from sknlpsim._core.labelled_rows import UNLABELLED, encode_labels
from sknlpsim.plot._axes import Axes, axes_or_new

# Each cloud fits in a square of side 1, and their centres are this far apart.
_SPACING = 1.2
_COLOURS = 10
_MARKERS = "os^Dv"
_MAX_LEGEND_ENTRIES = 20


def plot_projection(estimator: Any, X: Any, y: Any, *, ax: Axes | None = None) -> Axes:
    """Draw rows on their two principal axes, before and after a transformer.

    The two clouds stand side by side, each scaled as a whole to the same size.

    Parameters
    ----------
    estimator : transformer
        A fitted ``MetricLearner``, or a Pipeline that takes ``X``.
    X : {array-like, sparse matrix} of shape (n_samples, n_features)
        Rows as vectors. Rows held out from ``fit`` give the honest picture.
    y : array-like of shape (n_samples,)
        Labels, shown as colours; unlabelled rows are grey. Up to 20 get a legend.
    ax : matplotlib.axes.Axes, default=None
        Where to draw, and what is returned. None makes a new figure.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from sklearn.datasets import load_wine
    >>> from sknlpsim import MetricLearner
    >>> from sknlpsim.plot import plot_projection
    >>> X, y = load_wine(return_X_y=True)
    >>> learner = MetricLearner().fit(X[::2], y[::2])
    >>> ax = plot_projection(learner, X[1::2], y[1::2], ax=Figure().subplots())
    >>> [label.get_text() for label in ax.get_xticklabels()]
    ['Before', 'After']
    """
    after = _project(estimator.transform(X))
    clouds = np.stack([_project(X), after + np.array([_SPACING, 0])])
    classes, labels = encode_labels(y, len(after))

    ax = axes_or_new(ax)
    for code in np.unique(labels):
        style: dict[str, Any]
        if code == UNLABELLED:
            style = {"color": "0.75", "label": "unlabelled"}
        else:
            style = {
                "color": f"C{code % _COLOURS}",
                "marker": _MARKERS[code // _COLOURS % len(_MARKERS)],
                "label": str(classes[code]),
            }
        across, up = clouds[:, labels == code].reshape(-1, 2).T
        ax.scatter(across, up, s=14, alpha=0.8, linewidths=0, **style)
    ax.axvline(_SPACING / 2, color="0.8", linewidth=1)
    ax.set_xticks([0, _SPACING], ["Before", "After"])
    ax.tick_params(length=0)
    ax.set(yticks=[], aspect="equal", xlim=(-_SPACING / 2, _SPACING * 3 / 2))
    if 0 < len(classes) <= _MAX_LEGEND_ENTRIES:
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    return ax


def _project(X: Any) -> Array:
    """Return two principal coordinates, fitted into a unit square around 0."""
    X = check_array(X, accept_sparse="csr", dtype=np.float64, ensure_min_samples=3)
    if X.shape[1] > 2:
        # Identical rows make PCA divide by zero, for a ratio that is not used here.
        with np.errstate(invalid="ignore"):
            points = np.asarray(PCA(2, random_state=0).fit_transform(X))
    else:
        points = np.zeros((X.shape[0], 2))
        points[:, : X.shape[1]] = X.toarray() if sparse.issparse(X) else X
    low, high = points.min(axis=0), points.max(axis=0)
    return (points - (low + high) / 2) / ((high - low).max() or 1)
