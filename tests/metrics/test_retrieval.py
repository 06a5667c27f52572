from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import config_context

from sknlpsim.metrics import eleven_point_precision, r_precision

SCORES = pytest.mark.parametrize("score", [r_precision, eleven_point_precision])


def rankings(y, X, metric):
    """For each query, whether each other row is relevant, nearest first."""
    for query, distances in enumerate(cdist(X, X, metric).round(9)):
        others = [row for row in range(len(y)) if row != query]
        ranked = sorted((distances[row], y[row] == y[query]) for row in others)
        yield [relevant for _, relevant in ranked]


def naive_r_precision(hits):
    return np.mean(hits[: sum(hits)])


def naive_eleven_points(hits):
    found = np.cumsum(hits).tolist()
    curve = [(Fraction(n, found[-1]), n / rank) for rank, n in enumerate(found, 1)]
    levels = [Fraction(tenth, 10) for tenth in range(11)]
    return np.mean([max(p for r, p in curve if r >= level) for level in levels])


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_matrix, sparse.coo_array])
@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@pytest.mark.parametrize(
    ("score", "naive"),
    [(r_precision, naive_r_precision), (eleven_point_precision, naive_eleven_points)],
)
def test_blocks_match_a_full_sort_on_rows_with_many_ties(
    score, naive, metric, container
):
    X = np.random.default_rng(0).integers(1, 4, size=(42, 3))
    y = np.repeat([0, 1, 2], [11, 29, 2])
    expected = np.mean([naive(hits) for hits in rankings(y, X, metric)])
    with config_context(working_memory=0.002):
        assert score(y, container(X), metric=metric) == pytest.approx(expected)


def test_scores_worked_by_hand():
    # The one relevant row comes first, second, third and first.
    y, X = ["a", "a", "b", "b"], [[0], [2], [3], [9]]
    assert r_precision(y, X, metric="euclidean") == 0.5
    assert eleven_point_precision(y, X, metric="euclidean") == pytest.approx(17 / 24)


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@pytest.mark.parametrize("value", [0, 0.1])
def test_identical_rows_earn_nothing(metric, value):
    assert r_precision([0] * 5 + [1] * 5, np.full((10, 37), value), metric=metric) == 0


def test_distance_from_the_origin_does_not_matter():
    X = 1e9 + np.array([[0], [1], [5], [6]])
    assert r_precision([0, 0, 1, 1], X, metric="euclidean") == 1


def test_unlabelled_rows_are_left_out_but_single_rows_can_be_retrieved():
    X = [[0], [3], [4], [99]]
    for mark in -1, None, np.nan:
        assert r_precision(["a", "a", mark, "c"], X, metric="euclidean") == 1
    assert r_precision(["a", "a", "b", "c"], X, metric="euclidean") == 0.5


def test_weights_count_queries_and_zero_removes_a_row():
    # Only the rows at 0 and 9 find their partner first, unless that at 3 is gone.
    y, X = ["a", "a", "b", "b"], [[0], [2], [3], [9]]
    assert r_precision(y, X, metric="euclidean", sample_weight=[5, 1, 1, 1]) == 6 / 8
    assert r_precision(y, X, metric="euclidean", sample_weight=[1, 1, 0, 1]) == 1


def test_a_function_can_give_the_distances():
    y, X = np.arange(12) % 3, np.random.default_rng(0).normal(size=(12, 4))
    expected = np.mean([*map(naive_r_precision, rankings(y, X, "cityblock"))])
    for rows in X, sparse.csr_matrix(X):
        score = r_precision(y, rows, metric=lambda a, b: abs(a - b).sum())
        assert score == pytest.approx(expected)


def test_a_distance_of_nan_is_refused():
    with pytest.raises(ValueError, match="metric returned NaN"):
        r_precision([0, 0, 1], np.eye(3), metric=lambda a, b: np.nan)


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_input_is_left_alone(metric):
    X = np.array([[1.0, 2], [3, 4], [5, 6]])
    r_precision([0, 0, 1], X, metric=metric)
    assert X.tolist() == [[1, 2], [3, 4], [5, 6]]


@SCORES
@pytest.mark.parametrize(
    ("y", "X", "message"),
    [
        ([0, 1], [[1], [2]], "nothing to retrieve"),
        ([-1, -1], [[1], [2]], "nothing to retrieve"),
        ([0, 0], [[1], [np.nan]], r"X\[1\]"),
        ([0, 0, None], [[1], [2], [3]], "one class.*StratifiedKFold"),
        ([0, 0, 0], [[1], [2]], "X has 2 rows"),
    ],
)
def test_bad_input_is_refused(score, y, X, message):
    with pytest.raises(ValueError, match=message):
        score(y, X)


def test_unknown_metric_is_refused():
    with pytest.raises(ValueError, match="metric must be one of"):
        r_precision([0, 0], [[1], [2]], metric="manhattan")


def test_too_many_rows_are_refused_at_once():
    with pytest.raises(ValueError, match="limit is 500,000"):
        r_precision(np.arange(500_001) % 2, np.ones((500_001, 1)))


def test_minus_one_and_one_are_two_classes():
    # The rows at 2 and 3 are nearest to each other, and have different labels.
    assert r_precision([-1, -1, 1, 1], [[0], [2], [3], [9]], metric="euclidean") == 0.5
