"""Wherever we nest an estimator, a plain one, a Pipeline and a frozen one serve."""

import numpy as np
import pytest
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from sknlpsim import (
    C99Segmenter,
    CognateNEVectorizer,
    CoverageScorer,
    LearnedCoverageScorer,
    MetricLearner,
    OpinionSentenceRegressor,
    OpinionSummarizer,
    PolarityClassifier,
    SourceUnion,
    StoryClusterer,
    ThemeExtractor,
    Topic,
    TopicSegmenter,
    sentence_dataset,
)
from sknlpsim.datasets import load_news, load_opinions, make_segmented_documents
from sknlpsim.news import EntityMatrix
from tests.contract import assert_same_rows
from tests.estimators import apply

NEWS, OPINIONS = load_news(), load_opinions()
ARTICLES = NEWS.data[:18], NEWS.target[:18]
SEGMENTED = make_segmented_documents(3, n_segments=3, random_state=0)
SENTENCES = sentence_dataset(OPINIONS.topics, OPINIONS.references)[:2]
TOPICS = OPINIONS.topics[:3], OPINIONS.references[:3]

# How to nest, the nested name, a plain estimator, the data, and the fitted one.
PLACES = {
    "stories": (
        lambda inner: StoryClusterer(vectorizer=inner),
        "vectorizer",
        TfidfVectorizer(),
        ARTICLES,
        lambda outer: outer.vectorizer_,
    ),
    "union": (
        lambda inner: SourceUnion({"own": inner}),
        "own",
        TfidfVectorizer(),
        ARTICLES,
        lambda outer: outer.sources_["own"],
    ),
    "names": (
        lambda inner: SourceUnion({"own": inner}),
        "own",
        CognateNEVectorizer(),
        ARTICLES,
        lambda outer: outer.sources_["own"],
    ),
    "c99": (
        lambda inner: C99Segmenter(vectorizer=inner),
        "vectorizer",
        TfidfVectorizer(),
        SEGMENTED,
        lambda outer: outer.vectorizer_,
    ),
    "topic": (
        lambda inner: TopicSegmenter(vectorizer=inner),
        "vectorizer",
        TfidfVectorizer(),
        SEGMENTED,
        lambda outer: outer.vectorizer_,
    ),
    "regressor": (
        lambda inner: OpinionSentenceRegressor(regressor=inner),
        "regressor",
        Ridge(),
        SENTENCES,
        lambda outer: outer.regressor_,
    ),
    "summarizer": (
        lambda inner: OpinionSummarizer(scorer=inner, max_words=20),
        "scorer",
        LearnedCoverageScorer(),
        TOPICS,
        lambda outer: outer.scorer_,
    ),
}
each_place = pytest.mark.parametrize(
    ("nest", "name", "inner", "data", "fitted_of"), PLACES.values(), ids=PLACES
)


@each_place
@pytest.mark.parametrize("output", ["default", "pandas"])
def test_a_pipeline_and_a_frozen_estimator_serve_as_the_plain_one(
    nest, name, inner, data, fitted_of, output
):
    plain = nest(inner).fit(*data)
    expected = apply(plain, data[0])
    with config_context(transform_output=output):
        for wrapped in [
            make_pipeline("passthrough", inner),
            FrozenEstimator(fitted_of(plain)),
        ]:
            assert_same_rows(apply(clone(nest(wrapped)).fit(*data), data[0]), expected)


@each_place
def test_nested_parameters_are_listed_and_can_be_set(
    nest, name, inner, data, fitted_of
):
    outer = nest(Pipeline([("step", inner)]))
    listed = outer.get_params()
    assert {f"{name}__step__{key}" for key in inner.get_params()} <= listed.keys()
    assert repr(clone(outer).set_params(**listed).get_params()[name]) == repr(
        listed[name]
    )


@pytest.mark.parametrize(
    "nest", [lambda source: source, lambda source: SourceUnion({"own": source})]
)
def test_labels_reach_a_supervised_source(nest):
    source = make_pipeline(TfidfVectorizer(), MetricLearner())
    # Not the stories, so that only the labels can explain the result.
    y = np.arange(18) % 3
    model = StoryClusterer(n_clusters=3, vectorizer=nest(source))
    assert model.fit_predict(ARTICLES[0], y).tolist() == y.tolist()
    assert model.partial_fit(ARTICLES[0][4:5]).labels_[-1] == y[4]


