"""Join a learned metric and the plain geometry of all rows in one linear map.

The squared distance is a weighted sum of the learned and the Euclidean one, so rows
that the labels say nothing about keep their neighbours. The axes of the result are the
principal axes of all rows under that distance: the first few keep the most of it.
"""

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches

from sknlpsim._core.arrays import Array, IntArray, safe_divide
from sknlpsim._core.labelled_rows import UNLABELLED
from sknlpsim.metric_learning._axes import discriminant_axes, orient
from sknlpsim.metric_learning._clusters import Examples
from sknlpsim.metric_learning._columns import select_columns, used_columns
from sknlpsim.metric_learning._limits import check_basis_size
from sknlpsim.metric_learning._moments import (
    BATCH_ROWS,
    Moments,
    covariances_of,
    drop_constant_columns,
    within_scatter,
)
from sknlpsim.metric_learning._operators import SparseCovariances
from sknlpsim.metric_learning._share import Spread, learned_share
from sknlpsim.metric_learning._sparse import MAX_AXES, principal_axes

# A dense column whose deviation is more than this many times the median is taken to be
# in another unit, and is scaled down. Those of embeddings and of an SVD stay below it.
_MAX_DEVIATION = 5
# One with less than this share of the median fades out, as a constant column does.
_MIN_DEVIATION = 0.01


def blend_dense(
    learned: Array, labelled: Moments, unlabelled: Moments, n_components: int | None
) -> tuple[Array, Array]:
    """Return the mean of all rows, and the components that replace `learned`."""
    groups = labelled, unlabelled
    masses = np.array([moments["masses"].sum() for moments in groups])
    shares = masses / masses.sum()
    means, withins, betweens = zip(*map(covariances_of, groups), strict=True)
    gap = means[0] - means[1]
    total = shares.prod() * np.outer(gap, gap)
    for share, within, between in zip(shares, withins, betweens, strict=True):
        total += share * (within + between)
    n_rows = sum(moments["sizes"].sum() for moments in groups)
    drop_constant_columns([total], np.array(means), n_rows)

    variances = total.diagonal()
    scale = _plain_scale(variances)
    spreads = map(_dense_spread, groups, means, withins, betweens, [scale] * 2)
    of_learned, of_plain = _amplitudes(
        learned_share(*spreads), np.sum(learned @ total * learned), variances @ scale**2
    )
    both = np.vstack([of_learned * learned, np.diag(of_plain * scale)])
    # The triangular factor gives the same distances with half the axes.
    axes = np.transpose(np.linalg.qr(both, mode="r"))
    # The ramp orders the axes along which no row varies, which rounding would choose.
    preference = np.diag(variances * np.linspace(1, 1.001, len(total)))
    axes = discriminant_axes(axes, total, preference)[1]
    return shares @ np.array(means), orient(axes.T[:n_components].copy())


def blend_sparse(
    learned: Array,
    learned_columns: IntArray,
    examples: Examples,
    cluster_weights: Array,
    n_components: int | None,
) -> tuple[Array, Array, IntArray]:
    """Return the mean, the components, and the columns of X that both refer to.

    The words are too many for an axis each, so principal axes stand in for them.
    """
    used = np.union1d(used_columns(examples.X), learned_columns)
    examples = examples._replace(X=select_columns(examples.X, used))
    n_rows = int(examples.weights.clip(min=1).sum())
    n_plain = min(max(MAX_AXES, n_components or 0), len(used), n_rows)
    n_separating = min(len(examples.classes) - 1, MAX_AXES)
    width = n_components or max(min(n_plain + n_separating, n_rows - 1, len(used)), 1)
    n_axes = max(len(learned) + n_plain, width)
    check_basis_size(len(used), n_axes)

    row_weights = _row_weights(examples)
    one_cluster = np.zeros(len(row_weights), dtype=int)
    covariances = SparseCovariances(examples.X, one_cluster, row_weights)
    # This is the only large array. It is rotated in place to become the result.
    basis = np.zeros((len(used), n_axes))
    basis[np.searchsorted(used, learned_columns), : len(learned)] = learned.T
    principal_axes(covariances, out=basis[:, len(learned) :][:, :n_plain])
    centre, row_shares = covariances.centroids @ basis, row_weights / row_weights.sum()
    total = within_scatter(examples.X, one_cluster, centre, row_shares, basis)

    scale = sparse.diags(covariances.scale)
    scaled = examples._replace(X=examples.X[:, covariances.features] @ scale)
    share = learned_share(
        _sparse_spread(scaled.labelled(), cluster_weights),
        _sparse_spread(scaled.inverted().labelled(), np.ones(1)),
    )
    parts = np.split(total.diagonal(), [len(learned)])
    amplitudes = np.repeat(_amplitudes(share, *map(np.sum, parts)), [*map(len, parts)])
    variances, rotation = discriminant_axes(
        np.diag(amplitudes), total, np.zeros_like(total)
    )
    rotation = (rotation * (variances > 0))[:, :width]
    # The narrower result fills the same memory from its start, behind the rows read.
    axes = basis.ravel()[: len(used) * width].reshape(-1, width)
    for rows in gen_batches(len(used), BATCH_ROWS):
        axes[rows] = basis[rows] @ rotation
    if 2 * width < n_axes:  # A view would keep all that memory for a few axes.
        axes = axes.copy()
    mean = examples.X.T @ examples.weights / examples.weights.sum()
    return mean, orient(axes.T), used


def _amplitudes(share: float, learned: float, plain: float) -> Array:
    """Scale two maps, given their variances, so that the first has `share` of the sum.

    The sum stays that of the learned map, so one unlabelled row changes little.
    """
    if not share * learned:
        return np.sqrt(np.r_[0, safe_divide(1, plain)])
    return np.sqrt(np.r_[share, (1 - share) * safe_divide(learned, plain)])


def _plain_scale(variances: Array) -> Array:
    """Leave columns as they are, but for those of an extreme spread."""
    if not variances.any():
        return np.zeros_like(variances)
    relative = np.sqrt(variances / np.median(variances[variances > 0]))
    limits = safe_divide(_MAX_DEVIATION, relative), relative / _MIN_DEVIATION
    return np.minimum(*limits).clip(max=1)


def _dense_spread(
    moments: Moments, mean: Array, within: Array, between: Array, scale: Array
) -> Spread:
    masses = moments["masses"] * moments["weights"]
    return Spread(
        sizes=moments["sizes"],
        mass=moments["masses"].sum(),
        shares=masses / masses.sum(),
        mean=mean * scale,
        within=within.diagonal() @ scale**2,
        between=between.diagonal() @ scale**2,
    )


def _sparse_spread(examples: Examples, cluster_weights: Array) -> Spread:
    X, _, labels, weights = examples
    covariances = SparseCovariances(X, labels, weights * cluster_weights[labels])
    within, total = (
        variances @ covariances.scale**-2
        for variances in (covariances.within_variances, covariances.total_variances)
    )
    return Spread(
        sizes=examples.sizes(),
        mass=weights.sum(),
        shares=covariances.shares,
        mean=covariances.mean,
        within=within,
        between=total - within,
    )


def _row_weights(examples: Examples) -> Array:
    """Let the unlabelled rows weigh at least half: only the plain axes serve them."""
    is_labelled = examples.labels != UNLABELLED
    unlabelled, labelled = np.bincount(is_labelled, examples.weights)
    return examples.weights * np.where(is_labelled, min(unlabelled / labelled, 1), 1)
