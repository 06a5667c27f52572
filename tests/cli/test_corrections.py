"""Labels, corrections and explanations from a shell."""

import io
import json

import pandas as pd
import pytest

from sknlpsim.cli import main
from sknlpsim.datasets import load_news

NEWS = pd.DataFrame(load_news().data[:18])


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    NEWS.to_csv("news.csv", index=False)

    def run(command, status=0):
        assert main(["cluster", *command.split()]) == status
        out, err = capsys.readouterr()
        return err if status else out

    return run


def table(output):
    return pd.read_csv(
        io.StringIO(output.removeprefix("\ufeff")), dtype={"story": object}
    )


def groups(output):
    return {frozenset(rows) for _, rows in table(output).groupby("story")["source"]}


def ids(*rows):
    return frozenset(NEWS["id"].iloc[[*rows]])


def test_a_column_of_labels_is_read_as_people_type_it(run):
    labels = {0: "Joint ", 1: "joint", 6: "JOINT", 7: "joint", 12: "a", 13: "b"}
    NEWS.assign(Desk=pd.Series(labels)).to_csv("labelled.csv", index=False, na_rep="NA")
    story = table(run("labelled.csv --labels-column desk --csv")).set_index("source")[
        "story"
    ]
    assert len({*story[[*ids(0, 1, 6, 7)]]}) == 1
    assert len({*story[[*ids(12, 13)]]}) == len({*story[[*ids(2, 14)]]}) == 2
    assert 'has no "desk"' in run("news.csv --labels-column desk", status=1)


@pytest.mark.parametrize("state", ["", "--state s.db"])
@pytest.mark.parametrize("has_ids", [True, False])
def test_the_printed_table_is_corrected_and_given_back(run, state, has_ids):
    NEWS.drop(columns=[] if has_ids else "id").to_csv("news.csv", index=False)
    printed = table(run(f"news.csv --csv {state}"))
    printed.loc[[4, 5], "story"] = "salvage"
    printed.loc[12:, "story"] = "1"
    printed.to_csv("corrected.csv", index=False, sep=";", encoding="utf-8-sig")
    command = f"corrected.csv --labels-column story --csv {state}"
    again = table(run(command))
    assert sorted(again.groupby("story").size()) == [2, 4, 12]
    assert list(again.columns) == list(printed.columns)
    assert table(run(command)).equals(again)
    if state:
        assert sorted(table(run(f"--csv {state}")).groupby("story").size()) == [
            2,
            4,
            12,
        ]


def test_options_correct_a_state_and_print_what_they_changed(run):
    run("news.csv --state s.db")
    first, last = NEWS["id"].iloc[[0, 5]]
    found = groups(run(f"--state s.db --csv --move {first} new --move #1 3"))
    assert found == {ids(0, 1), ids(2, 3, 4, 5)}
    assert groups(run("--state s.db --csv --merge 2 1")) == {ids(*range(6, 18))}
    assert groups(run(f"--state s.db --csv --remove {last}")) == {ids(2, 3, 4)}


def test_two_articles_are_explained_without_a_write(run, tmp_path):
    run("news.csv --state s.db")
    before, command = (tmp_path / "s.db").read_bytes(), "--state s.db --explain #0"
    assert "%  Marlena\n" in run(f"{command} {NEWS['id'][1]}")
    assert json.loads(run(f"{command} #1 --json"))[0]["term"] == "Marlena"
    assert "share no name" in run(f"{command} #7")
    assert (tmp_path / "s.db").read_bytes() == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--merge 0 9", "no such story"),
        ("--merge 0 ferry", "'ferry' is no story's number"),
        ("--merge 0 1 --move nothing 1", "no article 'nothing'"),
        ("--labels-column story", "needs a file"),
        ("s.db --format csv", "cannot be input"),
    ],
)
def test_a_wrong_correction_changes_nothing(run, tmp_path, options, message):
    run("news.csv --state s.db")
    before = (tmp_path / "s.db").read_bytes()
    assert message in run(f"--state s.db {options}", status=1)
    assert (tmp_path / "s.db").read_bytes() == before


def test_a_source_that_recurs_is_asked_for_by_number(run):
    for rows in NEWS[:2], NEWS[6:8]:
        rows.drop(columns="id").to_csv("today.csv", index=False)
        run("today.csv --state s.db")
    assert "'#0', '#2'" in run("--state s.db --remove today.csv:2", status=1)


def test_a_state_in_the_input_folder_is_no_input(run, capsys):
    for _ in range(2):
        assert not main(["cluster", ".", "--format", "csv", "--state", "state.csv"])
        assert "warning" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("column", "edits", "expected"),
    [
        ("story", {"0": "1", "1": "0"}, {0: 6, 1: 6, 2: 6}),
        ("story", {"0": "1", "1": "own", "2": "0"}, {0: 6, 1: 6, 3: 6}),
        ("story", {"0": "0.0", "1": "1.0", "2": "1.0"}, {0: 6, 1: 12}),
        ("desk", {"0": "", "1": "", "2": "1"}, {0: 6, 1: 6, 2: 6}),
    ],
)
def test_a_table_joins_only_the_stories_that_it_says(run, column, edits, expected):
    printed = table(run("news.csv --csv --state s.db"))
    printed[column] = printed["story"].replace(edits)
    printed.to_csv("edited.csv", index=False)
    again = table(run(f"edited.csv --labels-column {column} --csv --state s.db"))
    assert again["story"].astype(int).value_counts().to_dict() == expected


def test_a_label_is_the_same_in_full_width(run):
    NEWS[:12:6].assign(desk=["1", "\uff11"]).to_csv("two.csv", index=False)
    assert groups(run("two.csv --labels-column desk --csv")) == {ids(0, 6)}
