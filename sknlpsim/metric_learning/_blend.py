"""Join a learned metric and the plain geometry of all rows in one linear map.

The squared distance is a weighted sum of the learned and the Euclidean one, so rows
that the labels say nothing about keep their neighbours. The axes of the result are the
principal axes of all rows under that distance: the first few keep the most of it.
"""

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, safe_divide
from sknlpsim._core.labelled_rows import UNLABELLED
from sknlpsim.metric_learning._dense import discriminant_axes, orient
from sknlpsim.metric_learning._examples import (
    Examples,
    select_columns,
    used_columns,
    why_unlearnable,
)
from sknlpsim.metric_learning._moments import (
    Moments,
    covariances_of,
    drop_constant_columns,
    gather_moments,
)
from sknlpsim.metric_learning._operators import SparseCovariances
from sknlpsim.metric_learning._sparse import (
    MAX_AXES,
    empty_basis,
    principal_axes,
    rotate,
)

# A dense column whose deviation is more than this many times the median is taken to be
# in another unit, and is scaled down. Those of embeddings and of an SVD stay below it.
_MAX_DEVIATION = 5
# One with less than this share of the median fades out, as a constant column does.
_MIN_DEVIATION = 0.01
# The plain geometry is a prior, which is worth this many rows that confirm a cluster.
_PRIOR_ROWS = 20
# A cluster's first row shows nothing by itself, so each further one counts as a pair.
_WORTH_OF_A_LABEL = 2
# Chance moves the estimated coverage by about 0.3, which this power makes negligible.
_COVERAGE_POWER = 4


def blend_dense(
    learned: Array, labelled: Moments, unlabelled: Moments, n_components: int | None
) -> tuple[Array, Array]:
    """Return the mean of all rows, and the components that replace `learned`."""
    masses = np.array([labelled["masses"].sum(), unlabelled["masses"].sum()])
    mean, total = _pooled(labelled, unlabelled, masses)
    scale = _plain_scale(total.diagonal())
    share = learned_share(labelled, unlabelled, scale)
    of_learned, of_plain = _amplitudes(
        share, np.sum(learned @ total * learned), total.diagonal() @ scale**2
    )
    both = np.vstack([of_learned * learned, np.diag(of_plain * scale)])
    # The triangular factor gives the same distances with half the axes.
    axes = np.transpose(np.linalg.qr(both, mode="r"))
    # The ramp orders the axes along which no row varies, which rounding would choose.
    preference = np.diag(total.diagonal() * np.linspace(1, 1.001, len(total)))
    axes = discriminant_axes(axes, total, preference)[1]
    return mean, orient(axes.T[:n_components].copy())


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
    used = used_columns(examples.X)
    examples = examples._replace(X=select_columns(examples.X, used))
    X, _, labels, weights = examples
    n_rows, n_clusters = int(weights.clip(min=1).sum()), len(examples.classes)
    n_plain = min(max(MAX_AXES, n_components or 0), len(used), n_rows)
    n_separating = min(n_clusters - 1, MAX_AXES)
    width = n_components or max(min(n_plain + n_separating, n_rows - 1, len(used)), 1)
    basis = empty_basis(len(used), max(len(learned) + n_plain, width), n_clusters)
    basis[np.searchsorted(used, learned_columns), : len(learned)] = learned.T

    # The unlabelled rows weigh at least half, since only the plain axes serve them.
    is_unlabelled = (labels == UNLABELLED).astype(int)
    masses = np.bincount(is_unlabelled, weights)
    boost = np.array([1, max(masses[0] / masses[1], 1)])
    one_cluster = np.zeros_like(labels)
    covariances = SparseCovariances(X, one_cluster, weights * boost[is_unlabelled])
    principal_axes(covariances, out=basis[:, len(learned) :][:, :n_plain])

    labelled = gather_moments(examples, cluster_weights, basis)
    unlabelled = gather_moments(examples.inverted(), np.ones(1), basis)
    assert labelled is not None
    assert unlabelled is not None
    total = _pooled(labelled, unlabelled, masses * boost)[1]
    is_plain = (np.arange(len(total)) >= len(learned)).astype(int)
    share = learned_share(labelled, unlabelled, is_plain)
    amplitudes = _amplitudes(share, *np.bincount(is_plain, total.diagonal()))
    variances, axes = discriminant_axes(np.diag(amplitudes[is_plain]), total, 0 * total)
    components = rotate(basis, axes * (variances > 0), width)
    return weights @ X / weights.sum(), components, used


