"""Small batches drawn from four corpora, as a person's first try would be.

python -m benchmarks.small_batches [PART ...]
"""

from collections import defaultdict
from functools import cache

import numpy as np
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_distances

from benchmarks.measure import print_table, run_parts
from benchmarks.news_sets import NewsSet, as_set, read_news, seven_sets, three_feeds
from sknlpsim import StoryClusterer
from sknlpsim.datasets import make_news
from sknlpsim.metrics import bcubed

# So many stories, with up to so many articles each.
SHAPES = [
    *[(1, 2), (1, 6), (1, 100), (2, 1), (2, 2)],
    *[(2, 5), (2, 15), (4, 3), (5, 1), (15, 1)],
]
N_DRAWS = 6


@cache
def sources():
    spaced = [r for r in read_news("ntrex") if r["lang"] not in ("zh", "ar")]
    return {
        "ecb": as_set(read_news("ecb")),
        "allsides": three_feeds()["allsides"],
        "headlines": three_feeds()["headlines"],
        "ntrex": as_set(spaced),
    }


def draw(news, n_stories, n_articles, rng):
    """Take some stories, and some articles of each, without their dates."""
    rows = np.concatenate(
        [
            rng.permutation(np.flatnonzero(news.stories == story))[:n_articles]
            for story in rng.choice(np.unique(news.stories), n_stories, replace=False)
        ]
    )
    rows = rng.permutation(rows)
    documents = [{**news.documents[row], "date": None} for row in rows]
    return NewsSet(documents, documents, news.stories[rows])


def batches(seed=0):
    """Yield the source, the shape and the articles of every draw."""
    rng = np.random.default_rng(seed)
    for name, news in sources().items():
        for shape in SHAPES * N_DRAWS:
            yield name, shape, draw(news, *shape, rng)


def ours(news):
    return StoryClusterer().fit_predict(news.documents)


def plain_recipe(news):
    """Words less stop words, no IDF, and average link down to a cosine of 0.12."""
    counts = CountVectorizer(stop_words="english").fit_transform(news.texts)
    return AgglomerativeClustering(
        None, metric="precomputed", linkage="average", distance_threshold=0.88
    ).fit_predict(cosine_distances(counts))


SYSTEMS = {"StoryClusterer": ours, "Plain recipe": plain_recipe}


def small():
    """Mean B-cubed F by source, and by shape: stories x articles."""
    scores = defaultdict(list)
    for source, shape, news in batches():
        for name, system in SYSTEMS.items():
            score = bcubed(news.stories, system(news)).fscore
            for column in source, "{}×{}".format(*shape), "Mean":
                scores[name, column].append(score)
    for columns in [*sources(), "Mean"], [f"{a}×{b}" for a, b in SHAPES]:
        print_table(
            ["System", *columns],
            ((s, *(np.mean(scores[s, c]) for c in columns)) for s in SYSTEMS),
        )


def crowded():
    """B-cubed F of a set alone, and among generated articles."""
    sizes = [0, 500, 6000]
    others = [make_news(n, random_state=0).data if n else [] for n in sizes]

    def score(news, more):
        labels = StoryClusterer().fit_predict(news.documents + more)
        return bcubed(news.stories, labels[: len(news.stories)]).fscore

    print_table(
        ["Set", "Alone", *(f"Among {n:,}" for n in sizes[1:])],
        (
            (name, *(score(seven_sets()[name], more) for more in others))
            for name in ["slavic", "semeval", "ntrex9", "ecb"]
        ),
    )


if __name__ == "__main__":
    run_parts(__doc__, [small, crowded])
