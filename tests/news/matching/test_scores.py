import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sknlpsim import match_names
from sknlpsim.news.matching._alignment import edit_distances
from sknlpsim.news.matching._sounds import edit_costs
from sknlpsim.news.matching._table import read_names
from tests.manual import ROOT
from tests.news.matching.pairs import DIFFERENT, SAME


def score(left, right):
    return match_names([left], [right], threshold=0)["score"].item()


@pytest.mark.parametrize("pair", SAME, ids=" | ".join)
def test_two_forms_of_a_name_match(pair):
    assert min(score(*pair), score(*pair[::-1])) >= 0.8


@pytest.mark.parametrize("pair", DIFFERENT, ids=" | ".join)
def test_names_that_only_look_alike_do_not(pair):
    assert max(score(*pair), score(*pair[::-1])) < 0.8


def test_a_score_does_not_depend_on_the_lists():
    left, right = zip(*SAME, strict=True)
    found = match_names(left, right, threshold=0, n_matches=2)
    for row, column, among_others in zip(*found.values(), strict=True):
        assert score(left[row], right[column]) == among_others


def test_fewer_letters_make_an_acronym_less_sure():
    two = score("EU", "European Union")
    three = score("WHO", "World Health Organization")
    assert 0.65 < two < 0.75 < three < 0.8


def test_the_guides_examples_lie_in_their_bands():
    guide = (ROOT / "docs/matching.md").read_text("utf-8")
    bands = re.findall(r"(?m)^\| ([\d.]+)(?: to ([\d.]+))? \|(.*)", guide)
    assert len(bands) == 5
    for low, high, examples in bands:
        for pair in re.findall("`(.*?)` and `(.*?)`", examples):
            assert float(low) <= score(*pair) <= float(high or low), pair


def naive_distance(names, words):
    """Try every series of edits."""
    swaps, drops = edit_costs()
    own, other = names.script[words]

    def least(a, b):
        x, y, costs = names.sound[a], names.sound[b], []
        if a:
            costs.append(
                drops[own, other, x[0]] * names.drop_share[a[0]] + least(a[1:], b)
            )
        if b:
            costs.append(
                drops[other, own, y[0]] * names.drop_share[b[0]] + least(a, b[1:])
            )
        if a and b:
            costs.append(swaps[own, other, x[0], y[0]] + least(a[1:], b[1:]))
        if len(a) > 1 and [*x[:2]] == [*y[:2][::-1]]:
            costs.append(0.6 + least(a[2:], b[2:]))
        return min(costs, default=0)

    return least(*(range(*names.first_sound[word : word + 2]) for word in words))


def test_the_distance_is_that_of_the_cheapest_edits():
    names = read_names(["Karl", "Kral", "Anna", "Карл", "كارل", "카를", "Bo"])
    start = np.indices((len(names.role),) * 2).reshape(2, -1)
    expected = [naive_distance(names, words) for words in start.T]
    assert_allclose(edit_distances(names, start, start + 1)[0], expected, atol=1e-5)
