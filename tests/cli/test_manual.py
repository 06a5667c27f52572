"""Every command that the manual shows runs, on the bundled samples."""

import re
import shlex

import pandas as pd
import pytest

from sknlpsim.cli import main
from sknlpsim.datasets import load_news, load_reviews
from tests.manual import pages_with, snippets


def commands_of(page):
    return re.findall(
        r"(?m)(?:^|&& )sknlpsim ([^>#\n]*)", "".join(snippets(page, "sh"))
    )


@pytest.mark.parametrize("page", [*filter(commands_of, pages_with("sh"))])
def test_the_commands_of_a_page_print_a_result(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    news = pd.DataFrame(load_news().data)
    news[::2].assign(date="2024-03-04").to_csv("monday.csv", index=False)
    news[1::2].assign(date="2024-03-05").to_csv("tuesday.csv", index=False)
    pd.DataFrame(load_reviews().data).to_csv("reviews.csv", index=False)
    (tmp_path / "articles").mkdir()
    (tmp_path / "articles/a.txt").write_text("The port is shut.")
    (tmp_path / "manual.md").write_text("# Bees\n\nA colony needs a dry hive.")
    (tmp_path / "talk.srt").write_text("1\n00:00:01,000 --> 00:00:03,000\nOn bees.\n")
    (tmp_path / "suppliers.csv").write_text("supplier\nacme corp\n")
    (tmp_path / "register.txt").write_text("Acme Corporation\n")
    for command in commands_of(page):
        assert main(shlex.split(command)) == 0, command
        assert capsys.readouterr().out.strip(), command
