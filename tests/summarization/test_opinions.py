"""Summaries that take a side, and the sentences that support them."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.dummy import DummyRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from sknlpsim import (
    LearnedCoverageScorer,
    OpinionSummarizer,
    PolarityClassifier,
    Topic,
    sentence_dataset,
)
from sknlpsim.summarization.features._measures import term_weights

# Model-written.
REVIEWS = [
    "I love it! The sound is clear and rich. The cord is too short.",
    "Works great, love it! The sound is excellent.",
    "I love it so much! The power cord is too short for my desk.",
    "Love it! It was great and then stopped connecting to the internet.",
    " ",
    "I really love it. The drawbacks of the old model are gone, which is great.",
    "The cord is flimsy. The cord is white. I love it.",
]
PRAISE = {"The sound is clear and rich.", "The sound is excellent."}


def lines(reviews=REVIEWS, query="", **parameters):
    topics = [Topic(reviews, query)]
    return OpinionSummarizer(**parameters).fit(topics).predict(topics)[0].split("\n")


@pytest.mark.parametrize(
    "query", ["What could be improved?", "What are the cons?", "Any drawbacks?"]
)
def test_a_question_for_complaints_gets_only_complaints(query):
    found = lines(query=query, polarity="query", max_words=12)
    assert found == lines(polarity="negative", max_words=12)
    assert all("cord is" in line and "white" not in line for line in found)


def test_pros_and_cons_get_some_of_each():
    for limits in [{"max_words": 10}, {"max_sentences": 2}]:
        found = lines(query="Pros and cons?", polarity="query", **limits)
        assert [line in PRAISE for line in found] in ([True, False], [False, True])
    assert lines(REVIEWS[1:2], "Pros and cons?", polarity="query", max_words=4) == [
        "The sound is excellent."
    ]


def test_what_something_is_like_asks_for_no_side():
    reviews = ["The sound is excellent. It came late.", "The sound is tinny."]
    found = lines(reviews, "What is the sound like?", polarity="query", max_words=8)
    assert sorted(found) == ["The sound is excellent.", "The sound is tinny."]


def test_a_word_that_only_asks_is_no_search_term():
    reviews = ["I dislike the box.", "The fan is noisy.", "The fan is noisy at night."]
    assert (
        lines(reviews, "What do people dislike?", polarity="query", max_words=4)
        == reviews[1:2]
    )
    assert (
        lines(
            reviews,
            "What do people dislike about the box?",
            polarity="query",
            max_words=4,
        )
        == reviews[:1]
    )


@pytest.mark.parametrize("polarity", [None, "positive"])
def test_praise_of_nothing_in_particular_does_not_fill_the_budget(polarity):
    found = lines(polarity=polarity, max_words=12)
    assert all(found)
    assert not any("ove it" in line for line in found)


def test_praise_is_of_something_and_has_no_reservation():
    assert set(lines(polarity="positive", max_words=14)) <= PRAISE


def test_copies_of_a_long_review_count_once():
    review = "The box is ugly. It came on a Monday, and we opened it at once."
    spam = [review, review.upper().replace(",", "")] * 20
    assert lines(REVIEWS + spam, max_words=9) == lines(REVIEWS + spam[:1], max_words=9)


def test_each_document_is_judged_in_its_own_language():
    reviews = [
        {
            "text": "La pantalla es estupenda. La batería dura muy poco y es horrible.",
            "lang": "es",
        },
        {"text": "Der Ton ist gut. Das Kabel ist zu kurz.", "lang": "de"},
    ]
    assert sorted(line.split()[1] for line in lines(reviews, polarity="negative")) == [
        "Kabel",
        "batería",
    ]


class Shouting:
    def predict(self, texts):
        return ["negative" if text.isupper() else "neutral" for text in texts]


def test_any_classifier_chooses_the_side():
    reviews = ["THE FAN HUMS.", "The lid is awful.", "The cord is long."]
    y = ["negative", "positive", "positive"]
    pipeline = make_pipeline(TfidfVectorizer(), MultinomialNB(fit_prior=False)).fit(
        reviews, y
    )
    for sentiment in [Shouting(), pipeline, FrozenEstimator(pipeline)]:
        assert lines(reviews, polarity="negative", sentiment=sentiment) == reviews[:1]
    with pytest.raises(ValueError, match="FrozenEstimator"):
        lines(reviews, polarity="negative", sentiment=clone(pipeline))
    with pytest.raises(ValueError, match=r"sentiment predicts for X\[0\] holds \['1'"):
        lines(reviews, polarity="negative", sentiment=pipeline.fit(reviews, [1, 5, 5]))
    assert (
        "sentiment__lexicon"
        in OpinionSummarizer(sentiment=PolarityClassifier()).get_params()
    )


def test_support_is_on_the_same_side_about_the_same_thing():
    reviews = [
        "The cord is too short. The sound is rich. It came in May.",
        "The short cord is great.",
        "Sadly the cord is too short.",
        "The lid is loose. The cord is white.",
        "the cord is TOO short - the sound is rich - it came in May",
        "It came in May. A far too short cord!",
    ]
    topics = [Topic(reviews, "cord"), Topic([])]
    summarizer = OpinionSummarizer(polarity="negative", max_sentences=1).fit(topics)
    [chosen], _ = summarizer.transform(topics)
    [support], nothing = summarizer.support(topics)
    assert sorted(s.document for s in [chosen, *support]) == [0, 2, 5]
    assert all(reviews[s.document][s.start : s.end] == s.text for s in support)
    assert np.all(np.diff([1 + 1e-9, *(s.score for s in support), 0]) <= 0)
    assert nothing == []


def test_a_copy_has_the_scores_of_its_original():
    topics = [
        Topic(["The fan is loud. It is red.", "Fine.", "the fan is loud! It is red"])
    ]
    [found] = OpinionSummarizer().fit(topics).score_sentences(topics)
    assert [s.document for s in found] == [0, 0, 1, 2, 2]
    assert [s.score for s in found[3:]] == [s.score for s in found[:2]]


def test_real_praise_names_something(corpus):
    reviews = corpus("raw/rated_reviews.jsonl.gz")
    dot = [r["text"] for r in reviews if r["product"].split() == ["Black", "Dot"]]
    found = lines(dot, polarity="positive")
    assert len(found) > 5
    assert not any(
        "stopped" in line or line.lower() == "works great, love it!" for line in found
    )


def test_what_was_learned_is_not_applied_to_other_text():
    def topic(thing, filler=0):
        about = [f"The {thing} is loud.", f"My {thing} hums.", f"The {thing} is old."]
        return Topic(about + [f"The box {n} is loud." for n in range(filler)], thing)

    things = ["fan", "lid", "cord", "pump", "hose", "belt"]
    references = [f"The {thing} hums." for thing in things]
    X, y, _ = sentence_dataset(map(topic, things), references, target="references")
    scorer = LearnedCoverageScorer().fit(X, y)
    # A constant correction shows in the weights as its power.
    scorer.regressor_ = DummyRegressor(strategy="constant", constant=2.0).fit([0], [0])

    def trust(topic):
        sentences = sentence_dataset([topic])[0]
        analysis = sentences[0]._analysis
        ratios = scorer.score_terms(sentences)[2] / term_weights(analysis)
        return np.log2(ratios[analysis.is_pair].mean())

    assert trust(topic("tap")) == pytest.approx(0.85)
    assert trust(
        Topic(["Quarks spin. Gluons bind quarks."], "quarks")
    ) == pytest.approx(0)
    assert trust(topic("tap", filler=30)) == pytest.approx(0)


def test_a_question_about_reviews_gets_the_side_that_it_asks_for_by_default():
    reviews = ["The pool is lovely. The bed is awful.", "The pool is lovely."]

    def answer(documents, **parameters):
        topics = [Topic(documents, "What do guests dislike?")]
        return OpinionSummarizer(**parameters).fit(topics).predict(topics)[0]

    assert answer(reviews) == "The bed is awful."
    assert "lovely" in answer(reviews, polarity="any")
    assert "lovely" in answer(reviews, kind="documents")
    assert answer([]) == ""


@pytest.mark.parametrize("query", ["Is it a good hotel?", "What about this hotel?"])
def test_a_question_on_the_product_as_a_whole_gets_opinions_of_both_sides(query):
    reviews = ["We stayed at the hotel in June.", "The bed is awful.", "A lovely pool."]
    topics = [Topic(reviews, query)]
    [summary] = OpinionSummarizer(max_words=8).fit(topics).predict(topics)
    assert sorted(summary.splitlines()) == ["A lovely pool.", "The bed is awful."]


def test_complaints_and_praises_asks_for_both():
    topics = [
        Topic(["The pool is lovely.", "The bed is awful."], "complaints and praises")
    ]
    [summary] = OpinionSummarizer(polarity="query").fit(topics).predict(topics)
    assert sorted(summary.splitlines()) == ["The bed is awful.", "The pool is lovely."]
