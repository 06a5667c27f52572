import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from sknlpsim._core.arrays import batches, row_norms, safe_divide


@pytest.mark.parametrize(
    ("n", "ends"), [(0, []), (4, [(0, 2), (2, 4)]), (3, [(0, 2), (2, 3)])]
)
def test_batches_cover_all_items_even_if_there_are_none(n, ends):
    assert batches(n, 2) == [slice(*pair) for pair in ends]


def test_division_by_zero_gives_zero():
    quotients = safe_divide(np.array([1, 6, 0, -2]), np.array([0, 3, 0, 0]))
    assert quotients.tolist() == [0, 2, 0, 0]


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_matrix])
def test_every_row_of_a_tall_matrix_is_measured(container):
    X = np.random.default_rng(0).normal(size=(12_000, 2))
    assert_allclose(row_norms(container(X)), np.hypot(*X.T))
