"""Themes, their counts and their quotes. All texts are model-written."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from sknlpsim import PolarityClassifier, ThemeExtractor
from sknlpsim.datasets import load_reviews
from sknlpsim.summarization.clauses._words import theme_list
from tests.contract import contract
from tests.strategies import any_text

REVIEWS = [
    "The battery is awful, but the price is great.",
    "Far too expensive. The battery died. The battery is junk.",
    " ",
    "The battery is excellent. It came on Monday.",
    "The price was forty euros.",
]
LONG = (
    "The delivery was terrible, and I say so after three weeks of asking where it was."
)

TestContract = contract(ThemeExtractor(), REVIEWS * 2, grid={"n_themes": [1, 5]})


def counts(reviews, **parameters):
    info = ThemeExtractor(**parameters).fit(reviews).get_theme_info(reviews)
    rows = zip(info["reviews"], info["praise"], info["complaints"], strict=True)
    return dict(zip(info["theme"], rows, strict=True))


def themes_in(text, themes, lang="en"):
    X = [{"text": text, "lang": lang}]
    return [(m.theme, m.side) for m in ThemeExtractor(themes=themes).fit(X).mentions(X)]


def test_a_review_counts_once_for_a_theme_and_a_side():
    found = counts(REVIEWS, themes=["battery", "price", "noise"])
    assert found == {"battery": (3, 1, 2), "price": (3, 1, 1), "noise": (0, 0, 0)}


def test_the_features_are_those_counts_by_review():
    model = ThemeExtractor(themes=["battery", "price"]).set_output(transform="pandas")
    assert model.fit_transform(REVIEWS).to_dict("list") == {
        "battery_praise": [0, 0, 0, 1, 0],
        "battery_complaints": [1, 1, 0, 0, 0],
        "price_praise": [1, 0, 0, 0, 0],
        "price_complaints": [0, 1, 0, 0, 0],
    }


def test_the_features_predict_ratings_and_never_read_them():
    table = pd.DataFrame(load_reviews().data)
    model = make_pipeline(ThemeExtractor(), LogisticRegression())
    assert model.fit(table, table.rating > 3).score(table, table.rating > 3) > 0.85
    np.testing.assert_array_equal(
        model[0].transform(table), model[0].transform(table.text)
    )


def test_many_may_write_the_same_few_words_but_a_long_text_is_a_copy():
    reviews = ["The zipper broke."] * 50 + [LONG, LONG.upper(), "", "It is cute."]
    model = ThemeExtractor().fit(reviews)
    assert model.review_counts_ == {
        "counted": 52,
        "blank": 1,
        "copies": 1,
        "unjudged": 0,
    }
    assert counts(reviews)["zipper"] == (50, 0, 50)
    assert counts(reviews)["delivery"] == (1, 0, 1)
    assert 51 not in {mention.document for mention in model.mentions(reviews)}
    original, copy = model.transform(reviews)[50:52]
    assert original.any()
    np.testing.assert_array_equal(original, copy)


def test_an_empty_cell_of_a_table_is_a_blank_review():
    table = pd.DataFrame({"text": ["Too expensive.", None, np.nan]})
    assert ThemeExtractor().fit(table).review_counts_["blank"] == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Great price; awful battery", [("price", "+"), ("battery", "-")]),
        (
            "The price is good and the battery is bad.",
            [("price", "+"), ("battery", "-")],
        ),
        ("I love the price and battery.", [("battery", "+"), ("price", "+")]),
        ("As for the battery, it is awful.", [("battery", "-")]),
        ("It is all perfect except the battery.", [("battery", "-")]),
        ("Is the battery any good?", [("battery", "0")]),
        ("It cost 1,000 dollars and it&#39;s awful", [("price", "-")]),
    ],
)
def test_each_clause_has_its_own_side(text, expected):
    signs = {"positive": "+", "negative": "-", "neutral": "0"}
    found = themes_in(text, ["battery", "price"])
    assert [(theme, signs[side]) for theme, side in found] == expected


@pytest.mark.parametrize(
    ("text", "lang", "names", "expected"),
    [
        ("The delivery was slow.", "en", "delivery performance", "delivery"),
        ("It is slow.", "en", "delivery performance", "performance"),
        ("The sound quality is poor.", "en", "quality sound", "sound"),
        ("My friend hates it.", "en", "service", ""),
        ("I was looking for a bad one.", "en", "design", ""),
        ("The charger is bad.", "en", "battery charger", "charger"),
        ("Die Akkulaufzeit ist schlecht.", "de", "Akku Preis", "Akku"),
        ("Der Handyakku ist schlecht.", "de", "battery price", "battery"),
        ("Es ist einfach schlecht.", "de", "Fächer", ""),
        ("Veio com defeito.", "pt", "comida", ""),
        ("Fiyatları çok pahalıydı.", "tr", "fiyat kargo", "fiyat"),
        ("电池很差。", "zh", "价格 电池", "电池"),
    ],
)
def test_a_word_finds_its_own_theme_and_no_other(text, lang, names, expected):
    assert [t for t, _ in themes_in(text, names.split(), lang)] == expected.split()


def test_a_mapping_takes_only_its_own_words():
    reviews = ["Too expensive.", "The price is awful.", "The fee is awful."]
    assert counts(reviews, themes={"price": ["fees"]}) == {"price": (2, 0, 2)}


def test_a_listed_theme_is_one_row_in_several_languages():
    reviews = [
        {"text": text, "lang": lang}
        for lang, text in [
            ("en", "The price is awful. The food is great."),
            ("en", "It is overpriced and the pain is awful."),
            ("de", "Viel zu teuer."),
            ("fr", "Le prix est excellent. Le pain est mauvais."),
            ("zh", "价格太贵了。"),
        ]
    ]
    assert counts(reviews)["price"] == (5, 1, 4)
    assert counts(reviews, themes=["food"]) == {"food": (2, 1, 1)}
    assert counts(reviews, themes=ThemeExtractor().fit(reviews).themes_) == counts(
        reviews
    )


@pytest.mark.parametrize("lang", ["de", "es", "fr", "nl", "pt", "ru", "tr", "zh"])
def test_every_language_lists_every_theme(lang):
    assert theme_list(lang).names.keys() == theme_list("en").names.keys()


def test_the_themes_can_be_given_back():
    reviews = load_reviews().data
    model = ThemeExtractor().fit(reviews)
    again = ThemeExtractor(themes=model.themes_).fit(reviews[:1])
    assert again.mentions(reviews) == model.mentions(reviews)


KETTLES = [
    "This kettle is great, but the spout is awful.",
    "I love this kettle. My old Brightwell was bad.",
    "The kettle is great in my kitchen. The spout is ugly.",
    "The Brightwell is great in the kitchen.",
]


def test_a_product_its_brand_and_its_place_are_no_themes():
    assert [*counts(KETTLES)] == ["spout"]


def test_what_is_ignored_is_no_theme_and_belongs_to_none():
    reviews = ["The Sound Pebble is bad.", "The sound is great.", *KETTLES]
    found = counts(reviews, ignore=["spouts", "sound pebble"])
    assert found == {"sound": (1, 1, 0)}


@pytest.mark.parametrize(
    ("reviews", "reason"),
    [
        (["", " "], "every review is blank"),
        (["It came on Monday."], "no review praises or complains"),
        (["Love it!", "Awful."], "no listed theme"),
    ],
)
def test_a_pile_without_a_theme_gives_an_empty_table_and_says_why(reviews, reason):
    with pytest.warns(UserWarning, match=reason):
        model = ThemeExtractor().fit(reviews)
    assert pd.DataFrame(model.get_theme_info(reviews)).shape == (0, 7)
    assert model.transform(reviews).shape == (len(reviews), 0)


def test_a_language_that_cannot_be_judged_is_refused_or_counted():
    polish = {"text": "Bateria jest okropna.", "lang": "pl"}
    with pytest.raises(ValueError, match=r"Polish \('pl'\).*encoder"):
        ThemeExtractor().fit([polish])
    with pytest.warns(UserWarning, match="no lexicon for 'pl'"):
        assert ThemeExtractor().fit([polish, *REVIEWS]).review_counts_["unjudged"] == 1
    words = PolarityClassifier(lexicon={"okropna": -1})
    assert counts([polish], themes=["bateria"], sentiment=words) == {
        "bateria": (1, 0, 1)
    }


def test_quotes_differ_and_come_from_reviews_whose_rating_agrees():
    reviews = [
        {"text": "The battery is truly awful.", "rating": "9 of 10"},
        *[{"text": "The battery is poor.", "rating": 2}] * 3,
        {"text": "The battery drains within hours.", "rating": 1},
    ]
    info = ThemeExtractor(themes=["battery"]).fit(reviews).get_theme_info(reviews)
    assert sorted(quote.document for quote in info["complaint_quotes"][0]) == [1, 4]
    assert info["praise_quotes"] == [[]]


def test_a_large_pile_is_sampled_from_end_to_end_and_counted_whole(monkeypatch):
    monkeypatch.setattr("sknlpsim.summarization.themes._extractor._MIN_READ", 10)
    reviews = ["Bad price."] * 500 + ["Bad battery."] * 400
    reviews += [{"text": "Zu teuer.", "lang": "de"}]
    assert counts(reviews, n_themes=2) == {
        "price": (501, 0, 501),
        "battery": (400, 0, 400),
    }


@pytest.mark.filterwarnings("ignore::UserWarning")  # Odd texts earn any of ours.
@given(any_text, any_text)
def test_every_mention_is_traceable(before, after):
    X = [{"text": f"So {before} the price &amp; all is bad, but {after}", "lang": "en"}]
    model = ThemeExtractor(themes={"price": ["bad"]}).fit(X)
    for mention in model.mentions(X):
        assert X[0]["text"][mention.start : mention.end] == mention.text


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"themes": "price"}, "themes is 'price'; expected a list"),
        ({"themes": []}, "themes is empty"),
        ({"themes": ["a", "a"]}, "'a' twice"),
        ({"themes": {"price": "cost"}}, r"themes\['price'\] is 'cost'"),
        ({"ignore": ["a", None]}, r"ignore\[1\] is None"),
        ({"n_themes": 0}, "n_themes must be"),
        ({"sentiment": "vader"}, "expected a classifier"),
    ],
)
def test_a_wrong_parameter_is_named(parameters, message):
    with pytest.raises(ValueError, match=message):
        ThemeExtractor(**parameters).fit(REVIEWS)


def test_real_reviews_have_no_product_for_a_theme(corpus):
    found = counts(corpus("raw/rated_reviews.jsonl.gz"))
    names = {"echo", "alexa", "dot", "spot", "show", "amazon", "stick", "device"}
    assert names.isdisjoint(found)
    assert {"sound", "connectivity", "reliability"} <= found.keys()


def test_a_table_needs_a_text_column_and_its_empty_cells_are_blank():
    table = pd.DataFrame({"review": ["Too expensive.", None], "rating": [1, 5]})
    unnamed = table.rename(columns={"review": "q7"})
    for X in unnamed, unnamed.to_dict("records"):
        with pytest.raises(ValueError, match='has no "text"'):
            ThemeExtractor().fit(X)
    counts = ThemeExtractor().fit(table).review_counts_
    assert (counts["counted"], counts["blank"]) == (1, 1)


@pytest.mark.parametrize(
    ("reviews", "expected"),
    [
        (["Customer support never replied."], ["service"]),
        (["Can't log in since yesterday."], ["account"]),
        (["The wifi is awful.", "A terrible router."], ["connectivity"]),
        (["The music is great.", "Lovely music."], ["music"]),
        (["The manager never listens.", "My manager is supportive."], ["manager"]),
    ],
)
def test_a_few_reviews_show_a_theme_without_its_title(reviews, expected):
    assert [*ThemeExtractor().fit(reviews).themes_] == expected
