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
    # Somali has no list of words, so only these documents count.
    documents = [{"text": text, "lang": "so"} for text in texts]
    weights = vectorizer.fit_transform(documents).toarray()
    order = np.argsort(vectorizer.get_feature_names_out())
    np.testing.assert_allclose(weights[:, order], expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("lang", "text", "common", "rare"),
    [
        ("en", "the earthquake in the city", " in ", "uake"),
        ("es", "el terremoto de la ciudad", " de ", "emot"),
        ("no", "jordskjelv i byen og dalen", " og ", "elv "),
    ],
)
def test_one_text_is_enough_to_know_what_is_common(lang, text, common, rare):
    vectorizer = SkeletonNgramVectorizer().fit([{"text": text, "lang": lang}])
    idf = dict(zip(vectorizer.get_feature_names_out(), vectorizer.idf_, strict=True))
    assert idf[common] < 0.7 * idf[rare]


def test_ordinary_text_gives_way_to_the_documents():
    def rarity(n_documents):
        texts = [{"text": "the earthquake in the city", "lang": "en"}] * n_documents
        vectorizer = SkeletonNgramVectorizer().fit(texts)
        return vectorizer.idf_[vectorizer.get_feature_names_out() == "uake"][0]

    assert rarity(1) > rarity(100) > 2 * rarity(3000)


@pytest.mark.parametrize(
    "date",
    ["March 11, 2024", "Monday, 11 Mar. 2024", "11 de marzo de 2024", "2024-03-11"],
)
def test_a_date_gives_no_ngrams(date):
    X = SkeletonNgramVectorizer().fit_transform([f"Rates {date}", "Rates"]).toarray()
    assert X[0].tolist() == X[1].tolist()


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
