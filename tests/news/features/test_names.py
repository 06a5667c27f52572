import unicodedata
from itertools import permutations

import numpy as np
import pytest

from sknlpsim import CognateNEVectorizer
from sknlpsim.datasets import load_news, make_news
from tests.contract import contract

TestContract = contract(
    CognateNEVectorizer(), load_news().data[:14], grid={"threshold": [0.7, 0.9]}
)
both_units = pytest.mark.parametrize("unit", ["token", "name"])


def mentioning(*names, category="MISC", lang="en"):
    """One document for each name, or for each list of names."""
    groups = [[name] if isinstance(name, str) else name for name in names]
    return [
        {"text": "", "lang": lang, "entities": [(name, category) for name in group]}
        for group in groups
    ]


def columns(documents, **parameters):
    counts = CognateNEVectorizer(**parameters).fit_transform(documents)
    return [set(row.indices) for row in counts]


def test_similar_names_do_not_chain_into_one_entity():
    for order in permutations(["Marta", "Marka", "Parka", "Parko"], 2):
        names = ["Marta", "Parko", "Marka", "Parka", *order]
        marta, parko, *_ = columns(mentioning(*names), threshold=0.8)
        assert marta.isdisjoint(parko)


@both_units
@pytest.mark.parametrize(
    "pair",
    [
        ("Iran", "Iraq"),
        ("Austria", "Australia"),
        ("Iceland", "Ireland"),
        ("North Korea", "South Korea"),
    ],
)
def test_look_alike_places_stay_apart_by_default(pair, unit):
    first, second = columns(mentioning(*pair), threshold=0.7, unit=unit)
    assert len(first) == len(second) == 1
    assert first != second
    vectorizer = CognateNEVectorizer(threshold=0.7, unit=unit).fit(mentioning(pair[0]))
    assert vectorizer.transform(mentioning(pair[1])).nnz == 0


@both_units
@pytest.mark.parametrize(
    ("english", "other", "lang"),
    [
        ("London", "Londres", "es"),
        ("Germany", "Alemania", "es"),
        ("Germany", "德国", "zh"),
        ("Russia", "России", "ru"),
        ("Vladimir Putin", "Владимир Путин", "ru"),
        ("José", unicodedata.normalize("NFD", "José"), "es"),
    ],
)
def test_one_entity_across_languages(english, other, lang, unit):
    documents = [{"text": english, "lang": "en"}, {"text": other, "lang": lang}]
    first, second = columns(documents, unit=unit)
    assert first == second != set()


@pytest.mark.parametrize(
    "aliases",
    [{"otan": "NATO"}, {"NATO": ["OTAN"]}, [("NATO", "OTAN")], ("NATO", "OTAN")],
)
def test_aliases_join_names(aliases):
    vectorizer = CognateNEVectorizer(aliases=aliases).fit(
        mentioning("OTAN", "NATO", "OTAN")
    )
    assert vectorizer.spellings_ == {"NATO": ["OTAN", "NATO"]}


def test_aliases_reach_inside_a_mention_and_down_to_two_letters():
    documents = mentioning("President of the US", "United States")
    first, second = columns(documents, aliases={"US": "United States"})
    assert second < first


@both_units
@pytest.mark.parametrize(
    "pair", [("Marta", "Marka"), ("Carl", "Karl"), ("Ada Kern", "Ida Kern")]
)
def test_keep_apart_splits_names(pair, unit):
    first, second = columns(mentioning(*pair), unit=unit)
    assert first & second
    first, second = columns(mentioning(*pair), unit=unit, keep_apart=[pair])
    assert first.isdisjoint(second)


def test_a_surname_joins_its_only_full_name():
    names = "Merkel", "Angela Merkel", "Angela Merkel", "Chancellor Angela Merkel"
    vectorizer = CognateNEVectorizer(unit="name").fit(mentioning(*names))
    assert list(vectorizer.spellings_) == ["Angela Merkel"]


def test_an_ambiguous_surname_is_settled_only_by_its_document():
    documents = mentioning(
        "Bill Clinton", "Hillary Clinton", "Clinton", ["Hillary Clinton", "Clinton"]
    )
    bill, hillary, alone, settled = columns(documents, unit="name")
    assert settled == hillary
    assert alone.isdisjoint(bill | hillary)


def test_categories_split_a_name_only_on_request():
    documents = mentioning("Ford", category="PERSON") + mentioning(
        "Ford", "Ford", category="ORG"
    )
    assert CognateNEVectorizer().fit(documents).categories_.tolist() == ["ORG"]
    split = CognateNEVectorizer(by_category=True).fit(documents)
    assert split.get_feature_names_out().tolist() == ["Ford (ORG)", "Ford (PER)"]


def test_a_new_spelling_finds_its_nearest_fitted_cognate():
    vectorizer = CognateNEVectorizer().fit(mentioning("Gaddafi", "Zelensky"))
    weights = vectorizer.transform(mentioning("Selenskyj", "Kaddafi", "Macron"))
    names = [row.tolist() for row in vectorizer.inverse_transform(weights)]
    assert names == [["Zelensky"], ["Gaddafi"], []]


