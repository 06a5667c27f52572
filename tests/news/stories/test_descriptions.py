import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from sknlpsim import CognateNEVectorizer, StoryClusterer
from sknlpsim.datasets import load_news
from sknlpsim.news._articles import read_articles
from sknlpsim.news.stories._descriptions import central_documents
from sknlpsim.news.stories._mentions import whole_names
from sknlpsim.news.stories._names import top_names
from tests.news.stories.samples import FLOOD, ITEMS, on

NEWS = load_news()


def test_names_are_whole_and_spelled_as_the_story_spells_them():
    own = [
        "Shares of Ciba rose on Monday after Livia Brandt left the board in March.",
        "Shares of Ciba rose again on Tuesday, a day after Livia Brandt left.",
    ]
    others = [f"{item[:-1]}, far from Cuba and Libya." for item in ITEMS]
    model = StoryClusterer().fit(own + others)
    assert model.labels_[:3].tolist() == [0, 0, 1]
    assert sorted(model.story_names_[0]) == ["Ciba", "Livia Brandt"]


def test_every_name_is_in_an_article_of_its_story():
    model = StoryClusterer().fit(NEWS.data)
    for story, names in enumerate(model.story_names_):
        texts = [
            NEWS.data[row]["text"] for row in np.flatnonzero(model.labels_ == story)
        ]
        assert all(any(name in text for text in texts) for name in names)
    assert "Dorina Valeska" in model.story_names_[1]


@pytest.mark.parametrize(
    ("texts", "lang", "names"),
    [
        (["Prices fell, said Ursula von der Leyen."], "en", ["Ursula von der Leyen"]),
        (["It was the Bank of Japan that acted."], "en", ["Bank of Japan"]),
        (["We thanked Ana Reyes of Ciba."], "en", ["Ana Reyes", "Ciba"]),
        (["He flew home—de Gaulle stayed there."], "en", ["de Gaulle"]),
        (
            ["Bin Laden left.\nThey chased Osama bin Laden."],
            "en",
            ["bin Laden", "Osama bin Laden"],
        ),
        (["Lo dijo Ana de Ciba."], "es", ["Ana", "Ciba"]),
        (["On Friday Theresa May spoke in June."], "en", ["Theresa May"]),
        (["Sie kam am Montag nach Tarvik."], "de", ["Tarvik"]),
        (["Livia Brandt left. Norway waits."], "en", ["Livia Brandt", "Norway"]),
        (["Brandt left.", "They miss Brandt."], "en", ["Brandt"]),
        (["Chairman Livia Brandt left.", "a chairman left"], "en", ["Livia Brandt"]),
        (["Why Ciba Shares Keep Rising", "They like Ciba a lot."], "en", ["Ciba"]),
        (["The U.S. thanked Ana  O’Neil."], "en", ["U.S.", "Ana O’Neil"]),
        (["德国的港口关闭了。"], "zh", ["德国"]),
    ],
)
def test_the_names_of_a_text(texts, lang, names):
    articles = read_articles([{"text": text, "lang": lang} for text in texts])
    assert whole_names(articles, [])[0] == names


def test_a_short_form_counts_for_the_full_name_and_is_not_repeated():
    mentions = [["Ines Corvo", "Corvo", "Aldra"], ["Corvo"], ["Aldra"], ["Aldra"]]
    assert top_names(mentions, ["en"] * 4, [([0, 1], "en")]) == [
        ["Ines Corvo", "Aldra"]
    ]


def test_a_taggers_names_are_used():
    tagged = [("the aldra", "LOC"), ("Monday", "MISC"), ("12", "CARDINAL")]
    by_extractor = CognateNEVectorizer(extractor=lambda text: tagged)
    records = [{"text": text, "entities": tagged} for text in FLOOD]
    for model, X in [
        (StoryClusterer(n_clusters=1, vectorizer=by_extractor), FLOOD),
        (StoryClusterer(n_clusters=1), records),
    ]:
        assert model.fit(X).story_names_ == [["the aldra"]]


def test_the_central_document_is_closest_to_the_rest_of_its_own_story():
    graph = sparse.csr_matrix(
        [[1, 0.5, 0, 0.9], [0.5, 1, 0.5, 0], [0, 0.5, 1, 0], [0.9, 0, 0, 1]]
    )
    labels = np.array([0, 0, 0, 1])
    assert central_documents(graph, labels, np.zeros(4)).tolist() == [1, 3]
    assert central_documents(graph, labels, np.array([1, 1, 0, 2])).tolist() == [2, 3]


