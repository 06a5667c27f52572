import csv
import io
import json
import sys
from pathlib import Path

import pandas as pd
import pytest

from sknlpsim.cli import main
from tests.manual import snippets

GUESTS = ["MERKEL, ANGELA", "Iran", "acme corp"]
REGISTER = "Acme Corporation\n\nIraq\nАнгела Меркель\n"
PAIRS = [("MERKEL, ANGELA", "Ангела Меркель"), ("acme corp", "Acme Corporation")]
TABLE = pd.DataFrame({"lang": "Klingon", "date": "soon", "Name": GUESTS})
WRITERS = {
    "a.txt": lambda path: path.write_bytes("\r\n".join(GUESTS).encode("utf-8-sig")),
    "a.csv": lambda path: TABLE.to_csv(path, sep=";", index=False),
    "text.csv": lambda path: TABLE.rename(columns={"Name": "text"}).to_csv(path),
    "a.xlsx": lambda path: TABLE.to_excel(path, startrow=2, index=False),
    "a.jsonl.gz": lambda path: TABLE.to_json(path, orient="records", lines=True),
    "strings.json": lambda path: path.write_text(json.dumps(GUESTS)),
}


@pytest.fixture
def match(tmp_path, monkeypatch, capsys):
    """Run the command among two lists, and give what it prints."""
    monkeypatch.chdir(tmp_path)
    Path("guests.txt").write_text("\n".join(GUESTS))
    Path("register.txt").write_text(REGISTER, "utf-8")

    def run(command, status=0):
        assert main(["match", *command.split()]) == status
        return capsys.readouterr()

    return run


def pairs_in(output):
    return [(row["left"], row["right"]) for row in json.loads(output.out)]


def test_matches_are_printed_and_the_rest_are_counted(match):
    out, err = match("guests.txt register.txt")
    first, second = out.splitlines()
    assert first.endswith("  MERKEL, ANGELA = Ангела Меркель")
    assert second == "1.00  acme corp = Acme Corporation"
    assert "no match for 1 of 3 names" in err


def test_the_guide_shows_what_is_printed(match):
    suppliers, register, printed = snippets("docs/matching.md", "text")[:3]
    Path("suppliers.csv").write_text(suppliers, "utf-8")
    Path("register.txt").write_text(register, "utf-8")
    out, _ = match("suppliers.csv register.txt --left-column supplier --unmatched")
    assert out == printed


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_matches(name, match):
    WRITERS[name](Path(name))
    assert pairs_in(match(f"{name} register.txt --json")) == PAIRS
    assert pairs_in(match(f"register.txt {name} --json")) == [
        p[::-1] for p in PAIRS[::-1]
    ]


def test_a_list_may_come_from_a_pipe(match, monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO("\n".join(GUESTS).encode()))
    monkeypatch.setattr(sys, "stdin", pipe)
    assert pairs_in(match("- register.txt --json")) == PAIRS


def test_unmatched_names_keep_their_place_and_sources_count_blank_lines(match):
    out, err = match("guests.txt register.txt --json --unmatched")
    rows = json.loads(out)
    assert [row["right_source"] for row in rows] == [
        "register.txt:4",
        None,
        "register.txt:1",
    ]
    assert [*rows[1].values()] == ["Iran", None, None, "guests.txt:2", None]
    assert not err


def test_the_threshold_and_the_number_of_matches_are_passed_on(match):
    found = pairs_in(
        match("guests.txt register.txt --json --threshold 0 --n-matches 2")
    )
    assert [left for left, _ in found] == [name for name in GUESTS for _ in range(2)]


def test_csv_joins_the_other_columns_and_keeps_text_as_text(match):
    Path("a.csv").write_text("id,Supplier,source,zip\n007,+Acme,=1+1,01234\n")
    Path("b.csv").write_text("company,zip\nApex,1\n@acme,2\n")
    out, _ = match("a.csv b.csv --left-column supplier --right-column Company --csv")
    assert [*csv.DictReader(out.removeprefix("\ufeff").splitlines())] == [
        {
            "left": "'+Acme",
            "right": "'@acme",
            "score": "1.0",
            "left_source": "007",
            "right_source": "b.csv:3",
            "left_input_source": "'=1+1",
            "left_zip": "01234",
            "right_zip": "2",
        }
    ]


def test_a_blank_cell_is_counted_and_an_empty_file_gives_an_empty_table(match):
    Path("a.csv").write_text("name,city\n,Bonn\nIraq,\n")
    Path("empty.txt").touch()
    output = match("a.csv register.txt --json")
    assert pairs_in(output) == [("Iraq", "Iraq")]
    assert "skipped 1 row" in output.err
    assert pairs_in(match("empty.txt register.txt --json")) == []
    assert pairs_in(match("register.txt empty.txt --json")) == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "b.csv",
            "firm,city\nAcme,Bonn\n",
            "'firm', 'city'. Choose the column of names with --right-column",
        ),
        ("b.csv", 'text,city\n"Acme,Bonn\n', "b.csv:2: broken row"),
        ("b.txt", "Acme\n\n" + "a" * 301, "b.txt:3, 'aaa"),
        ("b.html", "<p>Acme</p>", "b.html is no list of names"),
        ("b.srt", "1\n00:00:01,000 --> 00:00:03,000\nAcme\n", "b.srt is no list"),
    ],
    ids=["column", "row", "length", "page", "subtitles"],
)
def test_a_bad_file_gives_one_line_that_says_where(name, content, message, match):
    Path(name).write_text(content)
    out, err = match(f"guests.txt {name}", status=1)
    assert message in err
    assert (out, err.count("\n")) == ("", 1)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("guests.txt .", "is a folder"),
        ("- -", "only one"),
        ("guests.txt register.txt --threshold 80", "--threshold must be"),
    ],
)
def test_bad_arguments_are_refused(command, message, match):
    assert message in match(command, status=1).err
