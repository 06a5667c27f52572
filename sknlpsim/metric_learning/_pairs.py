"""Turn pairs of similar rows, some of them wrong, into labels."""

from typing import Any

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.checks import check_count

# Each round costs a run of Louvain's method. A resolution that moves by less than this
# share has settled, since it would change the communities of only a few rows.
_MAX_ROUNDS, _SETTLED = 5, 0.1
# The usual resolution of 1 would cut even a lone chain of four rows.
_FIRST_RESOLUTION = 0.5


def labels_from_pairs(pairs: Any, n_samples: int) -> Array:
    """Group the rows that pairs link, and give each group a label.

    Following every link would let one wrong pair join two classes. The groups are
    therefore communities: sets of rows with many pairs inside and few between them.
    A long chain of pairs may be cut too, which costs a metric little.

    Parameters
    ----------
    pairs : array-like of shape (n_pairs, 2)
        Positions of rows that belong together, from 0. Their order does not matter. A
        repeated pair weighs more, and a row paired with itself says nothing.
    n_samples : int
        The number of rows.

    Returns
    -------
    y : ndarray of shape (n_samples,)
        Labels for :class:`MetricLearner`: 0, 1, 2 and so on, in the order of each
        group's first row, and NaN for the rows that are in no group.

    Notes
    -----
    Communities are found by Louvain's method, with a fixed seed. Its resolution is
    estimated from the rates of pairs inside and between the communities.

    Examples
    --------
    Two triangles stay apart although one pair joins them:

    >>> from sknlpsim.metric_learning import labels_from_pairs
    >>> pairs = [(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5), (2, 3)]
    >>> labels_from_pairs(pairs, 7).tolist()
    [0.0, 0.0, 0.0, 1.0, 1.0, 1.0, nan]
    """
    check_count(n_samples, "n_samples")
    ends = np.sort(_read_pairs(pairs, n_samples), axis=1)
    links, counts = np.unique(ends[ends[:, 0] < ends[:, 1]], axis=0, return_counts=True)
    if not len(links):
        return np.full(n_samples, np.nan)
    resolution = _FIRST_RESOLUTION
    for _ in range(_MAX_ROUNDS):
        labels = _communities(links, counts, resolution, n_samples)
        previous, resolution = resolution, _likeliest_resolution(labels[links], counts)
        if not resolution or abs(resolution - previous) < _SETTLED * previous:
            break
    is_group = np.bincount(labels) > 1
    return np.where(is_group, np.cumsum(is_group) - 1, np.nan)[labels]


def _read_pairs(pairs: Any, n_samples: int) -> IntArray:
    expected = "pairs must hold two row positions each, in the shape (n_pairs, 2)"
    try:
        ends = np.asarray(pairs if hasattr(pairs, "__array__") else list(pairs))
        if ends.dtype.kind in "bSU":
            raise TypeError(f"got {'booleans' if ends.dtype == bool else 'strings'}")
        ends = ends.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{expected}: {error}.") from error
    if ends.shape != (0,) and ends.shape[1:] != (2,):
        raise ValueError(f"{expected}; got the shape {ends.shape}.")
    ends = ends.reshape(-1, 2)
    is_position = (ends >= 0) & (ends < n_samples) & (ends == np.floor(ends))
    if len(wrong := np.argwhere(~is_position)):
        raise ValueError(
            f"pairs[{wrong[0, 0]}] holds {ends[tuple(wrong[0])]:.15g}; with n_samples="
            f"{n_samples}, a position is a whole number from 0 to {n_samples - 1}."
        )
    return ends.astype(np.intp)


def _communities(
    links: IntArray, counts: IntArray, resolution: float, n_samples: int
) -> IntArray:
    """Label each row with the first row of its community."""
    import networkx  # It would add a tenth of a second to every import of sknlpsim.

    graph = networkx.Graph()
    graph.add_weighted_edges_from(np.c_[links, counts].tolist())
    labels = np.arange(n_samples)
    for rows in networkx.community.louvain_communities(
        graph, resolution=resolution, seed=0
    ):
        labels[list(rows)] = min(rows)
    return labels


def _likeliest_resolution(ends: IntArray, counts: IntArray) -> float:
    """Return the logarithmic mean of the rates of pairs inside and between groups.

    `ends` are the labels of each link's rows. Both rates are relative to chance. If no
    pair lies between groups, then none is in doubt, and the result is 0.
    """
    inside = np.average(ends[:, 0] == ends[:, 1], weights=counts)
    shares = np.bincount(ends.ravel(), counts.repeat(2)) / (2 * counts.sum())
    by_chance = shares @ shares
    if not by_chance < inside < 1:
        return 0.0
    within, between = inside / by_chance, (1 - inside) / (1 - by_chance)
    return (within - between) / np.log(within / between)
