"""The first state of the HDP sampler."""

from itertools import pairwise

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.utils import gen_batches

from sknlpsim._linalg import count_columns
from sknlpsim._typing import IntArray

_RUN_TOKENS = 50
_BATCH_RUNS = 2000


def seed_topics(
    words: IntArray, offsets: IntArray, n_topics: int, rng: np.random.Generator
) -> IntArray:
    """Give each run of neighbouring tokens the topic of the most similar seed run.

    The model ignores word order, so from a random start it is slow to tell apart the
    passages of a document. Starting from runs changes the path and not the posterior.
    """
    starts = np.concatenate(
        [np.arange(start, end, _RUN_TOKENS) for start, end in pairwise(offsets)]
    )
    edges = np.append(starts, len(words))
    runs = count_columns(words, edges, words.max() + 1)
    runs = TfidfTransformer(sublinear_tf=True).fit_transform(runs)
    seeds = runs[rng.permutation(len(starts))[:n_topics]].T.tocsr()
    nearest = []
    for rows in gen_batches(len(starts), _BATCH_RUNS):
        similarity = (runs[rows] @ seeds).toarray()
        # The jitter spreads the runs that resemble no seed.
        nearest.append(
            (similarity + 1e-9 * rng.random(similarity.shape)).argmax(axis=1)
        )
    return np.concatenate(nearest).astype(np.int16).repeat(np.diff(edges))
