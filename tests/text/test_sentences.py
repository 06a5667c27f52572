import pytest
import sentencex
from hypothesis import given
from hypothesis import strategies as st

from sknlpsim.text import sentence_spans
from sknlpsim.text._masking import mask
from sknlpsim.text._tokens import count_words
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


# "¦" marks each cut.
@pytest.mark.parametrize(
    "marked",
    [
        'The 13" model is light. ¦The keys are firm. ¦The 16" model is heavy.',
        "The 13” model is light. ¦The keys are firm. ¦The 16” model is heavy.",
        "We stayed 'til noon. ¦The staff were kind. ¦The maids' trolley was there.",
        "It came late :( ¦The box was crushed. ¦The lamp works. ¦I am happy now :)",
        "It came late (a week. ¦The lamp works. ¦I am happy now :)",
        '"Great kettle. ¦It boils fast. ¦I love it."',
        "She said: “We will rebuild. ¦We will not give up.” ¦Then she left.",
        "(Really. ¦It does.) ¦Next one -- yes. ¦And -- this.",
        '"Is it good?" she asked. ¦Yes.',
        'They sang "Help! I need it" twice. ¦It works (see Reyes. 2011) well.',
        "Great blender! 😍 ¦The cord is too short.",
        "Great!👍🏽❤️ ¦Buy it. :) ¦Now.",
        "Okoro et al. [2011] measured the tides. ¦They found no trend.",
        "As shown [3] and in [4, 5] tides rise.[6][7] ¦They fall. ¦[Laughter] Yes.",
        "The drug lowers blood pressure.12 ¦It is safe.13,14 ¦Trials continue.",
        "It costs 4.50 Euros in version 2.0 Beta. ¦See Fig.3 for more.",
        "The dam was raised twice.¹ ¦It holds a lake.",
        "**Back up first.** ¦The installer wipes the disk. ¦*Really.*",
        "I don&#39;t like it.<br /><br />¦The lid is loose at <20 dollars.",
        "Good price<br><br>¦Loose lid",
        "Steps:\n\n¦1. Unplug it.\n¦2. Wait.",
        "Good.\n\n¦)\n\n¦Bad.",
    ],
)
def test_marks_that_mislead(marked):
    expected = [sentence.strip() for sentence in marked.split("¦")]
    assert sentences(marked.replace("¦", "")) == expected


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("de", "„Es geht. ¦Wir bleiben.“ ¦Dann ging er."),
        ("fr", "« Il pleut. ¦Nous restons. » ¦Puis il part."),
        ("zh", "他说：“不行。¦我们走。”¦然后离开了。"),
        ("ru", "«Порт закрыт. ¦Мы ждём.» ¦Потом он ушёл."),
        ("th", "วันนี้ท่าเรือปิดเพราะพายุ ¦เรือทุกลำต้องรออยู่ในอ่าว 3 วัน ¦พรุ่งนี้อากาศจะดีขึ้น ครับ"),
    ],
)
def test_other_languages(lang, marked):
    expected = [sentence.strip() for sentence in marked.split("¦")]
    assert sentences(marked.replace("¦", ""), lang) == expected


def test_a_word_broken_at_a_line_end_closes_no_sentence():
    text = "The har-\r\nbour was closed"
    assert sentences(text, split_lines=True) == [text]


@pytest.mark.parametrize("unit", ["so we went ", "港口因为风暴"])
def test_text_without_marks_is_cut_into_bounded_units(unit):
    units = sentences(unit * 170)
    assert "".join("".join(units).split()) == "".join(unit.split()) * 170
    assert all(10 <= count_words(text) <= 45 for text in units)


def test_unmarked_lines_are_cut_at_line_ends():
    line = "and then we talked about the harbour for a while"
    assert all(text.endswith("while") for text in sentences(f"{line}\n" * 30))


def test_the_splitter_never_sees_a_long_text_at_once(monkeypatch):
    split, sizes = sentencex.get_sentence_boundaries, []

    def watched(lang, text):
        sizes.append(len(text))
        return split(lang, text)

    monkeypatch.setattr(sentencex, "get_sentence_boundaries", watched)
    for sentence in ["今天港口因为风暴关闭了。", "Dr. Reyes met Mr. Birch at 3.5 km. "]:
        assert sentences(sentence * 2000) == [sentence.strip()] * 2000
    assert max(sizes) <= 2000
    assert sum(sizes) < 1.2 * 2000 * (12 + 35)


@given(any_text)
def test_masking_moves_no_character(text):
    assert len(mask(text, "de")) == len(text)