def test_own_entities_win_over_the_extractor_and_dates_are_left_out():
    documents = [
        {"text": "Oslo", "entities": [("Byron", "PER"), ("Monday", "DATE")]},
        "Oslo",
    ]
    vectorizer = CognateNEVectorizer(extractor=lambda text: [("Zeta", "ORG")])
    assert sorted(vectorizer.fit(documents).spellings_) == ["Byron", "Zeta"]


def test_only_the_filler_of_a_longer_name_is_dropped():
    vectorizer = CognateNEVectorizer().fit(mentioning("WHO", "The Microsoft Archive"))
    assert sorted(vectorizer.spellings_) == ["Archive", "Microsoft", "WHO"]


def test_words_that_the_corpus_writes_in_lower_case_are_no_names():
    texts = ["Floods hit Tarvik.", "More floods came.", "The floods are over."]
    documents = [{"text": text, "lang": "en"} for text in texts]
    assert list(CognateNEVectorizer().fit(documents).spellings_) == ["Tarvik"]


# Byron twice in the first of three documents and nowhere else; lengths 3, 1 and 2.
BM25_IDF = np.log(1 + 2.5 / 1.5)


@pytest.mark.parametrize(
    ("weighting", "expected"),
    [
        ("binary", 1),
        ("tf", 2),
        ("tfidf", 2 * np.log(3)),
        ("log-tfidf", (1 + np.log(2)) * np.log(1 + 702.5 / 1.5)),
        ("bm25", 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 3 / 2)) * BM25_IDF),
    ],
)
def test_weightings(weighting, expected):
    documents = mentioning(["Byron", "Byron", "Keats"], "Keats", ["Keats", "Shelley"])
    vectorizer = CognateNEVectorizer(weighting=weighting)
    weights = vectorizer.fit_transform(documents)
    assert weights[0, list(vectorizer.spellings_).index("Byron")] == pytest.approx(
        expected
    )
    assert weights.indices.dtype == np.int32


@pytest.mark.parametrize("texts", [["no names here", "nor here"], ["Xi met Li.", "EU"]])
def test_a_corpus_without_names_gives_an_empty_matrix_and_a_warning(texts):
    vectorizer = CognateNEVectorizer()
    with pytest.warns(UserWarning, match="Found no names"):
        assert vectorizer.fit_transform(texts).shape == (2, 0)
    assert vectorizer.transform(["Ada Byron"]).shape == (1, 0)


@both_units
def test_a_huge_token_is_compared_by_its_beginning(unit):
    first, second = columns(
        mentioning("Ab" * 50_000, "Ab" * 100 + "c" * 99_800), unit=unit
    )
    assert first == second != set()


def test_workers_give_the_same_matrix():
    documents = make_news(430, n_words=30, random_state=0).data
    alone, shared = (
        CognateNEVectorizer(n_jobs=n).fit_transform(documents) for n in (1, 2)
    )
    assert (alone != shared).nnz == 0


@pytest.mark.parametrize(
    "parameters",
    [
        {"threshold": 80},
        {"unit": "word"},
        {"weighting": "tf-idf"},
        {"extractor": "spacy"},
        {"aliases": "NATO"},
        {"keep_apart": [("Iran",)]},
        {"keep_apart": [("Kiev", "Kyiv")], "aliases": {"Kiev": "Kyiv"}},
        {"n_jobs": "all"},
    ],
)
def test_a_wrong_parameter_is_named(parameters):
    with pytest.raises(ValueError, match=next(iter(parameters))):
        CognateNEVectorizer(**parameters).fit(["Ada Byron"])


def test_without_places_only_spellings_join_and_tags_stand():
    documents = [
        {"text": "Ayer Alemania ganó en Londres.", "lang": "es"},
        {"text": "Later Germany beat Iceland and Ireland.", "lang": "en"},
        {"text": "德国赢了。", "lang": "zh"},
        {"text": "", "entities": [("Jordan", "ORG")], "lang": "en"},
    ]
    vectorizer = CognateNEVectorizer(places=False)
    X = vectorizer.fit_transform(documents)
    assert vectorizer.spellings_["Germany"] == ["Germany"]
    assert ["Iceland", "Ireland"] in map(sorted, vectorizer.spellings_.values())
    assert X[2].nnz == 0
    assert "LOC" not in vectorizer.categories_


@pytest.mark.parametrize(
    ("dotted", "plain"),
    [
        ("U.N.H.C.R.", "UNHCR"),
        ("F.B.I", "FBI"),
        ("N.A.T.O.", "NATO"),
        ("W.H.O.'s", "WHO"),
        ("U.A.E.", "UAE"),
        ("О.О.Н.", "ООН"),
    ],
)
def test_an_acronym_is_one_name_with_and_without_its_dots(dotted, plain):
    texts = [f"The tents came from the {dotted} on time.", f"The {plain} sent more."]
    counts = CognateNEVectorizer(weighting="tf").fit_transform(texts)
    assert counts.toarray().tolist() == [[1], [1]]
