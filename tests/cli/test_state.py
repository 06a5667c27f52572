import csv
import io
import json
import os
import pickle
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from sknlpsim import StoryClusterer
from sknlpsim.cli import _cluster, main
from sknlpsim.datasets import load_news
from sknlpsim.news.store import _tables

NEWS = load_news().data
OLD = Path(__file__).parents[1] / "stored/0510a06/state/stories.state"


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture
def day(tmp_path, state, capsys):
    """Run on one day's articles, and return the printed stories."""

    def run(date, articles, *options, status=0, form="--json"):
        path, is_new = tmp_path / "day.jsonl", not state.exists()
        path.write_text(
            "\n".join(json.dumps({**a, "date": date}) for a in articles or ())
        )
        files = [] if articles is None else [str(path)]
        arguments = ["cluster", *files, *form.split(), "--state", str(state), *options]
        assert main(arguments) == status
        out, err = capsys.readouterr()
        if is_new and articles is not None:
            note, _, err = err.partition("\n")
            assert "a new state begins" in note
        assert len(err.splitlines()) <= 1
        return err if status or err else json.loads(out) if form == "--json" else out

    return run


def summary(stories):
    return [(s["story"], s["status"], s["size"], s["added"]) for s in stories]


def query(state, statement):
    with closing(sqlite3.connect(state)) as database, database:
        return database.execute(statement).fetchall()


def test_stories_and_options_carry_over(day):
    day("2024-03-01", NEWS[:4] + NEWS[6:10], "--window", "7", "--time-scale", "none")
    second = day("2024-03-02", [*NEWS[10:15], {**NEWS[0], "id": "reprint"}])
    assert summary(second) == [
        (1, "growing", 6, 2),
        (0, "growing", 5, 1),
        (2, "new", 3, 3),
    ]
    assert [d["duplicate_of"] for d in second[1]["documents"]] == [NEWS[0]["id"]]
    assert second[1]["central"] in [item["id"] for item in NEWS[:4]]
    assert second[0]["first_date"] == "2024-03-01T00:00:00Z"
    assert summary(day("2024-03-20", NEWS[4:5])) == [(3, "new", 1, 1)]


def test_runs_give_the_stories_of_partial_fit_in_tables(day, state):
    model, order = StoryClusterer(), np.random.default_rng(0).permutation(40)
    for rows in np.split(order, 5):
        articles = [{**NEWS[row], "entities": None} for row in rows]
        day("2024-03-01", articles)
        model.partial_fit([{**a, "date": "2024-03-01"} for a in articles])
    stories = model.merged_into_[model.labels_].tolist()
    expected = [(NEWS[row]["id"], s) for row, s in zip(order, stories, strict=True)]
    assert (
        query(state, "SELECT source, story FROM articles ORDER BY article") == expected
    )
    info = model.get_story_info()
    found = query(state, "SELECT size, status, headline FROM stories ORDER BY story")
    assert found == [*zip(info["size"], info["status"], info["headline"], strict=True)]


@pytest.mark.parametrize(("lang", "word"), [("en", "Ferry"), ("de", "Fähre")])
def test_a_reader_chooses_the_language_of_the_headlines(day, lang, word):
    [story] = day("2024-03-01", NEWS[:6], "--headline-lang", lang)
    assert word in story["headline"].split()


def test_a_story_names_those_that_it_absorbed(day, state):
    ends = ["Captain Solheim resigns", "Ferry Marlena aground"]
    day("2024-03-01", [{"text": text, "lang": "en"} for text in ends])
    more = ["on Monday", "says owner", "after storm", "amid inquiry"]
    joined = [
        {"text": f"{ends[1]}; {words}; {ends[0]}", "lang": "en"} for words in more
    ]
    [story] = day("2024-03-02", joined)
    assert (story["story"], story["size"], story["merged"]) == (0, 6, [1])
    assert query(state, "SELECT DISTINCT story FROM articles") == [(0,)]
    assert "(growing, 4 added, 6 in all, absorbed 1)" in day("", None, form="")


@pytest.mark.parametrize("has_ids", [True, False])
def test_the_same_file_again_gives_the_same_output_and_no_change(day, state, has_ids):
    articles = NEWS[:15] if has_ids else [{"text": a["text"]} for a in NEWS[:15]]
    day("2024-03-01", articles[:8])
    first, before = day("2024-03-02", articles[8:]), state.read_bytes()
    assert day("2024-03-02", articles[8:]) == first
    assert state.read_bytes() == before


def test_a_file_that_overlaps_adds_only_what_is_new(day):
    day("2024-03-01", NEWS[:4])
    assert summary(day("2024-03-02", NEWS[2:6] + NEWS[5:6])) == [(0, "growing", 6, 2)]


