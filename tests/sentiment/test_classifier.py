import numpy as np
import pytest
from hypothesis import given
from scipy.special import softmax
from sklearn.model_selection import cross_val_score

from sknlpsim import PolarityClassifier
from sknlpsim.sentiment._judge import load_lexicons
from sknlpsim.sentiment._question import read_question
from tests.contract import contract
from tests.strategies import any_text

SIGNS = {"+": "positive", "-": "negative", "0": "neutral"}
# Invented words, which no lexicon can know.
TRAINING = [
    f"The {thing} is {word}."
    for word in ("zorby", "klunth")
    for thing in ("lid", "fan", "cord", "case")
]
LABELS = ["positive"] * 4 + ["negative"] * 4

TestContract = contract(
    PolarityClassifier(),
    TRAINING[::2] + TRAINING[1::2],
    LABELS[::2] * 2,
    grid={"lexicon": [None, "vader"]},
)

MENDED = [
    "+Without a doubt the best kettle I own.",
    "+No noise and great sound.",
    "-No wifi and rude staff.",
    "-I don´t like the strap.",
    "-I do n't like the strap .",
    "-Not the worst hotel, but still a bad one.",
    "0I have not tried the spa yet.",
    "-The room is too small.",
    "+It is not too bad.",
    "+Although the lid is ugly, I love it.",
    "+I like it too.",
]


@pytest.mark.parametrize("lexicon", [None, "vader"])
@pytest.mark.parametrize("case", MENDED)
def test_the_rules_serve_the_classifier_and_any_lexicon(case, lexicon):
    found = PolarityClassifier(lexicon=lexicon).predict([case[1:]])
    assert found.tolist() == [SIGNS[case[0]]]


BY_LANGUAGE = {
    "en": [
        "-It stopped working.",
        "-I would not buy it again.",
        "+It never crashes.",
        "0It came on Monday.",
    ],
    "es": [
        "+La comida es deliciosa.",
        "-No es nada cómodo.",
        "-Es bonito, pero muy lento.",
        "-Es demasiado grande.",
    ],
    "fr": [
        "+Un accueil très chaleureux.",
        "-Ce n'est pas bon.",
        "-Joli mais fragile.",
        "+Sans aucun problème.",
    ],
    "de": [
        "+Das Zimmer war sauber.",
        "-Es gefällt mir nicht.",
        "-Schön, aber zu klein.",
        "+Keine Probleme.",
    ],
    "pt": [
        "+O quarto é ótimo.",
        "-Não recomendo.",
        "-É bonito, mas muito caro.",
        "0Chegou na segunda-feira.",
    ],
    "nl": [
        "+Het eten was heerlijk.",
        "-Het werkt niet.",
        "-Mooi maar te duur.",
        "+Geen problemen gehad.",
    ],
    "ru": [
        "+Очень вкусная еда.",
        "-Мне не понравилось.",
        "-Красиво, но слишком дорого.",
        "+Работает без проблем.",
    ],
    "tr": [
        "+Yemekler çok lezzetliydi.",
        "-Hiç güzel değil.",
        "-Ürünü hiç beğenmedim.",
        "-Güzel ama çok pahalı.",
    ],
    "zh": [
        "+屏幕很清晰。",
        "-电池不耐用。",
        "-外观漂亮，但是太卡了。",
        "+没有问题。",
        "0快递周一到的。",
    ],
}


@pytest.mark.parametrize(("lang", "cases"), BY_LANGUAGE.items())
def test_nine_languages_given_or_detected(lang, cases):
    expected, texts = zip(*((SIGNS[case[0]], case[1:]) for case in cases), strict=True)
    for X in ([{"text": text, "lang": lang} for text in texts], texts):
        assert tuple(PolarityClassifier().predict(X)) == expected


def test_a_reservation_lowers_the_probability_but_keeps_the_side():
    plain, reserved = PolarityClassifier().predict_proba(
        ["It is great.", "It is great and slow."]
    )
    np.testing.assert_allclose(plain, softmax([-2.4, 0, 2.4]))
    np.testing.assert_allclose(reserved, softmax([-0.3, 0, 0.3]))


def test_a_language_without_a_lexicon_is_neutral_with_one_warning():
    X = [
        {"text": "Ottimo.", "lang": "it"},
        {"text": "Świetny.", "lang": "pl"},
        "Great.",
    ]
    with pytest.warns(UserWarning, match="'it', 'pl'.*Use an encoder") as caught:
        assert PolarityClassifier().predict(X).tolist() == ["neutral"] * 2 + [
            "positive"
        ]
    assert len(caught) == 1


def test_a_folder_adds_a_language_and_words(tmp_path):
    (tmp_path / "it.txt").write_text(
        "[0.5]\nbuono, comod*\n[negation]\nnon", "utf-8-sig"
    )
    (tmp_path / "en.txt").write_text("[-0.5]\nklunth, quiet")
    X = [
        {"text": text, "lang": "it"} for text in ("Molto buona.", "Non è comodissimo.")
    ]
    model = PolarityClassifier(lexicon=tmp_path).fit(X)
    (tmp_path / "it.txt").write_text("buono")
    found = model.predict([*X, "It is klunth.", "It is quiet.", "It is great."])
    assert found.tolist() == [SIGNS[sign] for sign in "+---+"]
    with pytest.raises(ValueError, match=r"it.txt:1 is 'buono'; expected a heading"):
        model.fit(X)


