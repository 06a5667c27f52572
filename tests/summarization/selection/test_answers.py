"""A summary keeps to what its question asks about. All texts are model-written."""

import pytest

from sknlpsim.datasets import load_opinions
from sknlpsim.summarization import OpinionSummarizer, Topic

LAPTOP = [
    "I bought the Acme X200 in May. The battery lasts all day. The keys are stiff.",
    "The Acme X200 arrived on Tuesday. The screen is sharp. The hinge is stiff.",
    "The battery drains fast. It is too expensive.",
    "The screen is sharp. My son plays chess. Not worth the money.",
]
BATTERY = {"The battery lasts all day.", "The battery drains fast."}
HOTEL = [
    "We stayed at the Grand Plaza in June. The breakfast was fresh. The bed was hard.",
    "The Grand Plaza is on Main Street. Maria found us a taxi. The pizza was cold.",
]


def answer(documents, query="", **parameters):
    topics = [Topic(documents, query)]
    summary = OpinionSummarizer(**parameters).fit(topics).predict(topics)[0]
    return set(summary.splitlines())


@pytest.mark.parametrize(
    "query",
    [
        "How is the battery?",
        "How Is The Battery?",
        "How is the Acme X200's battery?",
        "What do people think of the battery of the Acme X200?",
        "Is the battery reliable?",
        "acme x200 battery",
    ],
)
def test_spare_words_are_not_filled_with_other_subjects(query):
    assert answer(LAPTOP, query) == BATTERY


def test_trained_scorer_keeps_to_the_subject_too():
    sample = load_opinions()
    summarizer = OpinionSummarizer().fit(sample.topics, sample.references)
    [summary] = summarizer.predict([Topic(LAPTOP, "How is the Acme X200's battery?")])
    assert set(summary.splitlines()) == BATTERY


@pytest.mark.parametrize(
    ("documents", "query", "expected"),
    [
        (LAPTOP, "How is the Acme X200's hinge?", "The hinge is stiff."),
        (LAPTOP[:1], "How is the Acme X200's battery?", "The battery lasts all day."),
        (HOTEL, "How is the breakfast at the Grand Plaza?", "The breakfast was fresh."),
        (
            ["I own the Lumen reader. The screen is dim."],
            "How is the Lumen reader's screen?",
            "The screen is dim.",
        ),
        (
            ["Ich habe das Acme X200 im Mai gekauft. Der Akku ist schnell leer."],
            "Wie ist der Akku des Acme X200?",
            "Der Akku ist schnell leer.",
        ),
        (
            ["我五月买了Acme X200。电池非常耐用。"],
            "Acme X200的电池怎么样？",
            "电池非常耐用。",
        ),
    ],
)
def test_product_name_pulls_nothing_in(documents, query, expected):
    assert answer(documents, query) == {expected}


def test_product_name_pulls_nothing_in_from_a_long_review():
    filler = " ".join(f"We walked {n} miles along the coast." for n in range(20))
    review = f"I bought the Acme X200 in May. {filler} The battery is weak. {filler}"
    found = answer([review], "How is the Acme X200's battery?", max_words=7)
    assert found == {"The battery is weak."}


def test_question_on_the_product_alone_prefers_opinions_to_mentions():
    found = answer(LAPTOP, "What do people think of the Acme X200?", max_words=12)
    assert "The screen is sharp." in found
    assert not any("Acme" in sentence for sentence in found)


def test_name_of_a_person_is_a_subject():
    assert answer(HOTEL, "What do guests say about Maria?") == {
        "Maria found us a taxi."
    }


@pytest.mark.parametrize("query", ["How is the price?", "Is it expensive?"])
def test_common_subject_is_found_in_other_words(query):
    assert answer(LAPTOP, query) == {"It is too expensive.", "Not worth the money."}


def test_one_dish_is_not_all_food():
    assert answer(HOTEL, "How is the pizza?") == {"The pizza was cold."}
    assert len(answer(HOTEL, "How is the food?")) == 2


def test_common_subject_is_found_in_another_language():
    reviews = ["Der Bildschirm ist hell und scharf. Der Akku ist schnell leer."]
    assert answer(reviews, "How is the battery?") == {"Der Akku ist schnell leer."}


def test_subject_is_found_in_a_form_with_another_stem():
    reviews = ["The maps are accurate. The voice is shrill."]
    assert answer(reviews, "How is the accuracy?") == {"The maps are accurate."}


@pytest.mark.parametrize(
    ("review", "expected"),
    [
        ("Battery:\nTwo days at most.\nScreen:\nFar too dim.", {"Two days at most."}),
        (
            "The battery surprised me. It goes for two days. The screen is dim.",
            {"The battery surprised me.", "It goes for two days."},
        ),
    ],
)
def test_answer_may_follow_the_mention(review, expected):
    assert answer([review], "How is the battery?") == expected


def test_one_side_keeps_to_the_subject():
    found = answer(
        LAPTOP, "What do people dislike about the battery?", polarity="query"
    )
    assert found == {"The battery drains fast."}


def test_common_subject_that_nobody_mentions_has_no_answer():
    with pytest.warns(UserWarning, match=r"X\[0\] mentions 'camera'.*is empty"):
        assert answer(LAPTOP, "How is the Acme X200's camera?") == set()


