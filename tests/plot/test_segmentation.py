import pytest
from matplotlib.figure import Figure

from sknlpsim.plot import plot_rank_matrix
from sknlpsim.segmentation import C99Segmenter, TopicSegmenter
from tests.segmentation.samples import TEXT

SEGMENTER = C99Segmenter(n_segments=2).fit([TEXT])


def test_found_lies_above_the_diagonal_and_true_below():
    ax = Figure().subplots()
    assert plot_rank_matrix(SEGMENTER, TEXT, list("aabbbb"), ax=ax) is ax
    assert ax.images[0].get_array().shape == (6, 6)
    assert {line.get_label(): line.get_xydata().tolist() for line in ax.lines} == {
        "Found": [[0, 0], [3, 0], [3, 3], [6, 3], [6, 6]],
        "True": [[0, 0], [0, 2], [2, 2], [2, 6], [6, 6]],
    }


def test_truth_is_optional():
    assert len(plot_rank_matrix(SEGMENTER, TEXT, ax=Figure().subplots()).lines) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((SEGMENTER, ""), "no sentences"),
        ((SEGMENTER, TEXT, [0, 1]), "y has 2 labels, but document has 6"),
        ((TopicSegmenter(), TEXT), "must be a C99Segmenter"),
        ((C99Segmenter(), TEXT), "not fitted"),
    ],
)
def test_bad_argument_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        plot_rank_matrix(*arguments)
