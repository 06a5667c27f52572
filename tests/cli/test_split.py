import csv
import json

from sknlpsim.cli import main

GUIDE = "<!-- toc -->\n\n# Bees\n\nThey make honey.\n\n## Hives\n\n- Keep them dry.\n"


def test_markdown_gives_passages_with_offsets_and_headings(tmp_path, capsys):
    path = tmp_path / "guide.md"
    path.write_text(GUIDE)
    assert main(["split", str(path), "--json"]) == 0
    [document] = json.loads(capsys.readouterr().out)
    passages = document["passages"]
    assert [p["headings"] for p in passages] == [["Bees"], ["Bees", "Hives"]]
    assert all(GUIDE[p["start"] : p["end"]] == p["text"] for p in passages)
    assert (
        main(
            [
                "split",
                str(path),
                "--csv",
                "--length",
                "characters",
                "--max-length",
                "20",
            ]
        )
        == 0
    )
    rows = list(csv.DictReader(capsys.readouterr().out[1:].splitlines(keepends=True)))
    assert rows[-1]["headings"] == "Bees > Hives"
    assert max(int(row["end"]) - int(row["start"]) for row in rows) <= 20


def test_an_overlap_that_cannot_fit_gives_one_line(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("Hum.")
    assert main(["split", str(tmp_path / "a.txt"), "--overlap", "200"]) == 1
    assert "no room" in capsys.readouterr().err
