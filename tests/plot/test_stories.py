import numpy as np
import pytest
from matplotlib.dates import date2num
from matplotlib.figure import Figure

from sknlpsim.plot import plot_stories

DATES = [
    "2024-03-05",
    "2024-03-05",
    "2024-03-09",
    "2024-03-01",
    "2024-03-02",
    None,
    "2024-03-03",
]
LABELS = [0, 0, 0, 1, 1, 1, 2]


def test_the_largest_stories_are_drawn_in_order_of_their_first_day():
    names = [["$Ciba$", "Brandt"], ["Tarvik"], []]
    ax = plot_stories(DATES, LABELS, names=names, max_stories=2, ax=Figure().subplots())
    assert [t.get_text() for t in ax.get_yticklabels()] == [
        "1: Tarvik",
        "0: $Ciba$, Brandt",
    ]
    dots = ax.collections[1]
    assert dots.get_offsets().tolist() == [
        [date2num(np.datetime64(d)), 1] for d in DATES[1:3]
    ]
    assert dots.get_sizes()[0] == 2 * dots.get_sizes()[1]


@pytest.mark.parametrize(
    ("dates", "message"), [([None] * 7, "No article"), (DATES[:2], "shape")]
)
def test_bad_input_is_refused(dates, message):
    with pytest.raises(ValueError, match=message):
        plot_stories(dates, LABELS)
