import pytest
from hypothesis import given
from hypothesis import strategies as st

from sknlpsim.text import sentence_spans
from tests.strategies import any_text


def sentences(text, lang="en", **options):
    return [text[start:end] for start, end in sentence_spans(text, lang, **options)]


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("Great food.Service was slow.", "en", ["Great food.", "Service was slow."]),
        ("GREAT FOOD. SLOW SERVICE!", "en", ["GREAT FOOD.", "SLOW SERVICE!"]),
        ("Es kostet ca. 40 Euro. Gut.", "de", ["Es kostet ca. 40 Euro.", "Gut."]),
        ("港口关闭。风很大！", "zh", ["港口关闭。", "风很大！"]),
        ("\ufeffTitle\r\n \r\nBody \ud800 text.", "en", ["Title", "Body \ud800 text."]),
        (" \n\n ", "en", []),
    ],
)
def test_sentences(text, lang, expected):
    assert sentences(text, lang) == expected


def test_a_line_end_closes_a_sentence_only_on_request():
    assert sentences("one two\r\nthree") == ["one two\r\nthree"]
    assert sentences("one two\r\nthree", split_lines=True) == ["one two", "three"]


@given(any_text, st.sampled_from(["en", "de", "zh", "und"]), st.booleans())
def test_spans_are_ordered_and_lose_only_white_space(text, lang, split_lines):
    spans = sentence_spans(text, lang, split_lines=split_lines)
    offsets = [offset for span in spans for offset in span]
    assert offsets == sorted(offsets)
    kept = "".join(text[start:end] for start, end in spans)
    assert "".join(kept.replace("\ufeff", "").split()) == "".join(
        text.replace("\ufeff", "").split()
    )
