import pickle

import numpy as np
import pytest
from sklearn.base import BaseEstimator, TransformerMixin

from sknlpsim import StoryClusterer
from sknlpsim.datasets import load_news, make_news
from sknlpsim.news.features import _frequencies, _name_vocabulary
from sknlpsim.news.stories import _growth
from tests.news.stories.samples import FLOOD, ITEMS, dated, on

NEWS = load_news()


def test_two_floods_in_one_town_are_told_apart_by_their_dates():
    others = dated(ITEMS, "2022-01-01")
    apart = dated(FLOOD[:1], "2020-03-01") + dated(FLOOD[1:], "2024-03-01") + others
    together = dated(FLOOD, "2024-03-01") + others
    assert StoryClusterer().fit_predict(apart)[:2].tolist() == [0, 1]
    assert StoryClusterer().fit_predict(together)[:2].tolist() == [0, 0]
    assert StoryClusterer(time_scale=None).fit_predict(apart)[:2].tolist() == [0, 0]


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
@pytest.mark.parametrize(("gap", "story"), [(7, 0), (8, 2)])
def test_a_story_closes_after_the_window(method, gap, story):
    first, later = on(0, NEWS.data[:3] + NEWS.data[6:12]), on(gap, NEWS.data[3:6])
    model = StoryClusterer(window=7, time_scale=None)
    if method == "fit":
        model.fit(first + later)
    else:
        model.partial_fit(first).partial_fit(later)
    assert model.labels_.tolist() == [0] * 3 + [1] * 6 + [story] * 3


def test_a_story_that_goes_on_outlives_the_window_and_keeps_its_row():
    model = StoryClusterer(window=3, time_scale=None)
    for step in range(6):
        model.partial_fit(on(2 * step, NEWS.data[step:36:6]))
    assert model.labels_.tolist() == [*range(6)] * 6
    info = model.get_story_info()
    assert info["size"].tolist() == [6] * 6
    assert info["languages"][0] == ["de", "en", "es", "fr", "ru"]
    assert set(info["first_date"].astype("M8[D]").astype(str)) == {"2024-01-01"}
    assert set(info["last_date"].astype("M8[D]").astype(str)) == {"2024-01-11"}
    assert model.labels_[model.central_documents_].tolist() == list(range(6))


def test_a_closed_story_keeps_its_description_and_loses_its_texts():
    model = StoryClusterer(window=7).partial_fit(on(0, NEWS.data[:12]))
    before = model.get_story_info()
    model.partial_fit(on(30, NEWS.data[12:24])).partial_fit(on(31, NEWS.data[24:30]))
    assert model.labels_.tolist() == NEWS.target[:30].tolist()
    before |= {"added": [0, 0], "status": ["closed"] * 2}
    for column, values in model.get_story_info().items():
        assert list(values[:2]) == list(before[column])
    assert NEWS.data[0]["text"][-60:].encode() not in pickle.dumps(model)
    assert model.predict([NEWS.data[0], NEWS.data[12]]).tolist() == [-1, 2]


def test_predict_offers_no_story_that_fit_has_closed():
    model = StoryClusterer(window=7).fit(on(0, NEWS.data[:5]) + on(30, NEWS.data[6:12]))
    assert model.predict([*on(1, NEWS.data[5:6]), NEWS.data[5]]).tolist() == [0, -1]


def test_a_late_article_joins_an_open_story_and_reopens_no_closed_one():
    model = StoryClusterer(window=7).partial_fit(on(0, NEWS.data[:5]))
    model.partial_fit(on(30, NEWS.data[6:11])).partial_fit(on(30, NEWS.data[12:17]))
    model.partial_fit(on(28, NEWS.data[11:12]) + on(1, NEWS.data[5:6]))
    model.partial_fit(on(31, NEWS.data[17:18]))
    assert model.labels_[-3:].tolist() == [1, 3, 2]


def test_one_mistyped_year_closes_nothing():
    model = StoryClusterer(window=7).partial_fit(on(0, NEWS.data[:5] + NEWS.data[6:12]))
    model.partial_fit(dated(ITEMS[:1], "2042-01-02")).partial_fit(on(2, NEWS.data[5:6]))
    assert model.labels_[-2:].tolist() == [2, 0]


@pytest.mark.parametrize("n_mistyped", [2, 20])
def test_dates_far_past_the_feeds_own_do_not_move_its_clock(n_mistyped):
    model = StoryClusterer(window=14).fit(on(0, NEWS.data[:3] + NEWS.data[6:12]))
    mistyped = [{**d, "date": "2062-01-02"} for d in NEWS.data[12 : 12 + n_mistyped]]
    assert model.partial_fit(mistyped).get_story_info()["status"][:2] == ["quiet"] * 2
    assert model.partial_fit(on(2, NEWS.data[3:6])).labels_[-3:].tolist() == [0] * 3


