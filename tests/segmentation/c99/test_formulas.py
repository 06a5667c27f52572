from itertools import pairwise

import numpy as np
import pytest

from sknlpsim.segmentation.c99 import _count_cuts, c99_boundaries, rank_matrix


def naive_cuts(ranks, n_cuts):
    """Each segment proposes its densest split, and the best for the whole is made."""

    def density(edges):
        blocks = [ranks[start:end, start:end] for start, end in pairwise(sorted(edges))]
        return sum(b.sum() for b in blocks) / sum(b.size for b in blocks)

    edges = [0, len(ranks)]
    for _ in range(n_cuts):
        proposals = [
            max((density([start, cut, end]), cut) for cut in range(start + 1, end))[1]
            for start, end in pairwise(sorted(edges))
            if end - start > 1
        ]
        edges.append(max(proposals, key=lambda cut: density([*edges, cut])))
    return sorted(edges[2:])


def naive_count(gains):
    mask = dict(zip(range(-3, 4), [1, 2, 4, 8, 4, 2, 1], strict=True))
    smoothed = [
        np.average(gains, weights=[mask.get(j - i, 0) for j in range(len(gains))])
        for i in range(len(gains))
    ]
    threshold = np.mean(smoothed) + 1.2 * np.std(smoothed)
    return next(i for i, gain in enumerate(smoothed) if gain <= threshold)


@pytest.mark.parametrize("n_segments", [4, 7, 10])
def test_later_cuts_maximise_the_density_of_the_whole(n_segments):
    rng = np.random.default_rng(0)
    vectors = np.eye(8).repeat([3, 7, 2, 5, 9, 4, 6, 4], axis=0)
    vectors += rng.normal(scale=0.3, size=vectors.shape)
    expected = naive_cuts(rank_matrix(vectors, 11), n_segments - 1)
    assert c99_boundaries(vectors, 11, n_segments).tolist() == expected


@pytest.mark.parametrize("decay", [0.5, 0.8, 0.95])
def test_count_is_the_run_of_unusually_large_smoothed_gains(decay):
    gains = decay ** np.arange(30)
    assert _count_cuts(gains) == naive_count(gains) > 0
