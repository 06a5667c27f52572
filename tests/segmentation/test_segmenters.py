"""What holds for every segmenter."""

import os
import subprocess
import sys
import unicodedata
from itertools import pairwise

import numpy as np
import pytest
import skops.io
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from sknlpsim.metric_learning import MetricLearner
from sknlpsim.metrics import pk
from sknlpsim.segmentation import (
    BayesSegmenter,
    C99HDPSegmenter,
    C99Segmenter,
    HDPTopicVectorizer,
    StructuredTopicSegmenter,
    TextTilingSegmenter,
    TopicSegmenter,
)
from sknlpsim.text import tokenize
from tests.contract import assert_same_rows, contract
from tests.segmentation.samples import BREAD, CHINESE, RUSSIAN, STORM, TEXT, X, Y
from tests.strategies import any_text

C99HDP = C99HDPSegmenter(max_iter=10, n_voters=2, random_state=0)
TSM = StructuredTopicSegmenter(n_topics=8, n_chains=2, max_iter=20, random_state=0)
FEW = X[:4], Y[:4]

TestC99 = contract(C99Segmenter(), *FEW, grid={"mask_size": [5, 11]})
TestC99HDP = contract(
    clone(C99HDP).set_params(vote="runs"), *FEW, grid={"vote": [None]}
)
TestTopic = contract(TopicSegmenter(), X[:4], grid={"penalty": [1, 2]})
TestTrainedTopic = contract(TopicSegmenter(), *FEW, grid={"penalty": [1, 2]})
TestTextTiling = contract(TextTilingSegmenter(), *FEW, grid={"block_size": [3, 10]})
TestBayes = contract(BayesSegmenter(prior="auto"), X[:4], grid={"prior": [0.2, "auto"]})
TestTSM = contract(TSM, *FEW, grid={"n_topics": [4, 8]})

takes_vectorizer = pytest.mark.parametrize("kind", [C99Segmenter, TopicSegmenter])


@pytest.fixture(
    params=[
        C99Segmenter(),
        C99HDP,
        TopicSegmenter(),
        TextTilingSegmenter(),
        BayesSegmenter(),
        TSM,
    ],
    ids=type,
)
def segmenter(request):
    return clone(request.param)


def cut(segmenter, document, **parameters):
    return clone(segmenter).set_params(**parameters).fit_transform([document])[0]


def assert_exact(segments, document):
    assert all(document[start:end] == text for text, start, end in segments)
    assert all(left.end <= right.start for left, right in pairwise(segments))
    assert all(segment.start < segment.end for segment in segments)


def embed(sentences):
    """A stand-in for a model of sentences: the sum of a random vector for each word."""
    seeds = [[list(word.encode()) for word in tokenize(text)] for text in sentences]
    return [
        sum(np.random.default_rng(seed).normal(size=384) for seed in row)
        for row in seeds
    ]


@pytest.mark.parametrize(
    ("document", "n_segments", "expected"),
    [
        ("", None, 0),
        (" \r\n", 2, 0),
        ([], None, 0),
        (STORM[0], None, 1),
        (" ".join(STORM[:2]), 2, 2),
        ("It is so. " * 3 + "They were there. And so on. " * 9, None, 1),
        (["", "", ""], None, 1),
        ("." * 5000 + " " + " ".join(f"[{n}]" for n in range(50)), None, 1),
        ("a" * 100_000, None, 1),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_degenerate_document(segmenter, document, n_segments, expected):
    assert len(cut(segmenter, document, n_segments=n_segments)) == expected


def test_repeated_sentence_keeps_rising_offsets(segmenter):
    text = " ".join([STORM[0]] * 6)
    segments = cut(segmenter, text, n_segments=6)
    assert [segment.start for segment in segments] == list(range(0, 180, 30))
    assert_exact(segments, text)
    assert len(cut(segmenter, text)) == 1


@takes_vectorizer
@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        "\ufeff" + "\r\n".join(STORM + BREAD),
        CHINESE,
        RUSSIAN,
        unicodedata.normalize("NFD", RUSSIAN),
    ],
    ids=["plain", "windows", "chinese", "russian", "nfd"],
)
def test_two_topics_are_parted(kind, text):
    assert kind(n_segments=2).fit_predict([text])[0].tolist() == [0, 0, 0, 1, 1, 1]
    assert_exact(cut(kind(n_segments=2), text), text)


