import numpy as np
import pandas as pd
import pytest

from sknlpsim import CognateNEVectorizer, SourceUnion
from sknlpsim.news._articles import read_articles


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("Port shut", "A storm came.", "Port shut\nA storm came."),
        ("Port shut", "PORT SHUT. A storm came.", "PORT SHUT. A storm came."),
        ("Port", "Portugal waits.", "Port\nPortugal waits."),
        ("Port &amp; pier", None, "Port & pier"),
        (np.nan, "Under <20 dollars", "Under <20 dollars"),
        (1984, "A <b>novel</b>.", "1984\nA novel."),
        (None, "See [the map](https://example.org/a).", "See the map."),
    ],
)
def test_a_title_counts_once_and_markup_not_at_all(title, text, expected):
    assert read_articles([{"title": title, "text": text}]).texts == [expected]


@pytest.mark.parametrize("vectorizer", [CognateNEVectorizer(), SourceUnion()])
def test_dates_ride_on_the_matrix_through_indexing(vectorizer):
    feed = pd.DataFrame(
        {
            "title": ["Ada Byron wrote", "Ines Corvo spoke"],
            "date": [None, "2 March 2024"],
        }
    )
    X = vectorizer.fit_transform(feed)
    assert X.dates.astype(str).tolist() == ["NaT", "2024-03-02T00:00:00"]
    assert X[[1]].copy().dates.astype(str).tolist() == ["2024-03-02T00:00:00"]


def test_a_union_warns_of_a_bad_date_once():
    with pytest.warns(UserWarning, match=r'X\[0\]\["date"\] is .soon') as caught:
        SourceUnion().fit([{"text": "Ada Byron wrote.", "date": "soon"}])
    assert len(caught) == 1


@pytest.mark.parametrize("container", [list, pd.DataFrame])
def test_news_reads_the_usual_names_of_all_fields(container):
    row = {"Headline": "Port shut", "body": "A storm.", "published_at": "2024-03-01"}
    articles = read_articles(container([row]))
    assert articles.texts == ["Port shut\nA storm."]
    assert str(articles.dates[0]) == "2024-03-01T00:00:00"


@pytest.mark.parametrize("container", [list, pd.DataFrame])
@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"title": "Port shut", "story": "word " * 30}, "'story' holds prose. Rename"),
        ({"text": "A", "published": "", "timestamp": ""}, "may both be the date"),
    ],
)
def test_a_doubtful_column_is_refused(container, row, message):
    with pytest.raises(ValueError, match=message):
        read_articles(container([row]))