def test_two_mistyped_months_lose_no_story():
    model = StoryClusterer(window=14).fit(on(0, NEWS.data[:3] + NEWS.data[6:12]))
    model.partial_fit(on(90, NEWS.data[12:14])).partial_fit(on(2, NEWS.data[3:6]))
    assert model.get_story_info()["status"][:2] == ["growing", "quiet"]


@pytest.mark.parametrize("ahead", [20, 60, 200])
@pytest.mark.parametrize("n_strays", [3, 6, 40])
@pytest.mark.parametrize("n_right", [0, 50])
def test_dates_that_are_months_ahead_lose_nothing(ahead, n_strays, n_right):
    others = make_news(n_strays + n_right, random_state=0).data
    model = StoryClusterer(window=14).fit(on(0, NEWS.data[:3] + NEWS.data[6:9]))
    model.partial_fit(on(ahead, others[:n_strays]) + on(1, others[n_strays:]))
    assert not n_right or model.get_story_info()["status"][:2] == ["quiet"] * 2
    model.partial_fit(on(2, NEWS.data[3:6] + NEWS.data[12:14]))
    status = model.get_story_info()["status"]
    assert [*status[:2], status[-1]] == ["growing", "quiet", "new"]


def test_a_feed_that_resumes_after_a_year_closes_its_stories():
    model = StoryClusterer(window=14).fit(on(0, NEWS.data[:3]))
    model.partial_fit(on(400, NEWS.data[3:12]))
    assert model.get_story_info()["status"] == ["closed", "new", "new"]


def test_an_article_without_a_date_ages_from_its_arrival():
    model = StoryClusterer(window=7).partial_fit(on(0, NEWS.data[6:12]) + NEWS.data[:3])
    model.partial_fit(on(5, NEWS.data[3:4])).partial_fit(on(30, NEWS.data[12:18]))
    model.partial_fit(on(30, NEWS.data[18:24])).partial_fit(NEWS.data[4:5])
    assert model.labels_[6:].tolist() == [1] * 4 + [2] * 6 + [3] * 6 + [4]


def test_a_window_without_dates_is_reported():
    with pytest.warns(UserWarning, match="No article has a date"):
        StoryClusterer(window=7).fit(ITEMS)


def test_the_state_stops_growing_with_the_feed(monkeypatch):
    for module in _frequencies, _name_vocabulary:
        monkeypatch.setattr(module, "REMEMBERED_FEATURES", 100)
    news, sizes = make_news(300, n_words=40, random_state=0).data, []
    model = StoryClusterer(window=2)
    for day in range(15):
        model.partial_fit(on(day, news[20 * day : 20 * day + 20]))
        sizes.append(len(pickle.dumps(model)))
    assert model.affinity_.n_samples_fit_ == 80
    assert sizes[-1] < 1.2 * sizes[4]


@pytest.mark.parametrize("max_exact", [5000, 5])
def test_a_feed_goes_on_after_most_of_its_window_has_left(monkeypatch, max_exact):
    monkeypatch.setattr(_growth, "_MAX_EXACT_DOCUMENTS", max_exact)
    model = StoryClusterer(window=7).fit(
        on(0, NEWS.data[:18]) + on(6, NEWS.data[18:22])
    )
    model.partial_fit(on(10, NEWS.data[24:29]))
    assert model.affinity_.n_samples_fit_ == 9
    later = on(11, [NEWS.data[row] for row in (22, 29)])
    assert model.predict(later).tolist() == [3, 4]
    assert model.partial_fit(later).labels_[-2:].tolist() == [3, 4]


def test_the_order_of_day_and_month_carries_over():
    model = StoryClusterer().partial_fit(dated(ITEMS[:1], "25/03/2024"))
    model.partial_fit(dated(ITEMS[1:2], "03/04/2024"))
    assert str(model.get_story_info()["last_date"][1]).startswith("2024-04-03")


def test_labels_reach_the_vectorizer_with_the_articles_of_the_window():
    class Recorder(TransformerMixin, BaseEstimator):
        def fit(self, X, y=None):
            self.y_ = y.tolist()
            return self

        def transform(self, X):
            return np.eye(len(X))

    model = StoryClusterer(window=7, vectorizer=Recorder())
    model.partial_fit(dated(ITEMS[:1], "2024-01-01"), [5])
    model.partial_fit(dated([ITEMS[1], ITEMS[1], ITEMS[2]], "2024-03-01"), [6, 6, 7])
    model.partial_fit(dated(ITEMS[3:4], "2024-03-02"))
    model.partial_fit(dated(ITEMS[4:5], "2024-03-02"), [8])
    assert model.vectorizer_.y_ == [6, 7, -1, 8]


def test_a_feed_that_resumes_forgets_once_a_second_call_agrees():
    model, text = StoryClusterer(window=14), NEWS.data[0]["text"][-60:].encode()
    model.fit(on(0, NEWS.data[:3])).partial_fit(on(400, NEWS.data[6:12]))
    assert text in pickle.dumps(model)
    assert text not in pickle.dumps(model.partial_fit(on(401, NEWS.data[12:18])))
