import unicodedata

import numpy as np
import pytest
import skops.io
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import Ridge

from sknlpsim.datasets import load_opinions
from sknlpsim.sentiment import PolarityClassifier
from sknlpsim.summarization import (
    CLASSYScorer,
    CoverageScorer,
    LearnedCoverageScorer,
    OpinionSentenceRegressor,
    OpinionSummarizer,
    PolyUScorer,
    Topic,
    sentence_dataset,
)
from sknlpsim.text import html_to_text
from sknlpsim.text._markup import opens_with_tag
from tests.contract import contract
from tests.strategies import any_text
from tests.summarization.selection.test_selection import RULES

TOPICS, REFERENCES = load_opinions().topics[:4], load_opinions().references[:4]
SCORERS = {
    "coverage": CoverageScorer(),
    "learned": LearnedCoverageScorer(),
    "regressor": OpinionSentenceRegressor(lexicon={"sharp": 0.5}),
    "classy": CLASSYScorer(),
    "polyu": PolyUScorer(min_words=2, lexicon={"sharp": 0.5}),
}
REVIEWS = [
    "The screen is great. The battery is terrible.",
    "The keyboard is not good. The speakers are not bad.",
    "It came on Monday. Is it any good? The hinge doesn't close.",
]

TestUntrained = contract(
    OpinionSummarizer(max_words=25), TOPICS, grid={"selection": RULES}, documents=False
)
TestTrained = contract(
    OpinionSummarizer(scorer=OpinionSentenceRegressor(regressor=Ridge()), max_words=25),
    TOPICS,
    REFERENCES,
    grid={"scorer__regressor__alpha": [1, 10]},
    documents=False,
)


@pytest.fixture(scope="module")
def fitted():
    return {
        name: OpinionSummarizer(scorer=scorer).fit(TOPICS, REFERENCES)
        for name, scorer in SCORERS.items()
    }


def summary_of(documents, query="", **parameters):
    topics = [Topic(documents, query)]
    return OpinionSummarizer(**parameters).fit(topics).predict(topics)[0]


def n_words(text):
    return sum(any(map(str.isalnum, token)) for token in text.split())


def test_references_choose_the_default_scorer():
    assert type(OpinionSummarizer().fit(TOPICS).scorer_) is CoverageScorer
    trained = OpinionSummarizer().fit(TOPICS, REFERENCES)
    assert type(trained.scorer_) is LearnedCoverageScorer


def test_query_steers_the_summary():
    assert summary_of(REVIEWS, "Batteries?", max_words=5) == "The battery is terrible."
    assert summary_of(REVIEWS, "the screen", max_words=5) == "The screen is great."


@pytest.mark.parametrize("query", ["", "What is it?", "zebras"])
def test_query_without_a_match_gives_the_general_summary(query):
    documents = ["Mine is green.", "The fan is loud.", "The fan is loud at night."]
    assert summary_of(documents, query, max_words=4) == "The fan is loud."


@pytest.mark.parametrize(
    ("polarity", "query", "expected"),
    [
        ("positive", "", {"screen", "speakers"}),
        ("negative", "", {"battery", "keyboard", "hinge"}),
        ("query", "What do people like?", {"screen", "speakers"}),
        ("query", "What don't people like?", {"battery", "keyboard", "hinge"}),
    ],
)
def test_polarity_minds_negation(polarity, query, expected):
    lines = summary_of(REVIEWS, query, polarity=polarity).split("\n")
    assert {line.split()[1] for line in lines} == expected


def test_neutral_query_keeps_every_polarity():
    found = summary_of(REVIEWS, "Screen and battery?", polarity="query").split("\n")
    assert set(found) == {"The screen is great.", "The battery is terrible."}


def test_polarity_in_another_language_needs_a_lexicon():
    reviews = ["Lo schermo è stupendo. La batteria dura molto poco ed è orribile."]
    with pytest.raises(ValueError, match=r"X\[0\].*Italian.*encoder.*lexicon.*labels"):
        summary_of(reviews, polarity="negative")
    sentiment = PolarityClassifier(lexicon={"Stupendo": 1})
    found = summary_of(reviews, polarity="positive", sentiment=sentiment)
    assert found == "Lo schermo è stupendo."


def test_budget_below_the_shortest_sentence_cuts_the_best_one():
    topic = Topic(["It is rather heavy.", "However, the fan is loud."], "fan")
    [[sentence]] = OpinionSummarizer(max_words=2).fit_transform([topic])
    assert (sentence.text, sentence.edited) == ("However, the fan", "The fan…")


@pytest.mark.parametrize("scorer", SCORERS)
def test_topic_without_text_has_an_empty_summary(fitted, scorer):
    topics = [Topic([]), Topic(["", " \n", "?!", "\u037a"], "Why?")]
    assert fitted[scorer].predict(topics).tolist() == ["", ""]


def test_topics_without_text_do_not_disturb_training():
    summarizer = OpinionSummarizer().fit([Topic([]), *TOPICS], ["None.", *REFERENCES])
    assert summarizer.scorer_.n_topics_ == len(TOPICS)
    with pytest.raises(ValueError, match="No topic in X has any text"):
        summarizer.fit([Topic([])], ["None."])


def test_two_unspaced_characters_count_as_a_word():
    reviews = ["电池非常耐用。屏幕有一点暗。", "这个电池非常耐用。"]
    assert summary_of(reviews, "电池", max_words=3) == "电池非常耐用。"
    assert summary_of(reviews, "电池", max_words=2) == "电池非常…"


