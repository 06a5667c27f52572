import re
from dataclasses import dataclass
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

from sknlpsim import PassageSplitter, TopicSegmenter
from sknlpsim.text import html_to_text
from tests.contract import contract
from tests.strategies import any_text

BEES = (
    "Bees gather nectar from flowers. The bees turn nectar into honey. "
    "Honey feeds bees in winter."
)
TRAINS = (
    "Trains leave the station hourly. Each station sells train tickets. "
    "Tickets cost less at night."
)
FENCE = "```python\n# A comment. Not a heading.\nhive = Hive()\n\nhive.open()\n```"
TABLE = "| Tea | Notes |\n|---|---|\n" + "| Assam | Strong. Takes milk. |\n" * 12

TestContract = contract(
    PassageSplitter(),
    [BEES, TRAINS, "# Tea\nIt is hot.", "<p>One.</p>"],
    grid={"max_length": [50, 99]},
)


def tokens(text):
    """Like a tokenizer's: with special tokens, and more than the sum of its parts."""
    return 2 + len(text) // 4 + text.count(" ") // 3


def split(text, **parameters):
    return PassageSplitter(**parameters).split([text])


def texts(text, **parameters):
    return [passage.text for passage in split(text, **parameters)]


@pytest.mark.parametrize("max_length", [20, 30, 200])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_heading_opens_its_passage(max_length, line_end):
    parts = [f"# Part one\n\n{BEES}", f"Part two\n========\n{TRAINS}"]
    parts = [part.replace("\n", line_end) for part in parts]
    assert texts("\ufeff" + (line_end * 2).join(parts), max_length=max_length) == parts


def test_a_heading_stays_with_the_start_of_a_block_that_fits_only_without_it():
    assert texts(f"# All about bees\n\n{BEES}", max_length=17)[0].endswith(".")


@pytest.mark.parametrize("length", ["words", "characters"])
def test_a_long_paragraph_is_cut_at_the_sentences_of_its_own_language(length):
    sentence = "Der Topf kostet ca. 40 Euro und hält lange."
    text = f"```\npip install the package for your kettle\n```\n\n{f'{sentence} ' * 9}"
    limit = {"words": 12, "characters": 60}[length]
    assert texts(text, max_length=limit, length=length)[1:] == [sentence] * 9


def test_each_passage_has_the_path_of_its_headings():
    text = (
        "---\ntitle: Farm\n---\nHello.\n\n# Farm\n## Bees\n"
        f"{BEES}\n\n{BEES}\n### Hives\nDry.\n## Hens\nEggs."
    )
    assert [p.headings for p in split(text, max_length=25)] == [
        (),
        ("Farm", "Bees"),
        ("Farm", "Bees"),
        ("Farm", "Bees", "Hives"),
        ("Farm", "Hens"),
    ]


@pytest.mark.parametrize("overlap", [0, 10])
@pytest.mark.parametrize("max_length", range(16, 40, 4))
def test_a_fence_that_fits_is_whole_and_its_comment_is_no_heading(max_length, overlap):
    passages = split(
        f"{BEES}\n\n{FENCE}\n\n{TRAINS}", max_length=max_length, overlap=overlap
    )
    assert any(FENCE in passage.text for passage in passages)
    assert not any(passage.headings for passage in passages)


@pytest.mark.parametrize(
    "text",
    [TABLE, "- Assam is strong. It takes milk.\n" * 12, "~~~\n" + "x = 1. + y\n" * 40],
    ids=["table", "list", "unclosed fence"],
)
def test_a_long_block_is_cut_between_its_lines(text):
    passages = texts(text, max_length=25)
    assert len(passages) > 2
    assert "\n".join(passages) == text.strip()


def test_a_page_gives_its_main_text_under_its_headings():
    page = (
        "<html><script>track()</script><nav>Home</nav>"
        f"<h1>Farm</h1><p>{BEES}</p><h2>Trains</h2><p>{TRAINS}</p>"
    )
    passages = split(page)
    assert [p.text for p in passages] == [f"Farm\n\n{BEES}", f"Trains\n\n{TRAINS}"]
    assert [p.headings for p in passages] == [("Farm",), ("Farm", "Trains")]
    assert [html_to_text(page)[p.start : p.end] for p in passages] == texts(page)


def test_the_format_can_be_named_and_a_readme_is_no_page():
    readme = f'<p align="center">Logo</p>\n\n# Bees\n\n{BEES}'
    assert [p.headings for p in split(readme)] == [(), ("Bees",)]
    assert texts(readme, format="text") == [readme]


