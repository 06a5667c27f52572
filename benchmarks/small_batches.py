"""Small batches drawn from four corpora, as a person's first try would be.

python -m benchmarks.small_batches [PART ...]
"""

from functools import cache, partial

import numpy as np
from sklearn.metrics.pairwise import cosine_similarity

from benchmarks.encoders import encoder
from benchmarks.measure import print_table, run_parts
from benchmarks.news_peers import (
    centred,
    characters,
    minilm,
    scores_by_cut,
    tree_of,
    words,
)
from benchmarks.news_sets import NewsSet, as_set, read_news, seven_sets, three_feeds
from sknlpsim import SourceUnion, StoryClusterer
from sknlpsim.datasets import make_news
from sknlpsim.metrics import bcubed

# So many stories, with up to so many articles each.
SHAPES = [
    *[(1, 2), (1, 6), (1, 100), (2, 1), (2, 2)],
    *[(2, 5), (2, 15), (4, 3), (5, 1), (15, 1)],
]
N_DRAWS, N_PAIRS = 6, 200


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
    """Choose some stories, and the rows of some articles of each."""
    rows = [
        rng.permutation(np.flatnonzero(news.stories == story))[:n_articles]
        for story in rng.choice(np.unique(news.stories), n_stories, replace=False)
    ]
    return rng.permutation(np.concatenate(rows))


def undated(news, rows):
    documents = [{**news.documents[row], "date": None} for row in rows]
    return NewsSet(documents, documents, news.stories[rows])


@cache
def draws():
    """List the source, the shape and the rows of every draw."""
    rng = np.random.default_rng(0)
    return [
        (name, shape, draw(news, *shape, rng))
        for name, news in sources().items()
        for shape in SHAPES * N_DRAWS
    ]


def batches():
    return [undated(sources()[name], rows) for name, _, rows in draws()]


def score(stories, labels):
    return bcubed(stories, labels).fscore


def ours(**parameters):
    model = StoryClusterer(**parameters)
    return [score(b.stories, model.fit_predict(b.documents)) for b in batches()]


def at_best_cut(cosines):
    """Score each draw's average-link tree at the one cut that is best over all."""
    scores = np.array(
        [
            scores_by_cut(tree_of(of_batch, "average link"), batch.stories, score)
            for of_batch, batch in zip(cosines, batches(), strict=True)
        ]
    )
    return scores[:, scores.mean(axis=0).argmax()]


def on_batch(peer):
    return at_best_cut(cosine_similarity(peer(batch)) for batch in batches())


def on_corpus(peer):
    """Let a peer learn its IDF and its means from the whole source of the draws."""
    whole = {
        name: centred(cosine_similarity(peer(news)), news)
        for name, news in sources().items()
    }
    return at_best_cut(whole[name][np.ix_(rows, rows)] for name, _, rows in draws())


def small():
    """Mean B-cubed F by source, and by shape: stories x articles."""
    with_bm25 = SourceUnion().set_params(names__weighting="bm25")
    scores = {
        "StoryClusterer": ours(),
        "StoryClusterer with the encoder": ours(encoder=encoder()),
        'StoryClusterer, names weighted by "bm25"': ours(vectorizer=with_bm25),
        # A batch's own IDF would discount just what its articles share.
        "Word counts": on_batch(partial(words, use_idf=False)),
        "Character counts": on_batch(partial(characters, use_idf=False)),
        "Character TF-IDF, fitted on the whole corpus": on_corpus(characters),
        "MiniLM": on_batch(minilm),
    }
    by_source = np.array([name for name, _, _ in draws()])
    by_shape = np.array(["{}×{}".format(*shape) for _, shape, _ in draws()])
    for groups in by_source, by_shape:
        columns = {group: groups == group for group in groups} | {"Mean": slice(None)}
        print_table(
            ["System", *columns],
            (
                (name, *(np.array(found)[own].mean() for own in columns.values()))
                for name, found in scores.items()
            ),
        )


def pairs():
    """The share of pairs of headlines, each fitted alone, that become one story.

    The pairs from different stories are hard ones: they have a word in common.
    """
    rng = np.random.default_rng(0)

    def rows():
        for name in "allsides", "headlines":
            news = sources()[name]
            titles = [{"text": d["title"], "lang": "en"} for d in news.documents]
            held = words(NewsSet(titles, titles, news.stories), token_pattern=r"\w{4,}")
            is_same = news.stories[:, None] == news.stories
            kinds = [
                rng.choice(np.argwhere(np.triu(is_of_kind, 1)), N_PAIRS, replace=False)
                for is_of_kind in (is_same, ~is_same & (cosine_similarity(held) > 0))
            ]
            yield (
                name,
                *(
                    np.mean([is_one_story(titles[a], titles[b]) for a, b in kind])
                    for kind in kinds
                ),
            )

    print_table(["Titles of", "Same story", "Different stories"], rows(), digits=2)


def is_one_story(*documents):
    return StoryClusterer().fit(documents).n_clusters_ == 1


def crowded():
    """B-cubed F of a set alone, and among generated articles."""
    sizes = [0, 500, 6000]
    others = [make_news(n, random_state=0).data if n else [] for n in sizes]

    def among(news, more):
        labels = StoryClusterer().fit_predict(news.documents + more)
        return score(news.stories, labels[: len(news.stories)])

    print_table(
        ["Set", "Alone", *(f"Among {n:,}" for n in sizes[1:])],
        (
            (name, *(among(seven_sets()[name], more) for more in others))
            for name in ["slavic", "semeval", "ntrex9", "ecb"]
        ),
    )


if __name__ == "__main__":
    run_parts(__doc__, [small, pairs, crowded])
