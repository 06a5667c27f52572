"""A month of real news, as overlapping feeds with edits, equals the clean month."""

import json
from collections import defaultdict
from xml.sax.saxutils import escape

import pytest

from sknlpsim.cli import main
from sknlpsim.io import read_documents
from sknlpsim.news import StoryStore

ITEM = (
    "<item><guid isPermaLink='false'>{id}</guid><title>{title}</title>"
    "<description>{text}</description><pubDate>{date}</pubDate></item>"
)


def write_feed(path, records):
    cells = ({key: escape(str(cell)) for key, cell in r.items()} for r in records)
    items = "".join(ITEM.format(**cell) for cell in cells)
    path.write_text(
        f"<rss version='2.0'><channel><language>en</language>{items}</channel></rss>",
        "utf-8",
    )
    return path


def edited(record):
    text = f"{record['text']} This article has been updated."
    return record | {"title": f"Update: {record['title']}", "text": text}


def stories(store):
    members = defaultdict(set)
    for article in store.articles():
        members[article["story"]].add(article["source"])
    return {
        s["story"]: (s["size"], s["added"], members[s["story"]])
        for s in store.stories()
    }


@pytest.mark.parametrize("from_shell", [False, True])
def test_a_month_of_overlapping_feeds(corpus, tmp_path, capsys, from_shell):
    by_day = defaultdict(list)
    for record in corpus("raw/feed_allsides.jsonl.gz"):
        by_day[record["date"][:10]].append(record)
    days = [by_day[day] for day in sorted(by_day)][:30]
    clean, messy = (StoryStore(tmp_path / name, window=14) for name in "ab")
    for number, today in enumerate(days):
        clean.add(read_documents(write_feed(tmp_path / "clean.rss", today)))
        earlier = [r for day in days[max(number - 2, 0) : number] for r in day]
        earlier = [edited(r) if len(r["text"]) % 5 == 0 else r for r in earlier]
        path = write_feed(tmp_path / f"{number}.rss", today + earlier)
        if from_shell:
            options = ["--json", "--window", "14", "--state", str(messy.path)]
            assert not main(["cluster", str(path), *options])
            printed = json.loads(capsys.readouterr().out)
            assert sum(story["added"] for story in printed) == len(today)
        else:
            messy.add(read_documents(path))
    assert stories(messy) == stories(clean)
    assert sum(a["title"].startswith("Update: ") for a in messy.articles()) > 20
