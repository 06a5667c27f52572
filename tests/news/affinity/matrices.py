"""Random labelled matrices for the tests of both affinities."""

import numpy as np

from sknlpsim.news import EntityMatrix


def random_counts(seed, n_rows=12, n_columns=10, languages=("en", "es", "ru")):
    rng = np.random.default_rng(seed)
    return EntityMatrix(
        rng.poisson(rng.random(n_columns), (n_rows, n_columns)).astype(float),
        languages=rng.choice(languages, n_rows),
        categories=rng.choice(["PER", "ORG", "LOC", "MISC"], n_columns),
    )
