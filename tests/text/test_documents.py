import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import py3langid
import pytest
from scipy import sparse
from sklearn.pipeline import make_pipeline

from sknlpsim import CognateNEVectorizer
from sknlpsim.text import Document, as_documents, detect_language

ENGLISH = "The harbour will stay closed until Monday because of the storm."


@pytest.mark.parametrize("tag", ["en", "EN", "en-GB", "en_US", " en ", "en_US.UTF-8"])
def test_language_tags_reduce_to_the_language(tag):
    assert as_documents([{"text": "", "lang": tag}])[0].lang == "en"


@pytest.mark.parametrize("missing", [None, float("nan"), pd.NA, ""])
def test_missing_language_is_detected(missing):
    assert as_documents([{"text": ENGLISH, "lang": missing}])[0].lang == "en"


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("Порт останется закрытым до понедельника из-за шторма.", "ru"),
        ("由于暴风雨，港口将关闭至星期一。", "zh"),
        (" " * 1000 + ENGLISH.upper(), "en"),
        ("The fan is loud. It looks green.", "en"),
        ("The fan is loud. It looks green. " * 20, "en"),
        (
            "Storm closes the harbour until Monday as the ferries wait\n"
            + "El puerto seguirá cerrado hasta el lunes por la tormenta. " * 8,
            "es",
        ),
        ("由于暴风雨，港口将关闭至星期一。" * 30, "zh"),
        ("12 345 ?!", "und"),
    ],
)
def test_detect_language(text, lang):
    assert detect_language(text) == lang


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames_bring_languages_and_entities(frame):
    columns = {
        "text": ["a", "b"],
        "lang": ["de", None],
        "entities": [[["Ada", "PER"]], None],
    }
    first, second = as_documents(frame(columns))
    assert (first.lang, first.entities, second.entities) == (
        "de",
        [("Ada", "PER")],
        None,
    )


def test_one_column_array_holds_documents():
    assert [d.text for d in as_documents(np.array([["a"], ["b"]]))] == ["a", "b"]


def test_sentence_lists_are_taken_only_where_allowed():
    assert as_documents([["A.", "B."]], allow_sentences=True)[0].sentences == [
        "A.",
        "B.",
    ]
    with pytest.raises(ValueError, match=r"X\[0\] is \['A.', 'B.'\]"):
        as_documents([["A.", "B."]])


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ("text", "Put a single document in a list"),
        ({"text": "a"}, "Put a single document in a list"),
        (None, "X is None"),
        (sparse.eye(2).tocsr(), "expected a list of documents"),
        (["a", None], r"X\[1\] is None.*Drop or fill"),
        (["a", b"b"], r"X\[1\] is b'b'.*Decode"),
        ([{"words": "a"}], r"X\[0\] has no \"text\".*words"),
        ([{"body": "a", "Content": "b"}], "'body' and 'Content' may both be the text"),
        ([{"text": 3}], r"X\[0\]\[\"text\"\] is 3"),
        ([{"text": "a", "lang": "English"}], r"X\[0\]\[\"lang\"\] is 'English'"),
        ([{"text": "a", "entities": ["Al"]}], r"X\[0\]\[\"entities\"\]\[0\] is 'Al'"),
        (pd.DataFrame({"words": ["a"]}), 'no "text" column'),
    ],
)
def test_bad_input_is_named(X, message):
    with pytest.raises(ValueError, match=message):
        as_documents(X)


def test_times_and_speakers_outlast_a_copy():
    known = {"sentences": ["Go."], "times": [[1, 2]], "speakers": iter(["Ann"])}
    copy = Document("Go.", **known).replace(id="7")
    assert (copy.times, copy.speakers) == ([(1.0, 2.0)], ["Ann"])


@pytest.mark.parametrize(
    ("known", "message"),
    [
        ({"sentences": None, "times": []}, "times .* needs sentences"),
        ({"times": []}, "times has 0 items for 1 sentences"),
        ({"times": [3]}, r"times\[0\] is 3"),
        ({"times": [(2, 1)]}, r"times\[0\] is \(2, 1\)"),
        ({"times": [(0, float("nan"))]}, r"times\[0\]"),
        ({"times": [("0:01", "0:02")]}, "in seconds"),
        ({"speakers": "A"}, "speakers is 'A'; expected a list"),
    ],
)
def test_times_and_speakers_must_fit_the_sentences(known, message):
    with pytest.raises(ValueError, match=message):
        Document("Go.", **{"sentences": ["Go."]} | known)


