import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import silhouette_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from sknlpsim import CognateNEVectorizer, NESMAffinity, StoryClusterer
from sknlpsim.datasets import load_news
from sknlpsim.model_selection import FullSplit, clustering_scorer

DOCUMENTS, STORIES = load_news().data[:36], load_news().target[:36]
PIPELINE = make_pipeline(
    CognateNEVectorizer(),
    NESMAffinity(output="distance"),
    AgglomerativeClustering(metric="precomputed", linkage="average"),
)


def search(name, counts, **options):
    grid = {
        "cognatenevectorizer__threshold": [0.75, 1.0],
        "agglomerativeclustering__n_clusters": counts,
    }
    return GridSearchCV(
        PIPELINE, grid, cv=FullSplit(), scoring=clustering_scorer(name), **options
    )


@pytest.mark.parametrize("name", ["f_measure", "adjusted_rand", "bcubed", "silhouette"])
@pytest.mark.slow
def test_search_finds_the_number_of_stories(name):
    y = None if name == "silhouette" else STORIES
    best = search(name, [1, 3, 6, 12]).fit(DOCUMENTS, y).best_params_
    assert best["agglomerativeclustering__n_clusters"] == 6


def test_parallel_search_on_real_news(corpus):
    records = corpus("news/news_es_en.jsonl.gz")
    result = search("f_measure", [2, 6, 15], n_jobs=2).fit(
        records, [r["event"] for r in records]
    )
    assert result.best_params_["agglomerativeclustering__n_clusters"] == 6


def test_the_given_rows_are_scored_and_the_estimator_is_left_alone():
    fitted = AgglomerativeClustering(2).fit([[0], [9], [1], [8]])
    before = fitted.labels_.tolist()
    assert clustering_scorer()(fitted, [[0], [1], [8], [9]], [0, 0, 1, 1]) == 1
    assert fitted.labels_.tolist() == before


def test_silhouette_of_a_lone_clusterer():
    X = np.array([[0], [1], [8], [10]])
    score = clustering_scorer("silhouette")(AgglomerativeClustering(2), X)
    assert score == pytest.approx(silhouette_score(X, [0, 0, 1, 1]))


def test_silhouette_chooses_a_story_count_from_raw_documents():
    scorer = clustering_scorer("silhouette")
    assert (
        max([3, 6, 12], key=lambda k: scorer(StoryClusterer(n_clusters=k), DOCUMENTS))
        == 6
    )


def test_a_score_that_needs_labels_says_so():
    with pytest.raises(ValueError, match="needs labels"):
        clustering_scorer("bcubed")(PIPELINE, DOCUMENTS)


def test_a_clusterer_may_bring_its_own_distances():
    class ByFives(AgglomerativeClustering):
        def pairwise_distances(self, X):
            return np.not_equal.outer(np.ravel(X) // 5, np.ravel(X) // 5) * 1.0

    assert clustering_scorer("silhouette")(ByFives(2), [[0], [1], [8], [9]]) == 1
