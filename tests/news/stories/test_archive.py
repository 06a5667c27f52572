"""Slices of an archive give the stories of one fit."""

import numpy as np
import pytest

from benchmarks.dated_feed import dated_feed
from sknlpsim import StoryClusterer
from sknlpsim.metrics import bcubed
from sknlpsim.news import cluster_archive
from tests.news.stories.samples import THE_MIDDLE, TWO_ENDS

FEED, STORIES = dated_feed(320, n_days=40)
ROWS = np.array_split(np.arange(len(FEED)), 4)
MODEL = StoryClusterer(window=7)


def read(rows):
    return [FEED[row] for row in rows]


def test_stories_run_across_the_slices():
    found = cluster_archive(ROWS, read, clusterer=MODEL)
    assert [*map(len, found)] == [*map(len, ROWS)]
    labels = np.concatenate(found)
    assert set(labels) == set(range(labels.max() + 1))
    whole = bcubed(STORIES, MODEL.fit_predict(FEED)).fscore
    assert bcubed(STORIES, labels).fscore > whole - 0.02
    alone = [1000 * i + MODEL.fit_predict(read(rows)) for i, rows in enumerate(ROWS)]
    assert bcubed(STORIES, np.concatenate(alone)).fscore < whole - 0.02


def test_a_later_slice_merges_two_earlier_stories():
    model = StoryClusterer(window=7, vectorizer="vector")
    first, second = cluster_archive([TWO_ENDS, THE_MIDDLE], list, clusterer=model)
    assert model.fit_predict(TWO_ENDS).tolist() == [0, 1, 2]
    assert (first.tolist(), second.tolist()) == ([0, 0, 1], [0] * 4)


def test_an_empty_slice_has_no_labels():
    found = cluster_archive([[], ROWS[0], [], ROWS[3]], read)
    assert [*map(len, found)] == [0, 80, 0, 80]
    assert found[3].min() == found[1].max() + 1
    assert cluster_archive([], read) == []


def test_a_mistyped_year_does_not_hide_the_overlap():
    def mistyped(rows):
        articles = read(rows)
        return [{**articles[0], "date": "2042-01-01"}, *articles[1:]]

    first, second = cluster_archive(ROWS[:2], mistyped, clusterer=MODEL)
    assert set(first) & set(second)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"slices": "2024.parquet"}, "expected a list"),
        ({"slices": [ROWS[3][:9], ROWS[0][:9]]}, r"slices\[1\] is older"),
        ({"read": "parquet"}, "read must be a function"),
        ({"read": lambda _: ["Text."]}, r"No article in slices\[0\].*has a date"),
        ({"read": lambda _: [{"text": 7}]}, r"(?s)In slices\[0\].*X\[0\]"),
        ({"clusterer": StoryClusterer()}, "with a window"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        cluster_archive(**{"slices": [[0, 1]], "read": read, **arguments})