def test_long_line_is_segmented_like_its_sentences(segmenter):
    segmenter.fit(X[:6])
    assert_same_rows(segmenter.predict(map(" ".join, X[:2])), segmenter.predict(X[:2]))


def test_offsets_into_a_list_count_sentences():
    assert cut(TopicSegmenter(), STORM + BREAD) == [(STORM, 0, 3), (BREAD, 3, 6)]


def test_lines_can_be_the_sentences():
    text = "\n".join(STORM + BREAD).replace(".", "")
    assert len(cut(TopicSegmenter(), text)) == 1
    assert len(cut(TopicSegmenter(), text, split_lines=True)) == 2


@pytest.mark.parametrize("max_words", [1, 7, 25, 60])
def test_no_segment_is_over_the_limit(segmenter, max_words):
    text = " ".join(X[0])
    segments = cut(segmenter, text, max_words=max_words)
    assert max(len(segment.text.split()) for segment in segments) <= max_words
    assert " ".join(segment.text for segment in segments) == text
    assert_exact(segments, text)


def test_limit_keeps_the_topic_boundaries(segmenter):
    free, limited = (cut(segmenter, X[0], max_words=limit) for limit in (None, 30))
    assert {segment.start for segment in free} < {segment.start for segment in limited}


def test_limit_cuts_where_sentences_agree_least():
    segments = cut(C99Segmenter(n_segments=1), STORM * 2 + BREAD, max_words=50)
    assert [segment.start for segment in segments] == [0, 6]


def test_limit_counts_two_unspaced_characters_as_a_word():
    segments = cut(TopicSegmenter(), "台风登陆沿海港口。", max_words=2)
    assert [segment.text for segment in segments] == ["台风登陆", "沿海港口。"]


def test_listed_sentence_over_the_limit_is_named():
    with pytest.raises(ValueError, match=r"X\[0\]\[1\] has 7 words.*one string"):
        cut(TopicSegmenter(), STORM, max_words=6)


@pytest.mark.slow
def test_ten_megabytes_without_punctuation_are_cut_to_the_limit():
    segments = cut(TopicSegmenter(), ("a" * 99 + " ") * 100_000, max_words=50)
    assert [len(segment.text) for segment in segments] == [4999] * 2000


def test_limit_counts_a_hundred_characters_as_a_word():
    segments = cut(TopicSegmenter(), ("a" * 200 + " ") * 40, max_words=20)
    assert [len(segment.text.split()) for segment in segments] == [10] * 4


@pytest.mark.parametrize(
    "fitted",
    [
        lambda: C99Segmenter().fit(*FEW),
        lambda: clone(C99HDP).fit(*FEW),
        lambda: TopicSegmenter().fit(FEW[0]),
        lambda: TopicSegmenter(learn_boundaries=True).fit(*FEW),
        lambda: TopicSegmenter(vectorizer=TfidfVectorizer()).fit(FEW[0]),
        lambda: TextTilingSegmenter(run_length=1).fit(FEW[0]),
        lambda: BayesSegmenter().fit(FEW[0]),
        lambda: clone(TSM).set_params(max_iter=2).fit(FEW[0]),
    ],
    ids=["c99", "c99hdp", "topic", "trained", "vectors", "tiling", "bayes", "tsm"],
)
def test_any_text_keeps_offsets_and_limit(fitted):
    segmenter = fitted()

    @given(st.lists(any_text, max_size=6), st.none() | st.integers(1, 5))
    def check(sentences, max_words):
        assert_exact(
            segmenter.set_params(max_words=None).transform([sentences])[0], sentences
        )
        # A text that opened with a tag would be a page.
        text = ". ".join(["So", *sentences]).replace("\ufeff", "")
        segments = segmenter.set_params(max_words=max_words).transform([text])[0]
        assert_exact(segments, text)
        assert all(len(s.text.split()) <= (max_words or np.inf) for s in segments)
        assert "".join("".join(s.text.split()) for s in segments) == "".join(
            text.split()
        )

    check()


