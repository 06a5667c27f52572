"""StoryStore: an article's identity, corrections, and the declared format."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from sknlpsim import StoryClusterer
from sknlpsim.datasets import load_news
from sknlpsim.io import read_documents
from sknlpsim.news import StoryStore
from sknlpsim.news.store._schema import TABLES
from tests.news.stories.test_labels import bulletins

NEWS = [{**article, "date": "2024-03-01"} for article in load_news().data]
STORED = Path(__file__).parents[1] / "stored"
CONVICTED = {
    "title": "Moen convicted",
    "text": "A court in Tarnwick found the former mayor Moen guilty of embezzlement.",
}
ACQUITTED = {
    "title": "Correction: Moen acquitted",
    "text": "A court in Tarnwick cleared the former mayor Moen.",
}


@pytest.fixture
def store(tmp_path):
    return StoryStore(tmp_path / "stories.db")


def summary(store):
    return [(s["story"], s["size"], s["added"], s["status"]) for s in store.stories()]


def execute(store, statement):
    with closing(sqlite3.connect(store.path)) as database, database:
        return database.execute(statement).fetchall()


def test_a_store_gives_the_stories_of_a_clusterer(store):
    model = StoryClusterer()
    for batch in NEWS[::2], NEWS[1::2]:
        store.add(pd.DataFrame(batch))
        model.partial_fit(batch)
    articles = pd.DataFrame(store.articles())
    assert articles["story"].tolist() == model.merged_into_[model.labels_].tolist()
    assert articles["strength"].tolist() == pytest.approx(model.strengths_, abs=1e-3)
    assert [a["source"] for a in store.articles(0)] == [
        NEWS[row]["id"] for row in (0, 2, 4, 1, 3, 5)
    ]


@pytest.mark.parametrize(
    ("first", "again"),
    [
        ({"id": "7"}, {"id": " 7"}),
        ({"url": "https://a.example/moen"}, {"link": "http://www.a.example/moen/"}),
        (
            {"url": "https://a.example/?p=1"},
            {"URL": "https://a.example/?p=1&utm_x=rss"},
        ),
        (
            {"url": "https://a.example/moen"},
            {"id": "7", "url": "https://a.example/moen"},
        ),
        ({"id": "https://a.example/moen"}, {"url": "https://a.example/moen"}),
        (
            {"id": "7", "url": "https://a.example/1"},
            {"id": "7", "url": "https://a.example/2"},
        ),
    ],
)
def test_a_new_version_replaces_the_old_and_is_no_news(store, first, again):
    store.add([CONVICTED | first, *NEWS[:2]])
    assert store.add([CONVICTED | again]).tolist() == [0]
    assert store.add([ACQUITTED | again, NEWS[2]]).tolist() == [0, 3]
    assert summary(store) == [(1, 3, 1, "growing"), (0, 1, 0, "quiet")]
    assert store.stories()[1]["headline"] == ACQUITTED["title"]
    before = store.path.read_bytes()
    assert b"convicted" not in before
    store.add([CONVICTED | first])  # Yesterday's file, once more.
    assert store.path.read_bytes() == before


@pytest.mark.parametrize(
    ("first", "other"),
    [
        ({"id": "7"}, {"id": "8"}),
        ({"url": "https://a.example/1"}, {"url": "https://b.example/1"}),
        (
            {"id": "7", "url": "https://a.example/1"},
            {"id": "7", "url": "https://b.example/1"},
        ),
        ({"outlet": "Post"}, {"outlet": "Courier"}),
        ({"date": "2023-03-01"}, {"date": "2024-03-01"}),
    ],
)
def test_the_same_words_from_elsewhere_are_another_article(store, first, other):
    store.add([CONVICTED | first])
    assert store.add([CONVICTED | other]).tolist() == [1]


def test_without_an_id_or_an_address_the_content_tells(store):
    home = {"url": "https://a.example/"}
    store.add([CONVICTED | home, ACQUITTED | home])
    spaced = CONVICTED | {"text": CONVICTED["text"].replace(" ", "  ")}
    assert store.add([ACQUITTED, spaced]).tolist() == [1, 0]


def test_of_two_versions_the_later_counts_whichever_comes_first(store):
    new = ACQUITTED | {"id": "7", "date": "2024-03-02"}
    store.add([new, CONVICTED | {"id": "7", "date": "2024-03-01"}])
    assert [article["title"] for article in store.articles()] == [new["title"]]


def test_row_numbers_as_ids_replace_nothing(store):
    days = [[{**a, "id": n} for n, a in enumerate(NEWS[s:36:6])] for s in (0, 0)]
    store.add(days[0])
    shifted = [{**a, "id": (a["id"] + 1) % 6} for a in days[1]]
    with pytest.raises(ValueError, match="as row numbers would"):
        store.add(shifted)
    with pytest.warns(UserWarning, match="on other news"):
        store.add([CONVICTED | {"id": "0"}])
    assert [len(store.articles(story)) for story in (0, 1, 6)] == [0, 1, 1]


def test_a_removed_article_leaves_no_word_behind_and_stays_out(store):
    secret = {
        "id": "7",
        "title": "Marlena: Quorvath Zelnick blamed",
        "text": NEWS[0]["text"][:90],
    }
    store.add([secret, *NEWS[:12]])
    assert b"Zelnick" in store.path.read_bytes()
    store.remove("7")
    assert b"elnick" not in store.path.read_bytes()
    assert [story["size"] for story in store.stories()] == [6, 6]
    with pytest.warns(UserWarning, match="left out 1 that had been removed"):
        assert store.add([secret | {"text": "More."}, NEWS[12]]).tolist() == [-1, 13]
    assert "Marlena" in store.explain(1, 2)


def test_a_store_goes_on_when_all_is_removed(store):
    store.add(NEWS[:2])
    store.remove([0, 1])
    assert store.stories() == store.articles() == []
    assert b"Marlena" not in store.path.read_bytes()
    store.add(NEWS[6:9])
    assert summary(store) == [(1, 3, 3, "new")]


def test_corrections_and_labels_hold_from_run_to_run(store):
    store.add(NEWS[:2] + NEWS[6:18], labels=[None] * 13 + ["vote"])
    store.move(NEWS[1]["id"])
    store.merge(2, 1)
    assert store.stories()[0]["merged"] == [2]
    StoryStore(store.path).add(NEWS[2:6] + NEWS[36:37], labels=[*[None] * 4, "vote"])
    stories = {article["source"]: article["story"] for article in store.articles()}
    assert [stories[NEWS[row]["id"]] for row in (0, 1, 12, 36)] == [0, 3, 1, 1]


def test_labels_move_the_articles_that_came_before(store):
    store.add(NEWS[:12])
    store.add(NEWS[:3], labels=["a", "a", "b"])
    assert [a["story"] for a in store.articles()][:4] == [0, 0, 2, 0]


def test_the_tables_alone_carry_a_state_with_its_link(tmp_path):
    store = StoryStore(tmp_path / "s", embedding_column="v", window=14)
    (X, events), later = bulletins(0), bulletins(1)[0][:16]
    store.add([x | {"id": f"a{n}"} for n, x in enumerate(X)], labels=events)
    execute(store, "DELETE FROM model")
    StoryStore(store.path).add([x | {"id": f"b{n}"} for n, x in enumerate(later)])
    assert [story["size"] for story in store.stories()] == [4] * 52


def test_the_manual_declares_every_table_and_column():
    manual = (Path(__file__).parents[2] / "docs/command-line.md").read_text("utf-8")
    for table, columns in TABLES.items():
        [row] = [
            line for line in manual.splitlines() if line.startswith(f"| `{table}` |")
        ]
        names = [
            column.split()[0]
            for column in columns.partition(", PRIMARY")[0].split(", ")
        ]
        assert all(f"`{name}`" in row for name in names), table


def test_a_block_is_one_transaction_and_an_error_undoes_only_its_call(store):
    def fail_late():
        with store:
            store.add(NEWS[6:12])
            raise KeyboardInterrupt

    with store:
        store.add(NEWS[:3])
        with pytest.raises(ValueError, match="no such story"):
            store.merge(0, 9)
        with pytest.raises(ValueError, match=r"X\[1\]"):
            store.add([NEWS[4], {"text": 7}])
        store.add(NEWS[3:6])
    with pytest.raises(KeyboardInterrupt):
        fail_late()
    assert summary(store) == [(0, 6, 3, "growing")]


def test_a_second_store_in_the_process_does_not_drop_the_lock(store):
    store.add(NEWS[:2])
    probe = f"import sqlite3; sqlite3.connect({str(store.path)!r}, 0)"
    probe += ".execute('BEGIN EXCLUSIVE')"
    with store:
        store.stories()
        StoryStore(store.path).stories()
        result = subprocess.run([sys.executable, "-c", probe], capture_output=True)
    assert b"locked" in result.stderr


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: s.move("nothing", 0), "no article 'nothing'"),
        (lambda s: s.remove([0, 99]), "no article 99"),
        (lambda s: s.articles(9), "no such story"),
        (lambda s: s.add(NEWS[:2], labels=["a"]), "labels has 1"),
        (lambda s: StoryStore(s.path, threshold=2).add(NEWS), "threshold"),
        (lambda s: StoryStore(s.path, headline_lang="?").stories(), "headline_lang"),
        (lambda s: StoryStore(s.path, vectorizer="v"), "A parameter"),
        (lambda s: StoryStore(s.path, encoder=object()), "holds only data"),
        (lambda s: StoryStore(s.path.with_name("none")).stories(), "no such state"),
    ],
)
def test_bad_input_leaves_the_file_as_it_was(store, call, message):
    store.add(NEWS[:3])
    before = store.path.read_bytes()
    with pytest.raises(ValueError, match=message):
        call(store)
    assert store.path.read_bytes() == before


def test_headlines_are_in_the_reader_s_language_where_a_story_has_it(store):
    X = [a for a in NEWS[:12] if a["lang"] != "en" or a is NEWS[0]] + NEWS[13:36:6]
    store.add(X)
    assert {story["lang"] for story in store.stories()} == {"es"}
    stories = StoryStore(store.path, headline_lang="en-GB").stories()
    assert [story["lang"] for story in stories][:2] == ["en", "es"]
    assert stories[0]["headline"].startswith("Ferry Marlena runs aground")
    assert store.stories() == stories


@pytest.mark.parametrize("release", ["0510a06", "67033e0"])
def test_an_old_state_is_read_unchanged_and_goes_on(tmp_path, monkeypatch, release):
    monkeypatch.chdir(shutil.copytree(STORED / release / "state", tmp_path / "s"))
    store = StoryStore("stories.state")
    before, listed = (
        store.path.read_bytes(),
        json.loads(Path("first.json").read_bytes()),
    )
    found = {story["story"]: story["size"] for story in store.stories()}
    assert {s["story"]: s["size"] for s in listed}.items() <= found.items()
    assert store.path.read_bytes() == before
    n_articles = len(store.articles())
    if release == "67033e0":
        assert store.add(read_documents("first.jsonl")).max() < n_articles
    store.move(n_articles - 1)
    store.add(read_documents("next.jsonl"))
    assert store.articles()[n_articles - 1]["story"] == max(found) + 1


def test_a_new_version_is_still_vouched_for(store):
    store.add([CONVICTED | {"id": "m"}, NEWS[0]], labels=["trial", None])
    store.add([ACQUITTED | {"id": "m"}])
    assert execute(store, "SELECT taught FROM articles") == [(1,), (0,)]


def test_a_removal_keeps_the_order_of_day_and_month(store):
    store.add([article | {"date": "25/03/2024"} for article in NEWS[:2]])
    store.remove(0)
    store.add([NEWS[2] | {"date": "02/04/2024"}])
    assert store.articles()[-1]["date"].startswith("2024-04-02")


def test_a_reprint_keeps_the_story_of_a_removed_original_open(store):
    store.add([NEWS[0], NEWS[6], NEWS[0] | {"id": "b"}, NEWS[0] | {"id": "c"}])
    store.remove(0)
    assert [a["original"] for a in store.articles(0)] == [None, "b"]
    assert "Tarvik" in store.stories()[0]["names"]
    assert b"Solheim" not in store.path.read_bytes()
    store.add([NEWS[1]])
    assert summary(store)[0] == (0, 3, 1, "growing")


def test_a_byline_goes_with_the_articles_that_had_it(store):
    byline = "\nWritten by Zorblat Quux for the paper."
    store.add([a | {"text": a["text"] + byline} for a in NEWS[:24:6]] + [NEWS[24]])
    store.remove([0, 1, 2, 3])
    assert b"zorblat" not in store.path.read_bytes().lower()


def test_a_closed_story_loses_the_names_of_a_removed_article(store):
    store.parameters["window"] = 3
    store.add(NEWS[:3])
    for day in 15, 16, 17:
        store.add([a | {"date": f"2024-03-{day}"} for a in NEWS[day - 9 : 30 : 3]])
    assert not execute(store, "SELECT 1 FROM texts WHERE article < 3")
    execute(
        store, """UPDATE stories SET names = '["Tarvik", "Zorblat"]' WHERE NOT story"""
    )
    [[other]] = execute(store, "SELECT (central + 1) % 3 FROM stories WHERE story = 0")
    store.remove(other)
    assert execute(store, "SELECT names FROM stories")[0] == ('["Tarvik"]',)


def test_a_moved_reprint_loses_the_headline_of_a_removed_original(store):
    store.add([NEWS[0] | {"id": t, "title": t} for t in ("Zorblat aground", "Aground")])
    assert store.articles()[1]["duplicate_of"] == 0
    store.move(1)
    store.remove(0)
    assert b"Zorblat" not in store.path.read_bytes()


def test_an_article_is_known_however_its_accents_are_stored(store):
    assert store.add(["Caf\u00e9 opens", "Cafe\u0301 opens"]).tolist() == [0, 0]


def test_a_corrected_story_can_be_given_a_label(store):
    store.add(NEWS[:3])
    store.move(2)
    store.add(NEWS[2:3], labels=["inquiry"])
    store.add(NEWS[6:7], labels=["inquiry"])
    assert [article["story"] for article in store.articles()] == [0, 0, 1, 1]