def test_without_input_the_open_stories_are_listed(day):
    assert "no such state" in day("", None, status=1)
    day("2024-03-01", NEWS[:6], "--window", "7")
    day("2024-03-20", NEWS[6:12])
    assert day("2024-03-21", []) == []
    [story] = day("", None)
    assert summary([story]) == [(1, "quiet", 6, 0)]
    assert len(story["documents"]) == 6


def test_a_count_holds_for_its_run(day):
    day("2024-03-01", NEWS[:12], "--n-clusters", "2")
    assert summary(day("2024-03-02", NEWS[12:18])) == [(2, "new", 6, 6)]


def test_the_csv_keeps_the_other_columns(day):
    articles = [
        {**a, "Outlet": "Post", "size": 7, "URL": "https://a.example"} for a in NEWS[:2]
    ]
    output = day("2024-03-01", articles, form="--csv").removeprefix("\ufeff")
    row = next(csv.DictReader(io.StringIO(output)))
    assert (row["Outlet"], row["input_size"], row["size"]) == ("Post", "7", "2")
    assert (row["url"], row["status"]) == ("https://a.example", "new")
    assert NEWS[0]["text"].startswith(row["headline"])


def test_texts_that_leave_the_window_leave_the_file(day, state):
    day("2024-03-01", NEWS[:6], "--window", "7")
    ending = NEWS[0]["text"][-60:].encode()
    assert ending in state.read_bytes()
    day("2024-03-08", NEWS[6:12])
    day("2024-03-15", NEWS[12:18])
    assert ending not in state.read_bytes()
    assert os.name == "nt" or state.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("is_first", [True, False])
def test_a_run_that_dies_leaves_the_state_as_it_was(
    day, tmp_path, monkeypatch, is_first
):
    def files():
        return {
            p.name: p.read_bytes() for p in tmp_path.glob("*") if "day" not in p.name
        }

    def fail(*arguments):
        raise OSError("No space left on device")

    if not is_first:
        day("2024-03-01", NEWS[:12])
    before = files()
    for owner, name in [(_tables, "as_parts"), (_cluster, "show_as_json")]:
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, fail)
            assert "No space" in day("2024-03-02", NEWS[12:18], status=1)
        assert files() == before


class Command:
    def __reduce__(self):
        return os.mkdir, ("was run",)


@pytest.mark.parametrize(
    "data",
    [
        b"my notes",
        pickle.dumps([1]),
        pickle.dumps({})[:-2],
        pickle.dumps(Command()),
        OLD.read_bytes()[:9000],
    ],
    ids=["text", "list", "cut", "code", "cut state"],
)
def test_another_file_is_refused_and_left_alone(
    day, state, tmp_path, monkeypatch, data
):
    monkeypatch.chdir(tmp_path)
    state.write_bytes(data)
    assert "is no state" in day("2024-03-01", NEWS[:2], status=1)
    assert state.read_bytes() == data
    assert sorted(path.name for path in tmp_path.iterdir()) == ["day.jsonl", "state"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("PRAGMA user_version = 5", "later release"),
        ("PRAGMA application_id = 0", "is no state"),
        ("UPDATE model SET data = x'00'", "is damaged"),
        ("DELETE FROM model WHERE rowid = 3", "is damaged"),
        ("DELETE FROM articles", "is damaged"),
        ("CREATE TRIGGER t AFTER INSERT ON articles BEGIN SELECT 1; END", "trigger"),
    ],
)
def test_a_state_that_was_changed_is_refused(day, state, change, message):
    day("2024-03-01", NEWS[:2])
    query(state, change)
    before = state.read_bytes()
    assert message in day("2024-03-02", NEWS[2:4], status=1)
    assert state.read_bytes() == before


def test_a_pickled_state_is_migrated_whole(day, state):
    old = pickle.loads(OLD.read_bytes())
    shutil.copyfile(OLD, state)
    assert {story["status"] for story in day("", None)} == {"quiet"}
    assert state.read_bytes() == OLD.read_bytes()
    day("", [])
    found = query(state, "SELECT source, story FROM articles ORDER BY article")
    assert [story for _, story in found] == old["model"].labels_.tolist()
    assert {row: found[row][0] for row in old["sources"]} == old["sources"]
    assert "<h3" in day("", None, form="--html")


def test_a_bad_date_is_named_by_its_article(day):
    assert f"{NEWS[0]['id']}: date is 'soon'" in day("soon", NEWS[:1])


def test_titles_are_read(day):
    titled = [{"title": item["text"].partition("\n")[0]} for item in NEWS[:1]]
    [story] = day("2024-03-01", titled)
    assert story["headline"] == story["documents"][0]["title"] == titled[0]["title"]
