from sknlpsim.datasets import load_opinions


def test_each_question_has_reviews_and_references():
    sample = load_opinions()
    assert [len(topic["documents"]) for topic in sample.topics] == [5] * 6
    assert [len(references) for references in sample.references] == [2] * 6
    assert all(set(topic) == {"query", "documents"} for topic in sample.topics)


def test_sample_says_who_wrote_it():
    assert "model-written" in load_opinions().DESCR
