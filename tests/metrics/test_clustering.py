import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sknlpsim.metrics import bcubed, clustering_f_measure


def test_f_measure_by_hand():
    # Class a matches cluster 0 with F1 4/5; class b matches cluster 1 with F1 2/3.
    score = clustering_f_measure(list("aaab"), [0, 0, 1, 1])
    assert score == pytest.approx(3 / 4 * 4 / 5 + 1 / 4 * 2 / 3)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-1, 3)), min_size=1))
def test_bcubed_equals_its_definition(pairs):
    y_true, y_pred = np.array(pairs).T
    same_class, same_cluster = (y[:, None] == y for y in (y_true, y_pred))
    both = (same_class & same_cluster).sum(axis=1)
    precision, recall = (
        (both / same_cluster.sum(1)).mean(),
        (both / same_class.sum(1)).mean(),
    )
    expected = precision, recall, 2 / (1 / precision + 1 / recall)
    assert bcubed(y_true, y_pred) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("y_true", "message"),
    [([0], "1 labels and y_pred 2"), ([], "shape"), (["a", None], r"y_true\[1\]")],
)
def test_bad_labels_are_named(y_true, message):
    with pytest.raises(ValueError, match=message):
        clustering_f_measure(y_true, [0, 1])


def test_nan_among_strings_is_no_class():
    with pytest.raises(ValueError, match=r"y_true\[1\] is nan"):
        bcubed(["a", float("nan"), "b"], [0, 0, 1])
