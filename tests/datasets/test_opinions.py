from sknlpsim.datasets import load_opinions, load_reviews


def test_each_question_has_reviews_and_references():
    sample = load_opinions()
    assert [len(topic["documents"]) for topic in sample.topics] == [5] * 6
    assert [len(references) for references in sample.references] == [2] * 6
    assert all(set(topic) == {"query", "documents"} for topic in sample.topics)


def test_sample_says_who_wrote_it():
    assert "model-written" in load_opinions().DESCR
    assert "model-written" in load_reviews().DESCR


def test_reviews_have_a_product_and_a_rating():
    reviews = load_reviews().data
    assert len({review["text"] for review in reviews}) > 100
    assert {review["rating"] for review in reviews} == {1, 2, 3, 4, 5}
    assert all(review["product"] for review in reviews)
