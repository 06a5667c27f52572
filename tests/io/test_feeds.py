"""RSS and Atom. The articles are model-written."""

import gzip
import io
import json
import sys

import pytest

from sknlpsim.cli import main
from sknlpsim.io import read_documents

ITEM = """<item><guid isPermaLink="false">a1</guid><title>Café shut</title>
<link>https://courier.example/1?a=1&amp;b=2</link>
<pubDate>Sat, 02 Mar 2024 10:15:30 +0100</pubDate>
<description>The storm shut the café.</description></item>"""
CONTENT = 'xmlns:content="http://purl.org/rss/1.0/modules/content/"'
MEDIA = 'xmlns:media="http://search.yahoo.com/mrss/"'
DUBLIN = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'
RDF = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"'


def rss(items=ITEM, prolog="", lang="en-GB", names=f"{CONTENT} {MEDIA} {DUBLIN}"):
    return (
        f'{prolog}<rss version="2.0" {names}><channel><title>Courier</title>\n'
        f"<language>{lang}</language>\n{items}\n</channel></rss>\n"
    )


def atom(entries):
    return (
        '<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="de">'
        f"<title>Bote</title>{entries}</feed>"
    )


def declaring(encoding):
    return f'<?xml version="1.0" encoding="{encoding}"?>\n'


@pytest.fixture
def read(tmp_path):
    def run(content, name="news.rss", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_documents(path, **options)

    return run


def test_an_item_is_a_document(read, tmp_path):
    [item] = read(rss(), columns=True)
    assert (item.id, item.title, item.given_lang) == ("a1", "Café shut", "en")
    assert item.text == "The storm shut the café."
    assert item.date == "Sat, 02 Mar 2024 10:15:30 +0100"
    assert item.source == f"{tmp_path / 'news.rss'}:1"
    url = "https://courier.example/1?a=1&b=2"
    assert item.columns == {"url": url, "outlet": "Courier"}
    assert read(rss())[0].columns == {}
    assert read(rss(), "feed", columns=["url"])[0].columns == {"url": url}


def test_atom(read):
    first, second = read(
        atom("""<entry xml:lang="fr"><id>tag:a,2024:1</id><title>Port fermé</title>
        <link rel="enclosure" href="https://a.example/1.mp3"/>
        <link href="https://a.example/1"/><source><title>Agence</title></source>
        <published>2024-03-01T00:00:00Z</published><updated>2024-03-05</updated>
        <summary>Bref.</summary><content type="xhtml">
        <div xmlns="http://www.w3.org/1999/xhtml"><p>Un.</p><p>Deux.</p></div></content>
        </entry><entry><title>Zu</title><updated>2024-03-05</updated>
        <summary>&lt;div&gt; ist ein Element.</summary></entry>"""),
        columns=True,
    )
    assert (first.id, first.text, first.lang) == ("tag:a,2024:1", "Un.\n\nDeux.", "fr")
    assert first.columns == {"url": "https://a.example/1", "outlet": "Agence"}
    assert (first.date, second.date) == ("2024-03-01T00:00:00Z", "2024-03-05")
    assert (second.main_text, second.given_lang) == ("<div> ist ein Element.", "de")


@pytest.mark.parametrize(
    "name", ["http://purl.org/rss/1.0/", "http://my.netscape.com/rdf/simple/0.9/"]
)
def test_the_rss_that_is_rdf(read, name):
    [item] = read(
        f'<rdf:RDF {RDF} {DUBLIN} xmlns="{name}"><channel><title>A</title></channel>'
        '<item rdf:about="urn:1"><title>Shut</title><dc:date>2024-03-02</dc:date>'
        "<dc:language>nb</dc:language></item></rdf:RDF>",
        "feed",
    )
    assert (item.id, item.title, item.date) == ("urn:1", "Shut", "2024-03-02")
    assert item.lang == "no"


@pytest.mark.parametrize(
    ("inside", "text"),
    [
        (
            "<description>Short.</description><content:encoded><![CDATA[<div><p>One "
            "&amp; two.</p><script>x()</script><ul><li><a href='/'>Three</a></ul>]]>"
            "</content:encoded>",
            "One & two.\n\nThree",
        ),
        ("<description>A Vec&lt;T&gt; grows.</description>", "A Vec<T> grows."),
        ("<description>&lt;img src='a.png'&gt;</description>", ""),
        (
            "<description>Shut.</description><media:content url='a.png'>"
            "<media:title>Photo</media:title><media:description>A ferry in the port."
            "</media:description></media:content>",
            "Shut.",
        ),
        (
            "<description>A teaser that is long.</description>"
            "<content:encoded>The text.</content:encoded>",
            "The text.",
        ),
        ("<description>Shut.</description><content:encoded/>", "Shut."),
        ('<media:description type="plain">A film.</media:description>', "A film."),
    ],
)
def test_the_text_is_the_content_or_else_the_summary(read, inside, text):
    [item] = read(rss(f"<item><title>Storm</title>{inside}</item>"))
    assert (item.title, item.text) == ("Storm", text)


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("Why Vec&lt;Option&gt; is slow", "Why Vec<Option> is slow"),
        ("<![CDATA[<dialog> & a < b]]>", "<dialog> & a < b"),
        ("&lt;b&gt;Storm&lt;/b&gt; &amp;amp; flood", "Storm & flood"),
        ("AT&T&nbsp;&mdash; it&rsquo;s &#146;&#11;\x0c", "AT&T — it’s ’"),
        ("Q&A; R&D", "Q&A; R&D"),
    ],
)
@pytest.mark.parametrize("names", [MEDIA, ""], ids=["declared", "undeclared"])
def test_a_title_is_plain_text(read, written, title, names):
    items = f"<item><title>{written}</title><media:rating>a</media:rating></item>"
    assert read(rss(items, names=names))[0].title == title