@pytest.mark.parametrize("lang", ["en", "es", "ru"])
def test_a_story_is_told_in_the_feeds_commonest_language(lang):
    others = [d for d in NEWS.data[6:] if d["lang"] == lang]
    own = " ".join(d["text"] for d in NEWS.data[:6] if d["lang"] == lang)
    info = StoryClusterer().fit(NEWS.data[:6] + others).get_story_info()
    assert info["size"][0] == 6
    assert all(words in own for words in [*info["names"][0], info["headline"][0]])


def test_a_story_keeps_that_language_after_its_articles_have_left_the_window():
    model = StoryClusterer(window=3, time_scale=None)
    model.partial_fit(on(0, NEWS.data[:1]) + on(0, [{"text": t} for t in ITEMS]))
    before = model.get_story_info()
    for day, lang in [(3, "es"), (6, "fr"), (9, "de")]:
        model.partial_fit(on(day, [d for d in NEWS.data[:18] if d["lang"] == lang]))
    info = model.get_story_info()
    assert info["languages"][0] == ["de", "en", "es", "fr"]
    assert info["headline"][0] == before["headline"][0]


def test_a_name_from_an_earlier_day_settles_a_doubtful_capital():
    articles = read_articles([{"text": "Brandt left.", "lang": "en"}])
    assert whole_names(articles, []) == [[]]
    assert whole_names(articles, [["Livia Brandt"]]) == [["Brandt"]]


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame])
def test_the_story_table(table):
    X = [
        {"title": "Flood in Tarnwick", "text": FLOOD[0], "date": "2024-03-02"},
        {"title": "Flood in Tarnwick", "text": FLOOD[0], "date": "2024-03-04"},
        {"text": f"{ITEMS[0]} " + "More words follow. " * 20, "lang": "en-GB"},
    ]
    info = table(StoryClusterer().fit(X).get_story_info())
    assert info["story"].to_list() == [0, 1]
    assert info["size"].to_list() == [2, 1]
    assert info["headline"].to_list() == ["Flood in Tarnwick", ITEMS[0]]
    assert info["languages"].to_list() == [["en"], ["en"]]
    assert (info["first_date"][0].day, info["last_date"][0].day) == (2, 4)
    assert pd.isna(info["last_date"][1])


def test_strengths_are_lower_at_the_edge_of_a_story_and_zero_alone():
    aside = {"text": f"{ITEMS[0]} Captain Solheim took the ferry Marlena to Tarvik."}
    model = StoryClusterer(threshold=0.3).fit([*NEWS.data, aside])
    assert model.labels_[-1] == 0
    assert 0 < model.strengths_[-1] < model.strengths_[:6].min() < 1
    assert model.strengths_[36:40].tolist() == [0] * 4


def test_a_lone_article_gains_strength_when_its_story_grows():
    model = StoryClusterer().partial_fit(FLOOD[:1] + ITEMS)
    assert model.strengths_[0] == 0
    assert model.partial_fit(FLOOD[1:]).strengths_[0] > model.threshold


@pytest.mark.parametrize(
    "name", ["von der Leyen", "van der Poel", "de Gaulle", "da Silva", "al-Sisi"]
)
def test_a_surname_keeps_its_particle(name):
    X = [f"{name[0].upper()}{name[1:]} visits Kyiv", f"In Kyiv, {name} promises aid"]
    assert sorted(StoryClusterer().fit(X).story_names_[0]) == ["Kyiv", name]


LOCAL = {
    "Storm closes schools": "High winds forced every school to shut on Monday.",
    "Bakery wins award": "A family business took the top prize for its sourdough.",
    "Council backs cycle lane": "Work on the route along the river begins in May.",
}


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize(
    "form",
    [
        "{0}\n{1} The post {0} appeared first on Harbourside Gazette.",
        "{0}\n{1} Der Beitrag {0} erschien zuerst auf Hafen Kurier.",
        "{0} - Harbourside Gazette\n{1}",
        "{0} | Harbourside Gazette\n",
        "Harbourside Gazette | {0}\n{1}",
    ],
)
def test_an_outlet_s_name_neither_joins_items_nor_stays_in_a_headline(form, count):
    texts = [form.format(*item) for item in LOCAL.items()][:count]
    titled = [dict(zip(["title", "text"], t.split("\n"), strict=True)) for t in texts]
    for X in texts, titled:
        assert StoryClusterer().fit(X).get_story_info()["headline"] == [*LOCAL][:count]
