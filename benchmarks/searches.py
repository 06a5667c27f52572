"""What a search over a clusterer costs, and what it picks from a few labels.

python -m benchmarks.searches [PART ...]
"""

from tempfile import TemporaryDirectory

import numpy as np
from sklearn.base import clone
from sklearn.cluster import AgglomerativeClustering
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from benchmarks.measure import print_table, run_parts
from benchmarks.news_sets import seven_sets, three_feeds
from benchmarks.teaching import MODEL, clusters, score, seconds, single_articles
from sknlpsim import CognateNEVectorizer, NESMAffinity, StoryClusterer
from sknlpsim.model_selection import FullSplit, clustering_scorer

SCORERS = {n: clustering_scorer(n) for n in ("f_measure", "adjusted_rand", "bcubed")}
THRESHOLDS = np.linspace(0.05, 1, 20).round(2).tolist()


def search(estimator, grid, news, labels, refit="bcubed"):
    options = {"cv": FullSplit(), "scoring": SCORERS, "error_score": "raise"}
    return GridSearchCV(estimator, grid, refit=refit, **options).fit(
        news.documents, labels
    )


def cost():
    """The time of 20 candidates, three scores and the refit, in plain fits."""
    pipeline = make_pipeline(
        CognateNEVectorizer(),
        NESMAffinity(output="distance"),
        AgglomerativeClustering(metric="precomputed", linkage="average"),
    )
    searches = [
        (StoryClusterer(), {"threshold": THRESHOLDS}),
        (pipeline, {"agglomerativeclustering__n_clusters": range(10, 110, 5)}),
    ]

    def remembering(estimator, *arguments):
        with TemporaryDirectory() as folder:
            search(clone(estimator).set_params(memory=folder), *arguments)

    def rows():
        sets = {name: seven_sets()[name] for name in ("ecb", "ntrex9", "slavic")}
        for name, news in (sets | three_feeds()).items():
            cells = []
            for estimator, grid in searches:
                one = seconds(estimator.fit, news.documents)
                arguments = estimator, grid, news, news.stories
                cells += [
                    seconds(run, *arguments) / one for run in (search, remembering)
                ]
            yield name, *cells

    header = ["StoryClusterer", "With memory", "NESM Pipeline", "With memory"]
    print_table(["Set", *header], rows(), digits=1)


def partly():
    """B-cubed F on all articles, of what a search picks from a third of the labels.

    A cell gives the mean and the worst of five draws.
    """

    def picked(news):
        for rng in map(np.random.default_rng, range(5)):
            labels = single_articles(news, len(news.stories) // 3, rng)
            found = search(MODEL, {"threshold": THRESHOLDS}, news, labels, refit=False)
            best = [found.cv_results_[f"mean_test_{n}"].argmax() for n in SCORERS]
            yield [
                score(news.stories, clusters(news, threshold=THRESHOLDS[b]))
                for b in best
            ]

    def rows():
        for name, news in three_feeds().items():
            scores = np.array([*picked(news)]).T
            cells = (f"{own.mean():.3f} ({own.min():.3f})" for own in scores)
            yield name, score(news.stories, clusters(news)), *cells

    print_table(["Feed", "Default", *SCORERS], rows())


if __name__ == "__main__":
    run_parts(__doc__, [cost, partly])