def test_structure_comes_first_and_cohesion_second():
    assert texts(f"{BEES} {BEES} {TRAINS}", max_length=34) == [f"{BEES} {BEES}", TRAINS]
    first, rest = BEES.split(" ", 5)[:5], BEES.split(" ", 5)[5]
    text = f"{TRAINS} {' '.join(first)}\n\n{rest}"
    assert texts(text, max_length=25)[1] == rest


def test_a_wrapped_line_is_no_place_to_cut_and_a_title_is_not_stranded():
    wrapped = "\n".join(re.findall(r"\S.{50,64}(?= )|\S.+", f"{BEES} {TRAINS} {BEES}"))
    assert all(text.endswith(".") for text in texts(wrapped, max_length=20))
    assert texts(f"{BEES}\nOur trains\n{TRAINS}", max_length=20) == [
        BEES,
        f"Our trains\n{TRAINS}",
    ]


def test_what_fits_is_not_cut_and_the_rest_is_cut_evenly():
    assert len(texts(f"{BEES}\n\n{TRAINS}", max_length=31)) == 1
    assert [len(t.split()) for t in texts("Bees hum here. " * 11, max_length=30)] in (
        [15, 18],
        [18, 15],
    )


def test_overlap_is_whole_sentences_where_they_fit_and_else_words():
    text = " ".join(f"Hive number {n} is full." for n in range(12))
    for overlap, n_repeated in [(12, 10), (3, 3)]:
        passages = split(text, max_length=25, overlap=overlap)
        repeated = [text[b.start : a.end].split() for a, b in pairwise(passages)]
        assert {len(words) for words in repeated} == {n_repeated}
    second = split(f"{BEES}\n\n# Trains\n{TRAINS}", overlap=9)[1]
    assert second.text.startswith("# Trains")


@pytest.mark.parametrize(
    ("length", "low", "high"),
    [("words", 18, 22), ("characters", 90, 120), (tokens, 25, 40)],
)
def test_a_minimum_joins_short_sections(length, low, high):
    measure = {"words": lambda text: len(text.split()), "characters": len}.get(
        length, length
    )
    text = f"# A\nHi.\n\n{BEES}\n\n# B\nNo.\n\n" * 5
    sizes = [*map(measure, texts(text, min_length=low, max_length=high, length=length))]
    assert low <= min(sizes) <= max(sizes) <= high


@pytest.mark.parametrize("length", ["words", "characters", tokens])
def test_an_endless_word_is_cut(length):
    passages = texts("e\u0301x" * 3000, max_length=20, length=length)
    assert len(passages) > 1
    assert "".join(passages) == "e\u0301x" * 3000
    assert not any(text.startswith("\u0301") for text in passages)


def test_the_function_reads_each_character_a_few_times():
    for size in (20, 400):
        sizes, text = [], f"{BEES} {TRAINS}\n\n" * size
        split(
            text,
            overlap=20,
            length=lambda t, seen=sizes: seen.append(len(t)) or tokens(t),
        )
        assert sum(sizes) < 12 * len(text)


def test_documents_are_numbered_and_an_empty_one_gives_nothing():
    passages = PassageSplitter().split(["", BEES, " \n", TRAINS])
    assert [passage.document for passage in passages] == [1, 3]


def test_passages_feed_the_next_step():
    pipeline = make_pipeline(PassageSplitter(max_length=20), TfidfVectorizer())
    assert pipeline.fit_transform([f"{BEES}\n\n{TRAINS}"]).shape[0] == 2


def test_a_segmenters_limit_strands_no_heading():
    text = f"# Part one\n\n{BEES}\n\n# Part two\n\n{TRAINS}"
    [segments] = TopicSegmenter(n_segments=1, max_words=25).fit_transform([text])
    assert [segment.text for segment in segments] == texts(text)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"overlap": 200}, "overlap=200 leaves no room"),
        ({"min_length": 201}, "min_length=201 cannot fit"),
        ({"max_length": 2, "length": tokens}, "an empty text takes 2"),
        ({"length": str.split}, "expected a number"),
        ({"length": "tokens"}, "length"),
        ({"format": "pdf"}, "format"),
        ({"max_length": 1, "length": lambda t: 2 * len(t)}, r"X\[0\]: 'B' alone"),
    ],
)
def test_impossible_limits_are_refused(parameters, message):
    with pytest.raises(ValueError, match=message):
        split(BEES, **parameters)


