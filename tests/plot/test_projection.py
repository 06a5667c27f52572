import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.preprocessing import FunctionTransformer

from sknlpsim.metric_learning import MetricLearner
from sknlpsim.plot import plot_projection


@pytest.fixture
def ax():
    return Figure().subplots()


def test_each_label_is_drawn_before_and_after(ax):
    X = np.array([[0, 0], [4, 0], [0, 1], [4, 1]])
    stretch = FunctionTransformer(lambda X: X * [1, 8])
    assert plot_projection(stretch, X, ["low", "low", "high", "high"], ax=ax) is ax
    high, _ = ax.collections
    assert high.get_label() == "high"
    before, after = [[-0.5, 0.125], [0.5, 0.125]], [[0.95, 0.5], [1.45, 0.5]]
    assert_allclose(high.get_offsets(), before + after)


@pytest.mark.parametrize("n_components", [1, 3])
def test_sparse_rows_and_unlabelled_ones_are_drawn(ax, n_components):
    X, y = sparse.random(12, 30, 0.3, random_state=0), ["a", "b", -1] * 4
    plot_projection(MetricLearner(n_components=n_components).fit(X, y), X, y, ax=ax)
    legend = [text.get_text() for text in ax.get_legend().get_texts()]
    assert legend == ["unlabelled", "a", "b"]


def test_identical_rows_with_many_labels_get_points_but_no_legend(ax):
    plot_projection(FunctionTransformer(), np.ones((30, 4)), range(30), ax=ax)
    assert len(ax.collections) == 30
    assert ax.get_legend() is None