def test_a_guid_is_a_link_only_if_it_is_an_address(read):
    item = "<item><title>A</title><guid>{}</guid></item>"
    found = read(rss(item.format(47) + item.format("https://a.example")), columns=True)
    assert [d.columns["url"] for d in found] == ["", "https://a.example"]


@pytest.mark.parametrize("lang", ["", "xx", "und", "en,de", "{{ lang }}"])
def test_an_unknown_language_is_detected(read, lang):
    assert read(rss(lang=lang))[0].given_lang is None


@pytest.mark.parametrize(
    "content",
    [
        rss(prolog="\ufeff\n\n" + declaring("utf-8")).encode(),
        rss(prolog="\r\n" + declaring("ISO-8859-1")).encode("latin-1"),
        rss(prolog=declaring("gb2312")).encode("gb2312"),
        rss(prolog=declaring("utf-16")).encode("utf-16"),
        *[rss(prolog=declaring(e)).encode() for e in ("utf-16", "latin1", "nonsense")],
        rss(prolog='<!DOCTYPE rss SYSTEM "rss-0.91.dtd"><!-- a -->').encode(),
        rss(prolog='<!DOCTYPE rss [<!ENTITY e "é">]>').replace("fé", "f&e;").encode(),
    ],
    ids=range(9),
)
@pytest.mark.parametrize("name", ["a.xml", "a.atom.gz", "feed", "-"])
def test_a_feed_however_it_is_saved(read, content, name, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    if name != "-":
        read(gzip.compress(content) if name.endswith(".gz") else content, name)
    [item] = read_documents({"-": "-", "feed": tmp_path / name}.get(name, tmp_path))
    assert item.title == "Café shut"


def test_other_xml_is_skipped_in_a_folder_and_refused_by_name(read, tmp_path):
    with pytest.raises(ValueError, match=r"sitemap\.xml is no RSS or Atom feed"):
        read("<urlset/>", "sitemap.xml")
    read(rss(), "news.xml")
    with pytest.warns(UserWarning, match=r"skipped .*sitemap\.xml"):
        assert len(read_documents(tmp_path)) == 1


def test_a_feed_that_is_cut_off_anywhere_is_refused(read):
    whole = rss().rstrip()
    for end in range(1, len(whole), 7):
        with pytest.raises(ValueError, match=r"news\.rss"):
            read(whole[:end])


def test_a_broken_feed_names_its_line(read):
    with pytest.raises(ValueError, match=r"news\.rss, line 6: .*mismatched tag"):
        read(rss("<item><title>A</item>", prolog="\n\n" + declaring("utf-8")))


def test_an_empty_feed_has_no_articles(read):
    assert read(rss("")) == read(atom("")) == []
    with pytest.warns(UserWarning, match="is empty"):
        assert read("") == []


def test_entities_load_nothing_and_do_not_grow(read, tmp_path):
    (secret := tmp_path / "secret").write_text('<!ENTITY x "Secret">')
    laughs = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">\n' for n in range(9))
    for declared in (
        f'<!ENTITY x SYSTEM "{secret.as_uri()}">',
        f'<!ENTITY % p SYSTEM "{secret.as_uri()}"> %p;',
        f'<!ENTITY a0 "ha">\n{laughs}<!ENTITY x "&a9;">',
        f'<!ENTITY x "{"long" * 10_000}">',
    ):
        items = f"<item><title>{'&x;' * 1000}</title></item>"
        [item] = read(rss(items, prolog=f"<!DOCTYPE rss [\n{declared}\n]>\n"))
        assert item.title == "&x;" * 1000


def test_a_file_that_holds_a_path_is_not_followed(read, tmp_path):
    read(rss(), "other.rss")
    with pytest.raises(ValueError, match="no RSS or Atom feed"):
        read(str(tmp_path / "other.rss"))


def test_the_command_reads_a_feed(tmp_path, capsys):
    (path := tmp_path / "news.php").write_text(rss(), "utf-8")
    assert not main(["cluster", str(path), "--format", "rss", "--json"])
    [article] = json.loads(capsys.readouterr().out)[0]["documents"]
    assert article["date"].startswith("2024-03-02T09:15:30")
    assert article["url"] == "https://courier.example/1?a=1&b=2"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_folder_gives_its_utf_16_feed_with_code_and_rows(tmp_path, encoding):
    body = "<pre>if a:\n  b()</pre><table><tr><th>A<th>B<th>C<tr><td>1<td><td>3</table>"
    feed = rss(f"<item><description><![CDATA[{body}]]></description></item>")
    (tmp_path / "a.xml").write_bytes(f"\ufeff\n{feed}".encode(encoding))
    [item] = read_documents(tmp_path)
    assert item.main_text == "if a:\n  b()\n\n| A | B | C |\n| 1 |  | 3 |"


def test_a_summary_of_a_feed_keeps_a_command_with_its_lead_in(tmp_path, capsys):
    body = "<p>To undo the last commit, run:</p><pre>git reset HEAD~1</pre>"
    feed = rss(f"<item><description><![CDATA[{body}]]></description></item>")
    (path := tmp_path / "a.xml").write_text(feed, "utf-8")
    main(["summarize", str(path)])
    expected = f"To undo the last commit, run: [{path}:1]\ngit reset HEAD~1\n"
    assert capsys.readouterr().out == expected
