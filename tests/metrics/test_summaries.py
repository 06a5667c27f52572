import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sknlpsim.metrics import nugget_f_score, rouge
from tests.strategies import any_text

VARIANTS = ["1", "2", "su4"]
MEASURES = {"precision": "P", "recall": "R", "f": "F"}


@pytest.mark.parametrize(
    ("variant", "precision", "recall"),
    [("1", 3 / 3, 3 / 4), ("2", 1 / 2, 1 / 3), ("SU4", 5 / 5, 5 / 9)],
)
def test_rouge_equals_counts_worked_by_hand(variant, precision, recall):
    found = [rouge("a b c d", "a b d", variant=variant, measure=m) for m in MEASURES]
    f_measure = 2 * precision * recall / (precision + recall)
    assert found == pytest.approx([precision, recall, f_measure])


def test_repeated_word_hits_only_as_often_as_the_reference_has_it():
    assert rouge("the cat", "the the the the", variant=1, measure="precision") == 1 / 4


def test_skip_bigrams_span_at_most_four_words():
    assert rouge("a b", "a x x x x b", variant="su4", measure="recall") == 1
    assert rouge("a b", "a x x x x x b", variant="su4", measure="recall") == 1 / 2


def test_references_are_averaged_but_pooled_in_perl_mode():
    options = {"variant": "1", "measure": "recall"}
    assert rouge(["a", "b c d"], "a", **options) == 1 / 2
    assert rouge(["a", "b c d"], "a", mode="perl", **options) == 1 / 4


@pytest.mark.parametrize("wrap", [list, np.array, pd.Series, iter])
def test_topics_are_averaged(wrap):
    assert rouge(wrap(["a b", "c d"]), wrap(["a b", "x y"])) == 0.5


def test_table_of_references_is_read_by_row():
    references = pd.DataFrame({"first": ["a b", "c d"], "second": ["a b", "x y"]})
    assert rouge(references, ["a b", "c d"]) == 0.75


def test_stems_follow_the_language():
    assert rouge("Häuser", "Haus", variant="1", lang="de") == 1
    assert rouge("Häuser", "Haus", variant="1", lang="de", stem=False) == 0


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(
    "text", ["Батарея держит долго", "Η μπαταρία είναι καλή", "电池耐用"]
)
def test_any_script_matches_itself_except_in_perl_mode(text, variant):
    assert rouge(text, text, variant=variant) == 1
    assert rouge(text, text, variant=variant, mode="perl") == 0


def test_chinese_is_compared_by_character():
    assert rouge("电池耐用", "电池很大", variant="1") == 1 / 2
    assert rouge("电池耐用", "电池很大", variant="2") == 1 / 3


@given(any_text, any_text, st.sampled_from(VARIANTS))
def test_f_is_symmetric_and_bounded(left, right, variant):
    assert (
        0
        <= rouge(left, right, variant=variant)
        == rouge(right, left, variant=variant)
        <= 1
    )


@pytest.mark.parametrize(
    ("setting", "stem"), [("no_stem", False), ("stem_porter", True)]
)
def test_perl_mode_equals_the_perl_program(corpus, setting, stem):
    cases = corpus("summaries/rouge_cases.jsonl")
    assert len(cases) == 44
    for case in cases:
        for variant in VARIANTS:
            for measure, key in MEASURES.items():
                found = rouge(
                    case["references"],
                    case["candidate"],
                    variant=variant,
                    measure=measure,
                    stem=stem,
                    mode="perl",
                )
                expected = case[setting][f"ROUGE-{variant.upper()}"][key]
                # The program rounds to five places, and then computes F.
                assert found == pytest.approx(expected, abs=2e-5), case["id"]


@pytest.mark.parametrize(
    ("y_true", "y_pred", "message"),
    [
        (["a"], ["a", "b"], "1 items for 2 topics"),
        (["a", None], ["a", "b"], r"y_true\[1\] is None"),
        (["a"], [None], r"y_pred\[0\] is None"),
        ("a", ["a"], "expected a list"),
        ([], [], "y_pred is empty"),
    ],
)
def test_bad_summaries_are_named(y_true, y_pred, message):
    with pytest.raises(ValueError, match=message):
        rouge(y_true, y_pred)


@pytest.mark.parametrize(
    ("n_characters", "beta", "expected"),
    [(200, 1, 2 * 0.75 / 1.75), (400, 1, 0.6), (400, 3, 3.75 / 5.25)],
)
def test_nugget_f_follows_its_formula(n_characters, beta, expected):
    summary = "x " * n_characters
    found = nugget_f_score([2, 1, 1], [True, True, False], summary=summary, beta=beta)
    assert found == pytest.approx(expected)


def test_no_matched_nugget_scores_zero():
    assert nugget_f_score([1, 1], [0, 0], summary="") == 0


@pytest.mark.parametrize(
    ("weights", "matched"), [([1], [1, 0]), ([0], [1]), ([-1, 2], [1, 1]), ([1], [2])]
)
def test_bad_nuggets_are_refused(weights, matched):
    with pytest.raises(ValueError, match=r"y_true|y_pred"):
        nugget_f_score(weights, matched, summary="A.")