def test_unknown_subject_gets_the_general_summary_and_a_warning():
    with pytest.warns(UserWarning, match="mentions 'consensus'.*general one"):
        assert answer(LAPTOP, "What is the consensus?") == answer(LAPTOP)


@pytest.mark.parametrize(
    "query",
    [
        "What do people think?",
        "Summarize the reviews",
        "How do people feel about it?",
        "What should I look out for?",
        "What are the key points?",
    ],
)
def test_general_question_rules_nothing_out(query):
    found = answer(LAPTOP, query)
    assert found == answer(LAPTOP)
    assert {"The screen is sharp.", "It is too expensive."} <= found


@pytest.mark.parametrize(
    "verdict", ["It is too expensive.", "Overpriced!", "Too loud."]
)
def test_verdict_that_implies_its_subject_is_kept(verdict):
    found = answer([f"{verdict} I love it! Thanks! The case is blue."])
    assert found == {verdict, "The case is blue."}


def test_scorer_trained_on_documents_scores_reviews_as_the_untrained_one_does():
    sample = load_opinions()
    trained = OpinionSummarizer(kind="documents").fit(sample.topics, sample.references)
    trained.set_params(kind="reviews")
    topics = sample.topics[:1]
    untrained = OpinionSummarizer().fit(topics)
    assert trained.score_sentences(topics)[0] == untrained.score_sentences(topics)[0]


def test_question_about_an_event_rules_nothing_out():
    news = [
        "The ferry ran aground. The radar had failed.",
        "The ferry is afloat again.",
    ]
    assert "The radar had failed." in answer(news, "Why did the ferry run aground?")


def test_question_for_complaints_about_a_praised_thing_has_no_answer():
    reviews = ["The battery is great. The keys are terrible."]
    with pytest.warns(UserWarning, match="is negative, so its summary is empty"):
        assert not answer(reviews, "What is wrong with the battery?", polarity="query")


def test_the_word_before_a_brand_and_its_model_is_still_the_subject():
    reviews = [
        "My Acme finds the route at once. The speed limit is shown.",
        "We like our Acme. The speed is always right.",
    ]
    found = answer(reviews, "speed acme nova 255W")
    assert {"The speed limit is shown.", "The speed is always right."} <= found
    assert "We like our Acme." not in found


@pytest.mark.parametrize(
    ("fault", "query"),
    [
        ("The lift is broken.", "What do tenants like about the lift?"),
        ("The lift is broken.", "Are pets allowed?"),
        ("The canteen is dirty.", "What do our students enjoy about the canteen?"),
        ("The rota is unfair.", "What did carers praise about the rota?"),
        ("The lift is broken.", "Is smoking permitted?"),
        ("The lift is broken.", "Does it have a cellar?"),
        ("The lift is broken.", "Can I bring a bicycle?"),
    ],
)
def test_a_question_that_nothing_answers_gets_no_other_subject(fault, query):
    with pytest.warns(UserWarning, match="summary is empty"):
        assert not answer([fault, "The garden is lovely."], query)


def test_a_question_for_a_verdict_need_not_be_echoed():
    with pytest.warns(UserWarning, match="general one"):
        assert answer(["The lid is lovely."], "Is the kettle any good?")


@pytest.mark.parametrize(
    ("aside", "query"),
    [
        ("My doctor was patient with me.", "What symptoms do patients report?"),
        ("I have been a tenant for years.", "What do tenants say?"),
        ("I am a parent.", "What do most parents mention?"),
        ("I am a driver.", "Which things did the drivers notice?"),
        ("I teach nursing students.", "What do students describe?"),
        ("I am a member.", "What do members think?"),
    ],
)
@pytest.mark.filterwarnings("ignore:No sentence")
def test_who_is_asked_is_not_the_subject(aside, query):
    reviews = [aside, "The mornings were awful.", "The mornings were bad."]
    assert "mornings" in answer(reviews, query, max_sentences=1).pop()


def test_non_answers_are_no_summary():
    reviews = ["No comment", "Nothing.", "None", "N/A", "-"] * 3 + ["The pay is bad."]
    assert answer(reviews) == answer(reviews, "Complaints?") == {"The pay is bad."}


GYM = [
    "The changing rooms are filthy.",
    "Lockers are tiny.",
    "Towels cost extra.",
    "Yoga was wonderful.",
    "Parking is free, which is great.",
    "Summary: the members love the pool.",
]


@pytest.mark.parametrize(
    ("query", "row"),
    [
        ("lockers", 1),
        ("Tell me about lockers", 1),
        ("What do people think of towels?", 2),
        ("How good are the towels?", 2),
        ("Is yoga any good?", 3),
        ("Are members happy with parking?", 4),
    ],
)
def test_a_subject_needs_no_article(query, row):
    assert answer(GYM, query) == {GYM[row]}


@pytest.mark.parametrize(
    "query", ["What do people think of this gym?", "Summary", "Do members like it?"]
)
def test_a_question_about_the_whole_has_no_subject(query):
    assert answer(GYM, query) >= {GYM[1], GYM[3]}
