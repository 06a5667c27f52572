"""Every command that the manual shows runs, on the bundled samples."""

import re
import shlex
import xml.etree.ElementTree as ET
from pathlib import Path

import pandas as pd
import pytest

from sknlpsim.cli import main
from sknlpsim.datasets import load_news, load_reviews
from sknlpsim.news import StoryStore
from tests.manual import pages_with, snippets


def commands_of(page):
    return re.findall(
        r"(?m)(?:^|&& )sknlpsim ([^>#\n]*)", "".join(snippets(page, "sh"))
    )


def write_feed(path, rows):
    """Write some bundled articles as RSS; the odd ones appeared a day later."""
    articles = load_news().data
    feed = ET.Element("rss", version="2.0")
    channel = ET.SubElement(feed, "channel")
    for row in rows:
        title, text = articles[row]["text"].split("\n", 1)
        item = ET.SubElement(channel, "item")
        ET.SubElement(item, "title").text = title
        ET.SubElement(item, "description").text = text
        ET.SubElement(item, "link").text = f"https://example.org/{row}"
        ET.SubElement(item, "pubDate").text = f"{4 + row % 2} Mar 2024 08:00 GMT"
    path.parent.mkdir()
    ET.ElementTree(feed).write(path, encoding="utf-8")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_feed(Path("monday/world.rss"), range(0, 40, 2))
    write_feed(Path("tuesday/world.rss"), range(40))
    pd.DataFrame(load_reviews().data).to_csv("reviews.csv", index=False)
    Path("articles").mkdir()
    Path("articles/a.txt").write_text("The port is shut.")
    Path("manual.md").write_text("# Bees\n\nA colony needs a dry hive.")
    Path("talk.srt").write_text("1\n00:00:01,000 --> 00:00:03,000\nOn bees.\n")
    Path("suppliers.csv").write_text("supplier\nacme corp\n")
    Path("register.txt").write_text("Acme Corporation\n")


@pytest.mark.parametrize("page", [*filter(commands_of, pages_with("sh"))])
def test_the_commands_of_a_page_print_a_result(page, capsys):
    for command in commands_of(page):
        assert main(shlex.split(command)) == 0, command
        assert capsys.readouterr().out.strip(), command


def test_the_recipe_makes_a_digest_of_overlapping_feeds(capsys):
    commands = commands_of("docs/command-line.md")
    monday, tuesday = (c for c in commands if "--state" in c and "--html" in c)
    main(shlex.split(monday))
    capsys.readouterr()
    main(shlex.split(tuesday))
    digest = capsys.readouterr().out
    assert "Ferry Marlena runs aground off Tarvik" in digest
    assert 'href="https://example.org/1"' in digest
    sizes = [story["size"] for story in StoryStore("stories.db").stories()]
    assert sizes == [6] * 6 + [1] * 4
