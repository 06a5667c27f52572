"""Small batches drawn from four corpora, as a person's first try would be."""

from functools import cache

import numpy as np

from benchmarks.news_sets import NewsSet, as_set, read_news, three_feeds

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
