"""Names as feeds write them."""

import numpy as np
import pytest

from sknlpsim import (
    CognateNEVectorizer,
    SkeletonNgramVectorizer,
    SourceUnion,
    StoryClusterer,
)
from sknlpsim.news.features import _cognates
from sknlpsim.text import detect_language


def names_of(*documents, **parameters):
    vectorizer = CognateNEVectorizer(**parameters)
    X = vectorizer.fit_transform([*documents, "It was Zyxomma."])
    return [set(names) for names in vectorizer.inverse_transform(X)[:-1]]


@pytest.mark.parametrize(
    ("english", "other", "lang"),
    [
        ("Turkey", "Türkei", "de"),
        ("UK", "Reino Unido", "es"),
        ("USA", "Estados Unidos", "es"),
        ("U.S.", "Estados Unidos", "es"),
        ("Britain", "Royaume-Uni", "fr"),
        ("Beijing", "Pekín", "es"),
    ],
)
def test_the_names_of_one_place_share_a_column(english, other, lang):
    first, second = names_of(
        {"text": f"talks in {english} failed", "lang": "en"},
        {"text": f"xx {other} yy", "lang": lang},
    )
    assert first == second
    assert len(first) == 1


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Bill Gates paid the bill", {"Bill Gates"}),
        ("the WHO asked who had come", {"WHO"}),
        ("Who told us about the turkey?", set()),
    ],
)
def test_a_name_that_is_also_a_word(text, names):
    assert names_of({"text": text, "lang": "en"}, unit="name") == [names]


@pytest.mark.parametrize(
    ("lang", "inside", "alone"),
    [
        ("ko", "이란성 쌍둥이", "이란은"),
        ("hi", "मालिश और मालीन", "माली में"),
        ("ar", "تقطرت", "وقطر"),
    ],
)
def test_no_place_is_found_inside_another_word(lang, inside, alone):
    found = names_of({"text": inside, "lang": lang}, {"text": alone, "lang": lang})
    assert [len(names) for names in found] == [0, 1]


def test_a_given_category_stands():
    person, place = ({"text": "", "entities": [("Jordan", c)]} for c in ("PER", "GPE"))
    assert names_of(person, place, by_category=True) == [
        {"Jordan (PER)"},
        {"Jordan (LOC)"},
    ]


@pytest.mark.parametrize(
    ("headline", "lang"),
    [
        ("Chiquita, Fyffes to merge", "en"),
        ("Sbarro files for bankruptcy", "en"),
        ("Bull Market Turns Five", "en"),
        ("Sturm legt den Hafen lahm", "de"),
        ("El puerto cierra por la tormenta", "es"),
    ],
)
def test_a_headline_takes_a_rare_language_only_on_strong_evidence(headline, lang):
    assert detect_language(headline) == lang


def test_pairs_of_reference_codes_grow_linearly(monkeypatch):
    join, n_pairs = _cognates.similar_pairs, []

    def counting(*arguments):
        n_pairs.append(len(pairs := join(*arguments)))
        return pairs

    monkeypatch.setattr(_cognates, "similar_pairs", counting)
    letters = np.random.default_rng(0).choice(list("ABDEFGHIKLMN"), (8000, 4))
    codes = sorted({"REFAB" + "".join(row) for row in letters})[::-1]
    for count in (1500, 6000):
        CognateNEVectorizer().fit(f"see {code} now" for code in codes[:count])
    assert n_pairs[1] < 6 * n_pairs[0]


def test_chinese_words_that_sound_alike_keep_features_of_their_own():
    vectorizer = SkeletonNgramVectorizer()
    X = vectorizer.fit_transform(["山西，", "陕西"])
    assert {"山西", "陕西"} == {
        n for n in vectorizer.get_feature_names_out() if not n.isascii()
    }
    assert (X[0] != X[1]).nnz == 2


def test_inside_a_language_without_capitals_a_place_weighs_little():
    X = [{"text": text, "lang": "zh"} for text in ("德国的港口关闭了", "德国球队获胜")]
    for weights, expected in [(None, 0.2 * 0.05), ({"names": 0.2}, 0.2)]:
        union = SourceUnion(weights=weights)
        names = union.fit_transform(X)[0, union.output_indices_["names"]]
        assert names.power(2).sum() == pytest.approx(expected)


def test_a_feed_forgets_rare_spellings_and_finds_their_column_again():
    model = StoryClusterer(vectorizer=CognateNEVectorizer())
    spellings = [f"Mendelbor{a}{b}" for a in "dlmnrt" for b in "aiou"]
    for text in ["they met Mendelboran", *(f"we saw {name}" for name in spellings)]:
        model.partial_fit([{"text": text, "lang": "en"}])
    names = model.vectorizer_
    [listed] = names.spellings_.values()
    assert listed[0] == "Mendelboran"
    assert len(listed) <= 9
    assert len(names._vocabulary["columns"][""]) <= 9
    found = names.transform([{"text": f"to {s}", "lang": "en"} for s in spellings])
    assert found.getnnz(axis=1).tolist() == [1] * len(spellings)