@settings(max_examples=300)
@given(
    st.lists(
        any_text | st.sampled_from(["\n# ", "\n```\n", "\n- ", TABLE[:60], BEES]),
        max_size=6,
    ).map("".join),
    st.sampled_from(
        [
            ("words", lambda text: len(text.split())),
            ("characters", len),
            (tokens, tokens),
        ]
    ),
    st.sampled_from(["text", "markdown"]),
    st.integers(4, 40),
    st.floats(0, 1),
    st.floats(0, 0.99),
)
def test_any_text_keeps_limit_coverage_and_offsets(
    text, unit, format, longest, low, share
):
    length, measure = unit
    overlap = int(share * (longest - 2))
    passages = split(
        text,
        max_length=longest,
        min_length=int(low * longest),
        overlap=overlap,
        length=length,
        format=format,
    )
    assert all(
        p.text == text[p.start : p.end] == p.text.rstrip() != "" for p in passages
    )
    assert all(measure(passage.text) <= longest for passage in passages)
    covered = {at for passage in passages for at in range(passage.start, passage.end)}
    assert all(
        c.isspace() or i in covered or (i, c) == (0, "\ufeff")
        for i, c in enumerate(text)
    )
    for before, after in pairwise(passages):
        assert before.start < after.start
        assert before.end < after.end
        assert measure(text[after.start : before.end]) - measure("") <= overlap


FENCED = "```python\nx = 1 + 2\ny = 3\n```"
TABLE = "| Bee | Job |\n|---|---|\n" + "\n".join(f"| b{n} | j{n} |" for n in range(12))


@pytest.mark.parametrize("block", [FENCED, FENCED.replace("`", "~"), TABLE[:35]])
@pytest.mark.parametrize("overlap", [1, 3, 6])
def test_overlap_never_starts_inside_a_block(block, overlap):
    text = f"# Bees\n\n{block}\n\nThis sentence comes after the block."
    size = len(block.split()) + 2
    passages = PassageSplitter(max_length=size, overlap=overlap).transform([text])
    assert passages.tolist() == text.rsplit("\n\n", 1)


def test_overlap_repeats_a_whole_block_or_what_follows_it():
    text = f"Bees hum all day.\n\n{FENCED}\n\nSo it goes.\n\n{'Hum ' * 11}on."
    for overlap, repeated in [(6, "So it goes."), (13, FENCED)]:
        splitter = PassageSplitter(max_length=12 + overlap, overlap=overlap)
        assert splitter.transform([text])[-1].startswith(repeated)


@pytest.mark.parametrize("overlap", [0, 6])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_later_pieces_of_a_table_have_its_header(overlap, line_end):
    text = f"# Hive\n\n{TABLE}\n\n{'Hum ' * 20}on.".replace("\n", line_end)
    splitter = PassageSplitter(max_length=25, overlap=overlap)
    first, *rows, last = splitter.split([text])
    assert first.headings == last.headings == ("Hive",)
    assert {(p.headings, p.text[:3]) for p in rows} == {
        (("Hive", "| Bee | Job |"), "| b")
    }


def test_later_pieces_of_a_pages_table_have_its_header():
    rows = "".join(f"<tr><td>b{n}</td><td>j{n}</td></tr>" for n in range(12))
    table = f"<table><tr><th>Bee</th><th>Job</th></tr>{rows}</table>"
    page = f"<html><nav>Home</nav><div><p>{'Bees hum all day. ' * 20}</p>{table}</div>"
    assert PassageSplitter(max_length=25).split([page])[-1].headings == (
        "| Bee | Job |",
    )


@dataclass
class Page:
    page_content: str
    metadata: dict
    id: str | None = None


def test_documents_keep_their_type_and_metadata():
    pages = [Page(" ", {}), Page("# A\nHum.\n## B\nBuzz.", {"tags": ["x"]}, id="7")]
    found = PassageSplitter().split_documents(iter(pages))
    assert found == [
        Page("# A\nHum.", {"tags": ["x"], "start_index": 0, "headings": ["A"]}),
        Page("## B\nBuzz.", {"tags": ["x"], "start_index": 9, "headings": ["A", "B"]}),
    ]
    found[0].metadata["tags"].clear()
    assert pages[1].metadata == {"tags": ["x"]}


def test_langchains_own_documents_go_in_and_come_out():
    kind = pytest.importorskip("langchain_core.documents").Document
    found = PassageSplitter().split_documents([kind(" Hum.", metadata={"page": 1})])
    assert found == [
        kind("Hum.", metadata={"page": 1, "start_index": 1, "headings": []})
    ]


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        (["Hum."], r"documents\[0\] is 'Hum.'.*use split"),
        ([Page(None, {})], r"documents\[0\] is None"),
        (Page("Hum.", {}), "single document in a list"),
    ],
)
def test_what_is_no_list_of_documents_is_named(documents, message):
    with pytest.raises(ValueError, match=message):
        PassageSplitter().split_documents(documents)