def test_a_pipeline_finds_its_cache_for_documents_that_it_has_read(tmp_path):
    documents = as_documents(
        ["<p>Merkel is in Oslo.</p>", "Dann kam Merkel nach Bonn."]
    )
    pipeline = make_pipeline(CognateNEVectorizer(), None, memory=str(tmp_path))
    pipeline.fit(documents).fit(documents)
    assert [d.lang for d in documents]
    pipeline.fit(documents)
    assert len([*tmp_path.rglob("output.pkl")]) == 1


@pytest.mark.parametrize("container", [list, pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize(
    ("row", "lang"),
    [
        ({"body": "Oslo", "language": "de-AT"}, "de"),
        ({"Text": "Oslo", "Language": "Spanish"}, "es"),
        ({"review_text": "Oslo", "LANG": "fr", "language": "de"}, "fr"),
        ({"text": "Oslo", "body": "other", "language": "Python"}, None),
    ],
)
def test_the_text_and_the_language_are_found_under_their_usual_names(
    container, row, lang
):
    [document] = as_documents(container([row]))
    assert (document.text, document.given_lang) == ("Oslo", lang)


@pytest.mark.parametrize(
    "text",
    [
        "He met Obama in Oslo.",
        "Volcano erupts near Reykjavik",
        "Storm nears Guadalajara",
        "Strike halts Lufthansa flights",
        "Floods hit Ljubljana",
        "Haaland scores twice",
        "Rio de Janeiro hosts summit",
        "Ursula von der Leyen visits Kyiv",
        "Obama nominates rural Catholic doctor",
        "Erdogan Meets Putin In Sochi",
    ],
)
def test_names_are_no_sign_of_a_language(text):
    assert Document(text).lang == "en"


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("Hij ontmoette Obama in Oslo.", "nl"),
        ("Vulkanutbrudd nær Reykjavik", "no"),
        ("Merkel besucht Oslo", "de"),
        ("Obama llega a Oslo", "es"),
        ("Muy bueno", "es"),
        ("Rio de Janeiro recebe turistas", "pt"),
    ],
)
def test_the_words_between_the_names_are(text, lang):
    assert Document(text).lang == lang


@pytest.mark.parametrize(
    "title",
    [
        *["Why Vec<Option> is slow", "a < b", "<dialog> explained", "<a> or <button>?"],
        *["Ask HN: is www.example.org down?", "https://example.org is for sale"],
        *["The <div> soup", "Box<B> and Map<K, V>", "x<y and y>z", "R&D <3", "<T>"],
    ],
)
def test_a_title_stays_as_written(title):
    assert Document("It is so.", title=title).headline == title


@pytest.mark.parametrize(
    "title",
    [
        *["<b>Storm</b> &amp; flood", "&lt;b&gt;Storm&lt;/b&gt; &amp;amp; flood"],
        *["<cite>Storm</cite> &<br>flood", "<![CDATA[Storm & flood]]>"],
        *['<img src="a.png"> Storm & <EM>flood</em>', "<p>Storm & <i>flood"],
    ],
)
def test_a_title_loses_its_markup(title):
    assert Document("It is so.", title=title).headline == "Storm & flood"


@pytest.mark.parametrize(
    "text",
    ["Why Vec<Option> is slow", "Press <Enter> twice", "Box<B> and Map<K, V>", "<T>"],
)
def test_an_untitled_text_keeps_a_lone_tag_in_its_headline(text):
    assert Document(f"{text}\nIt is so.").headline == text


@pytest.mark.parametrize(
    "text",
    ["A <kbd>`storm`</kbd>", "A &lt;q&gt;`storm`&lt;/q&gt;", "<x y=1>A `storm`<p>"],
)
def test_an_untitled_text_loses_its_markup(text):
    assert Document(text).headline == "A `storm`"


@pytest.mark.slow
def test_a_language_is_detected_without_room_for_a_temporary_file():
    pytest.importorskip("resource")
    script = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)); "
        "from sknlpsim.text import detect_language; "
        "print(detect_language('Der Hafen bleibt wegen des Sturms geschlossen.'))"
    )
    assert subprocess.check_output([sys.executable, "-Bc", script]).split() == [b"de"]


@pytest.mark.slow
def test_a_clear_text_has_the_language_that_py3langid_gives():
    texts = [
        "Luka ostaje zatvorena do ponedjeljka zbog oluje, a trajekti čekaju u zaljevu.",
        "Лука остаје затворена до понедељка због олује, а трајекти чекају у заливу.",
        "Satama pysyy suljettuna maanantaihin asti myrskyn vuoksi.",
        "يبقى الميناء مغلقا حتى يوم الاثنين بسبب العاصفة.",
    ]
    assert [*map(detect_language, texts)] == [py3langid.classify(t)[0] for t in texts]
