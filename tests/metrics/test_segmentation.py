import numpy as np
import pandas as pd
import pytest
import segeval
from hypothesis import assume, given
from hypothesis import strategies as st

from sknlpsim.metrics import pk, window_diff

METRICS = [pk, window_diff]


def labels(lengths):
    return np.repeat(np.arange(len(lengths)), lengths)


@pytest.mark.parametrize("metric", METRICS)
@given(
    gaps=st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2),
    window=st.none() | st.integers(1, 4),
)
def test_value_equals_segeval(metric, gaps, window):
    true, predicted = (np.cumsum(np.equal(side, 0)) for side in np.transpose(gaps))
    assume(len(true) > (window or 2))
    masses = [np.unique(y, return_counts=True)[1].tolist() for y in (predicted, true)]
    expected = getattr(segeval, metric.__name__)(*masses, window_size=window)
    assert metric(true, predicted, window=window) == pytest.approx(float(expected))


def test_default_window_is_segevals_and_not_nltks():
    assert pk(labels([6, 3, 4]), labels([4, 4, 5])) == pytest.approx(6 / 11)


@pytest.mark.parametrize("metric", METRICS)
def test_wrong_cut_between_two_sentences_is_an_error(metric):
    assert metric(labels([2]), labels([1, 1])) == 1
    assert metric(labels([1, 1]), labels([1, 1])) == 0


@pytest.mark.parametrize("metric", METRICS)
def test_document_without_a_window_scores_zero(metric):
    assert metric(labels([2]), labels([1, 1]), window=2) == 0
    assert metric([0], [0]) == 0
    assert metric([], []) == 0


def test_label_that_comes_back_opens_a_new_segment():
    assert pk(pd.Series(list("aabbaa"), index=range(6, 0, -1)), labels([2, 2, 2])) == 0


@pytest.mark.parametrize(
    ("y_true", "message"),
    [
        ([0, 0], "y_true has 2 labels and y_pred 3"),
        ([0, None, 1], r"y_true\[1\] is None"),
        ([0, np.nan, 1], r"y_true\[1\] is nan"),
        ([[0, 0], [0], [1]], "of one document"),
        ("001", "of one document"),
    ],
)
def test_bad_labels_are_refused(y_true, message):
    with pytest.raises(ValueError, match=message):
        pk(y_true, [0, 0, 1])


def test_balanced_pk_averages_the_miss_and_false_alarm_rates():
    true, predicted = np.repeat([0, 1, 2], [6, 3, 4]), np.repeat([0, 1, 2], [4, 4, 5])
    # At a distance of 2, 3 of 4 parted pairs are joined, and 3 of 7 joined ones parted.
    assert pk(true, predicted, balanced=True) == pytest.approx((3 / 4 + 3 / 7) / 2)
    assert pk(true, 0 * true, balanced=True) == 0.5


@pytest.mark.parametrize(
    ("true", "expected"), [([0, 0, 0, 0], 1 / 3), ([0, 1, 2, 3], 2 / 3)]
)
def test_balanced_pk_with_one_kind_of_pair_is_their_error(true, expected):
    assert pk(true, [0, 0, 1, 1], window=1, balanced=True) == pytest.approx(expected)
