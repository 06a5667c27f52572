"""What the samplers of both topic models share."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.parallel import map_items, workers

# Of the vague gamma prior on each concentration.
SHAPE, RATE = 1.0, 0.1


def draw_seeds(random_state: Any, n_seeds: int) -> list[int]:
    """One seed for each chain, so that chains can run in any order."""
    return check_random_state(random_state).randint(2**31 - 1, size=n_seeds).tolist()


def run_chains(
    estimator: Any, sample: Callable[..., Any], seeds: list[int], *arguments: Any
) -> list[Any]:
    """Give ``sample(seed, *arguments, verbose)`` for each seed.

    The progress bar counts the chains, or the sweeps if there is only one.
    """
    of_sweeps = estimator.verbose and len(seeds) == 1
    options = workers(estimator, "Sampling chains")
    options["verbose"] = estimator.verbose and not of_sweeps
    return [*map_items(sample, seeds, *arguments, of_sweeps, **options)]


def metropolis(
    value: float,
    log_density: Callable[[float], float],
    scales: tuple[float, ...],
    bounds: tuple[float, float],
    rng: np.random.Generator,
) -> tuple[float, float]:
    """Take a step of each scale in the log of a value; return it and its density."""
    current = log_density(value)
    for scale in scales:
        other = value * float(np.exp(rng.normal(0, scale)))
        proposed = log_density(other) if bounds[0] <= other <= bounds[1] else -np.inf
        if -rng.exponential() < proposed - current:
            value, current = other, proposed
    return value, current


def elect(shares: Array, threshold: float, n_segments: int | None) -> IntArray:
    """Keep the boundaries whose share of the votes is high enough, or the highest.

    `shares` has a place for each sentence, though the first can be no boundary.
    """
    if n_segments is None:
        return np.flatnonzero(shares[1:] > threshold) + 1
    return np.sort(np.argsort(-shares[1:], kind="stable")[: n_segments - 1]) + 1
