"""Single measurements that are no growth curve."""

import numpy as np

from benchmarks.corpora import read
from benchmarks.measure import measure, print_table
from benchmarks.news_sets import as_set, read_news
from benchmarks.scale.news import articles, chunked_cdist, real_names
from sknlpsim import (
    CognateNEVectorizer,
    CrossLingualAffinity,
    OpinionSummarizer,
    SourceUnion,
    StoryClusterer,
    TopicSegmenter,
)
from sknlpsim.news import cognate_pairs

NEWS = ["es_en", "semeval_cross", "wikinews", "ntrex", "slavic", "ecb"]


def real_articles():
    return as_set([record for name in NEWS for record in read_news(name)]).documents


def join():
    """cognate_pairs on the real names at 0.8, beside chunked cdist, in one thread."""
    names = real_names()
    ours, peer = (
        measure(cognate_pairs, names, threshold=0.8),
        measure(chunked_cdist, names),
    )
    np.testing.assert_array_equal(ours.result, peer.result)
    row = (
        len(names),
        len(ours.result),
        ours.seconds,
        peer.seconds,
        peer.seconds / ours.seconds,
    )
    print_table(["Names", "Pairs", "Seconds", "cdist's seconds", "Speed-up"], [row], 2)


def recall():
    """The share of the exact 40-neighbour graph's edges that approximate=True finds."""

    def rows():
        for name, documents in [
            ("real", real_articles()),
            ("generated", articles(10_000)),
        ]:
            X = SourceUnion().fit_transform(documents)
            exact, found = (
                CrossLingualAffinity(n_neighbors=40, approximate=flag).fit_transform(X)
                for flag in (False, True)
            )
            edges = exact.tocoo()
            is_found = np.ravel(found[edges.row, edges.col]) > 0
            values = np.where(edges.row == edges.col, 0, edges.data)
            shares = (is_found[values > least].mean() for least in (0.6, 0.42, 0))
            yield f"{len(documents):,} {name}", *shares

    print_table(["Articles", "Similarity > 0.6", "> 0.42", "> 0"], rows())


def parallel():
    """One job against two, with the workers already started."""
    import spacy

    wiki = ["\n\n".join(r["sentences"]) for r in read("segmentation/wiki300.jsonl.gz")]
    real, generated = real_articles() * 8, articles(20_000)
    tagger = CognateNEVectorizer(extractor=spacy.load("xx_ent_wiki_sm"))
    # Runs of a few seconds are noisy, so they are repeated.
    cases = {
        "Names, generated articles": (CognateNEVectorizer(), generated, 3),
        "Names, real articles repeated": (CognateNEVectorizer(), real[:20_000], 3),
        "StoryClusterer, generated articles": (StoryClusterer(), generated, 1),
        "Names by spaCy": (tagger, real[:4000], 1),
        "TopicSegmenter": (TopicSegmenter(), wiki * 4, 1),
        "OpinionSummarizer": (
            OpinionSummarizer(),
            read("summaries/squality.jsonl.gz") * 2,
            1,
        ),
    }
    rows = ((name, *speed_up(*case)) for name, case in cases.items())
    print_table(["Job", "Samples", "Seconds", "With n_jobs=2", "Speed-up"], rows, 2)


def speed_up(estimator, X, n_rounds):
    job = getattr(estimator, "fit_transform", estimator.fit)

    def seconds(n_jobs, warming_step):
        estimator.set_params(n_jobs=n_jobs)
        job(X[::warming_step])
        return measure(job, X).seconds

    rounds = [
        (seconds(1, len(X) // 20), seconds(2, len(X) // 150)) for _ in range(n_rounds)
    ]
    one, two = np.median(rounds, axis=0)
    return len(X), one, two, one / two