def test_a_vectorizer_of_documents_still_gets_them():
    def by_length(documents):
        rows = [[len(d.text) > 9, len(d.text) <= 9] for d in documents]
        return EntityMatrix(
            np.array(rows, float), languages=[d.lang for d in documents]
        )

    model = StoryClusterer(vectorizer=FunctionTransformer(by_length))
    assert model.fit_predict(["Ada", "A long line.", "Bob"]).tolist() == [0, 1, 0]


def wrapped(step):
    """A step in each of the ways in which it may be nested."""
    piped = make_pipeline(FunctionTransformer(), step)
    return [make_pipeline(step), piped, FrozenEstimator(step), FrozenEstimator(piped)]


def reports(summarizer, topics):
    return clone(summarizer).fit(topics).get_summary_info(topics).tolist()


@pytest.fixture(scope="module")
def learned():
    return OpinionSummarizer().fit(*TOPICS).scorer_


@pytest.mark.parametrize("polarity", [None, "positive", "negative", "query", "any"])
@pytest.mark.parametrize("is_trained", [False, True])
def test_a_wrapped_scorer_answers_as_the_bare_one(polarity, is_trained, learned):
    # These ask about a product by its name, and for a side.
    reader, hotel = OPINIONS.topics[:2]
    topics = [reader | {"query": "What do people like about the Lumen reader?"}, hotel]
    scorer = learned if is_trained else CoverageScorer()
    bare, *others = (
        OpinionSummarizer(scorer=step, polarity=polarity).fit(topics).transform(topics)
        for step in [scorer, *wrapped(scorer)]
    )
    assert all(other.tolist() == bare.tolist() for other in others)


def search_of(step):
    """A search with one candidate, which it must therefore choose."""
    rows = [0, 1]
    return GridSearchCV(step, {}, scoring=lambda *_: 0, cv=[(rows, rows)])


def test_a_search_for_a_scorer_answers_as_its_best_one(learned):
    searched = OpinionSummarizer(scorer=search_of(LearnedCoverageScorer()))
    topics = OPINIONS.topics[:2]
    expected = reports(OpinionSummarizer(scorer=FrozenEstimator(learned)), topics)
    assert searched.fit(*TOPICS).get_summary_info(topics).tolist() == expected


# Only the user's file can judge the Italian, and nothing can judge the Polish.
MIXED = [
    {"text": "Lo schermo è stupendo. La batteria è orribile.", "lang": "it"},
    {"text": "Ta bateria jest okropna.", "lang": "pl"},
    {"text": "The screen is great. The battery is awful.", "lang": "en"},
]


@pytest.fixture
def italian(tmp_path):
    words = "[0.8]\nstupendo\n[-0.8]\norribile\n[complaints]\ndifetti"
    (tmp_path / "it.txt").write_text(words)
    return PolarityClassifier(lexicon=tmp_path)


@pytest.mark.filterwarnings("ignore::sknlpsim.exceptions.NoLexiconWarning")
@pytest.mark.parametrize("polarity", [None, "positive", "negative", "query", "any"])
def test_a_wrapped_classifier_answers_as_the_bare_one(polarity, italian):
    topics = [Topic(MIXED, "Difetti?")]
    searched = FrozenEstimator(search_of(italian).fit(["Good.", "Bad."]))
    bare, *others = (
        reports(OpinionSummarizer(sentiment=step, polarity=polarity), topics)
        for step in [italian, searched, *wrapped(italian)]
    )
    assert all(other == bare for other in others)
    assert bare[0]["n_unjudged"] == 1
    if polarity in (None, "query"):
        assert bare[0]["sides"] == ["negative", "negative"]


@pytest.mark.filterwarnings("ignore::sknlpsim.exceptions.NoLexiconWarning")
def test_themes_are_counted_alike_by_a_wrapped_classifier(italian):
    for step in [italian, *wrapped(italian)]:
        extractor = clone(ThemeExtractor(themes=["batteria"], sentiment=step))
        assert extractor.fit_transform(MIXED[:2]).tolist() == [[0, 1], [0, 0]]
        assert extractor.review_counts_["unjudged"] == 1


class Grumbler:
    """A user's classifier, which knows English and is shy of being counted."""

    def __init__(self, side="negative"):
        self.side = side

    def predict(self, texts):
        return [self.side if "hums" in text else "neutral" for text in texts]

    def can_judge(self, lang):
        return lang == "en"

    def read_question(self, query, languages):
        return ("negative",), ""

    def for_counting(self):
        return Grumbler("neutral")


