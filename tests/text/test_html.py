import numpy as np
import pytest
from hypothesis import given
from lxml.etree import LIBXML_VERSION
from sklearn import config_context
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

from benchmarks.summarization_html import four_gram_f
from sknlpsim.text import HTMLTextExtractor, html_to_text
from tests.contract import contract
from tests.strategies import any_text

POST = "The kettle boils a litre in three minutes and the handle stays cool. " * 5
PAGE = f"""<!DOCTYPE html><html><head><title>Kettles</title>
<style>p {{ color: red }}</style></head><body>
<nav><a href="/">Home</a> <a href="/about">About</a></nav>
<article><p>{POST}</p><ul><li>Light to lift</li><li>Easy to fill</li></ul></article>
<div id="comments"><p>Mine leaked after a week of use.</p></div>
<footer>All rights reserved.</footer></body></html>"""

TestContract = contract(
    HTMLTextExtractor(),
    [PAGE, "Plain text.", "<p>One.</p>", "<div>Two.</div>"],
    grid={"include_comments": [False, True]},
)


def test_page_gives_its_paragraphs_without_menus_or_list_markers():
    assert html_to_text(PAGE) == f"{POST.strip()}\n\nLight to lift\n\nEasy to fill"


def test_short_fragment_is_not_broken_at_inline_tags():
    html = "<p>It is <b>loud</b>.</p><p>See <a href='/'>this</a> too.</p>"
    assert html_to_text(html) == "It is loud.\n\nSee this too."


def test_comments_are_kept_on_request():
    [text] = HTMLTextExtractor(include_comments=True).fit_transform([PAGE])
    assert text.endswith("Mine leaked after a week of use.")


@pytest.mark.parametrize(
    "html",
    [
        "<p>Great <b>battery. Poor screen.",
        "<div><p>Great battery.</i></span> Poor screen.</div></div>",
        "\ufeff<HTML><BODY><P>Great battery.\r\nPoor screen.",
        "<p>Great\0 battery.\ud800 Poor screen.</p>",
        '<?xml version="1.0" encoding="latin-1"?><html><p>Great battery. Poor screen.',
    ],
)
def test_broken_html_gives_what_text_it_has(html):
    [text] = HTMLTextExtractor().fit_transform([html])
    assert text == "Great battery. Poor screen."


@pytest.mark.parametrize(
    "text",
    [
        "If a < b and c > d, stop.\n\n  Really.",
        "Wrap it in <p> and </p>, inside <html>.",
        "<3 this phone &amp; its case",
        "<anna@example.org> wrote: fine",
        "<a few words were cut",
        "<!-- toc -->\n# Title\n\nText.",
        "",
    ],
)
def test_plain_text_is_never_taken_for_html(text):
    assert HTMLTextExtractor().fit_transform([text]).tolist() == [text]


def test_page_without_text_is_named_in_a_warning():
    with pytest.warns(UserWarning, match=r"no text in the HTML of X\[1\]\."):
        texts = HTMLTextExtractor().fit_transform(
            ["", "<html><body><script>draw()</script></body></html>"]
        )
    assert texts.tolist() == ["", ""]


def test_table_output_has_the_column_that_estimators_read():
    extractor = HTMLTextExtractor().set_output(transform="pandas")
    assert extractor.fit_transform(["<p>One.</p>"]).to_dict("list") == {
        "text": ["One."]
    }


@pytest.mark.filterwarnings("ignore:Found no main text")
@given(any_text)
def test_any_text_is_readable_as_html(text):
    assert isinstance(html_to_text(text), str)


def test_blog_pages_give_their_expected_text(corpus):
    pages = corpus("summaries/blog_pages.jsonl.gz")
    scores = [four_gram_f(page["text"], html_to_text(page["html"])) for page in pages]
    assert np.mean(scores) >= 0.9


@pytest.mark.parametrize("output", ["pandas", "polars"])
def test_a_global_output_setting_does_not_hide_the_words(output):
    with config_context(transform_output=output):
        pipeline = make_pipeline(HTMLTextExtractor(), TfidfVectorizer())
        pipeline.fit(["<p>Sharp screen.</p>", "<p>Loud fan.</p>"])
    assert sorted(pipeline[-1].vocabulary_) == ["fan", "loud", "screen", "sharp"]


