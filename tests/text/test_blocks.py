"""Code, tables and lists come through whole. All texts are model-written."""

import random
from html import escape

import pytest
from markdown_it import MarkdownIt

from sknlpsim import PassageSplitter
from sknlpsim.text import html_to_text

POST = "The kettle boils a litre in three minutes and the handle stays cool. " * 5
CONTAINERS = ["{}", "<html><body><div>{}</div></body></html>", "<main>{}</main>"]
RENDER = MarkdownIt().enable("table").render
HEAD = "<table><tr><th>Feature<th>Free<th>Pro"


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<pre><code>if a:\n    stop()\ngo()</code></pre>", "if a:\n    stop()\ngo()"),
        ("<pre>a:<br>  - b</pre>", "a:\n  - b"),
        ("<pre><span class=linenos>1</span>x &lt;b&gt;\n\n\ty</pre>", "x <b>\n\n\ty"),
        ("<div class=code-toolbar><pre>a\n b</pre></div>", "a\n b"),
        (
            f"{HEAD}<tr><td>SSO<td><td>Yes</table>",
            "| Feature | Free | Pro |\n| SSO |  | Yes |",
        ),
        (
            f"{HEAD}<tr><td>API<td colspan=2>Yes</table>",
            "| Feature | Free | Pro |\n| API | Yes | Yes |",
        ),
        (
            f"{HEAD}<tr><td>API<td><td><img alt=Yes></table>",
            "| Feature | Free | Pro |\n| API |  | Yes |",
        ),
        (
            "<table><tr><td rowspan=2>Tea<td>2<tr><td>3</table>",
            "| Tea | 2 |\n| Tea | 3 |",
        ),
        ("<p><del>100</del> 500 requests</p>", "500 requests"),
        ("<p>Now <s>9</s> 5 euros.</p>", "Now 5 euros."),
        ("<div role=tabpanel hidden><p>Use brew.</p></div>", "Use brew."),
        ("<div class=tab-pane style='display:none'><p>Use apt.</p></div>", "Use apt."),
        ("<p>Shown<i style='visibility:hidden'> not</i>.</p>", "Shown."),
        ("<ol start=3><li>Fill<li><p>Boil</p></ol>", "3. Fill\n\n4. Boil"),
    ],
)
def test_a_page_keeps_what_it_shows(container, html, text):
    found = html_to_text(container.format(f"<p>{POST}</p>{html}"))
    assert found == f"{POST.strip()}\n\n{text}"


def split(text, **parameters):
    return PassageSplitter(**parameters).split([text])


@pytest.mark.parametrize(
    "text",
    [
        "---\nkey: SECRET\n---\n# Café\n\nBoil it.",
        "+++\nkey = 'SECRET'\n+++\n# Café\n\nBoil it.",
        "# Café\n\n<!-- SECRET\n\nSECRET -->\n\nBoil it.",
        "# Café\n\nBoil it. <!-- SECRET -->\n",
        "# Café\n\n- [SECRET](#a)\n- [SECRET](#b)\n\nBoil it.",
        "Contents\nSECRET ..... 3\nSECRET ..... 9\n\n# Café\n\nBoil it.",
    ],
)
def test_what_is_no_prose_is_in_no_passage(text):
    [passage] = split(text)
    assert passage.text == text[passage.start : passage.end]
    assert passage.text.removeprefix("# Café\n\n") == "Boil it."
    assert passage.headings == ("Café",)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Boil the <!-- ask Ann --> vinegar.", ["Boil the", "vinegar."]),
        ("Boil <!-- todo --> it.\n\nRinse.", ["Boil", "it.\n\nRinse."]),
        ("- Boil it<!-- is this\n  safe? -->.\n- Rinse.", ["- Boil it", "- Rinse."]),
        ("> See [this](a)<!-- dead link --> too.", ["> See [this](a)", "too."]),
        ("## Lid <!-- omit in toc -->\n\nRinse it.", ["Rinse it."]),
        ("Write `<!-- a note -->` in it.", None),
        ("See [this](a)<!-- ignore --> too.", None),
    ],
)
def test_a_passage_ends_at_a_comment_even_inside_a_sentence(text, parts):
    assert [p.text for p in split(text, format="markdown")] == (parts or [text])


