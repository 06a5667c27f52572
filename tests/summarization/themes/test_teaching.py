"""Themes learn from labels. All texts are model-written."""

import pickle

import pandas as pd
import pytest
from sklearn import config_context
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline

from sknlpsim import ThemeExtractor
from sknlpsim.exceptions import NoLexiconWarning

DAYS = ["Monday", "Tuesday", "Friday", "Sunday", "Easter", "May", "June", "July"]
TAUGHT = {
    "The radiators were freezing in {}.": ["heating"],
    "The landlord was rude in {}.": ["landlord"],
    "I moved in {}.": [],
}
X = [text.format(day) for text in TAUGHT for day in DAYS]
LABELS = [themes for themes in TAUGHT.values() for _ in DAYS]


def said(model, *texts):
    return [(m.theme, m.side, m.quote) for m in model.mentions(texts)]


def test_a_taught_theme_has_its_clause_and_side():
    model = ThemeExtractor(themes=["heating"]).fit(X, labels=LABELS)
    model = pickle.loads(pickle.dumps(model))
    assert said(model, "Nice street, but the radiators were freezing.", "I moved.") == [
        ("heating", "negative", "the radiators were freezing.")
    ]


def test_a_new_label_is_a_theme_and_one_without_examples_keeps_its_matches():
    labels = [[name.upper() for name in own] for own in LABELS]
    model = ThemeExtractor(themes=["heating", "price"])
    model.fit([*X, "Too expensive."], labels=[*labels, []])
    assert [*model.themes_] == ["heating", "price", "LANDLORD"]
    assert said(model, "Too expensive.") == [("price", "negative", "Too expensive.")]


def test_a_labelled_review_has_just_its_labels_and_the_others_stay():
    reviews = ["The price is bad.", "The price of fame is awful.", "Daylight robbery."]
    model = ThemeExtractor(themes=["price"])
    model.fit(reviews, labels=pd.Series([None, [], "price"]))
    assert [mention.document for mention in model.mentions(reviews)] == [0, 2]


def test_labels_drop_a_discovered_theme_only_by_reading_its_reviews():
    reviews = ["The price is bad."] * 4 + ["The battery is bad."] * 4
    model = ThemeExtractor().fit(reviews, labels=[["money"]] * 4 + [None] * 4)
    assert {*model.themes_} == {"battery", "money"}


def test_a_language_without_lists_is_taught_and_left_unjudged():
    texts = [
        f"{what} {n}."
        for what in ("Hissen är trasig", "Hyran är hög")
        for n in range(8)
    ]
    reviews = [
        {"text": text, "lang": "sv"} for text in [*texts, "Hissen är trasig igen."]
    ]
    with pytest.warns(NoLexiconWarning, match="could not be judged"):
        model = ThemeExtractor(themes=["lift", "rent"]).fit(
            reviews, labels=["lift"] * 8 + ["rent"] * 8 + [None]
        )
    with pytest.warns(NoLexiconWarning):
        info, [last] = model.get_theme_info(reviews), model.mentions(reviews[-1:])
    assert info["reviews"].tolist() == info["unjudged"].tolist() == [9, 8]
    assert (last.theme, last.is_judged) == ("lift", False)


def test_labels_are_routed_as_metadata():
    with config_context(enable_metadata_routing=True):
        extractor = ThemeExtractor(themes=["price"]).set_fit_request(labels=True)
        pipeline = make_pipeline(extractor, DummyRegressor())
        results = cross_validate(
            pipeline,
            X,
            range(len(X)),
            params={"labels": LABELS},
            cv=2,
            return_estimator=True,
        )
    themes = [[*fitted[0].themes_] for fitted in results["estimator"]]
    assert themes == [["price", "landlord"], ["price", "heating", "landlord"]]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([["a"]], "labels has 1 entries, but X has 2"),
        ([None, [3]], r"labels\[1\] is \[3\]"),
        ("ab", "labels is 'ab'"),
    ],
)
def test_bad_labels_are_named(labels, message):
    with pytest.raises(ValueError, match=message):
        ThemeExtractor().fit(X[:2], labels=labels)