@pytest.mark.parametrize("container", ["{}", "<div>{}</div>", "<article>{}</article>"])
def test_lists_and_headings_beside_paragraphs_are_kept(container):
    body = (
        f"<h1>Kettles</h1><p>{POST}</p><h2>For it</h2><p>It is cheap, and it lasts.</p>"
        "<ul><li>Light to lift<ol><li>Even when full</li></ol></li>"
        "<li>Easy to fill</li></ul>"
    )
    menu = '<ul><li><a href="/">Home</a></li><li><a href="/a">About</a></li></ul>'
    assert html_to_text(menu + container.format(body)).split("\n\n") == [
        *["Kettles", POST.strip(), "For it", "It is cheap, and it lasts."],
        *["Light to lift", "1. Even when full", "Easy to fill"],
    ]


def test_a_date_inside_a_sentence_is_kept():
    html = "<p>The port reopens on <time>4 May</time> after the storm.</p>"
    assert html_to_text(html) == "The port reopens on 4 May after the storm."


@pytest.mark.parametrize(
    "obstacle",
    [
        "<div>" * 300,
        "<b>" * 1500,
        f'<img src="data:image/png;base64,{"A" * 11_000_000}">',
    ],
    ids=["blocks", "inline", "image"],
)
def test_the_text_beyond_the_parsers_usual_limits_is_read(obstacle):
    text = html_to_text(f"<html><body><p>{POST}</p>{obstacle}<p>The lid is loose.</p>")
    assert text == f"{POST.strip()}\n\nThe lid is loose."


def test_a_page_of_only_a_footer_is_reported():
    html = "<html><body><footer>All rights reserved.</footer>"
    with pytest.warns(UserWarning, match="no main text"):
        html_to_text(html)
    with pytest.warns(UserWarning, match=r"no main text.*X\[1\]"):
        HTMLTextExtractor(n_jobs=1).fit_transform(["", html])


@pytest.mark.skipif(LIBXML_VERSION < (2, 14), reason="it reads all")
def test_a_page_that_is_nested_too_deep_is_refused():
    with pytest.raises(ValueError, match=r"X\[1\] is nested over 2,048 deep"):
        HTMLTextExtractor().fit_transform(["", f"<p>{POST}</p>{'<div>' * 5000}<p>Lid."])


@pytest.mark.parametrize("container", ["main", "article", 'div role="main"'])
def test_all_of_the_marked_content_is_kept(container):
    parts = ["We bake cookies.", "Others tried it.", "Mind the steam."]
    html = f"""<body><nav><a href="/">Home</a></nav><{container}><p>{POST}</p>
    <section id="cookies"><p>{parts[0]}</p></section>
    <div id="related-work">{parts[1]}</div><aside>{parts[2]}</aside>
    <div class="share-buttons">Share this</div><p hidden>Thank you!</p>"""
    assert html_to_text(html).split("\n\n") == [POST.strip(), *parts]


@pytest.mark.parametrize("container", ["{}", "<main>{}</main>"])
@pytest.mark.parametrize("include_comments", [False, True])
def test_a_page_of_reviews_gives_them(container, include_comments):
    reviews = ["The lid leaks.", "It boils fast."]
    body = "<h1>Reviews</h1>" + "".join(
        f'<div class="comment">{r}</div>' for r in reviews
    )
    text = html_to_text(container.format(body), include_comments=include_comments)
    assert text.split("\n\n")[-2:] == reviews


@pytest.mark.parametrize("container", ["{}", "<div>{}</div>", "<main>{}</main>"])
@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<div>The battery is not\nvery good.</div>", "The battery is not very good."),
        ("<p>It holds 10<sup>3</sup> litres.</p>", "It holds 10³ litres."),
        ("<p>- 5 degrees</p>", "- 5 degrees"),
        ("</body></html><p>One more.</p>", "One more."),
        ("<font>" * 5000 + "<p>The end.</p>", "The end."),
        ("<p>Run <code>ls</code>, say <q>hi</q> now.</p>", "Run ls, say hi now."),
    ],
    ids=["wrapped", "raised", "sign", "after the end", "fonts", "inline"],
)
def test_the_meaning_is_kept(container, html, text):
    found = html_to_text(container.format(f"<p>{POST}</p>{html}"))
    assert found == f"{POST.strip()}\n\n{text}"