@pytest.mark.parametrize("nest", [lambda step: step, make_pipeline, FrozenEstimator])
def test_a_classifier_of_the_user_declares_what_ours_does(nest):
    reviews = [{"text": "The fan hums. The lid is red.", "lang": "en"}, MIXED[0]]
    topics, sentiment = [Topic(reviews, "Grumbles?")], nest(Grumbler())
    [info] = OpinionSummarizer(sentiment=sentiment).fit(topics).get_summary_info(topics)
    assert [sentence.text for sentence in info["sentences"]] == ["The fan hums."]
    assert info["n_unjudged"] == 1
    extractor = ThemeExtractor(themes=["fan"], sentiment=sentiment).fit(reviews)
    assert [mention.side for mention in extractor.mentions(reviews)] == ["neutral"]


class Shortest(BaseEstimator):
    """A user's scorer, for which the sentences of one length say the same."""

    target = "references"

    def fit(self, X, y):
        self.first_y_ = y[0]
        return self

    def predict(self, X):
        return np.array([1 / len(sentence.text) for sentence in X])

    def score_terms(self, X):
        lengths = np.array([len(sentence.text) for sentence in X])
        return self.predict(X), np.equal.outer(lengths, range(99)) * 1.0, np.ones(99)


def test_a_scorer_of_the_user_names_its_target_and_its_terms():
    topics = [Topic(["Red fans hum.", "Old mugs tip.", "Blue lamps glow."])]
    summarizer = OpinionSummarizer(scorer=Shortest()).fit(topics, ["Fans hum."])
    assert summarizer.scorer_.first_y_ == ["Fans hum."]
    assert summarizer.predict(topics)[0] == "Red fans hum.\nBlue lamps glow."


@pytest.mark.parametrize(
    ("wants_screening", "n_sentences"), [(False, 3), (True, 1)], ids=str
)
def test_a_scorer_of_the_user_may_ask_for_screening(wants_screening, n_sentences):
    topics = [Topic(["The battery is weak. The lid is red. We adore it!"], "battery")]
    scorer = Shortest().fit(None, ["Unused."])
    scorer.wants_screening = wants_screening
    [summary] = OpinionSummarizer(scorer=scorer).fit_transform(topics)
    assert len(summary) == n_sentences


@pytest.mark.parametrize(
    ("references", "scorer", "default"),
    [(None, CoverageScorer, 0.9), (TOPICS[1], LearnedCoverageScorer, 0.8)],
    ids=["untrained", "trained"],
)
def test_a_nested_name_reaches_the_scorer_that_references_choose(
    references, scorer, default
):
    def scores(**parameters):
        summarizer = clone(OpinionSummarizer().set_params(**parameters))
        return summarizer.fit(TOPICS[0], references).score_sentences(TOPICS[0]).tolist()

    changed = scores(scorer__length_exponent=0.2)
    assert changed == scores(scorer=scorer(length_exponent=0.2))
    assert changed == scores(
        scorer=make_pipeline(LearnedCoverageScorer(length_exponent=0.2))
    )
    assert changed != scores() == scores(scorer__length_exponent=default)
    listed = OpinionSummarizer().get_params()["scorer__length_exponent"]
    assert scores() == scores(scorer__length_exponent=listed)
    nested = OpinionSummarizer().set_params(scorer__length_exponent=0.2)
    assert type(nested.fit(TOPICS[0], references).scorer_) is scorer


def test_a_default_part_is_made_from_the_other_parameters_of_the_call():
    extractor = ThemeExtractor().set_params(sentiment__lexicon={"ok": 1}, encoder="e5")
    assert extractor.sentiment.get_params() == {"lexicon": {"ok": 1}, "encoder": "e5"}


def test_a_default_part_shares_no_estimator_with_its_owner():
    extractor = ThemeExtractor(encoder=TfidfVectorizer())
    extractor.set_params(sentiment__encoder__min_df=3)
    assert (extractor.encoder.min_df, extractor.sentiment.encoder.min_df) == (1, 3)


@pytest.mark.parametrize("segmenter", [C99Segmenter, TopicSegmenter])
def test_a_nested_name_of_no_part_says_what_to_pass(segmenter):
    with pytest.raises(ValueError, match="Pass one as vectorizer first"):
        segmenter().set_params(vectorizer__min_df=2)
    both = {"vectorizer__min_df": 2, "vectorizer": TfidfVectorizer()}
    assert segmenter().set_params(**both).vectorizer.min_df == 2