@takes_vectorizer
@pytest.mark.parametrize(
    "vectorizer",
    [
        None,
        TfidfVectorizer(),
        HDPTopicVectorizer(max_iter=40, random_state=0),
        FunctionTransformer(embed),
        make_pipeline(TfidfVectorizer(), MetricLearner(n_components=6)),
    ],
    ids=["stems", "tfidf", "hdp", "embeddings", "metric"],
)
def test_nested_vectorizer_finds_planted_segments(kind, vectorizer):
    options = {"learn_boundaries": True} if kind is TopicSegmenter else {}
    segmenter = kind(vectorizer=vectorizer, n_segments=4, **options).fit(X[:18], Y[:18])
    assert segmenter.score(X[18:], Y[18:]) > 0.9  # No boundary scores about 0.6.


def test_vectorizer_gets_corpus_wide_segment_numbers():
    class Recorder(FunctionTransformer):
        def fit(self, X, y):
            self.seen_ = X, y.tolist()
            return self

    segmenter = C99Segmenter(vectorizer=Recorder())
    segmenter.fit([STORM, [], BREAD], [list("aba"), [], list("aab")])
    assert segmenter.vectorizer_.seen_ == (STORM + BREAD, [0, 1, 2, 3, 3, 4])


@pytest.mark.parametrize(
    ("output", "message"), [([[1.0]], "1 rows for the 3"), ([[np.nan]] * 3, "NaN")]
)
def test_bad_vectors_name_the_document(output, message):
    segmenter = C99Segmenter(vectorizer=FunctionTransformer(lambda _: output))
    with pytest.raises(ValueError, match=r"X\[1\]") as error:
        segmenter.fit_predict(["", STORM])
    assert message in str(error.value)


def test_vectorizer_parameters_are_searchable():
    grid = {"vectorizer__max_features": [2, None]}
    search = GridSearchCV(C99Segmenter(vectorizer=TfidfVectorizer()), grid, cv=2)
    assert search.fit(*FEW).best_params_ == {"vectorizer__max_features": None}


def test_cross_val_predict_keeps_the_order(segmenter):
    predicted = cross_val_predict(segmenter, *FEW, cv=2)
    assert [len(row) for row in predicted] == [len(row) for row in FEW[0]]


def test_score_is_one_minus_mean_pk():
    segmenter = TopicSegmenter(n_segments=1).fit(FEW[0])
    errors = [pk(labels, 0 * labels) for labels in FEW[1]]
    assert segmenter.score(*FEW) == pytest.approx(1 - np.mean(errors))


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([[0, 0, 1], [0, 1]], r"y\[1\] has 2 labels, but X\[1\] has 3"),
        ([[0, 0, 1]], "y has 1 rows and X 2"),
        ([0, 1], r"y\[0\] is 0; expected one segment label"),
        (3, "y is 3"),
    ],
)
def test_labels_that_do_not_match_are_named(segmenter, y, message):
    with pytest.raises(ValueError, match=message):
        segmenter.fit([STORM, BREAD], y)
    with pytest.raises(ValueError, match=message):
        segmenter.fit([STORM]).score([STORM, BREAD], y)


def test_more_segments_than_sentences_names_the_document(segmenter):
    with pytest.raises(ValueError, match=r"X\[1\] has 3 sentence.*n_segments=4"):
        segmenter.set_params(n_segments=4).fit_predict([TEXT, STORM])


@pytest.mark.parametrize(
    ("segmenter", "n_sentences", "advice"),
    [
        (C99Segmenter(), 5001, "TopicSegmenter"),
        (C99HDP, 5001, "TopicSegmenter"),
        (TopicSegmenter(), 250_001, "parts"),
        (TopicSegmenter(n_segments=2), 20_000, "penalty"),
        (TopicSegmenter(n_segments=9000), 20_000, "penalty"),
        (TextTilingSegmenter(), 250_001, "parts"),
        (BayesSegmenter(), 250_001, "parts"),
        (BayesSegmenter(n_segments=2), 20_000, "prior"),
        (TSM, 5001, "TopicSegmenter"),
    ],
)
def test_document_past_the_limit_is_refused(segmenter, n_sentences, advice):
    with pytest.raises(ValueError, match=rf"X\[0\] has {n_sentences:,} .*{advice}"):
        clone(segmenter).fit_predict([["Go."] * n_sentences])


