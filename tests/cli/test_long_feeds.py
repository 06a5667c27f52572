"""With a window, a long feed goes through the model in batches."""

import csv
import json

import numpy as np

from benchmarks.dated_feed import dated_feed
from sknlpsim import StoryClusterer
from sknlpsim.cli import _spool, main
from sknlpsim.news.store import _adding


def test_a_shuffled_feed_is_read_by_date_a_batch_at_a_time(
    tmp_path, capsys, monkeypatch
):
    feed, _ = dated_feed(240, n_days=60)
    expected = StoryClusterer(window=7)
    for start in range(0, 240, 60):
        expected.partial_fit(feed[start : start + 60])
    path, held, read = tmp_path / "feed.jsonl", [], StoryClusterer._read_new
    rows = np.random.default_rng(0).permutation(240).tolist()
    path.write_text("\n".join(json.dumps({"id": str(r), **feed[r]}) for r in rows))

    def counting(model, new):
        if new:
            held.append(len(new) + len(model._feed["rows"]))
        return read(model, new)

    monkeypatch.setattr(StoryClusterer, "_read_new", counting)
    monkeypatch.setattr(_adding, "_BATCH_ARTICLES", 60)
    monkeypatch.setattr(_spool, "_BYTES_IN_MEMORY", 1000)
    assert main(["cluster", "--window", "7", "--csv", str(path)]) == 0
    lines = capsys.readouterr().out.removeprefix("\ufeff").splitlines()
    printed = sorted(csv.DictReader(lines), key=lambda row: int(row["source"]))
    assert [row["text"] for row in printed] == [article["text"] for article in feed]
    assert [int(row["story"]) for row in printed] == expected.merged_into_[
        expected.labels_
    ].tolist()
    assert len(held) == 4
    assert max(held) < 150


def test_an_undated_article_stays_beside_the_one_before_it(monkeypatch):
    monkeypatch.setattr(_adding, "_BATCH_ARTICLES", 3)
    dates = np.array(["NaT", "2024-05", "NaT", "2024-01", "NaT", "2024-02"], "M8[s]")
    assert np.array(_adding._batches(dates, 7)).tolist() == [[3, 4, 5], [0, 1, 2]]
    assert len(_adding._batches(dates, None)) == 1
