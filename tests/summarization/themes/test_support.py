"""Support means agreement. All texts are model-written."""

import pytest

from sknlpsim import OpinionSummarizer, Topic


def info_of(reviews, **parameters):
    topics = [Topic(reviews)]
    return OpinionSummarizer(**parameters).fit(topics).get_summary_info(topics)[0]


def agrees(first, second):
    info = info_of([first, second])
    assert len(info["sentences"]) == 2
    return [bool(others) for others in info["support"]]


@pytest.mark.parametrize("product", ["Acme Kettle", "kettle"])
def test_three_complaints_about_one_product_do_not_support_each_other(product):
    faults = "leaks", "is overpriced", "smells terrible"
    info = info_of([f"The {product} {fault}." for fault in faults], polarity="negative")
    assert info["support"] == [[], [], []]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The zipper broke.", "The strap broke."),
        ("The cord is too short.", "The cord is flimsy."),
        ("The lid is ugly.", "The hinge is ugly."),
        ("The sound is great.", "The sound is awful."),
        ("No weight gain.", "Weight gain, hair loss, headaches."),
        ("The office is too hot.", "The office is too cold."),
        ("Parking is hard to find after six.", "The pool is too cold."),
        (
            "The biggest problem with this job is the commute.",
            "The biggest problem with this job is the pay.",
        ),
        ("The shoes are too big.", "The shoes are too small."),
        ("The gym is awful.", "The sauna is awful."),
        ("The soup was too salty.", "The soup was too sweet."),
        (
            "The worst part of the course is the forum.",
            "The worst part of the course is the deadline.",
        ),
        ("There was no jazz band.", "An awful jazz trio."),
        ("The pizza is too expensive.", "The food was bland."),
        ("The battery drains.", "The battery is too heavy."),
        ("The food was overpriced.", "The soup was tasteless."),
        ("It would be better if it came in red.", "It would be better if it folded."),
        ("Der Deckel ist undicht.", "Der Deckel ist hässlich."),
    ],
)
def test_another_thing_another_fault_or_another_side_is_no_support(first, second):
    assert agrees(first, second) == [False, False]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The zipper broke.", "My zipper was broken within days."),
        ("This kettle is overpriced.", "The price is too high."),
        ("The waiter was rude.", "Very unfriendly staff."),
        ("The lid is ugly.", "What an ugly lid, sadly."),
    ],
)
def test_the_same_point_in_other_words_is_support(first, second):
    assert agrees(first, second) == [True, True]


def test_one_clause_of_a_mixed_sentence_is_enough():
    reviews = ["The battery is awful.", "The battery is poor, but I love the sound."]
    [[supporter]] = info_of(reviews, polarity="negative")["support"]
    assert supporter.document == 1


def test_fifty_who_write_the_same_complaint_lead():
    praises = ["The colour is lovely.", "Lovely colour.", "I love the colour."]
    info = info_of(praises + ["The zipper broke."] * 50)
    assert (info["sentences"][0].text, info["sides"][0]) == (
        "The zipper broke.",
        "negative",
    )
    assert (1 + len(info["support"][0]), info["n_documents"]) == (50, 53)


def test_reviews_that_cannot_be_judged_are_counted():
    reviews = ["The lid is awful.", {"text": "Bateria jest okropna.", "lang": "pl"}]
    assert info_of(reviews, polarity="negative")["n_unjudged"] == 1
