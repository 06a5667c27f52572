"""Labels bind the merging, and teach the link rule."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import config_context
from sklearn.base import clone
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from sknlpsim import StoryClusterer
from sknlpsim.datasets import load_news
from sknlpsim.metrics import bcubed
from sknlpsim.news import cluster_archive
from sknlpsim.news.stories import _growth
from tests.news.stories.samples import ITEMS, dated

NEWS = load_news()
TEXTS = [article["text"] for article in NEWS.data]
PLAIN = StoryClusterer().fit(NEWS.data)


def labels_for(given, size=40):
    return [given.get(row) for row in range(size)]


def today(model):
    return model.merged_into_[model.labels_]


def bulletins(seed, n_subjects=24):
    """Each subject has a bulletin on two days, which a desk takes for two events."""
    rng = np.random.default_rng(seed)
    articles, events = [], []
    for subject in range(n_subjects):
        centre = rng.normal(size=60)
        for day in 0, 1:
            for _ in range(4):
                vector = centre + 0.6 * rng.normal(size=60)
                date = f"2024-03-0{1 + subject % 3 + day}"
                articles.append({"text": "", "lang": "en", "date": date, "v": vector})
                events.append(2 * subject + day)
    return articles, np.array(events)


BY_VECTOR = StoryClusterer(vectorizer="v")
TAUGHT = clone(BY_VECTOR).fit(bulletins(0)[0], labels=bulletins(0)[1])


@settings(max_examples=25, deadline=None)
@given(
    st.dictionaries(st.integers(0, 43), st.sampled_from("abcd"), max_size=14),
    st.sampled_from([44, 25, 7]),
    st.sampled_from([None, 8]),
)
def test_one_label_is_one_story_and_two_are_two(given, first, n_clusters):
    X = NEWS.data + [NEWS.data[row] for row in (0, 0, 7, 30)]
    labels, model = labels_for(given, 44), StoryClusterer(n_clusters=n_clusters)
    model.partial_fit(X[:first], labels=labels[:first])
    stories = today(model.partial_fit(X[first:], labels=labels[first:]))
    for a in given:
        for b in given:
            assert (stories[a] == stories[b]) == (given[a] == given[b])
    assert model.taught_[[*given]].all()
    copies = np.flatnonzero(model.duplicate_of_ >= 0)
    assert (stories[copies] == stories[model.duplicate_of_[copies]]).all()
    info = model.get_story_info()
    assert all(info["headline"][story] for story in stories)


@pytest.mark.parametrize("given", [{}, {3: "x"}, dict.fromkeys(range(6), "x")])
def test_one_labelled_story_changes_nothing(given):
    model = StoryClusterer().fit(NEWS.data, labels=labels_for(given))
    assert model.labels_.tolist() == NEWS.target.tolist()
    assert model.link_ == PLAIN.link_


def test_the_rest_follow_the_labelled_articles_that_they_resemble():
    labels = labels_for(dict.fromkeys([0, 1, 2, 6, 7, 8], "both"))
    found = StoryClusterer().fit_predict(NEWS.data, labels=labels)
    assert found.tolist() == np.maximum(NEWS.target - 1, 0).tolist()


@pytest.mark.parametrize("blank", [None, np.nan, pd.NA, "", " ", -1])
def test_every_kind_of_blank_is_no_label(blank):
    labels = [7, "7 ", 7.0, *[blank] * 37]
    model = StoryClusterer().fit(NEWS.data, labels=pd.Series(labels, range(5, 45)))
    assert model.labels_.tolist() == NEWS.target.tolist()
    assert model.taught_.sum() == 3


def test_a_label_finds_its_story_again_after_it_has_closed():
    model = StoryClusterer(window=3)
    model.partial_fit(dated(ITEMS[:3], "2024-03-01"), labels=["a", None, None])
    for day in 10, 20:
        model.partial_fit(dated(TEXTS[day : day + 6], f"2024-03-{day}"))
    assert model.get_story_info()["status"][0] == "closed"
    model.partial_fit(dated(TEXTS[36:37], "2024-03-20"), labels=["a"])
    assert model.labels_[-1] == 0
    assert model.get_story_info()["status"][0] == "growing"


def test_labels_teach_what_a_desk_takes_for_a_story():
    X, events = bulletins(1)
    before = bcubed(events, clone(BY_VECTOR).fit_predict(X)).fscore
    link = json.loads(json.dumps(TAUGHT.link_))
    after = bcubed(events, clone(BY_VECTOR).set_params(link=link).fit_predict(X)).fscore
    assert before == pytest.approx(2 / 3, abs=0.01)  # Two events in each story.
    assert after > 0.95
    assert link["days_apart"] < 0


def test_the_link_serves_predict_a_feed_an_archive_and_shortlists(monkeypatch):
    X, events = bulletins(1)
    model = clone(BY_VECTOR).set_params(link=TAUGHT.link_, window=14)
    predicted = clone(model).fit(X[::2]).predict(X[1::2])
    assert bcubed(events[1::2], predicted).fscore > 0.9
    fed = today(clone(model).fit(X[:80]).partial_fit(X[80:]))
    assert bcubed(events, fed).fscore > 0.95
    taught = pickle.loads(pickle.dumps(TAUGHT)).set_params(window=14)
    [archived] = cluster_archive([0], lambda _: X, clusterer=taught)
    assert bcubed(events, archived).fscore > 0.95
    monkeypatch.setattr(_growth, "MAX_EXACT_DOCUMENTS", 10)
    assert bcubed(events, model.fit_predict(X)).fscore > 0.8
    assert model.affinity_.approximate


def test_what_was_learned_outlives_the_window():
    X, events = bulletins(0)
    model = clone(BY_VECTOR).set_params(window=5).fit(X, labels=events)
    learned = model.link_["days_apart"]
    later = [{**x, "date": x["date"].replace("-03-", "-05-")} for x in bulletins(1)[0]]
    assert model.partial_fit(later[:96]).link_["days_apart"] == learned
    model.partial_fit(later[96:], labels=["x", "x", *[None] * 94])
    assert model.link_["days_apart"] < learned / 2


def test_predict_gives_each_article_one_answer_under_a_learned_link():
    X = bulletins(0)[0][::9] + bulletins(1)[0][:3]
    assert TAUGHT.predict(X).tolist() == [TAUGHT.predict([x])[0] for x in X]


def test_labels_pass_through_a_pipeline_by_name_or_by_routing():
    labels = labels_for({0: "a", 1: "b"})
    pipeline = make_pipeline(FunctionTransformer(), StoryClusterer())
    found = pipeline.fit_predict(NEWS.data, storyclusterer__labels=labels)
    assert found[0] != found[1]
    with config_context(enable_metadata_routing=True):
        pipeline[-1].set_fit_request(labels=True)
        assert pipeline.fit_predict(NEWS.data, labels=labels).tolist() == found.tolist()


@pytest.mark.parametrize(
    ("parameters", "labels", "message"),
    [
        ({}, ["a"], "labels has 1 entries, but X has 2"),
        ({}, "ab", "labels is 'ab'"),
        ({}, [None, ["a"]], r"labels\[1\]"),
        ({"link": "link.json"}, None, "link_, which is a dict"),
        ({"link": {"C": 1}}, None, "lacks 'bias'"),
        ({"link": PLAIN.link_ | {"C": 1}}, None, "unknown key 'C'"),
        ({"link": PLAIN.link_ | {"rank": np.nan}}, None, r"link\['rank'\] is nan"),
        ({"link": PLAIN.link_ | {"rank": "1"}}, None, r"link\['rank'\]"),
        ({"link": PLAIN.link_ | {"encoder": "the encoder e5"}}, None, "learned with"),
    ],
)
@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_bad_input_leaves_the_model_as_it_was(method, parameters, labels, message):
    model = pickle.loads(pickle.dumps(PLAIN)).set_params(**parameters)
    with pytest.raises(ValueError, match=message):
        getattr(model, method)(ITEMS[:2], labels=labels)
    assert model.labels_.tolist() == NEWS.target.tolist()
    assert model.link_ == PLAIN.link_


def test_a_link_belongs_to_its_encoder():
    model = StoryClusterer(encoder=HashingVectorizer(n_features=64))
    link = model.fit(NEWS.data, labels=NEWS.target).link_
    assert clone(model).set_params(link=link).fit(ITEMS).link_ == link
    with pytest.raises(ValueError, match="the encoder HashingVectorizer"):
        StoryClusterer(link=link).fit(ITEMS)


def test_a_count_below_the_labels_is_refused():
    with pytest.raises(ValueError, match="labels names 3 stories"):
        StoryClusterer(n_clusters=2).fit(ITEMS[:3], labels=["a", "b", "c"])
