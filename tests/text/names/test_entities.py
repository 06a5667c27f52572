import os

import pytest

from sknlpsim import CognateNEVectorizer
from sknlpsim.text.names._ner import category_of, extract_entities
from sknlpsim.text.names._scan import scan_texts

SENTENCE = "On 3 May, Angela Merkel met the board of Siemens in Munich."


def found(text, lang="en", extractor=None):
    if extractor is None:
        scan = scan_texts([text], lang)
        return [(scan.spellings[index],) for index in scan.mentions["spelling"]]
    return extract_entities(text, extractor, "X[0]")


def test_default_extractor_guesses_categories_from_form_and_places():
    text = "The NATO chief met Ada Byron in New Zealand. Storms hit, and storms stay."
    expected = {"NATO": "ORG", "Ada Byron": "PER", "New Zealand": "LOC"}
    assert names_and_categories(None, {"text": text, "lang": "en"}) == expected


@pytest.mark.parametrize(
    ("text", "lang", "names"),
    [
        ("总统访问德国和伦敦，会见NASA代表", "zh", ["NASA", "德国", "伦敦"]),
        ("وصل الرئيس إلى ألمانيا", "ar", ["ألمانيا"]),
        ("L'Italie attend Jean-Luc", "fr", ["Italie", "Jean-Luc"]),
    ],
)
def test_default_extractor_in_other_languages(text, lang, names):
    assert [name for name, *_ in found(text, lang)] == names


@pytest.mark.parametrize(
    ("label", "category"),
    [
        ("PERSON", "PER"),
        ("B-per", "PER"),
        ("GPE", "LOC"),
        ("orgName", "ORG"),
        ("NORP", "MISC"),
        ("DATE", None),
        ("CARDINAL", None),
    ],
)
def test_common_label_sets_are_mapped(label, category):
    assert category_of(label) == category


def test_a_wrong_result_of_a_callable_names_the_row():
    with pytest.raises(ValueError, match=r"extractor\(X\[0\]\)\[0\] is 'Ada'"):
        found("Ada", extractor=str.split)


def test_a_long_text_reaches_a_transformers_pipeline_whole_and_in_windows():
    class Pipeline:
        task = "ner"

        def __call__(self, text, aggregation_strategy):
            assert len(text) <= 500
            start = text.find("Ada")
            return [{"start": start, "end": start + 3, "entity_group": "PER"}] * (
                start >= 0
            )

    assert found("It rained. " * 300 + "Ada left.", extractor=Pipeline()) == [
        ("Ada", "PER")
    ]


@pytest.mark.parametrize(
    ("text", "pieces", "names"),
    [
        ("昨天默克尔访问了北京。", ["默克尔", "北京"], ["默克尔", "北京"]),
        (
            "He met (Merkel) in Paris, l'OTAN.",
            ["Mer", "kel", " Paris", "OT"],
            ["Merkel", "Paris", "OTAN"],
        ),
        ("They were raining.", ["ing"], []),
    ],
)
def test_a_taggers_pieces_become_whole_words(text, pieces, names):
    class Pipeline:
        task = "ner"

        def __call__(self, text, aggregation_strategy):
            assert aggregation_strategy == "simple"
            return [
                {
                    "start": (i := text.rindex(p)),
                    "end": i + len(p),
                    "entity_group": "PER",
                }
                for p in pieces
            ]

    assert [name for name, _ in extract_entities(text, Pipeline(), "X")] == names


def names_and_categories(extractor, text):
    vectorizer = CognateNEVectorizer(extractor=extractor, unit="name").fit([text])
    return dict(zip(vectorizer.spellings_, vectorizer.categories_, strict=True))


def test_spacy_model():
    model = pytest.importorskip("xx_ent_wiki_sm")
    expected = {"Angela Merkel": "PER", "Siemens": "ORG", "Munich": "LOC"}
    assert names_and_categories(model.load(), SENTENCE).items() >= expected.items()


@pytest.mark.skipif(
    "SKNLPSIM_TEST_MODELS" not in os.environ, reason="downloads a model"
)
def test_transformers_model_reads_past_its_input_limit():
    from transformers import pipeline

    text = "It was a quiet day and nothing happened. " * 100 + SENTENCE
    expected = {"Angela Merkel": "PER", "Siemens": "ORG", "Munich": "LOC"}
    assert (
        names_and_categories(pipeline("ner", "dslim/bert-base-NER"), text) == expected
    )
