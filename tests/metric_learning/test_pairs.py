from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.metrics import adjusted_rand_score

from sknlpsim.metric_learning import MetricLearner, labels_from_pairs

NAN = np.nan


def drawn_pairs(n_classes, size=10):
    """Give four pairs a row within classes, of which a tenth are made random."""
    random, n_rows = np.random.default_rng(0), n_classes * size
    starts = size * random.integers(n_classes, size=(4 * n_rows, 1))
    pairs = starts + random.integers(size, size=(4 * n_rows, 2))
    pairs[::10, 1] = random.integers(n_rows, size=len(pairs[::10]))
    return pairs, np.arange(n_rows) // size


@pytest.mark.parametrize(
    ("pairs", "expected"),
    [
        ([(0, 1)], [0, 0, NAN]),
        ([(4, 3), (0, 1), (1, 2)], [0, 0, 0, 1, 1, NAN]),
        ([(0, 3), (1, 2), (4, 4)], [0, 1, 1, 0, NAN]),
        ([(0, 1), (1, 2), (2, 3)], [0] * 4),
        ([(0, 1), (0, 2), (0, 3), (0, 4)], [0] * 5),
        ([*combinations(range(6), 2)], [0] * 6),
        ([], [NAN, NAN]),
    ],
)
def test_small_groups_stay_whole_and_other_rows_get_no_label(pairs, expected):
    assert_array_equal(labels_from_pairs(pairs, len(expected)), expected)


@pytest.mark.parametrize("n_classes", [2, 10, 100])
def test_wrong_pairs_neither_join_nor_split_classes(n_classes):
    pairs, y = drawn_pairs(n_classes)
    found = np.nan_to_num(labels_from_pairs(pairs, len(y)), nan=-1)
    assert adjusted_rand_score(y, found) > 0.9


def test_a_repeated_pair_weighs_more():
    triangles = [*combinations([0, 1, 2], 2), *combinations([3, 4, 5], 2)] * 2
    for near, far, label in (0, 3, 0), (3, 0, 1):
        pairs = [*triangles, (6, near), (near, 6), (6, far)]
        assert labels_from_pairs(pairs, 7)[6] == label


def test_the_order_and_the_container_do_not_matter():
    pairs, y = drawn_pairs(10)
    expected = labels_from_pairs(pairs, len(y))
    for same in (
        pairs[::-1, ::-1],
        pd.DataFrame(pairs * 1.0),
        zip(*pairs.T, strict=True),
    ):
        assert_array_equal(labels_from_pairs(same, len(y)), expected)


def test_two_groups_and_a_loose_row_suit_the_learner():
    y = labels_from_pairs([(0, 1), (2, 3)], 5)
    assert MetricLearner().fit_transform(np.eye(5), y).any(axis=1).all()


@pytest.mark.parametrize(
    ("pairs", "n_samples", "message"),
    [
        ([(0, 1), (1, 3)], 3, r"pairs\[1\] holds 3; .* from 0 to 2"),
        ([(0, -1)], 3, r"pairs\[0\] holds -1"),
        ([(0, 0.5)], 3, r"pairs\[0\] holds 0.5"),
        ([(0, None)], 3, r"pairs\[0\] holds nan"),
        ([(0, 1, 2)], 3, r"got the shape \(1, 3\)"),
        ([0, 1], 3, r"got the shape \(2,\)"),
        ([(0, 1), (2,)], 3, "two row positions each"),
        ([("lost card", "stolen card")], 3, "got strings"),
        ([(True, False)], 3, "got booleans"),
        (None, 3, "two row positions each"),
        ([(0, 1)], 0, "n_samples"),
    ],
)
def test_bad_input_is_named(pairs, n_samples, message):
    with pytest.raises(ValueError, match=message):
        labels_from_pairs(pairs, n_samples)
