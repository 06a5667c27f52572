"""How much of the distance the labels may decide, beside the rows' own geometry."""

from typing import NamedTuple

import numpy as np

from sknlpsim._core.arrays import Array
from sknlpsim.metric_learning._clusters import why_unlearnable

# The plain geometry is a prior, which is worth this many rows that confirm a cluster.
_PRIOR_ROWS = 20
# A cluster's first row shows nothing by itself, so each further one counts as a pair.
_WORTH_OF_A_LABEL = 2
# Chance moves the estimated coverage by about 0.3, which this power makes negligible.
_COVERAGE_POWER = 4


class Spread(NamedTuple):
    """Some clusters' counts, and how their rows lie in the plain geometry.

    The variances within and between the clusters are summed over the columns.
    """

    sizes: Array
    mass: float
    shares: Array
    mean: Array
    within: float
    between: float


def learned_share(labelled: Spread, unlabelled: Spread) -> float:
    """Return the share of the rows' variance that the learned metric gets.

    Labelled rows speak for it, and unlabelled ones for the plain geometry. Each side
    weighs the root of its number, as the precision of a mean does. The plain share is
    then handed over, as far as the unlabelled rows are of the labelled clusters too.
    """
    if why_unlearnable(labelled.sizes):
        return 0.0
    n_rows, n_clusters = labelled.sizes.sum(), len(labelled.sizes)
    noise_of_mean = labelled.within / (n_rows - n_clusters)
    # Even random labels give the centroids some variance. Only the rest is evidence.
    signal = labelled.between - (n_clusters - 1) * noise_of_mean
    if signal <= 0:
        return 0.0
    evidence = (n_rows - n_clusters) * signal / labelled.between
    trust = evidence / (evidence + _PRIOR_ROWS)

    # Only rows of different clusters show what separates, so few clusters count less.
    agreeing = labelled.shares @ labelled.shares
    joining = labelled.mass * (1 - n_clusters / n_rows)
    for_learned = trust * np.sqrt((1 - agreeing) * _WORTH_OF_A_LABEL * joining)
    share = for_learned / (for_learned + np.sqrt(unlabelled.mass))

    # If k clusters are a share c of all, the mean of their centroids misses that of the
    # other rows by about (1 - c) / (k - 1) of the variance between them.
    gap = np.sum((labelled.mean - unlabelled.mean) ** 2)
    miss = gap - noise_of_mean - unlabelled.within / unlabelled.sizes.sum()
    # By Good and Turing, a new row is of a new cluster as often as a row is alone.
    at_most = 1 - np.sum(labelled.sizes == 1) / n_rows
    coverage = np.clip(1 - (1 / agreeing - 1) * miss / signal, 0, at_most)
    return float(share + (1 - share) * trust * coverage**_COVERAGE_POWER)
