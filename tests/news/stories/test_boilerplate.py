import pytest
from hypothesis import given
from hypothesis import strategies as st

from sknlpsim import StoryClusterer
from sknlpsim.datasets import load_news
from sknlpsim.news.stories._boilerplate import find_boilerplate, without_boilerplate
from sknlpsim.news.stories._pieces import Pieces
from tests.news.stories.samples import FLOOD, FOOTER, ITEMS
from tests.strategies import any_text

NEWS = load_news()
FORMS = {
    "own line": lambda text, i: f"{text}\n\n{FOOTER}",
    "same line": lambda text, i: f"{text} {FOOTER}",
    "no mark before": lambda text, i: f"{text[:-1]} {FOOTER}",
    "header": lambda text, i: f"{FOOTER}\n{text}",
    "changing numbers": lambda text, i: (
        f"{text}\nUpdated {i} March at 1{i}:05. {FOOTER}"
    ),
    "outlet": lambda text, i: f"{text[:-1]} | The Harbour Courier Online Edition",
    "quoted title": lambda text, i: (
        f"{text}\nThe post {text[:-1]} appeared first on Harbour Courier Online."
    ),
    "markup": lambda text, i: (
        f'<div class="entry-content story"><img src="https://cdn.example.org/{i}.png">'
        f"<p>{text}&nbsp;</p></div> https://example.org/news/world/latest?utm_source=rss"
    ),
}


def cleaned(texts):
    return without_boilerplate(Pieces(texts), find_boilerplate(Pieces(texts)))


@pytest.mark.parametrize("form", FORMS)
def test_unrelated_items_of_one_outlet_stay_apart(form):
    items = [FORMS[form](text, i) for i, text in enumerate(ITEMS)]
    model = StoryClusterer().fit(NEWS.data[:12] + items)
    assert model.labels_.tolist() == [0] * 6 + [1] * 6 + [*range(2, 10)]
    assert not any("Courier" in name for names in model.story_names_ for name in names)


@pytest.mark.parametrize("n_items", [2, 3, 8])
def test_a_footer_is_removed_and_nothing_else(n_items):
    assert cleaned([f"{text}\n{FOOTER}" for text in ITEMS[:n_items]]) == ITEMS[:n_items]


@pytest.mark.parametrize("footer", ["İzmir Haber Ajansı", "12/03/2024 10:05", "* * *"])
def test_a_footer_of_any_characters_is_removed(footer):
    assert cleaned([f"{text}\n{footer}" for text in ITEMS]) == ITEMS


def test_lines_with_the_same_letters_are_not_one_footer():
    texts = [f"{ITEMS[0]}\nDog bites man", f"{ITEMS[1]}\nMan bites dog"]
    assert cleaned(texts) == texts


def test_a_template_loses_both_its_ends():
    posts = [f"The post {text[:-1]} appeared first on Courier." for text in ITEMS]
    assert cleaned(posts) == [text[:-1] for text in ITEMS]


def test_titles_over_the_same_paywall_notice_are_not_copies():
    model = StoryClusterer().fit([{"title": text, "text": FOOTER} for text in ITEMS])
    assert model.labels_.tolist() == list(range(8))


def test_a_quotation_that_related_articles_share_is_kept():
    texts = [
        f"{text} We will rebuild every single house, she promised." for text in FLOOD
    ]
    assert cleaned(texts + ITEMS) == texts + ITEMS


def test_the_text_of_a_reprint_is_kept_under_any_byline():
    bylines = ["By Ana Reyes, Valley Post", "By Tom Birch, Northern Wire", "Staff"]
    reprints = [f"{byline}\n{NEWS.data[0]['text']}" for byline in bylines]
    assert cleaned(reprints) == reprints


def test_a_sentence_that_only_ends_like_others_is_kept():
    texts = [f"{text[:-1]}, officials told local reporters." for text in ITEMS]
    assert cleaned(texts) == texts


def test_predict_ignores_the_footers_that_fit_found():
    items = [f"{text} {FOOTER}" for text in ITEMS[:6] + FLOOD[:1]]
    model = StoryClusterer().fit(items + NEWS.data)
    new = [f"{text} {FOOTER}" for text in (FLOOD[1], ITEMS[7])]
    assert model.predict(new).tolist() == [6, -1]


@given(st.lists(any_text, min_size=1, max_size=5), any_text)
def test_any_text_only_gets_shorter(texts, footer):
    texts = [f"{text} {footer}" for text in texts]
    assert all(len(a) <= len(b) for a, b in zip(cleaned(texts), texts, strict=True))


SHORT = ["Ferry runs aground", "Rates held steady", "Chess prodigy wins"]


@pytest.mark.parametrize("n_items", [2, 3])
@pytest.mark.parametrize("text", [FOOTER, "Read more"])
def test_short_titles_over_the_same_notice_stay_apart(text, n_items):
    model = StoryClusterer().fit([{"title": t, "text": text} for t in SHORT[:n_items]])
    assert model.labels_.tolist() == [*range(n_items)]


@pytest.mark.parametrize("outlet", [" - The New York Times", " | Reuters"])
def test_short_headlines_lose_the_name_of_their_outlet(outlet):
    texts = cleaned([headline + outlet for headline in SHORT])
    assert [text.rstrip(" -|") for text in texts] == SHORT


def test_a_short_headline_is_kept_beside_longer_names_of_outlets():
    texts = [f"Oil falls - {name}" for name in ("Harbour Courier", "Evening Ledger")]
    assert cleaned(texts) == texts


@pytest.mark.parametrize("form", ["own line", "header", "outlet", "quoted title"])
def test_single_articles_find_a_footer_among_much_older_ones(form):
    items = [FORMS[form](text, i) for i, text in enumerate(ITEMS)]
    model = StoryClusterer().fit(items[:1] + NEWS.data[:12])
    for item in items[1:4]:
        model.partial_fit([item])
    assert model.labels_[-2:].tolist() == [model.n_clusters_ - 2, model.n_clusters_ - 1]
    assert model.predict(items[4:]).tolist() == [-1] * 4
