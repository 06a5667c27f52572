import pandas as pd
import pytest
from matplotlib.figure import Figure

from sknlpsim.plot import plot_themes

INFO = {
    "theme": ["$ and $", "lid", "cord"],
    "praise": [5, 1, 0],
    "complaints": [2, 7, 1],
}


@pytest.mark.parametrize("container", [dict, pd.DataFrame])
def test_complaints_and_praise_are_opposed_bars(container):
    ax = plot_themes(container(INFO), max_themes=2, ax=Figure().subplots())
    ax.figure.draw_without_rendering()
    assert [label.get_text() for label in ax.get_yticklabels()] == ["lid", "$ and $"]
    assert [bar.get_width() for bar in ax.patches] == [-7, -2, 1, 5]


def test_an_empty_table_draws_no_bar():
    assert not plot_themes({name: [] for name in INFO}, ax=Figure().subplots()).patches


def test_another_table_is_refused():
    with pytest.raises(ValueError, match="get_theme_info"):
        plot_themes({"theme": ["lid"]})
