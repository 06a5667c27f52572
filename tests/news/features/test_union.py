import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, normalize

from sknlpsim import CognateNEVectorizer, NESMAffinity, SourceUnion
from sknlpsim.datasets import load_news
from sknlpsim.news import EntityMatrix
from tests.contract import contract

DOCUMENTS = load_news().data[:12]
TestContract = contract(
    SourceUnion(), DOCUMENTS, grid={"weights__names": [0, 1], "names__threshold": [0.8]}
)


def test_row_products_are_the_weighted_cosines_of_the_sources():
    names = CognateNEVectorizer()
    embedding = make_pipeline(TfidfVectorizer(), TruncatedSVD(3, random_state=0))
    union = SourceUnion({"names": names, "own": embedding}, weights={"names": 2})
    X = union.fit_transform(DOCUMENTS)
    expected = 2 * cosine_similarity(
        names.fit_transform(DOCUMENTS)
    ) + cosine_similarity(
        embedding.fit_transform([document["text"] for document in DOCUMENTS])
    )
    np.testing.assert_allclose((X @ X.T).toarray(), expected, atol=1e-5)
    assert X.languages.tolist() == [document["lang"] for document in DOCUMENTS]
    assert union.get_feature_names_out()[-2] == "own__truncatedsvd2"


def test_unseen_features_keep_their_share_of_a_new_row():
    union = SourceUnion(
        {"names": CognateNEVectorizer(weighting="binary")}, weights={"names": 1}
    )
    union.fit(["Byron"])
    row = union.transform(["Byron, Keats, Shelley, Coleridge"]).toarray()
    np.testing.assert_allclose(row, [[1 / 2, np.sqrt(3) / 2]], rtol=1e-6)


def test_nested_parameters_reach_a_copy_of_the_source():
    names = CognateNEVectorizer()
    union = SourceUnion({"names": names}).set_params(names__unit="name")
    assert union.fit(DOCUMENTS).sources_["names"].unit == "name"
    assert names.unit == "token"


@pytest.mark.parametrize(
    "parameters",
    [{"sources": {}}, {"weights": {"name": 1}}, {"weights": {"names": -1}}],
)
def test_a_wrong_parameter_is_named(parameters):
    with pytest.raises(ValueError, match=next(iter(parameters))):
        SourceUnion(**parameters).fit(DOCUMENTS)


def test_sources_and_weights_are_listed_and_replaceable():
    listed = SourceUnion().get_params()
    assert (listed["names__threshold"], listed["weights__numbers"]) == (0.75, 0.07)
    union = SourceUnion().set_params(ngrams__min_df=2, ngrams=TfidfVectorizer())
    assert union.sources["ngrams"].min_df == 2


def test_categories_reach_nesm():
    names = CognateNEVectorizer(by_category=True, weighting="binary")
    direct, X = (
        v.fit_transform(DOCUMENTS) for v in (names, SourceUnion({"names": names}))
    )
    assert X.categories[:-1].tolist() == direct.categories.tolist()
    nesm = NESMAffinity(output="distance")
    np.testing.assert_allclose(nesm.fit_transform(X), nesm.fit_transform(direct))


@pytest.mark.parametrize("n_sources", [1, 2])
@pytest.mark.parametrize("kind", [sparse.csr_matrix, EntityMatrix])
def test_a_matrix_that_a_source_keeps_is_left_as_it_was(kind, n_sources):
    values = np.random.default_rng(0).integers(3, size=(600, 5)).astype(np.float32)
    kept, texts = kind(values), [{"text": "", "lang": "en"}] * 600
    source = FunctionTransformer(lambda X: kept)
    X = SourceUnion(dict.fromkeys("ab"[:n_sources], source)).fit_transform(texts)
    np.testing.assert_array_equal(kept.toarray(), values)
    expected = np.tile(normalize(values), n_sources)
    np.testing.assert_allclose(X.toarray()[:, :-1], expected, rtol=1e-6)
