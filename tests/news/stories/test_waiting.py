"""A few articles join a long feed at once, and count in its statistics later."""

import pickle
from copy import deepcopy

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from sknlpsim import NumberVectorizer, StoryClusterer
from sknlpsim.datasets import load_news, make_news
from sknlpsim.metrics import bcubed
from sknlpsim.news.stories import _growth
from tests.news.stories.samples import FLOOD, ITEMS, on

NEWS = load_news().data
ENGLISH = [{"text": text, "lang": "en"} for text in ITEMS]
FIRST, SECOND = ({"text": text, "lang": "en"} for text in FLOOD)


@pytest.fixture(autouse=True)
def eight_may_wait(monkeypatch):
    monkeypatch.setattr(_growth, "_QUICK_WINDOW", -10_000)
    monkeypatch.setattr(_growth, "_MAX_WAITING", 8)


@pytest.fixture(params=["exact", "approximate"])
def model(request, monkeypatch):
    if request.param == "approximate":
        monkeypatch.setattr(_growth, "_MAX_EXACT_DOCUMENTS", 10)
    return StoryClusterer().fit(NEWS)


def one_by_one(model, articles):
    for article in articles:
        model.partial_fit([article])
    return model


def test_a_story_breaks_in_words_that_the_vectorizer_has_never_seen(model):
    vectorizer = model.vectorizer_
    one_by_one(model, [FIRST, *ENGLISH[:5], SECOND])
    assert model.vectorizer_ is vectorizer
    assert model.labels_[40:].tolist() == [10, 11, 12, 13, 14, 15, 10]
    assert {"Aldra", "Tarnwick"} <= {*model.story_names_[10]}
    assert model.strengths_[-1] > model.threshold


def test_an_article_that_waits_is_found_explained_and_moved(model):
    model = pickle.loads(pickle.dumps(model.partial_fit([FIRST])))
    assert model.predict([FIRST, SECOND, NEWS[0], ENGLISH[0]]).tolist() == [
        10,
        10,
        0,
        -1,
    ]
    model.partial_fit([SECOND, FIRST])
    assert model.duplicate_of_[-1] == 40
    assert {"Aldra", "Tarnwick", "Ines Corvo"} <= model.explain(40, 41).keys()
    assert model.move(41).partial_fit(ENGLISH[:1]).labels_[40:].tolist() == [
        10,
        11,
        10,
        12,
    ]


def test_stories_far_from_the_new_article_stay_as_they_were(model):
    before = model.predict(NEWS), model.strengths_, model.story_names_
    model.partial_fit([FIRST])
    np.testing.assert_array_equal(model.predict(NEWS), before[0])
    np.testing.assert_array_equal(model.strengths_[:40], before[1])
    assert model.story_names_[:10] == before[2]


def test_those_that_waited_count_in_the_next_statistics():
    texts = [f"{item[:-1]} {row % 3 + 10} times." for row, item in enumerate(ITEMS)]
    articles = [{"text": text, "lang": "en"} for text in [*texts, *FLOOD]]
    feed = StoryClusterer(vectorizer=NumberVectorizer())
    assert one_by_one(feed, articles[:9]).affinity_.n_appended_ == 8
    assert feed.partial_fit(articles[9:]).affinity_.n_appended_ == 0
    whole = StoryClusterer(vectorizer=NumberVectorizer()).fit(articles)
    np.testing.assert_allclose(
        feed.affinity_.features_.toarray(), whole.affinity_.features_.toarray(), 1e-5
    )


@pytest.mark.parametrize(
    "call",
    [
        lambda model: model.partial_fit(
            [{"text": "Il traghetto Marlena", "lang": "it"}]
        ),
        lambda model: model.partial_fit([FIRST], labels=["flood"]),
        lambda model: model.set_params(time_scale=1).partial_fit([FIRST]),
        lambda model: (
            model.set_params(vectorizer=TfidfVectorizer())
            .fit(NEWS)
            .partial_fit([FIRST])
        ),
    ],
)
def test_nothing_waits_that_the_statistics_cannot_serve(call):
    assert call(StoryClusterer().fit(NEWS)).affinity_.n_appended_ == 0


def test_a_story_that_has_left_the_window_takes_no_article_that_waits():
    model = StoryClusterer(window=3).fit(on(0, [FIRST]) + on(2, NEWS))
    one_by_one(model, on(5, ENGLISH[:4])).partial_fit(on(5, NEWS[:30]))
    assert model.affinity_.n_appended_ == 4
    assert model.get_story_info()["status"][0] == "closed"
    assert model.partial_fit([SECOND]).labels_[-1] == model.n_clusters_ - 1


@pytest.mark.slow
@pytest.mark.parametrize("is_taught", [False, True])
def test_waiting_gives_the_stories_of_renewing_each_time(is_taught, monkeypatch):
    news = make_news(440, random_state=0)
    labels = news.target[:400] if is_taught else None
    model = StoryClusterer().fit(news.data[:400], labels=labels)
    waited = one_by_one(deepcopy(model), news.data[400:])
    monkeypatch.setattr(_growth, "_MAX_WAITING", -1)
    renewed = one_by_one(model, news.data[400:])
    assert bcubed(renewed.labels_, waited.labels_).fscore > 0.99
    assert np.median(abs(waited.strengths_ - renewed.strengths_)[400:]) < 0.02