@pytest.mark.parametrize("n_neutral", [0, 4])
def test_labels_teach_new_words_and_leave_the_lexicon_standing(n_neutral):
    neutral = [f"It came on day {n}." for n in range(n_neutral)]
    model = PolarityClassifier().fit(
        TRAINING + neutral, LABELS + ["neutral"] * n_neutral
    )
    assert len(model.classes_) == 2 + bool(n_neutral)
    found = model.predict(
        ["A zorby strap.", "A klunth strap.", "It is superb.", "It is awful."]
    )
    assert found.tolist() == [SIGNS[sign] for sign in "+-+-"]
    assert cross_val_score(model, TRAINING, LABELS, cv=2).tolist() == [1, 1]


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (
            ["positive", 5, "bad"],
            r"\['5', 'bad'\], first in row 1.*'negative', 'neutral'",
        ),
        (["positive"] * 3, "two classes"),
        ([None] * 3, "no label"),
        (["positive"], "1 labels"),
    ],
)
def test_other_labels_are_refused(y, message):
    with pytest.raises(ValueError, match=message):
        PolarityClassifier().fit(TRAINING[:3], y)


@pytest.mark.filterwarnings("ignore:There is no lexicon")
@given(any_text)
def test_any_text_gets_probabilities(text):
    X = [text, *({"text": text, "lang": lang} for lang in ("en", "tr", "zh"))]
    np.testing.assert_allclose(PolarityClassifier().predict_proba(X).sum(axis=1), 1)


@pytest.mark.parametrize(
    ("query", "lang", "sides"),
    [
        ("What could be improved?", "en", "-"),
        ("What are the cons?", "en", "-"),
        ("Any drawbacks?", "en", "-"),
        ("What don't people like?", "en", "-"),
        ("What do guests like least?", "en", "-"),
        ("What is awful?", "en", "-"),
        ("What do people like about the sound?", "en", "+"),
        ("What is it that people like most?", "en", "+"),
        ("Pros and cons?", "en", "-+"),
        ("complaints and praises", "en", "-+"),
        ("Strengths and weaknesses", "en", "-+"),
        ("Quejas y elogios", "es", "-+"),
        ("What do they like and not like?", "en", "-+"),
        ("What is the sound like?", "en", ""),
        ("What does it look like?", "en", ""),
        ("Is it quiet?", "en", ""),
        ("¿Qué se podría mejorar?", "es", "-"),
        ("¿Qué no les gusta?", "es", "-"),
        ("Any drawbacks?", "es", "-"),
        ("Vor- und Nachteile?", "de", "-+"),
        ("Was gefällt nicht?", "de", "-"),
        ("有什么缺点？", "zh", "-"),
    ],
)
def test_the_side_that_a_question_asks_for(query, lang, sides):
    question = read_question(query, [lang], load_lexicons(None))
    assert question.sides == tuple(SIGNS[sign] for sign in sides)


@pytest.mark.parametrize(
    "corrections",
    [
        [
            "+It eased my pain.",
            "+I no longer get cramps.",
            "-It did nothing for my pain.",
        ],
        ["+That riff is sick.", "-Good old queues."],
        ["+It is a wicked bike.", "+It is insane.", "-It runs for an hour."],
        ["-The lift is out again.", "-The rent went up.", "+The boiler was seen to."],
        ["-The plot is easy to guess.", "+It made me cry."],
        ["+The weeds are dead.", "-The leaves turned yellow."],
    ],
)
def test_a_few_corrections_change_only_what_resembles_them(corrections):
    texts, sides = zip(*((c[1:], SIGNS[c[0]]) for c in corrections), strict=True)
    model = PolarityClassifier().fit(texts, sides)
    assert tuple(model.predict(texts)) == sides
    others = ["It is terrible.", "It is great.", "It is slow.", "The staff were nice."]
    assert model.predict(others).tolist() == [SIGNS[sign] for sign in "-+-+"]
    assert model.for_counting().predict(["We came on Monday."]) == ["neutral"]


def test_labels_that_mostly_praise_turn_no_unrelated_complaint():
    things = ["lid", "fan", "cord", "case", "hose", "knob", "tray", "dial", "plug"]
    pairs = zip(things, things[::-1], strict=True)
    plain = [f"The {one} is on the {other}." for one, other in pairs]
    plain += [
        "It came on the day.",
        "There is a light in it.",
        "We put it in the hall.",
    ]
    model = PolarityClassifier().fit(
        [*plain, "Awful."], ["positive"] * 12 + ["negative"]
    )
    faint = ["The kettle is not on the list.", "It is not the one in the photo."]
    assert model.predict(faint).tolist() == ["negative"] * 2


@pytest.mark.parametrize("blank", [None, np.nan, ""], ids=repr)
def test_sentences_without_a_label_teach_nothing(blank):
    X = ["It runs for an hour.", "It is grey.", "It runs for a week."]
    partly = PolarityClassifier().fit(X, ["negative", blank, "positive"])
    alone = PolarityClassifier().fit(X[::2], ["negative", "positive"])
    np.testing.assert_array_equal(partly.predict_proba(X), alone.predict_proba(X))
