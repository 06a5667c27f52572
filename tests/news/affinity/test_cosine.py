"""CosineAffinity against scipy's distances on dense rows."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.spatial.distance import cdist

from sknlpsim import CosineAffinity
from tests.contract import with_scikit_learn_checks

X = sparse.random(30, 12, density=0.6, format="csr", random_state=0)
X.data -= 0.2
measures = pytest.mark.parametrize("measure", ["cosine", "correlation"])


@with_scikit_learn_checks(CosineAffinity(), CosineAffinity(measure="correlation"))
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@measures
def test_equal_to_scipy(measure):
    expected = cdist(X.toarray(), X[:20].toarray(), measure)
    similarity = CosineAffinity(measure=measure).fit(X[:20])
    assert_allclose(similarity.transform(X), 1 - expected, atol=1e-12)
    distance = CosineAffinity(measure=measure, output="distance")
    assert_allclose(distance.fit_transform(X[:20]), expected[:20], atol=1e-12)
    graph = distance.set_params(n_neighbors=3).fit(X[:20]).transform(X[20:])
    assert_allclose(graph.data, np.sort(expected[20:])[:, :4].ravel())
    shares = similarity.explain(X, 25, 3)
    assert sum(shares.values()) == pytest.approx(1 - expected[25, 3])


def test_a_constant_row_has_correlation_zero():
    rows = [[0.1, 0.1, 0.1], [0, 0, 0], [1, 2, 4], [1e9 + 1, 1e9 + 2, 1e9 + 4]]
    found = CosineAffinity(measure="correlation").fit_transform(rows)
    assert not found[:2].any()
    assert_allclose(found[2:, 2:], 1)


@measures
def test_wide_rows_stay_sparse(measure):
    wide = sparse.csr_matrix((X.data, X.indices, X.indptr), (30, 10**6))
    tracemalloc.start()
    CosineAffinity(measure=measure).fit_transform(wide)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * 30 * 10**6 / 4


def test_an_unknown_measure_is_named():
    with pytest.raises(ValueError, match="measure"):
        CosineAffinity(measure="dice").fit(X)
