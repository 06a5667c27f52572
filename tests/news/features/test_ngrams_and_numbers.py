import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from sknlpsim import NumberVectorizer, SkeletonNgramVectorizer
from sknlpsim.datasets import load_news
from tests.contract import contract

DOCUMENTS = load_news().data[:8]
TestNgramContract = contract(
    SkeletonNgramVectorizer(), DOCUMENTS, grid={"ngram_size": [3, 4]}
)
TestNumberContract = contract(NumberVectorizer(), DOCUMENTS, grid={"verbose": [0]})


@pytest.mark.parametrize("size", [1, 4, 8])
def test_ngram_weights_equal_scikit_learn_counts_under_the_formula(size):
    texts = ["banana bandana", "a banana", "bread and banter"]  # Already skeletons.
    peer = CountVectorizer(analyzer="char", ngram_range=(size, size))
    counts = peer.fit_transform(f" {text} " for text in texts).toarray()
    frequencies = (counts > 0).sum(axis=0)
    idf = np.log(1 + (3 - frequencies + 0.5) / (frequencies + 0.5))
    expected = (counts > 0) * (1 + np.log(np.maximum(counts, 1))) * np.sqrt(idf)
    vectorizer = SkeletonNgramVectorizer(ngram_size=size)
    weights = vectorizer.fit_transform(texts).toarray()
    order = np.argsort(vectorizer.get_feature_names_out())
    np.testing.assert_allclose(weights[:, order], expected, rtol=1e-6)


def test_only_the_lead_is_read():
    vectorizer = SkeletonNgramVectorizer(max_characters=3).fit(["\ufeff\r\n  Ada left"])
    assert sorted(vectorizer.get_feature_names_out()) == [" ada", "ada "]


def test_unseen_ngrams_and_empty_texts_give_empty_rows():
    assert SkeletonNgramVectorizer().fit(["banana"]).transform(["zebu", ""]).nnz == 0


def test_numbers_agree_across_scripts_and_separators():
    weights = (
        NumberVectorizer()
        .fit_transform(["1,250 at 07", "1.250 ７", "١ ٢٥٠ ٧"])
        .toarray()
    )
    assert weights.shape == (3, 3)
    assert (weights == weights[0]).all()


@pytest.mark.parametrize("parameters", [{"ngram_size": 9}, {"max_characters": 0}])
def test_a_wrong_parameter_is_named(parameters):
    with pytest.raises(ValueError, match=next(iter(parameters))):
        SkeletonNgramVectorizer(**parameters).fit(["text"])
