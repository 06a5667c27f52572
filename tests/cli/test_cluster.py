import json

import pytest

from sknlpsim.cli import main
from sknlpsim.datasets import load_news

ITEMS = load_news().data[:12]
LINES = "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in ITEMS)


@pytest.fixture
def stories(capsys):
    def run(*arguments):
        assert main(["cluster", "--json", *map(str, arguments)]) == 0
        found = json.loads(capsys.readouterr().out)
        return [(s["names"], [d["title"] for d in s["documents"]]) for s in found]

    return run


@pytest.fixture
def clean(tmp_path, stories):
    (tmp_path / "clean.jsonl").write_text(LINES, "utf-8")
    return stories(tmp_path / "clean.jsonl")


def test_sample_prints_stories_with_names_and_documents(capsys):
    assert main(["cluster", "--sample"]) == 0
    sections = capsys.readouterr().out.split("\n\n")
    assert len(sections) == 7
    assert "Marlena" in sections[0].splitlines()[0]
    assert sections[0].count("ferry-") == 6
    assert sections[-1].startswith("On their own")


def test_json_lists_the_documents_of_each_story(clean):
    titles = [item["text"].partition("\n")[0] for item in ITEMS]
    assert [documents for _, documents in clean] == [titles[:6], titles[6:]]


@pytest.mark.parametrize(
    ("name", "data", "options"),
    [
        ("a.JSONL", ("\ufeff" + LINES.replace("\n", "\r\n\r\n")).encode(), []),
        ("a.ndjson", LINES.encode("utf-16"), ["--encoding", "utf-16"]),
    ],
    ids=["windows", "utf-16"],
)
def test_files_as_people_save_them(tmp_path, stories, clean, name, data, options):
    (tmp_path / name).write_bytes(data)
    assert stories(tmp_path / name, *options) == clean


def test_a_folder_of_texts_gives_the_same_stories(tmp_path, stories, clean):
    folder = tmp_path / "dépêches du jour"
    folder.mkdir()
    (folder / ".DS_Store").write_bytes(b"\0")
    for number, item in enumerate(ITEMS):
        (folder / f"{number:02}.TXT").write_text(
            item["text"], "utf-8-sig", newline="\r\n"
        )
    assert stories(folder) == clean


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.jsonl", b'{"text": "a"}\n\n{"text": ', "a.jsonl:3: broken JSON"),
        ("a.jsonl", b'{"words": "a"}', 'a.jsonl:1: record has no "text"'),
        ("a.jsonl", b"", "found no documents"),
        ("a.txt", "café".encode("cp1252"), "--encoding"),
        ("a.txt", "text".encode("utf-16-le"), "--encoding"),
        ("a.pdf", b"%PDF", "cannot read the .pdf format. Save it as"),
        ("a.txt", None, "a.txt: no such file"),
    ],
)
def test_a_bad_file_gives_one_line_and_a_failure(tmp_path, capsys, name, data, message):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    assert main(["cluster", str(tmp_path / name)]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


@pytest.mark.parametrize("option", [["--encoding", "nope"], ["--n-clusters", "two"]])
def test_a_bad_option_gives_one_line(capsys, option):
    with pytest.raises(SystemExit, match="2"):
        main(["cluster", "--sample", *option])
    [line] = capsys.readouterr().err.splitlines()
    assert option[0] in line


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_control_characters_do_not_reach_the_terminal(tmp_path, capsys, options):
    record = {"id": "\x1b[2J", "text": "Ada \x1b]0;x\x07 \x9b \u202e \ud800 Byron"}
    (tmp_path / "a.jsonl").write_text(json.dumps(record))
    assert main(["cluster", str(tmp_path / "a.jsonl"), *options]) == 0
    output = capsys.readouterr().out
    assert output.replace("\n", "").isprintable()
    assert "\\u001b[2J" in output