def test_a_list_of_prices_is_no_table_of_contents():
    menu = "Espresso ..... 2\nLatte ..... 3"
    assert split(menu)[0].text == menu


@pytest.mark.parametrize(
    "heading",
    [
        "Restore {#restore}",
        "Restore ¶",
        "[Restore](a.md)",
        "Restore [¶](#r)",
        "`Restore`",
    ],
)
@pytest.mark.parametrize("write", [str, RENDER])
def test_a_heading_is_its_words(heading, write):
    assert split(write(f"## {heading}\n\nCopy it."))[0].headings == ("Restore",)


@pytest.mark.parametrize(
    ("bold", "title"),
    [
        ("**Descaling**", ["Descaling"]),
        ("__Lid:__", ["Lid"]),
        ("**Never drop it.**", []),
    ],
)
@pytest.mark.parametrize("write", [str, RENDER])
def test_a_short_bold_paragraph_is_a_heading(bold, title, write):
    [passage] = split(write(f"## Care\n\n{bold}\n\nBoil vinegar in it."))
    assert passage.headings == ("Care", *title)


def generated_page(rng):
    """Give the Markdown, the HTML, and the code and rows that both hold."""

    def words(most):
        return " ".join(
            rng.choices(["Tea.", "é", "a<b", "x,", "hot"], k=rng.randint(1, most))
        )

    markdown, html, pieces = [], [], []
    for n in range(12):
        kind = rng.choice(["heading", "paragraph", "code", "table"])
        if kind == "code":
            lines = [
                f"{'  ' * rng.randrange(3)}{words(6)} {n}"
                for _ in range(rng.randint(1, 5))
            ]
            pieces.append(code := "\n".join(lines))
            markdown.append(f"```\n{code}\n```")
            html.append(f"<pre><code>{escape(code)}</code></pre>")
        elif kind == "table":
            rows = [[f"r{n}", rng.choice(["", words(8)]), words(3)] for _ in range(4)]
            pieces += (lines := [f"| {' | '.join(row)} |" for row in rows])
            markdown.append("\n".join([lines[0], "|-|-|-|", *lines[1:]]))
            cells = ("<td>".join(map(escape, row)) for row in rows)
            html.append(f"<table>{''.join(f'<tr><td>{c}' for c in cells)}</table>")
        else:
            text, tag = (words(3), "h2") if kind == "heading" else (words(40), "p")
            markdown.append("## " * (tag == "h2") + text)
            html.append(f"<{tag}>{escape(text)}</{tag}>")
    return "\n\n".join(markdown), rng.choice(CONTAINERS).format("".join(html)), pieces


@pytest.mark.parametrize("seed", range(60))
def test_code_and_rows_that_fit_are_intact(seed):
    rng = random.Random(seed)
    markdown, html, pieces = generated_page(rng)
    length, measure, longest = rng.choice(
        [
            ("words", lambda t: len(t.split()), rng.randint(8, 40)),
            ("characters", len, rng.randint(40, 150)),
        ]
    )
    limits = {"overlap": rng.choice([0, 5]), "min_length": rng.choice([0, 6])}
    for format, page, fence in (
        ("markdown", markdown, "```\n{}\n```"),
        ("html", html, "{}"),
    ):
        passages = split(
            page, max_length=longest, length=length, format=format, **limits
        )
        source = page if format == "markdown" else html_to_text(page)
        assert all(p.text == source[p.start : p.end] for p in passages)
        assert all(measure(p.text) <= longest for p in passages)
        for piece in pieces:
            if measure(piece if piece[0] == "|" else fence.format(piece)) <= longest:
                assert any(piece in passage.text for passage in passages)


@pytest.mark.slow
@pytest.mark.parametrize("container", CONTAINERS)
def test_a_book_has_the_same_headings_as_html(corpus, container):
    def paths(text, format):
        found = (passage.headings for passage in split(text, format=format))
        return [*dict.fromkeys(p for p in found if p and p[-1][0] != "|")]

    for chapter in corpus("raw/markdown.jsonl.gz"):
        page = container.format(RENDER(chapter["text"]))
        assert paths(page, "html") == paths(chapter["text"], "markdown")
