"""merge, move and explain."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer

from sknlpsim import StoryClusterer
from sknlpsim.datasets import load_news
from tests.news.stories.samples import dated
from tests.news.stories.test_labels import BY_VECTOR, bulletins, today

NEWS = load_news()
TEXTS = [article["text"] for article in NEWS.data]
DATED = [{**d, "date": f"2024-03-0{1 + row % 6}"} for row, d in enumerate(NEWS.data)]
STORED = pickle.dumps(StoryClusterer().fit([*DATED, DATED[0]]))


@pytest.fixture
def model():
    return pickle.loads(STORED)


def test_a_merge_shows_everywhere_at_once(model):
    before = model.get_story_info()
    info = model.merge(1, 0).get_story_info()
    assert model.labels_[:40].tolist() == NEWS.target.tolist()
    assert model.merged_into_[:3].tolist() == [0, 0, 2]
    assert info["size"][:2].tolist() == info["added"][:2].tolist() == [13, 0]
    assert info["status"][:2] == ["new", "closed"]
    assert all({*info["names"][0]} & {*before["names"][story]} for story in (0, 1))
    assert model.predict([DATED[7]]).tolist() == [0]


def test_a_move_shows_everywhere_at_once(model):
    central, strengths = model.central_documents_[0], model.strengths_
    headline = model.get_story_info()["headline"][0]
    going = [central, 4, 5]
    info = model.move(going).get_story_info()
    assert model.labels_[going].tolist() == [10] * 3
    assert headline != info["headline"][0]
    assert info["headline"][10].split("\n")[0] in "".join(TEXTS[row] for row in going)
    assert "ru" in info["languages"][10]
    assert "ru" not in info["languages"][0]
    assert info["last_date"][0] == np.datetime64("2024-03-04")
    assert info["size"][[0, 10]].sum() == 7
    assert "Marlena" in info["names"][10]
    assert model.labels_[model.central_documents_[0]] == 0
    assert model.move(36, 2).strengths_[36] < 0.1 < strengths[12]


def test_copies_go_with_their_original_unless_they_are_moved_alone(model):
    assert model.move(0, 3).labels_[[0, 40]].tolist() == [3, 3]
    assert model.move(40).labels_[[0, 40]].tolist() == [3, 10]
    assert model.duplicate_of_[40] == -1
    assert model.get_story_info()["headline"][10].startswith("Ferry Marlena")


def test_a_story_that_loses_all_its_articles_has_merged(model):
    assert model.move(36, 2).merged_into_[6] == 2
    assert model.move(37).n_clusters_ == 10


def test_parted_stories_do_not_merge_again_until_they_are_merged():
    first, rest = NEWS.data[:2] + NEWS.data[6:], NEWS.data[2:6]
    model = StoryClusterer().fit(first).move(1)
    model = pickle.loads(pickle.dumps(model)).partial_fit(rest)
    assert today(model)[0] != today(model)[1]
    model.merge(0, model.labels_[1]).partial_fit(["Rates stay as they are."])
    assert today(model)[0] == today(model)[1]


def test_without_the_correction_those_stories_would_merge():
    model = StoryClusterer().fit(NEWS.data[:2] + NEWS.data[6:]).move(1)
    model._table["apart"] = model._table["apart"][:0]
    assert len({*today(model.partial_fit(NEWS.data[2:6]))[:2]}) == 1


def test_corrections_teach_as_labels_do():
    X, events = bulletins(0)
    model = clone(BY_VECTOR).fit(X)
    for event in range(1, 32, 2):
        model.move(np.flatnonzero(events == event))
    assert model.link_["days_apart"] < -0.5
    assert model.taught_.tolist() == (events < 32).tolist()


def test_articles_that_have_left_the_window_can_be_moved_but_not_explained():
    model = StoryClusterer(window=3).fit(dated(TEXTS[:12], "2024-03-01"))
    for day in 12, 18, 24:
        model.partial_fit(dated(TEXTS[day : day + 6], f"2024-03-{day}"))
    info = model.move(1, 1).move(2).merge(0, 4).get_story_info()
    assert info["size"].tolist() == [10, 7, 6, 6, 0, 1]
    assert info["status"][0] != "closed"
    assert model.partial_fit(dated(TEXTS[30:36], "2024-03-25")).labels_[-1] == 6
    with pytest.raises(ValueError, match="article 0 is no longer kept"):
        model.explain(0, 25)


@settings(max_examples=20, deadline=None)
@given(
    st.lists(
        st.tuples(st.integers(0, 40), st.integers(-1, 9), st.booleans()), max_size=6
    )
)
def test_any_corrections_equal_the_same_on_a_plain_list(steps):
    model = pickle.loads(STORED)
    for article, story, is_merge in steps:
        expected = today(model)
        if story >= 0 and is_merge:
            own, other = expected[article], model.merged_into_[story]
            expected[np.isin(expected, [own, other])] = min(own, other)
            model.merge(own, story)
        else:
            going = (np.arange(41) == article) | (model.duplicate_of_ == article)
            expected[going] = 99 if story < 0 else model.merged_into_[story]
            model.move(article, None if story < 0 else story)
        found = today(model)
        assert ((found == found[:, None]) == (expected == expected[:, None])).all()
        assert (found[model.central_documents_[found]] == found).all()
        assert model.get_story_info()["added"].sum() == 41
    assert len(model.partial_fit(DATED[:1]).labels_) == 42


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("merge", (0, 10), "other is 10, but there is no such story"),
        ("merge", (-1, 0), "story is -1"),
        ("merge", ("0", 1), "story is '0'"),
        ("move", (41,), "article is 41, but there is no such article"),
        ("move", ([0, 1.5], 2), "article is 1.5"),
        ("move", ([], 2), r"article is \[\]"),
        ("move", (0, True), "story is True"),
        ("explain", (0, 41), "other is 41"),
    ],
)
def test_an_unknown_number_leaves_the_model_as_it_was(
    model, method, arguments, message
):
    before = pickle.dumps(model)
    with pytest.raises(ValueError, match=message):
        getattr(model, method)(*arguments)
    assert pickle.dumps(model) == before


def test_an_explanation_holds_shared_names_words_and_numbers_as_written(model):
    shares = model.explain(0, 1)
    assert {"Marlena", "Nordlys Lines", "214", "helicopter", "Norway"} <= shares.keys()
    assert all(term in NEWS.data[0]["text"] for term in shares)
    assert [*shares.values()] == sorted(shares.values(), reverse=True)
    assert sum(shares.values()) == pytest.approx(1)
    assert "Марлена" in model.explain(4, 0)
    assert model.explain(40, 1) == shares
    assert model.explain(0, 7) == {}


@pytest.mark.parametrize("vectorizer", [None, TfidfVectorizer()])
def test_an_explanation_holds_nothing_that_only_one_article_has(vectorizer):
    X = [
        "Fire destroys a warehouse in Leeds; 1,200 pallets burn.",
        "Leeds warehouse gutted by fire, and 1,200 pallets lost.",
        *(d["text"] for d in NEWS.data[::6]),
    ]
    shares = StoryClusterer(vectorizer=vectorizer).fit(X).explain(0, 1)
    assert shares.keys() == {"Fire", "warehouse", "Leeds", "1,200", "pallets"}


def test_vectors_cannot_be_explained():
    with pytest.raises(ValueError, match="hold no words"):
        clone(BY_VECTOR).fit(bulletins(0)[0]).explain(0, 1)
