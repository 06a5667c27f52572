"""What `encoder=` adds to each estimator, shown with a stand-in for the model."""

import pickle

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV

from sknlpsim import (
    EmbeddingVectorizer,
    PolarityClassifier,
    SentenceEncoder,
    StoryClusterer,
    ThemeExtractor,
    TopicSegmenter,
)
from sknlpsim.datasets import load_news
from sknlpsim.model_selection import FullSplit, clustering_scorer
from sknlpsim.news import cluster_archive
from sknlpsim.sentiment._meaning import logits_by_meaning
from tests.contract import contract
from tests.encoders import Heavy, Thesaurus

NEWS = load_news()
HEADLINES = ["Quake kills dozens", "Tremor slays scores", "Bank holds rates steady"]
ENCODER = SentenceEncoder(model=Thesaurus())

TestEmbeddings = contract(
    EmbeddingVectorizer(source=ENCODER), NEWS.data[:4], grid={"source__cache": [None]}
)


def test_headlines_without_a_common_word_join_by_their_meaning():
    assert StoryClusterer().fit_predict(HEADLINES).tolist() == [0, 1, 2]
    assert StoryClusterer(encoder=ENCODER).fit_predict(HEADLINES).tolist() == [0, 0, 1]


def test_the_encoder_stands_beside_a_vectorizer_of_the_user():
    model = StoryClusterer(vectorizer=TfidfVectorizer(), encoder=ENCODER)
    assert model.fit_predict(HEADLINES).tolist() == [0, 0, 1]


def test_a_daily_feed_encodes_each_article_once_across_processes(hub, forget_vectors):
    model = StoryClusterer(encoder="small", window=14)
    for day in range(4):
        model.partial_fit(
            [item | {"date": f"2024-03-1{day}"} for item in NEWS.data[day::4]]
        )
        model = pickle.loads(stored := pickle.dumps(model))
        forget_vectors()
    assert [*hub.model.encoded.values()] == [1] * 40
    assert len(stored) < 5e6


def test_a_grid_search_over_stories_encodes_each_article_once(forget_vectors):
    model = Heavy()
    GridSearchCV(
        StoryClusterer(encoder=SentenceEncoder(model=model)),
        {"threshold": [0.3, 0.5]},
        cv=FullSplit(),
        scoring=clustering_scorer(),
        error_score="raise",
    ).fit(NEWS.data[:12], NEWS.target[:12])
    assert [*model.encoded.values()] == [1] * 12


@pytest.mark.parametrize(("first", "then"), [("a", "b"), (None, "a"), ("a", None)])
def test_a_feed_refuses_another_encoder(hub, first, then):
    model = StoryClusterer(encoder=first).fit(HEADLINES[:2])
    with pytest.raises(ValueError, match="This feed began with"):
        model.set_params(encoder=then).partial_fit(HEADLINES[2:])
    assert len(model.fit(HEADLINES).labels_) == 3


def test_an_archive_is_clustered_with_the_encoder():
    def read(day):
        return [{"text": text, "date": f"2024-03-1{day}"} for text in HEADLINES[day::2]]

    clusterer = StoryClusterer(window=7, encoder=ENCODER)
    labels = cluster_archive([0, 1], read, clusterer=clusterer)
    assert [own.tolist() for own in labels] == [[0, 1], [0]]


def test_only_close_embeddings_share_directions():
    first, other = np.linalg.qr(np.random.default_rng(0).normal(size=(64, 2)))[0].T
    vectors = [c * first + np.sqrt(1 - c**2) * other for c in (1, 0.95, 0.4)]
    rows = EmbeddingVectorizer().fit_transform([{"embedding": v} for v in vectors])
    rows = rows.toarray() / np.linalg.norm(rows.toarray(), axis=1, keepdims=True)
    assert rows[0] @ rows[1] > 0.75
    assert rows[0] @ rows[2] < 0.2


def test_a_language_without_a_lexicon_is_judged_by_meaning():
    swedish = [{"text": f"Kursen var {w}.", "lang": "sv"} for w in ("utmärkt", "hemsk")]
    labels = PolarityClassifier(encoder=ENCODER).predict([*swedish, "", "👎"])
    assert labels.tolist() == ["positive", "negative", "neutral", "negative"]


def test_a_theme_is_found_in_a_clause_without_its_words():
    reviews = ["The saddle hurts.", "The perch hurts.", "Fast shipping."]

    def found(**parameters):
        model = ThemeExtractor(themes={"saddle": []}, **parameters).fit(reviews)
        return [mention.document for mention in model.mentions(reviews)]

    assert (found(), found(encoder=ENCODER)) == ([0], [0, 1])


@pytest.mark.parametrize("kind", [StoryClusterer, PolarityClassifier, ThemeExtractor])
def test_a_name_is_pickled_without_the_model_and_a_bare_model_is_refused(hub, kind):
    texts = ["The price is too high.", "A fair price."]
    assert len(pickle.dumps(kind(encoder="small").fit(texts))) < 5e6
    assert hub.loaded == ["small"]
    with pytest.raises(ValueError, match=r"SentenceEncoder\(model=\.\.\.\)"):
        kind(encoder=Thesaurus()).fit(texts)


def test_a_pile_in_which_every_clause_has_a_theme_needs_no_vector():
    reviews = ["The price is awful.", "A fine price."]
    model = ThemeExtractor(themes=["price"], encoder=ENCODER).fit(reviews)
    assert [mention.document for mention in model.mentions(reviews)] == [0, 1]


def test_a_faint_side_counts_for_a_theme_only_where_no_lexicon_can_help():
    axes = {
        "centre": np.zeros(2),
        "directions": np.eye(2),
        "offsets": np.array([0.3, 0.6]),
    }
    # Less the offsets, this lies 0.9 towards complaint and 0.2 towards fact.
    vectors, has_lexicon = np.array([[-0.6, 0.8]] * 2), np.array([True, False])

    def classes(to_count):
        logits = logits_by_meaning(axes, vectors, np.zeros(2), has_lexicon, to_count)
        return logits.argmax(axis=1).tolist()

    assert (classes(False), classes(True)) == ([0, 0], [1, 0])


def test_what_all_of_a_search_means_is_not_taken_for_its_language():
    rng = np.random.default_rng(0)
    words = ["town", "coast", "valley", "night", "rescue", "homes", "roads", "school"]
    headlines = {
        " ".join([rng.choice(["Quake kills", "Tremor slays"]), *rng.choice(words, 2)])
        for _ in range(100)
    }
    assert StoryClusterer(encoder=ENCODER).fit(sorted(headlines)).n_clusters_ == 1


def test_a_long_sentence_or_article_is_no_cause_for_a_warning(hub, recwarn):
    hub.model.max_seq_length = 2
    hub.model.tokenizer = lambda text, verbose: {"input_ids": text.split()}
    TopicSegmenter(vectorizer=SentenceEncoder()).fit_predict([HEADLINES])
    StoryClusterer(encoder="small").fit(HEADLINES)
    assert (hub.model.encoded.total(), len(recwarn)) == (6, 0)
