"""Wrapping and markup do not change what a writer said."""

import textwrap

import pytest

from sknlpsim import OpinionSummarizer, Topic
from sknlpsim.summarization.topics._parsing import parse_documents
from sknlpsim.text import Document, sentence_spans
from sknlpsim.text._markdown import markdown_blocks

LONG = (
    "I have owned this kettle since the spring, and after all those months of use I "
    "would never say that the lid is good. My brother Tom and his flatmates in North "
    "London bought the same one, and theirs began to leak within a week."
)


def sentences(document):
    [found] = parse_documents(Topic([document], lang="en"), "X")
    return [sentence.trimmed for sentence in found]


@pytest.mark.parametrize("width", range(40, 101, 4))
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_wrapped_text_gives_whole_sentences(width, end):
    assert sentences(end.join(textwrap.wrap(LONG, width))) == sentences(LONG)


@pytest.mark.parametrize("case", [str, str.lower])
def test_a_sentence_that_goes_on_is_one(case):
    text = case("I would never say that\nthe battery is good.")
    assert sentences(text) == [text.replace("\n", " ")]


@pytest.mark.parametrize(
    "lines",
    [
        ["great battery", "poor screen", "light"],
        ["Great battery", "poor screen", "Light"],
        ["The battery is really very good for the price that I paid last May", "Dim"],
        ["Great kettle", "It boils fast."],
    ],
)
def test_one_remark_a_line_is_read_by_the_line(lines):
    assert len(sentences("\n".join(lines))) == len(lines)


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("well-\nknown", "well-known"),
        ("bat-\ntery", "battery"),
        ("news-\npaper", "newspaper"),
    ],
)
def test_a_hyphen_at_a_line_end(broken, whole):
    assert sentences(f"It is a {broken} thing.") == [f"It is a {whole} thing."]


def test_wrapping_real_reviews_leaves_their_summaries(corpus):
    def summaries(write):
        records = corpus("summaries/amazon.jsonl.gz")
        topics = [Topic([*map(write, record["documents"])]) for record in records]
        found = OpinionSummarizer(max_words=60).fit(topics).predict(topics)
        return ["".join(summary.split()) for summary in found]

    assert summaries(lambda text: textwrap.fill(text, 72)) == summaries(str)


def test_markdown_gives_the_writers_sentences():
    text = (
        "---\n# note\ntitle: Kettle\n---\n# My kettle\n\n"
        "![The kettle](img/kettle.jpg)\n\n"
        "The **lid** is [loose](lid.md).\n\n- Boils fast\n"
        "- Looks `good`\n\n```\nx = 1\n```\n"
    )
    found = sentences(Document(text, format="markdown"))
    assert found == ["The lid is loose.", "Boils fast", "Looks `good`"]


def headings(text):
    return [block.words for block in markdown_blocks(text) if block.level]


def test_the_true_headings_of_markdown():
    deep = "".join(f"{'  ' * level}- item\n" for level in range(10))
    assert headings(f"---\n# note\nkey: 1\n---\n# One\n\n{deep}\n# Two\n") == [
        "One",
        "Two",
    ]
    assert headings("- " * 2000 + "item\n\n# One") == ["One"]


@pytest.mark.parametrize(
    ("lang", "parts"),
    [
        ("de", ["Der Akku ist gut.", "5 Sterne von mir."]),
        ("de", ["Es kostet inkl. 19 Prozent ca. 40 Euro in der Hauptstr. 5 in Ulm."]),
        ("en", ["It fell in 1402.[b]", "It was rebuilt."]),
    ],
)
def test_where_a_sentence_ends(lang, parts):
    text = " ".join(parts)
    assert [text[a:b] for a, b in sentence_spans(text, lang)] == parts