@pytest.mark.parametrize(
    ("kind", "bad"),
    [
        (C99Segmenter, {"mask_size": 4}),
        (C99Segmenter, {"mask_size": 103}),
        (C99Segmenter, {"n_segments": 0}),
        (C99Segmenter, {"output": "text"}),
        (C99Segmenter, {"vectorizer": embed}),
        (TopicSegmenter, {"max_words": 1.5}),
        (TopicSegmenter, {"penalty": 0}),
        (TopicSegmenter, {"split_lines": "yes"}),
        (C99HDPSegmenter, {"vote": "chains"}),
        (C99HDPSegmenter, {"threshold": 30}),
        (C99HDPSegmenter, {"initial_topics": 2001}),
        (C99HDPSegmenter, {"mask_size": 103}),
        (TopicSegmenter, {"learn_boundaries": "yes"}),
        (TextTilingSegmenter, {"run_length": 0}),
        (TextTilingSegmenter, {"block_size": 2.5}),
        (TextTilingSegmenter, {"cutoff": 0.5}),
        (BayesSegmenter, {"prior": 0}),
        (BayesSegmenter, {"prior": "em"}),
        (StructuredTopicSegmenter, {"n_topics": 1001}),
        (StructuredTopicSegmenter, {"threshold": 2}),
        (StructuredTopicSegmenter, {"concentration": 0}),
        (StructuredTopicSegmenter, {"concentration": "sampled"}),
        (StructuredTopicSegmenter, {"n_chains": 0}),
        (StructuredTopicSegmenter, {"max_iter": 0}),
    ],
)
def test_bad_parameter_is_named(kind, bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        kind(**bad).fit([TEXT])


def test_verbose_shows_progress(segmenter, capsys):
    segmenter.set_params(verbose=1).fit_predict([TEXT])
    assert "Segmenting: 100%" in capsys.readouterr().err


def test_skops_keeps_the_result(segmenter):
    saved = skops.io.dumps(segmenter.fit(*FEW))
    loaded = skops.io.loads(saved, trusted=[type(segmenter), sparse.csr_matrix])
    assert_same_rows(loaded.predict(X[4:6]), segmenter.predict(X[4:6]))


@pytest.mark.slow
def test_numba_loads_late_and_runs_without_a_cache_folder():
    script = (
        "import sys, numpy, sknlpsim.segmentation._search as search;"
        "assert 'numba' not in sys.modules;"
        "assert not len(search.search(numpy.zeros((2, 2)), 1.0, None))"
    )
    # This locator serves only notebook cells, so numba finds no folder at all.
    environment = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)


def test_chapters_are_the_segments_with_titles(segmenter):
    documents = [" ".join(X[0]), X[1], ""]
    segments, chapters = (
        segmenter.fit_transform(documents),
        segmenter.chapters(documents),
    )
    assert [[(c.text, c.start, c.end) for c in row] for row in chapters] == [*segments]
    assert all(c.title and c.start_time is c.end_time is None for c in chapters[0])


def test_texts_feed_the_next_step_of_a_pipeline(segmenter):
    segmenter.set_params(n_segments=2, output="texts")
    pipeline = make_pipeline(segmenter, TfidfVectorizer())
    assert pipeline.fit_transform([TEXT, "", STORM + BREAD]).shape[0] == 4
    assert "dough" in pipeline.get_feature_names_out()
    texts = segmenter.transform([TEXT, "", STORM + BREAD])
    assert " ".join(texts).split() == 2 * TEXT.split()


def test_split_traces_each_row_of_a_pipeline_to_its_document(segmenter):
    segmenter.set_params(n_segments=2, output="texts")
    if "random_state" in segmenter.get_params():
        segmenter.set_params(random_state=None)
    pipeline = make_pipeline(segmenter, TfidfVectorizer()).fit([TEXT])
    documents = ["", STORM + BREAD, f"  {TEXT}", TEXT]
    passages = pipeline[0].split(documents)
    assert [p.document for p in passages] == [1, 1, 2, 2, 3, 3]
    texts = [documents[p.document][p.start : p.end] for p in passages]
    texts[:2] = map("\n".join, texts[:2])
    assert texts == [p.text for p in passages]
    assert (pipeline.transform(documents) != pipeline[1].transform(texts)).nnz == 0


def test_split_gives_the_headings_that_a_segment_starts_under():
    text = f"# Town\n\n{' '.join(STORM)}\n\n## Bread\n\n{' '.join(BREAD)}"
    passages = TopicSegmenter(n_segments=2).fit([text]).split([text])
    assert [p.headings for p in passages] == [("Town",), ("Town", "Bread")]
