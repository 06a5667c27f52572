"""Every format, as people save it, gives what JSON Lines gives."""

import csv
import gzip
import io
import json
import sys
from datetime import datetime

import openpyxl
import polars as pl
import pytest

from sknlpsim.cli import _cluster, main
from sknlpsim.datasets import load_news
from sknlpsim.io import _documents

RECORDS = [
    {**item, "id": f"{i:03}", "date": f"2024-03-0{1 + i % 2} 10:00:00"}
    for i, item in enumerate(load_news().data)
]
ROWS = [list(RECORDS[0]), *(list(record.values()) for record in RECORDS)]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


def delimited(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def parquet():
    data = io.BytesIO()
    dates = pl.col("date").str.to_datetime(time_zone="UTC")
    pl.DataFrame(RECORDS).with_columns(dates).write_parquet(data)
    return data.getvalue()


HEADER = [name.title() for name in ROWS[0]]
UNTIDY = [
    ["Press review: text, lang", "", ""],
    [],
    HEADER,
    *ROWS[1:9],
    [""] * 4,
    [],
    *ROWS[9:],
]
TYPED = [[*row[:3], datetime.fromisoformat(row[3])] for row in ROWS[1:]]
FILES = {
    "a.csv": delimited,
    "semicolons.CSV": lambda: "\ufeff" + delimited(UNTIDY, delimiter=";"),
    "hint.csv": lambda: "sep=|\n" + delimited(delimiter="|", quoting=csv.QUOTE_ALL),
    "a.tsv": lambda: delimited(UNTIDY, delimiter="\t"),
    "a.json": lambda: json.dumps(RECORDS, indent=2),
    "lines.json": lambda: LINES,
    "a.jsonl.gz": lambda: gzip.compress(LINES.encode()),
    "a.csv.gz": lambda: gzip.compress(delimited().encode()),
    "a[1]*.parquet": parquet,
    "a.xlsx": lambda: workbook([*UNTIDY[:3], *TYPED[:20]], [HEADER, *TYPED[20:]]),
}


@pytest.fixture
def run(tmp_path, capsys):
    """Run a command on a file; return the output, or the errors if it must fail."""

    def call(name, data, *options, command="cluster", status=0, warning=""):
        path = tmp_path / name
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        assert main([command, str(path), *options]) == status
        out, err = capsys.readouterr()
        assert len(err.splitlines()) == bool(status or warning)
        assert warning in err
        return err if status else out

    return call


def texts_of(output):
    return [[s["text"] for s in d["segments"]] for d in json.loads(output)]


@pytest.mark.parametrize("name", FILES)
def test_the_same_stories_in_every_format(run, name):
    assert run(name, FILES[name](), "--json") == run("clean.jsonl", LINES, "--json")


def test_other_columns_and_an_odd_extension_can_be_named(run):
    data = delimited(
        [
            ["Ref", "Language", "Body", "When"],
            *([r[k] for k in ("id", "lang", "text", "date")] for r in RECORDS),
        ]
    )
    options = (
        "--text-column body --id-column REF --lang-column language --date-column when"
    )
    found = run("export.dat", data, "--json", "--format", "csv", *options.split())
    assert found == run("clean.jsonl", LINES, "--json")


@pytest.mark.parametrize(
    ("name", "data", "texts"),
    [
        (
            "a.csv",
            'text\nGood, really; yes\n"A ""b"""\n',
            ["Good, really; yes", 'A "b"'],
        ),
        ("a.csv", "id;text\n1;a, b, c\n2;d, e, f\n", ["a, b, c", "d, e, f"]),
        ("a.csv", 'id, text, more\n#1, "a, b"\n', ["a, b"]),
        ("a.tsv", 'id\ttext\n1\t"Best" ever\n2\t5" wide\n', ['"Best" ever', '5" wide']),
        ("a.xlsx", workbook([["text"], [1984]]), ["1984"]),
        ("a.json", '["one", {"TEXT": "two"}]', ["one", "two"]),
    ],
    ids=["one column", "commas", "spaces", "unquoted", "number", "strings"],
)
def test_cells_keep_their_text(run, name, data, texts):
    assert texts_of(run(name, data, "--json", command="segment")) == [
        [t] for t in texts
    ]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        (
            "a.csv",
            "Review;;\nid;said;stars\n1;a;5",
            "no \"text\"; its columns are 'id', 'said', 'stars'",
        ),
        ("a.xlsx", workbook([["id", "said"]]), "its columns are 'id', 'said'"),
        ("a.json", '{"articles": []}', "its columns are 'articles'"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,c,d\n', "a.csv:4: broken row"),
        ("a.csv", 'id,text\n1,a\n2,"never closed\n3,b\n', "a.csv:3: broken row"),
        ("a.csv", "text,lang\na,English\n", "a.csv:2: record[\"lang\"] is 'English'"),
        ("a.json", '[\n{"text": "a"},\n{"text"}]', "a.json:3: broken JSON"),
        ("a.json", "[" * 100_000, "nested too deep"),
        ("a.jsonl", "[1]", "a.jsonl:1 is [1]; expected an object"),
        ("a.jsonl.gz", gzip.compress(LINES.encode())[:99], "no whole gzip"),
        ("a.parquet", "PAR1", "no Parquet file"),
        ("a.xlsx", "text", "no workbook"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_bad_file_gives_its_cause(run, name, data, message):
    assert message in run(name, data, status=1)


def test_a_column_that_was_named_must_be_there(run):
    error = run(
        "a.csv", "id,text\n1,a", "--group-by", "sku", command="summarize", status=1
    )
    assert "no \"sku\"; its columns are 'id', 'text'" in error


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", "id,text\n1, \n2\n3,ok"),
        ("a.jsonl", '\n{"text": null}\n{"id": 2}\n"ok"'),
    ],
)
def test_rows_without_text_are_counted(run, name, data):
    warning = "skipped 2 rows without text, the first at"
    assert texts_of(run(name, data, "--json", command="segment", warning=warning)) == [
        ["ok"]
    ]


def test_a_sheet_without_the_column_is_reported(run):
    run(
        "a.xlsx", workbook([["notes"]], [["text"], ["ok"]]), warning="skipped the sheet"
    )


@pytest.mark.parametrize(
    ("data", "format"), [(LINES, "jsonl"), (delimited(), "csv")], ids=["jsonl", "csv"]
)
def test_a_pipe_holds_records_when_told_and_else_gets_a_hint(
    monkeypatch, capsys, data, format
):
    for options, n_stories, hint in [(["--format", format], 10, False), ([], 1, True)]:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data.encode())))
        assert main(["cluster", "-", "--json", *options]) == 0
        out, err = capsys.readouterr()
        assert (len(json.loads(out)), f"--format {format}" in err) == (n_stories, hint)