def learned_share(labelled: Moments, unlabelled: Moments, scale: Array) -> float:
    """Return the share of the rows' variance that the learned metric gets.

    Labelled rows speak for it, and unlabelled ones for the plain geometry. Each side
    weighs the root of its number, as the precision of a mean does. The plain share is
    then handed over, as far as the unlabelled rows are of the labelled clusters too.
    `scale` multiplies the columns to give the plain geometry.
    """
    sizes, masses = labelled["sizes"], labelled["masses"] * labelled["weights"]
    if why_unlearnable(sizes):
        return 0.0
    n_rows, n_clusters, shares = sizes.sum(), len(sizes), masses / masses.sum()
    centroids = labelled["centroids"] * scale
    between = np.sum(shares @ (centroids - shares @ centroids) ** 2)
    noise_of_mean = _noise_of_mean(labelled, scale, n_rows - n_clusters)
    # Even random labels give the centroids some variance. Only the rest is evidence.
    signal = between - (n_clusters - 1) * noise_of_mean
    if signal <= 0:
        return 0.0
    evidence = (n_rows - n_clusters) * signal / between
    trust = evidence / (evidence + _PRIOR_ROWS)

    # Only rows of different clusters show what separates, so few clusters count less.
    agreeing = shares @ shares
    joining = labelled["masses"].sum() * (1 - n_clusters / n_rows)
    for_learned = trust * np.sqrt((1 - agreeing) * _WORTH_OF_A_LABEL * joining)
    share = for_learned / (for_learned + np.sqrt(unlabelled["masses"].sum()))

    # If k clusters are a share c of all, the mean of their centroids misses that of the
    # other rows by about (1 - c) / (k - 1) of the variance between them.
    gap = np.sum((shares @ centroids - unlabelled["centroids"] * scale) ** 2)
    noise = noise_of_mean + _noise_of_mean(unlabelled, scale, unlabelled["sizes"].sum())
    # By Good and Turing, a new row is of a new cluster as often as a row is alone.
    at_most = 1 - np.sum(sizes == 1) / n_rows
    coverage = np.clip(1 - (1 / agreeing - 1) * (gap - noise) / signal, 0, at_most)
    return float(share + (1 - share) * trust * coverage**_COVERAGE_POWER)


def _noise_of_mean(moments: Moments, scale: Array, n_rows: float) -> float:
    """Sum over the scaled columns the variance of a mean of `n_rows`."""
    mass = moments["masses"] @ moments["weights"]
    return moments["scatter"].diagonal() @ scale**2 / mass / n_rows


def _pooled(
    labelled: Moments, unlabelled: Moments, masses: Array
) -> tuple[Array, Array]:
    """Return the mean and the covariance of both kinds of row, at these masses."""
    shares = masses / masses.sum()
    groups = labelled, unlabelled
    means, withins, betweens = zip(*map(covariances_of, groups), strict=True)
    total = shares.prod() * np.outer(means[0] - means[1], means[0] - means[1])
    for share, within, between in zip(shares, withins, betweens, strict=True):
        total += share * (within + between)
    n_rows = labelled["sizes"].sum() + unlabelled["sizes"].sum()
    drop_constant_columns([total], np.array(means), n_rows)
    return shares @ np.array(means), total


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
