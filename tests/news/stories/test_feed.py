"""A feed remembers, reads each article once, and merges the stories that are one."""

import pickle

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import FunctionTransformer

from sknlpsim import (
    CognateNEVectorizer,
    NumberVectorizer,
    SkeletonNgramVectorizer,
    SourceUnion,
    StoryClusterer,
)
from sknlpsim.datasets import load_news
from sknlpsim.news.features import _frequencies
from sknlpsim.news.stories import _clock
from tests.news.stories.samples import (
    FOOTER,
    ITEMS,
    THE_MIDDLE,
    TWO_ENDS,
    along,
    dated,
    on,
)

NEWS = load_news()


def test_stories_that_turn_out_to_be_one_merge_under_the_older_number():
    model = StoryClusterer(vectorizer="vector").fit(TWO_ENDS)
    assert model.merged_into_.tolist() == [0, 1, 2]
    info = model.partial_fit(THE_MIDDLE).get_story_info()
    assert model.labels_.tolist() == [0, 1, 2, 0, 0, 0, 0]
    assert model.merged_into_.tolist() == info["merged_into"].tolist() == [0, 0, 2]
    assert (info["size"].tolist(), info["added"].tolist()) == ([6, 0, 1], [4, 0, 0])
    assert info["status"] == ["growing", "closed", "quiet"]
    assert model.predict([TWO_ENDS[1]]).tolist() == [0]
    assert model.partial_fit([along([1], 2)]).labels_[-1] == 0


def test_the_table_tells_what_the_latest_call_did():
    model = StoryClusterer(window=7).fit(on(0, NEWS.data[:3]) + on(5, NEWS.data[6:15]))
    assert model.get_story_info()["status"] == ["new"] * 3
    info = model.partial_fit(on(9, NEWS.data[15:20])).get_story_info()
    assert info["status"] == ["closed", "quiet", "growing", "new"]
    assert info["added"].tolist() == [0, 0, 3, 2]
    assert model.partial_fit([]).get_story_info()["status"][1:] == ["quiet"] * 3


def test_each_article_is_analysed_once():
    tagged, encoded = [], []

    def encode(texts):
        encoded.extend(texts)
        return np.array([[len(text), 1] for text in texts])

    names = CognateNEVectorizer(extractor=lambda text: tagged.append(text) or [])
    union = SourceUnion({"names": names, "own": FunctionTransformer(encode)})
    model = StoryClusterer(window=14, vectorizer=union)
    for day, text in enumerate(ITEMS):
        model.partial_fit(on(day, [{"text": text}]))
    assert tagged == encoded == ITEMS


@pytest.mark.parametrize(
    "vectorizer",
    [
        SourceUnion({"ngrams": SkeletonNgramVectorizer(), "own": TfidfVectorizer()}),
        NumberVectorizer(),
        CognateNEVectorizer(threshold=1),
        CognateNEVectorizer(threshold=1, weighting="tfidf"),
    ],
)
def test_batches_give_the_weights_of_one_fit(vectorizer):
    def weights(model):
        names = model.vectorizer_.get_feature_names_out()
        return model.affinity_.features_[:, np.argsort(names)].toarray()

    feed = StoryClusterer(vectorizer=vectorizer)
    documents = [d for d in NEWS.data if d["lang"] == "en"]
    for start in range(0, len(documents), 4):
        feed.partial_fit(documents[start : start + 4])
    whole = StoryClusterer(vectorizer=vectorizer).fit(documents)
    np.testing.assert_allclose(weights(feed), weights(whole), rtol=1e-4)


def test_a_new_spelling_joins_the_column_of_an_earlier_day():
    model = StoryClusterer(vectorizer=CognateNEVectorizer(unit="name"))
    model.partial_fit(["We met Ingvar Solheim."]).partial_fit(["Oh, Ingvar Solhaim."])
    assert model.vectorizer_.spellings_ == {
        "Ingvar Solheim": ["Ingvar Solheim", "Ingvar Solhaim"]
    }


@pytest.mark.parametrize(("remembered", "fading"), [(5000, 1), (5, (3 + 5) / 11)])
def test_statistics_outlive_the_window_and_fade(monkeypatch, remembered, fading):
    monkeypatch.setattr(_frequencies, "_REMEMBERED_ARTICLES", remembered)
    monkeypatch.setattr(_clock, "_horizon", lambda *_: np.inf)  # Believe every date.
    model = StoryClusterer(window=1, vectorizer=NumberVectorizer())
    model.partial_fit(dated([f"{item[:-1]} 77" for item in ITEMS], "2024-01-01"))
    model.partial_fit(dated(["A 1", "B 2", "C 3"], "2024-02-01"))
    model.partial_fit(dated(["D 4"], "2024-02-01"))
    assert model.affinity_.n_samples_fit_ == 4
    column = model.vectorizer_.get_feature_names_out().tolist().index("77")
    holders, n_articles = 8 * fading, 700 + 11 * fading + 1
    idf = np.log(1 + (n_articles - holders + 0.5) / (holders + 0.5))
    assert model.vectorizer_.idf_[column] == pytest.approx(idf)


def test_a_footer_is_learned_across_days_and_outlives_the_window():
    model = StoryClusterer(window=2)
    for day, item in enumerate(ITEMS[:6]):
        model.partial_fit(on(day, [{"text": f"{item}\n{FOOTER}"}]))
    model.partial_fit(on(30, NEWS.data[:6]))
    model.partial_fit(on(31, [{"text": f"{ITEMS[6]}\n{FOOTER}"}]))
    assert model.n_clusters_ == 8
    assert model.affinity_.features_[-1].nnz < len(ITEMS[6]) + 10


def test_a_failed_call_leaves_the_model_as_it_was():
    def encode(texts):
        if ITEMS[0] in texts:
            raise KeyboardInterrupt
        return np.ones((len(texts), 1))

    sources = SourceUnion().fit(["Ada Byron"]).sources_
    union = SourceUnion({**sources, "last": FunctionTransformer(encode)})
    model = StoryClusterer(window=7, vectorizer=union).fit(on(0, NEWS.data[:12]))

    def state():
        learned = [model.vectorizer_.sources_[name] for name in sources]
        return pickle.dumps([model._feed, model._table, model.affinity_, learned])

    before = state()
    with pytest.raises(KeyboardInterrupt):
        model.partial_fit(on(30, [*NEWS.data[12:], {"text": ITEMS[0]}]))
    assert state() == before


def test_vectors_of_another_length_are_refused():
    model = StoryClusterer(vectorizer="vector").fit(TWO_ENDS)
    with pytest.raises(ValueError, match=r"vectors of 2 numbers.*earlier.* 8"):
        model.partial_fit([{"text": "-", "vector": [1, 2]}])