def test_a_folder_is_read_as_far_as_it_can_be(tmp_path, capsys):
    folder, other = tmp_path / "in", tmp_path / "other"
    for path in (folder, other):
        path.mkdir()
        (path / "a.txt").write_text("The port is shut.")
    (folder / "photo.png").write_bytes(b"\x89PNG")
    (folder / "program").write_bytes(b"\x7fELF\0")
    (folder / "linked").symlink_to(other)
    assert main(["segment", str(folder), "--json"]) == 0
    out, err = capsys.readouterr()
    assert texts_of(out) == [["The port is shut."]]
    assert [name in err for name in ("photo.png", "program", "linked")] == [True] * 3


@pytest.mark.parametrize(
    ("name", "data"), [("old.txt", b"caf\xe9"), ("a.csv", b"id,text\n1,a\n2,b,c\n")]
)
def test_a_broken_file_in_a_folder_is_an_error(tmp_path, capsys, name, data):
    (tmp_path / name).write_bytes(data)
    assert main(["segment", str(tmp_path)]) == 1
    assert name in capsys.readouterr().err


@pytest.mark.parametrize("opening", ["<!-- toc -->", '<p align="center">Logo</p>'])
def test_markdown_is_never_read_as_html(run, opening):
    text = f"{opening}\n\n# Bees\n\nThey make **honey** all summer.\n"
    for row in json.loads(run("a.md", text, "--json", command="summarize")):
        assert text[row["start"] : row["end"]] == row["text"]
    assert texts_of(run("a.md", text, "--json", command="segment")) == [[text.strip()]]


def test_an_address_is_only_a_path(capsys):
    assert main(["cluster", "file:///a.parquet"]) == 1
    assert "no such file" in capsys.readouterr().err


def test_an_interrupt_gives_one_line(run, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(_documents, "read_text", interrupt)
    assert "interrupted" in run("a.txt", "", status=130)


@pytest.mark.parametrize("command", ["cluster", "segment", "summarize"])
def test_csv_output_holds_no_formula(run, command):
    data = json.dumps({"id": "=1+1", "text": '@SUM(A1) costs, "so" much'})
    output = run("a.jsonl", data, "--csv", command=command)
    [row] = csv.DictReader(io.StringIO(output.removeprefix("\ufeff")))
    assert (row["source"], row["text"]) == ("'=1+1", '\'@SUM(A1) costs, "so" much')


def test_the_stories_of_a_csv_can_be_summarized_one_by_one(run):
    stories = run("a.jsonl", LINES, "--csv")
    options = "--group-by", "story", "--max-words", "30", "--json"
    groups = json.loads(run("b.csv", stories, *options, command="summarize"))
    assert [group["group"] for group in groups] == [*map(str, range(10))]
    assert "Marlena" in groups[0]["sentences"][0]["text"]


def test_a_long_run_shows_progress_on_a_terminal_only(
    run, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(_cluster, "_QUIET_CHARACTERS", 1000)
    run("a.jsonl", LINES)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(["cluster", str(tmp_path / "a.jsonl")])
    assert "Finding names" in capsys.readouterr().err


def test_real_reviews_give_a_summary_for_each_product(run, corpus):
    reviews = corpus("raw/rated_reviews.jsonl.gz")[::5]
    data = delimited([list(reviews[0]), *(review.values() for review in reviews)])
    options = "--group-by", "product", "--max-words", "30"
    output = run("a.csv", data, *options, command="summarize", warning="without text")
    assert output.count("\n== ") + 1 == len(
        {review["product"].strip() for review in reviews}
    )
