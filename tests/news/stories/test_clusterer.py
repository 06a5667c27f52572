import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline

from sknlpsim import (
    CognateNEVectorizer,
    SkeletonNgramVectorizer,
    SourceUnion,
    StoryClusterer,
)
from sknlpsim.datasets import load_news, make_news
from sknlpsim.metrics import clustering_f_measure
from sknlpsim.news.stories import _growth
from tests.contract import contract
from tests.news.stories.samples import FLOOD, ITEMS
from tests.strategies import any_text

NEWS = load_news()
TestContract = contract(
    StoryClusterer(), NEWS.data[:14], grid={"threshold": [0.3, 0.6]}
)


@pytest.fixture(scope="module")
def model():
    return StoryClusterer().fit(NEWS.data)


def test_finds_the_stories_and_leaves_unrelated_articles_alone(model):
    assert model.labels_.tolist() == NEWS.target.tolist()
    assert model.n_clusters_ == 10


def test_languages_need_not_be_given():
    texts = [document["text"] for document in NEWS.data]
    assert StoryClusterer().fit_predict(texts).tolist() == NEWS.target.tolist()


@pytest.mark.parametrize(
    "vectorizer", [None, CognateNEVectorizer(), SkeletonNgramVectorizer()]
)
def test_stories_are_named_whatever_the_features(vectorizer):
    model = StoryClusterer(n_clusters=6, vectorizer=vectorizer).fit(NEWS.data[:36])
    assert model.labels_.tolist() == NEWS.target[:36].tolist()
    assert {"Marlena", "Tarvik"} <= set(model.story_names_[0])
    assert model.labels_[model.central_documents_].tolist() == list(range(6))


def test_a_higher_threshold_gives_narrower_stories(model):
    assert StoryClusterer(threshold=0.9).fit(NEWS.data).n_clusters_ > model.n_clusters_


def test_predict_assigns_known_stories_and_flags_new_ones():
    model = StoryClusterer().fit([d for d in NEWS.data[:30] if d["lang"] != "ru"])
    russian = [d for d in NEWS.data if d["lang"] == "ru"]
    assert model.predict([*russian, ""]).tolist() == [0, 1, 2, 3, 4, -1, -1, -1]


def test_predict_repeats_the_fitted_labels(model):
    assert model.predict(NEWS.data).tolist() == model.labels_.tolist()


def test_predict_places_rewritten_articles_without_the_shortcut_for_copies(model):
    bodies = [{**d, "text": d["text"].partition("\n")[2]} for d in NEWS.data[:36]]
    assert model.predict(bodies).tolist() == NEWS.target[:36].tolist()


def test_partial_fit_keeps_earlier_labels_and_finds_the_stories():
    order = np.random.default_rng(0).permutation(40)
    model, earlier = StoryClusterer(), []
    for batch in np.split(order, 4):
        model.partial_fit([NEWS.data[row] for row in batch])
        assert model.labels_[: len(earlier)].tolist() == earlier
        earlier = model.labels_.tolist()
    assert clustering_f_measure(NEWS.target[order], model.labels_) > 0.9


@pytest.mark.parametrize(
    ("texts", "labels"),
    [
        (["Ada Byron wrote a program."], [0]),
        (["Ada Byron wrote a program."] * 50, [0] * 50),
        (
            [
                "the river flooded the valley",
                "the river floods the valley",
                "we baked bread",
            ],
            [0, 0, 1],
        ),
        (["", " "], [0, 1]),
    ],
    ids=["one", "duplicates", "no names", "empty"],
)
def test_degenerate_corpora(texts, labels):
    assert StoryClusterer().fit_predict(texts).tolist() == labels


@given(st.lists(any_text, min_size=1, max_size=4))
def test_any_text_gives_valid_labels(texts):
    model = StoryClusterer().fit(texts)
    assert set(model.labels_) == set(range(len(model.story_names_)))


def test_large_corpora_take_the_approximate_graph(monkeypatch):
    monkeypatch.setattr(_growth, "_MAX_EXACT_DOCUMENTS", 100)
    news = make_news(200, random_state=0)
    model = StoryClusterer().fit(news.data)
    assert model.affinity_.approximate
    assert adjusted_rand_score(news.target, model.labels_) > 0.9


def test_verbose_shows_progress(capsys):
    StoryClusterer(verbose=1).fit(NEWS.data[:6])
    assert "Finding names: 100%" in capsys.readouterr().err


@pytest.mark.parametrize(
    "parameters",
    [
        {"n_clusters": 3},
        {"n_clusters": 0},
        {"threshold": 2},
        {"vectorizer": "names"},
        {"vectorizer": len},
        {"window": 0},
        {"time_scale": "week"},
    ],
)
def test_a_wrong_parameter_is_named(parameters):
    with pytest.raises(ValueError, match=next(iter(parameters))):
        StoryClusterer(**parameters).fit(["one", "two"])


def test_records_with_only_a_title_are_clustered_by_it():
    titles = pd.DataFrame(
        {"title": [*FLOOD, *ITEMS[:3]], "text": ["", None, "", " ", ""]}
    )
    assert StoryClusterer().fit_predict(titles).tolist() == [0, 0, 1, 2, 3]


@pytest.mark.parametrize("table", [list, pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("vectorizer", ["vector", SourceUnion({"own": "vector"})])
def test_a_column_of_vectors_is_a_source(table, vectorizer):
    stories = np.arange(8) // 2
    vectors = np.eye(8)[stories] + np.random.default_rng(0).normal(0, 0.1, (8, 8))
    rows = [
        {"text": t, "vector": v} for t, v in zip(ITEMS, vectors.tolist(), strict=True)
    ]
    model = StoryClusterer(vectorizer=vectorizer).partial_fit(table(rows[:7]))
    assert model.predict(table(rows[7:])).tolist() == [3]
    assert model.partial_fit(table(rows[7:])).labels_.tolist() == stories.tolist()


@pytest.mark.parametrize("bad", [None, [1.0, np.nan], "text", [1.0, 2.0, 3.0]])
def test_a_bad_vector_is_named(bad):
    vectors = [[1, 0], [1, 0], bad]
    texts = [ITEMS[0], ITEMS[0], ITEMS[1]]
    rows = [{"text": t, "v": v} for t, v in zip(texts, vectors, strict=True)]
    with pytest.raises(ValueError, match=r"X\[2\]\['v'\]"):
        StoryClusterer(vectorizer="v").fit(rows)


@pytest.mark.parametrize("n_dimensions", [None, 30])
def test_stories_grow_as_the_threshold_falls_and_never_into_one(n_dimensions):
    news = make_news(600, n_stories=20, n_words=100, random_state=0).data
    english = [document for document in news if document["lang"] == "en"]
    lsa = make_pipeline(TfidfVectorizer(), TruncatedSVD(n_dimensions, random_state=0))
    model = StoryClusterer(vectorizer=n_dimensions and lsa)
    narrow, broad = (
        model.set_params(threshold=threshold).fit_predict(english)
        for threshold in (0.6, 0.2)
    )
    assert (
        len(set(zip(narrow, broad, strict=True))) == len(set(narrow)) > len(set(broad))
    )
    assert np.bincount(broad).max() < len(english) / 2
