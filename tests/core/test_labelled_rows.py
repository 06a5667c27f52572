import numpy as np
import pandas as pd
import pytest

from sknlpsim._core.labelled_rows import UNLABELLED, encode_labels


def is_labelled(y):
    return encode_labels(y, len(y))[1] != UNLABELLED


@pytest.mark.parametrize(
    "y",
    [
        ["card", None, "loan"],
        ["card", np.nan, "loan"],
        ["card", "", "loan"],
        ["card", -1, "loan"],
        np.array(["card", "-1", "loan"]),
        np.array([0, np.nan, 1]),
        np.array([3, -1, 7]),
        np.array([[3.0], [-1.0], [7.0]]),
        [-1, None, 1],
        pd.Series([0, pd.NA, 1], dtype="Int64"),
        pd.Series(["card", pd.NA, "loan"], dtype="string"),
        pd.Series(["card", None, "loan"], dtype="category"),
    ],
)
def test_empty_cells_and_minus_one_are_unlabelled(y):
    assert is_labelled(y).tolist() == [True, False, True]


def test_minus_one_and_one_alone_are_two_classes():
    assert is_labelled([-1, 1, 1]).all()


def test_no_row_need_be_labelled():
    assert is_labelled([None, -1]).tolist() == [False, False]


@pytest.mark.parametrize("y", [[-1, 0, 1], ["-1", "0", "1"], [-2, -1, 0, 1, 2]])
def test_minus_one_on_a_scale_is_refused(y):
    with pytest.raises(ValueError, match="None or NaN for unlabelled rows, or rename"):
        is_labelled(y)
