"""The page of stories."""

import json

import lxml.html
import pytest

from sknlpsim.cli import main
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
