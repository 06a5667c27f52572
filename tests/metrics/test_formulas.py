import pytest

from sknlpsim.metrics import rouge


@pytest.mark.parametrize(("measure", "expected"), [("precision", 3 / 6), ("f", 3 / 7)])
def test_pooled_rouge_offers_the_summary_to_each_reference(measure, expected):
    # 2 + 1 hits, among 2 * 3 words offered and 3 + 5 wanted.
    references = ["a b x", "c v w y z"]
    found = rouge([references], ["a b c"], variant=1, measure=measure, mode="perl")
    assert found == pytest.approx(expected)