def test_control_character_between_words_counts_as_a_space():
    assert summary_of(["Café\x1fOliva"], max_words=1, trim=False) == "Café…"


def test_bom_crlf_and_nfd_do_not_change_the_summary():
    documents = [text.replace(". ", ".\n") for text in TOPICS[3]["documents"]]
    typed = [
        "\ufeff" + unicodedata.normalize("NFD", text).replace("\n", "\r\n")
        for text in documents
    ]
    found = unicodedata.normalize("NFC", summary_of(typed, "café", max_words=30))
    assert found == summary_of(documents, "café", max_words=30)


@pytest.mark.parametrize(
    "text", ["the fan, um, is loud " * 10_000, "a" * 100_000, "so, " * 20_000], ids=len
)
def test_endless_sentence_or_token_stays_within_the_budget(text):
    assert 0 < n_words(summary_of([text], "fan", max_words=10)) <= 10


def test_fitted_scorer_is_reused_without_references_or_when_frozen():
    X, y, _ = sentence_dataset(TOPICS, REFERENCES)
    scorer = OpinionSentenceRegressor(regressor=Ridge()).fit(X, y)
    reused = OpinionSummarizer(scorer=scorer).fit(TOPICS[:1])
    frozen = clone(OpinionSummarizer(scorer=FrozenEstimator(scorer)))
    for summarizer in (reused, frozen.fit(TOPICS[:1], ["Something else."])):
        found = np.concatenate(
            [[s.score for s in topic] for topic in summarizer.score_sentences(TOPICS)]
        )
        np.testing.assert_allclose(found, scorer.predict(X))


def test_unfitted_regressor_asks_for_references():
    with pytest.raises(ValueError, match="learns from reference summaries"):
        OpinionSummarizer(scorer=OpinionSentenceRegressor()).fit(TOPICS)


def test_score_is_rouge_2():
    topics = [Topic(["The fan is loud."])]
    assert OpinionSummarizer().fit(topics).score(topics, ["The fan is hot."]) == 2 / 3


def test_verbose_shows_progress(capsys):
    summary_of(REVIEWS, verbose=1)
    assert "Summaries" in capsys.readouterr().err


@pytest.mark.parametrize("scorer", ["learned", "classy", "polyu"])
def test_skops_keeps_results(fitted, scorer):
    data = skops.io.dumps(fitted[scorer])
    loaded = skops.io.loads(data, trusted=skops.io.get_untrusted_types(data=data))
    assert loaded.predict(TOPICS).tolist() == fitted[scorer].predict(TOPICS).tolist()


@pytest.mark.parametrize(
    "parameters",
    [
        {"selection": "best"},
        {"max_words": 0},
        {"max_sentences": 1.5},
        {"polarity": "good"},
        {"kind": "stories"},
        {"threshold": 2},
        {"diversity": -1},
        {"target": "references"},
        {"trim": "no"},
        {"order": "random"},
        {"scorer": "classy"},
    ],
    ids=str,
)
def test_bad_parameter_is_named(parameters):
    with pytest.raises(ValueError, match=next(iter(parameters))):
        OpinionSummarizer(**parameters).fit(TOPICS)


PIECES = [
    "However, ",
    "the fan ",
    "is not good",
    ". ",
    ", um, ",
    "\n",
    "电池",
    " .5 ",
    "ͅ",
]
TEXTS = st.lists(st.sampled_from(PIECES) | any_text, max_size=8).map("".join)


@pytest.mark.parametrize("scorer", SCORERS)
@pytest.mark.filterwarnings("ignore::UserWarning")  # Odd texts earn any of ours.
@settings(max_examples=25)
@given(
    documents=st.lists(TEXTS, max_size=4),
    query=TEXTS,
    lang=st.sampled_from([None, "en"]),
    parameters=st.fixed_dictionaries(
        {
            "selection": st.sampled_from(RULES),
            "max_words": st.integers(1, 20),
            "trim": st.booleans(),
        }
    ),
)
def test_any_text_keeps_the_budget_and_exact_offsets(
    fitted, scorer, documents, query, lang, parameters
):
    topic = Topic(documents, query, lang=lang)
    summarizer = OpinionSummarizer(scorer=fitted[scorer].scorer_, **parameters)
    [summary] = summarizer.fit_transform([topic])
    assert n_words("\n".join(s.edited for s in summary)) <= parameters["max_words"]
    texts = [html_to_text(text) if opens_with_tag(text) else text for text in documents]
    for sentence in summary:
        assert texts[sentence.document][sentence.start : sentence.end] == sentence.text
        assert np.isfinite(sentence.score)


def test_untrained_summaries_beat_lexrank_on_opinosis(corpus):
    topics = corpus("summaries/opinosis.jsonl.gz")
    summarizer = OpinionSummarizer(max_words=20).fit(topics)
    assert summarizer.score(topics, [t["references"] for t in topics]) > 0.085


def test_a_scraped_review_is_read_as_its_writer_meant():
    review = (
        "I don&#39;t like it.<br /><br />The <b>lid</b> is loose at <20 dollars.<br />"
    )
    topics = [Topic([review])]
    [summary] = OpinionSummarizer().fit_transform(topics)
    assert [s.edited for s in summary] == [
        "I don't like it.",
        "The lid is loose at <20 dollars.",
    ]
    assert [s.text for s in summary] == [review[s.start : s.end] for s in summary]
    assert summary[0].text == "I don&#39;t like it."
    topics = [Topic([review.split("<br")[0]])]
    complaints = OpinionSummarizer(polarity="negative").fit(topics).predict(topics)
    assert complaints.tolist() == ["I don't like it."]
