"""Phrases, titles, questions and non-answers. All texts are model-written."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import HashingVectorizer

from sknlpsim import ThemeExtractor
from sknlpsim.summarization.themes._meaning import learn_centroids
from tests.summarization.themes.test_extractor import counts, themes_in


@pytest.mark.parametrize(
    ("name", "found", "missed"),
    [
        ("hot tub", "The hot tubs were dirty.", "It is too hot in summer."),
        ("weight gain", "I gained a lot of weight.", "Weight loss was fast."),
        ("weight loss", "Some loss of weight.", "Hair loss and weight gain."),
        ("service charge", "The service charge is high.", "The caretaker is friendly."),
        ("room service", "Room service was slow.", "The bed was hard."),
        ("screen time", "Less screen time.", "The display is dim."),
        ("dry mouth", "My mouth is so dry.", "My skin is dry."),
        ("delivery driver", "A rude delivery driver.", "Shipping was slow."),
        ("sound quality", "The bass is weak.", "It is flimsy."),
        ("pay and benefits", "The benefits are poor.", "The desk is poor."),
    ],
)
def test_a_phrase_is_found_as_a_phrase(name, found, missed):
    assert [len(themes_in(text, [name])) for text in (found, missed)] == [1, 0]


def reviews_on(name, texts, others=()):
    pile = [*texts, *(f"We came on day {n}." for n in range(30))]
    X = [{"text": text, "lang": "en"} for text in pile]
    mentions = ThemeExtractor(themes=[name, *others]).fit(X).mentions(X)
    return {pile[m.document] for m in mentions if m.theme == name}


def uses_of(phrase):
    return [f"The {phrase} is {word}." for word in ("awful", "great", "fine", "bad")]


@pytest.mark.parametrize(
    ("name", "short", "other"),
    [
        ("hot tub", "The tub was dirty.", "It is too hot in summer."),
        ("roof terrace", "The terrace is lovely.", "The roof leaks."),
        ("bike shed", "The shed is full.", "My bike was stolen."),
    ],
)
def test_a_phrases_rarest_word_means_it_where_the_pile_shows_that(name, short, other):
    texts = [short, other, f"Again: {other}"]
    assert reviews_on(name, texts) == set()
    assert reviews_on(name, texts + uses_of(name)) == {short, *uses_of(name)}


@pytest.mark.parametrize(
    ("name", "text", "others"),
    [
        ("room service", "The service was slow.", []),
        ("weight gain", "The weight is fine.", []),
        ("roof terrace", "The terrace is lovely.", ["garden terrace"]),
    ],
)
def test_a_word_with_a_meaning_of_its_own_means_no_phrase(name, text, others):
    texts = [text, *uses_of(name), "The room is big.", "A roof.", "A room.", "My roof."]
    assert text not in reviews_on(name, texts, others)


@pytest.mark.parametrize(
    ("name", "found", "missed"),
    [
        ("dizziness", "I felt dizzy.", "I felt dim."),
        ("irrigation", "It irrigates the beds.", "It irritates me."),
        ("insulation", "They did not insulate the loft.", "They insult us."),
    ],
)
def test_a_name_brings_the_words_that_it_comes_from(name, found, missed):
    assert reviews_on(name, [found, missed]) == {found}


def test_a_names_own_forms_ask_no_more_of_an_encoder_than_the_name():
    themes = {
        "rent": ["rent"],
        "Insulation": ["Insulation", "insulate"],
        "hot tub": ["hot tub", "~hot tub", "en:tub"],
        "pests": ["pests", "mice"],
    }
    encoder = HashingVectorizer(n_features=64)
    bars = learn_centroids(encoder, [*themes], np.eye(4), themes)["bars"]
    assert bars[0] == bars[1] == bars[2] < bars[3]


@pytest.mark.parametrize(
    ("answer", "title"),
    [
        ("The flat is freezing.", "performance"),
        ("The doors hang badly.", "performance"),
        ("We had bugs in the kitchen.", "software"),
        ("The drain is blocked.", "battery"),
        ("My knee hurts.", "comfort"),
        ("I was in tears, it was awful.", "reliability"),
    ],
)
def test_a_word_in_another_sense_shows_no_listed_theme(answer, title):
    assert title not in counts([answer] * 3 + ["The landlord is awful."] * 2)


def test_a_title_that_nobody_uses_gives_way_to_the_word_that_they_do():
    assert [*counts(["My memory is awful."] * 20)] == ["memory"]


def test_a_title_is_read_unless_many_reviews_share_it():
    reviews = [
        {"title": "Quiet Battery Fan", "text": f"Bad price {n}."} for n in range(5)
    ]
    reviews += [
        {"title": "Terrible noise", "text": text} for text in ("See above", "Oh.")
    ]
    model = ThemeExtractor(themes=["noise", "battery"]).fit(reviews)
    found = [(m.document, m.theme, m.side, m.in_title) for m in model.mentions(reviews)]
    assert found == [(5, "noise", "negative", True), (6, "noise", "negative", True)]
    assert not model.mentions(reviews[:1])


def test_non_answers_are_blank_in_each_language():
    blanks = [
        "No comment",
        "Nothing.",
        "None",
        "N/A",
        "-",
        "n/a.",
        "I don't know",
        "...",
    ]
    blanks += ["Keine Angabe", "Nada", "RAS", "n.v.t.", "Não sei", "Нет", "Yok", "无"]
    model = ThemeExtractor().fit([*blanks, "Nothing works, bad price.", "👍"])
    assert model.get_review_states(blanks).tolist() == ["blank"] * len(blanks)
    assert model.review_counts_["counted"] == 2


@pytest.mark.parametrize(
    ("question", "answer", "side"),
    [
        ("What should we improve?", "Better pay.", "negative"),
        ("What should we improve?", "More flexible hours.", "negative"),
        ("What should we improve?", "The hours.", "negative"),
        ("What should we improve?", "I want better pay.", "negative"),
        ("What should we improve?", "Nothing, the pay is good.", "positive"),
        ("What would you change?", "Fair pay", "negative"),
        ("What could we do better?", "Friendly staff", "negative"),
        ("What do you dislike?", "I like the staff.", "positive"),
        ("What do you like best?", "The hours", "positive"),
        ("What do you like best?", "The pay is awful.", "negative"),
        ("Any comments?", "Good pay.", "positive"),
        (
            "Was sollten wir verbessern?",
            "Bessere Bezahlung und mehr Urlaub.",
            "negative",
        ),
    ],
)
def test_an_answer_takes_the_side_that_was_asked_for(question, answer, side):
    model = ThemeExtractor(
        themes=["pay", "hours", "staff", "Bezahlung"], question=question
    )
    assert [mention.side for mention in model.fit([answer]).mentions([answer])] == [
        side
    ]
