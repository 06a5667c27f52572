"""The page of stories."""

import json

import lxml.html
import pytest

from sknlpsim.cli import main
from sknlpsim.cli._digest import show_digest
from sknlpsim.datasets import load_news

NEWS = load_news().data


@pytest.fixture
def digest(tmp_path, capsys):
    def run(date, articles):
        path = tmp_path / "day.jsonl"
        path.write_text("\n".join(json.dumps({**a, "date": date}) for a in articles))
        assert not main(
            ["cluster", str(path), "--html", "--state", str(tmp_path / "s")]
        )
        return lxml.html.fromstring(capsys.readouterr().out)

    return run


def test_changed_stories_come_first_with_all_their_articles(digest):
    digest("2024-03-01", NEWS[:6] + NEWS[6:9])
    page = digest("2024-03-03", [*NEWS[9:11], *NEWS[12:17], {**NEWS[6], "id": "again"}])
    new, growing, quiet = page.iter("article")
    assert page.xpath("//p[@class='facts']/b/text()") == ["new", "growing", "quiet"]
    assert (new.get("id"), quiet.get("id")) == ("story-2", "story-0")
    assert growing.xpath(".//i/@title") == ["1 Mar 2024: 3", "3 Mar 2024: 3"]
    [original] = growing.xpath(".//li[ul]")
    assert original.xpath(".//bdi/text()") == [NEWS[6]["id"], "again"]


def test_users_text_stays_text_and_only_web_addresses_are_links(digest):
    title = "1 < 2 & \"'><svg/onload=x> {{ 7 * 7 }} '); DROP TABLE articles;--"
    addresses = ["javascript:x()", "data:text/html,x", "//a.example", " file:///a"]
    link = 'https://a.example/"onmouseover="x'
    page = digest(
        "2024-03-01",
        [
            {**article, "id": f"<script>{i}</script>\ud800", "title": title, "url": url}
            for i, (article, url) in enumerate(
                zip(NEWS, [*addresses, link], strict=False)
            )
        ],
    )
    assert page.xpath("//@href") == [link]
    assert not page.xpath("//script | //svg | //@src | //@*[starts-with(name(), 'on')]")
    assert page.xpath("//h3/text()") == [title]
    assert "<script>0</script>" in page.text_content()


@pytest.mark.parametrize("title", ["Why Vec<Option> is slow", "<dialog> at www.a.org"])
def test_a_title_keeps_its_words(digest, title):
    articles = [{"title": title, "text": f"{title}\n{a['text']}"} for a in NEWS[:2]]
    page = digest("2024-03-01", articles)
    assert page.xpath("//h3/text()") == [title]
    assert {div.text.strip() for div in page.xpath("//li/div")} == {title}


@pytest.fixture
def page_of(capsys):
    def show(articles, **story):
        blank = dict.fromkeys(["date", "lang", "url", "duplicate_of"])
        documents = [
            blank | {"article": n, "title": "Shut", "source": "a.csv:1"} | article
            for n, article in enumerate(articles)
        ]
        known = {"story": 0, "status": "new", "added": 2, "size": 2, "headline": "Shut"}
        show_digest([known | {"languages": [], "documents": documents} | story])
        return lxml.html.fromstring(capsys.readouterr().out)

    return show


def test_an_article_names_its_outlet_or_else_its_host_or_source(page_of):
    url = {"url": "https://www.a.example/1"}
    page = page_of([url | {"outlet": "<Courier>"}, url | {"outlet": None}, {}])
    assert page.xpath("//li//bdi/text()") == ["<Courier>", "a.example", "a.csv:1"]


@pytest.mark.parametrize(
    ("title", "lang", "direction"),
    [
        ("NASA: Artemis שוגר", "he", "rtl"),
        ("BBC: الميناء مغلق", "ar", "rtl"),
        ("BBC: الميناء مغلق", None, "rtl"),
        ("NASA: کەشتییەکە گەیشت", "ku", "rtl"),
        ("שלום is the word of the year", "en", "ltr"),
        ("Is the port shut?", "he", "ltr"),
    ],
)
def test_the_direction_is_that_of_the_language(page_of, title, lang, direction):
    page = page_of([{"title": title, "lang": lang}], headline=title, lang=lang)
    found = [(e.get("dir"), e.get("lang")) for e in page.xpath("//h3 | //li/div")]
    assert found == [(direction, lang or "")] * 2


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        (["2024-03-01"] * 9 + ["2024-03-02"] + ["2024-05-02"] * 3, "2 Mar 2024"),
        (["2024-03-01"] * 9 + ["2024-03-09", "2004-03-01"], "1 Mar 2024"),
        ([f"2024-03-{day:02}" for day in range(1, 30, 4)], "29 Mar 2024"),
        (["2024-03-01", "2042-03-01"], "1 Mar 2024"),
        (["2124-03-01", None], "1 Mar 2124"),
    ],
)
def test_a_stray_date_dates_neither_page_nor_chart(page_of, dates, expected):
    page = page_of([{"date": date} for date in dates])
    assert page.findtext(".//title") == f"News digest, {expected}"
    assert page.findtext(".//figcaption") == f"to {expected}"
