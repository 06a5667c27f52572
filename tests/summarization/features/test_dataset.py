import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

from sknlpsim.datasets import load_opinions
from sknlpsim.metrics import rouge
from sknlpsim.summarization import Topic, sentence_dataset


def texts(*documents, **keywords):
    return [s.text for s in sentence_dataset([Topic(documents, **keywords)])[0]]


def test_sentences_point_at_their_shared_topic():
    topics = [Topic(["One here. Two here.", "Three."]), Topic([]), Topic(["Four."])]
    X, y, groups = sentence_dataset(topics)
    assert y is None
    assert groups.tolist() == [0, 0, 0, 2]
    assert all(s.topic is topics[group] for s, group in zip(X, groups, strict=True))
    assert [(s.document, s.start, s.end) for s in X[1:3]] == [(0, 10, 19), (1, 0, 6)]


@pytest.mark.parametrize(("target", "measure"), [("rouge", "recall"), ("rouge_f", "f")])
def test_rouge_target_equals_the_metric_sentence_by_sentence(target, measure):
    sentences = ["the fan is loud and the fan is hot", "it has a loud fan", "fan", "no"]
    references = ["the fan is loud", "a fan that is very loud and the fan is old"]
    _, y, _ = sentence_dataset([Topic(sentences)], [references], target=target)
    options = {"measure": measure, "mode": "perl"}
    expected = [
        np.mean([rouge(references, text, variant=v, **options) for v in ("2", "su4")])
        for text in sentences
    ]
    assert_allclose(y, expected)


def test_density_is_rouge_for_the_length_standardised_within_the_topic():
    topics = [Topic(["The fan is loud.", "The fan is hot and old.", "No."])] * 2
    references = ["The fan is loud.", "Nothing shared."]
    _, recall, _ = sentence_dataset(topics, references, target="rouge")
    _, y, _ = sentence_dataset(topics, references, max_words=20)
    density = recall[:3] / (np.array([4, 6, 1]) + 3)
    assert_allclose(y, [*(density - density.mean()) / density.std(), 0, 0, 0])


def test_n_jobs_does_not_matter():
    sample = load_opinions()
    one, two = (
        sentence_dataset(sample.topics, sample.references, n_jobs=n) for n in (1, 2)
    )
    assert repr(one) == repr(two)


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame])
def test_topics_may_be_a_table_with_missing_queries(table):
    rows = {"documents": [["One."], ["Two.", "Three."]], "query": ["why", None]}
    X, _, _ = sentence_dataset(table(rows))
    assert [s.topic.query for s in X] == ["why", "", ""]


def test_documents_may_be_an_iterator_or_a_table():
    topics = [Topic(iter(["One."])), Topic(pd.DataFrame({"text": ["Two."]}))] * 2
    assert [s.text for s in sentence_dataset(topics)[0]] == ["One.", "Two."] * 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("GREAT FOOD. SERVICE WAS SLOW.", ["GREAT FOOD.", "SERVICE WAS SLOW."]),
        ("Great food.Service was slow.", ["Great food.", "Service was slow."]),
        (
            "Das Essen kostet ca. 40 Euro. Der Service war langsam.",
            ["Das Essen kostet ca. 40 Euro.", "Der Service war langsam."],
        ),
        ("电池很耐用。屏幕太暗了。", ["电池很耐用。", "屏幕太暗了。"]),
        ("great food\r\nslow service\n* * *", ["great food", "slow service"]),
    ],
)
def test_sentences_are_found_as_people_type_them(text, expected):
    assert texts(text) == expected


def test_wrapped_lines_can_be_kept_together():
    assert texts("The fan\nis loud.", split_lines=False) == ["The fan\nis loud."]


def test_each_document_may_state_its_language():
    german = {"text": "Es kostet ca. 40 Euro.", "lang": "de"}
    assert texts(german, "It is loud.", lang="en") == [german["text"], "It is loud."]


def test_html_is_reduced_to_text_and_an_empty_page_is_named():
    with pytest.warns(UserWarning, match=r"topics\[0\].documents\[1\]"):
        found = texts("<p>It is <b>loud</b>.</p>", "<html></html>", "Use <p> here.")
    assert found == ["It is loud.", "Use <p> here."]


@pytest.mark.parametrize(
    ("topics", "references", "message"),
    [
        (Topic(["A."]), None, "Put a single topic in a list"),
        (["A text."], None, r"topics\[0\] is .* pass \[Topic\(texts\)\]"),
        ([{"documents": "A."}], None, r"topics\[0\]: documents is .* in a list"),
        ([{"documents": ["A.", None]}], None, r"topics\[0\]: documents\[1\] is None"),
        ([{"documents": [], "query": 3}], None, "query is 3"),
        ([Topic(["A."])], ["A.", "B."], "2 items for 1 topics"),
        ([Topic(["A."])], [[]], r"references\[0\] is empty"),
        ([Topic(["A."])], [["A.", None]], r"references\[0\]\[1\] is None"),
    ],
)
def test_bad_input_is_named(topics, references, message):
    with pytest.raises(ValueError, match=message):
        sentence_dataset(topics, references)
