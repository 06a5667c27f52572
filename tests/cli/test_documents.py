"""Groups, and summaries of texts that are no reviews."""

import pytest

from sknlpsim.cli import main


@pytest.mark.parametrize(
    ("rare", "usual"),
    [
        ("KETTLE", "Kettle"),
        ("Joe’s", "Joe's"),
        ("X\u20111", "X-1"),
        ("Mug\u200b", "Mug"),
        ("izmir", "İzmir"),
    ],
)
def test_one_name_in_several_spellings_is_one_group(tmp_path, capsys, rare, usual):
    rows = "".join(f"{name},It leaks.\n" for name in [rare, usual, usual])
    (path := tmp_path / "a.csv").write_text(f"product,text\n{rows}", "utf-8")
    main(["summarize", "--group-by", "product", str(path)])
    lines = capsys.readouterr().out.splitlines()
    assert [line for line in lines if line.startswith("==")] == [f"== {usual}"]


def test_a_manual_gives_its_command_and_no_count_of_reviews(tmp_path, capsys):
    for name in "a.md", "b.md":
        (tmp_path / name).write_text(
            "To undo a bad commit, run:\n\n```\ngit reset\n```"
        )
    main(["summarize", str(tmp_path)])
    expected = f"To undo a bad commit, run: [{tmp_path / 'a.md'}]\ngit reset\n"
    assert capsys.readouterr().out == expected
