import pytest

from sknlpsim.summarization import OpinionSummarizer, Topic


def edited(sentence, lang="en", **parameters):
    topics = [Topic([sentence], lang=lang)]
    return OpinionSummarizer(**parameters).fit(topics).predict(topics)[0]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("However, the screen is dim.", "The screen is dim."),
        ("But, in fact, it works.", "It works."),
        ("And the bag is solid.", "The bag is solid."),
        ("However it broke within a week.", "It broke within a week."),
        ("The screen, however, is dim.", "The screen is dim."),
        ("The screen is, of course, dim.", "The screen is dim."),
        ("The screen is dim, however.", "The screen is dim."),
        ("Also, iPhone cases fit.", "iPhone cases fit."),
        ("HOWEVER, IT BROKE.", "IT BROKE."),
        ("Um, the keys are, uh, small.", "The keys are small."),
        (", the rooms are clean .", "The rooms are clean."),
        ("élan is what it lacks.", "Élan is what it lacks."),
    ],
)
def test_discourse_phrases_go_and_the_sentence_gets_a_capital(sentence, expected):
    assert edited(sentence) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "However hard I try, it sticks.",
        "However you hold it, it slips.",
        "However the lid is closed, it leaks.",
        "It is big, however, it is light.",
        "The phone, which I love, however, is slow.",
        "So far it works.",
        "So many buttons confuse me.",
        "But for the price, I would buy two.",
        "Well made and cheap.",
        "Overall quality is poor.",
        "The price is in fact sheets only.",
        "The drum is loud, as you know.",
        "It weighs .5 kg.",
        "amazon.com sells it.",
        "Of course.",
    ],
)
def test_words_that_the_sentence_needs_stay(sentence):
    assert edited(sentence) == sentence


def test_english_rules_spare_other_languages():
    assert edited("Also, es öffnet um acht.", "de") == "Also, es öffnet um acht."


def test_trimming_can_be_turned_off():
    assert edited("however,  it broke.", trim=False) == "however, it broke."


def test_budget_counts_the_words_that_are_shown():
    sentence = "On the other hand, the screen is dim."
    assert edited(sentence, max_words=4) == "The screen is dim."
    assert edited(sentence, max_words=4, trim=False) == "On the other hand…"
