import os
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal, assert_equal

from benchmarks import matching
from sknlpsim import match_names
from sknlpsim.news.matching import _match
from sknlpsim.news.matching._match import _BLANK
from tests.news.matching.pairs import DIFFERENT, SAME, invented

LEFT, RIGHT = map(list, zip(*SAME, *DIFFERENT, strict=True))


def best(name, choices, **options):
    return [choices[i] for i in match_names([name], choices, **options)["right"]]


def test_a_name_without_a_match_is_left_out():
    table = pd.DataFrame(
        match_names(
            ["acme corp", "Iran", "MERKEL, ANGELA"],
            ["Angela Merkel", "Iraq", "Acme Corp"],
        )
    )
    assert table.to_dict("list") == {"left": [0, 2], "right": [2, 0], "score": [1, 1]}


@pytest.mark.parametrize(
    "ranked",
    [
        ["Angela Merkel", "Merkel Angela", "A. Merkel", "Merkel", "Petra Merkel"],
        ["John Smith Jr.", "John Smith", "John Smith Sr."],
        ["Acme Inc", "Acme", "Acme GmbH", "Apex Inc"],
        ["Bill Clinton", "William Clinton", "Hillary Clinton"],
        ["Columbia", "Colombia"],  # The first is the second's name in Romanian.
        ["IBM", "International Business Machines", "IBN"],
    ],
    ids=lambda ranked: ranked[0],
)
def test_the_closer_form_ranks_higher(ranked):
    assert best(ranked[0], ranked[::-1], threshold=0, n_matches=9) == ranked


def test_equal_matches_come_in_the_order_of_the_right_list():
    right = ["Bo Smith", "Iraq", "Al Jones", "Bo Smith", "Ed Smith"]
    found = match_names(["Smith", "Iraq", "Smith"], right, n_matches=3)
    assert found["left"].tolist() == [0, 0, 0, 1, 2, 2, 2]
    assert found["right"].tolist() == [0, 3, 4, 1, 0, 3, 4]


def test_a_threshold_only_drops_rows_and_zero_drops_none():
    left = [*LEFT, "?", "😀"]
    every = match_names(left, RIGHT[:40], threshold=0)
    assert every["left"].tolist() == [*range(len(left))]
    for threshold in 0.5, 1:
        kept = {key: cells[every["score"] >= threshold] for key, cells in every.items()}
        assert_equal(match_names(left, RIGHT[:40], threshold=threshold), kept)


@pytest.mark.parametrize(
    "blank", [None, np.nan, pd.NA, "", " \t", "N/A", "NULL"], ids=repr
)
def test_a_blank_name_matches_nothing_and_keeps_its_position(blank):
    found = match_names(
        [blank, "Iran"], [blank, blank, "Iran"], threshold=0, n_matches=3
    )
    assert_equal(found, {"left": [1], "right": [2], "score": [1]})


def test_a_dash_in_an_empty_cell_does_not_match_another():
    assert best("-", ["-", "?"]) == []


@pytest.mark.parametrize("lists", [([], []), ([], ["Iran"]), (["Iran"], [None])])
def test_an_empty_list_gives_an_empty_table(lists):
    found = match_names(*lists, threshold=0)
    assert [(c.shape, c.dtype.kind) for c in found.values()] == [
        ((0,), k) for k in "iif"
    ]


@pytest.mark.parametrize(
    "column",
    [
        tuple,
        iter,
        np.array,
        pd.Index,
        pl.Series,
        lambda names: np.array([name or "" for name in names]),
        lambda names: pd.Series(names, index=[7, 0, 3], dtype="string"),
        lambda names: pd.Series(names, dtype="category"),
    ],
)
def test_any_column_gives_positions(column):
    found = match_names(column(["Iran", None, "Peru"]), column([None, "Peru", "Iran"]))
    assert_equal(found, {"left": [0, 2], "right": [2, 1], "score": [1, 1]})


@pytest.mark.parametrize(
    ("right", "options", "message"),
    [
        ("Iran", {}, "right is one string"),
        ({"Iran"}, {}, "right is a set"),
        (pd.DataFrame({"name": ["Iran"]}), {}, "right is a DataFrame"),
        (["Iran", 7], {}, r"right\[1\] is 7"),
        (["Iran", "a" * 301], {}, r"right\[1\].* 301 characters"),
        ([], {"threshold": 80}, "threshold"),
        ([], {"threshold": np.nan}, "threshold"),
        ([], {"n_matches": 0}, "n_matches"),
        ([], {"n_jobs": 0}, "n_jobs"),
        (["Iran"] * 10_000, {"n_matches": 10_000}, "Lower n_matches"),
    ],
)
def test_bad_input_is_named(right, options, message):
    with pytest.raises(ValueError, match=message):
        match_names(["Iran"] * 10_000, right, **options)


@given(*[st.lists(st.text(st.characters(), max_size=12), max_size=4)] * 2)
def test_any_text_gets_a_score(left, right):
    found = match_names(left, [*right, "Anna"], threshold=0)
    named = [i for i, name in enumerate(left) if name.strip() not in _BLANK]
    assert found["left"].tolist() == named
    assert ((found["score"] >= 0) & (found["score"] <= 1)).all()


def test_a_right_list_that_has_changed_is_read_again():
    right = ["Angela Merkel", None, "Olaf Scholz"]
    assert match_names(["Scholz"], right)["right"].tolist() == [2]
    right.insert(0, " ")
    assert match_names(["Scholz"], right)["right"].tolist() == [3]
    right[1] = "Scholz"
    assert match_names(["Scholz"], right)["right"].tolist() == [1]


def test_no_left_name_bears_on_another():
    # Many more choices than are shortlisted, and poor matches, which change first.
    left, right = invented(600, seed=0), invented(1500, seed=1)
    together = match_names(left, right, threshold=0, n_matches=5)
    for rows in slice(1), slice(500, 600), slice(None, None, -7):
        apart = match_names(left[rows], right, threshold=0, n_matches=5)
        for key in "right", "score":
            assert_array_equal(apart[key], together[key].reshape(-1, 5)[rows].ravel())


def test_n_jobs_and_batches_change_nothing(monkeypatch):
    expected = match_names(LEFT, RIGHT, threshold=0, n_matches=3)
    monkeypatch.setattr(_match, "_BATCH_NAMES", 7)
    assert_equal(match_names(LEFT, RIGHT, threshold=0, n_matches=3, n_jobs=2), expected)


@pytest.mark.slow
def test_the_hash_seed_changes_nothing():
    script = (
        "from sknlpsim import match_names; from tests.news.matching.pairs import SAME;"
        "found = match_names(*zip(*SAME), threshold=0, n_matches=3);"
        "print([column.tolist() for column in found.values()])"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second


@pytest.mark.slow
@pytest.mark.parametrize("is_crowded", [False, True])
def test_memory_is_linear(is_crowded):
    def peak(size):
        names = ["Kim"] * size if is_crowded else invented(size, seed=0)
        tracemalloc.start()
        match_names(names, names)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(10)
    assert peak(8000) < 5 * peak(2000)


def test_more_persons_are_found_than_by_the_peer(corpus):
    corpus("news/names_wikidata_persons.jsonl.gz")
    ours, peer = (
        np.array(
            [np.mean(f(*t[:2])[0] == t.truth) for t in matching.person_tasks().values()]
        )
        for f in (matching.ours, matching.peer)
    )
    assert ours.mean() >= 0.82
    assert (ours > peer).all()
