import json
import sys

import pandas as pd
import pytest

from sknlpsim import SentenceEncoder
from sknlpsim.cli import main
from tests.encoders import Thesaurus

HEADLINES = ["Quake kills dozens", "Bank holds rates steady", "Tremor slays scores"]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, hub):
    """Write the headlines as two days and as one, and run a command beside them."""
    monkeypatch.chdir(tmp_path)
    table = pd.DataFrame(
        {"title": HEADLINES, "Vector": [*Thesaurus().encode(HEADLINES)]}
    )
    table.to_csv("all.csv", index=False)
    table[:2].to_csv("monday.csv", index=False)
    table[2:].to_json("tuesday.json", orient="records")

    def run(command, status=0):
        assert main([*command.split(), "--json"]) == status
        out, err = capsys.readouterr()
        return err.splitlines() if status else json.loads(out)

    return run


def sizes(stories):
    return [story["size"] for story in stories]


def test_the_name_may_be_left_out_before_a_file(run, hub):
    assert sizes(run("cluster all.csv")) == [1, 1, 1]
    assert sizes(run("cluster --encoder all.csv")) == [2, 1]
    assert hub.loaded == [SentenceEncoder().model]


def test_a_folder_with_a_model_is_no_input(run, hub, tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model/modules.json").write_text("[]")
    run("cluster --encoder model all.csv")
    assert hub.loaded == [str(tmp_path / "model")]


@pytest.mark.parametrize("option", ["--encoder small", "--embedding-column vector"])
def test_a_state_remembers_its_vectors(run, hub, forget_vectors, option):
    run(f"cluster monday.csv --state s.db {option}")
    forget_vectors()
    assert sizes(run("cluster tuesday.json --state s.db")) == [2]
    assert sizes(run(f"cluster --state s.db {option}")) == [2, 1]
    assert {hub.model.encoded[headline] for headline in HEADLINES} == {
        "small" in option
    }


def test_a_state_downloads_nothing_unasked(run, hub, forget_vectors):
    run("cluster monday.csv --state s.db --encoder small")
    forget_vectors()
    hub.loaded.clear()
    [line] = run("cluster tuesday.json --state s.db", status=1)
    assert "pass --encoder small to download it" in line
    assert sizes(run("cluster --state s.db")) == [1, 1]
    assert not hub.loaded
    assert sizes(run("cluster tuesday.json --state s.db --encoder small")) == [2]


def test_a_state_refuses_other_weights(run, hub, forget_vectors, monkeypatch):
    run("cluster monday.csv --state s.db --encoder small")
    forget_vectors()
    monkeypatch.setattr(
        hub.model, "encode", lambda texts: 1 + Thesaurus().encode(texts)
    )
    [line] = run("cluster tuesday.json --state s.db", status=1)
    assert "no longer has the weights" in line


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("--encoder small", "--encoder large"),
        ("", "--encoder small"),
        ("--encoder small", "--embedding-column vector"),
    ],
)
def test_a_state_with_another_encoder_is_refused(run, tmp_path, first, then):
    run(f"cluster monday.csv --state s.db {first}")
    before = (tmp_path / "s.db").read_bytes()
    [line] = run(f"cluster tuesday.json --state s.db {then}", status=1)
    assert "s.db began with" in line
    assert (tmp_path / "s.db").read_bytes() == before


def test_a_missing_or_broken_vector_names_its_row(run, tmp_path):
    [line] = run("cluster all.csv --embedding-column emb", status=1)
    assert "all.csv:2 has no \"emb\"; its other columns are 'Vector'" in line
    (tmp_path / "cut.csv").write_text('title,v\nA,"[1, 2]"\nB,[1 ... 2]\n')
    [line] = run("cluster cut.csv --embedding-column v", status=1)
    assert "cut.csv:3" in line


def test_reviews_in_a_language_without_a_lexicon_are_read(run, tmp_path):
    (tmp_path / "sv.csv").write_text(
        "text,lang\nKursen var utmärkt.,sv\nKursen var hemsk.,sv\n", "utf-8"
    )
    [sentence] = run("summarize sv.csv --polarity negative --encoder")
    assert sentence["text"] == "Kursen var hemsk."
    [theme] = run("themes sv.csv --themes kursen --encoder")
    assert (theme["praise"], theme["complaints"]) == (1, 1)


@pytest.mark.parametrize("command", ["cluster", "themes", "summarize"])
def test_a_model_that_cannot_be_had_gets_one_line(run, monkeypatch, command):
    [line] = run(f"{command} --sample --encoder unknown", status=1)
    assert "Check the name and the network" in line
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    [line] = run(f"{command} --sample --encoder", status=1)
    assert "[encoder]" in line
