"""The compiled shortlist and the single pass of fit_transform, against plain ones."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn import config_context

from sknlpsim import CrossLingualAffinity
from sknlpsim.news import EntityMatrix
from sknlpsim.news.affinity import _centring
from sknlpsim.news.affinity._rows import Rows
from sknlpsim.news.affinity._shortlist import build_index, shortlist, shortlist_products

N = 90
RNG = np.random.default_rng(0)
FEATURES = sparse.random(N, 300, density=0.06, format="csr", random_state=0)
DAYS = np.where(RNG.random(N) < 0.2, np.nan, RNG.integers(30, size=N))


@pytest.mark.parametrize("time_scale", [None, 7.0])
def test_a_shortlist_holds_the_highest_votes(time_scale):
    dense = FEATURES.toarray()
    held = (dense > 0).sum(axis=0)
    weights = dense * np.log1p(N / np.maximum(held, 1)) * (held > 1)
    weights /= np.linalg.norm(dense, axis=1, keepdims=True)
    gaps = np.nan_to_num(abs(DAYS[:, None] - DAYS) / (time_scale or np.inf))
    votes = weights @ weights.T / (1 + gaps) ** 2
    languages, gains = np.arange(N) % 2, np.array([[1, 3.0], [3, 1]])
    votes *= gains[np.ix_(languages, languages)]
    np.fill_diagonal(votes, np.inf)
    rows = Rows(FEATURES, languages, DAYS, np.arange(N))
    for count in 5, 80:  # More than share a feature, so some only fill the list.
        columns = shortlist(rows, build_index(FEATURES), count, rows, gains, time_scale)
        assert all(len(set(row)) == count for row in columns)
        assert_allclose(
            np.take_along_axis(votes, columns, 1), -np.sort(-votes)[:, :count]
        )
        products = shortlist_products(FEATURES, FEATURES, columns)
        assert_allclose(products, np.take_along_axis(dense @ dense.T, columns, 1))


@pytest.mark.parametrize("approximate", [False, True])
def test_one_pass_equals_two(approximate, monkeypatch):
    monkeypatch.setattr(_centring, "_CACHED_ROWS", 20)
    dates = np.datetime64("2024-03-01") + DAYS.astype("timedelta64[D]")
    X = EntityMatrix(FEATURES, languages=["en", "es", "ru"] * (N // 3), dates=dates)
    affinity = CrossLingualAffinity(n_neighbors=4, approximate=approximate)
    in_one = affinity.fit_transform(X).toarray()
    with config_context(working_memory=0.05):
        assert_allclose(in_one, affinity.fit(X).transform(X).toarray(), atol=1e-12)
