import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import sparse

from sknlpsim.plot import plot_affinity


@pytest.mark.parametrize("container", [np.array, sparse.csr_matrix])
def test_rows_are_ordered_by_story_then_language(container):
    ax = Figure().subplots()
    matrix = container(np.diag([1, 2, 3]))
    assert plot_affinity(matrix, [1, 0, 1], languages=["ru", "en", "en"], ax=ax) is ax
    assert ax.images[0].get_array().diagonal().tolist() == [2, 3, 1]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["en", "ru"]


def test_labels_must_match_the_matrix():
    with pytest.raises(ValueError, match="a row for each label"):
        plot_affinity(np.eye(2), [0])
