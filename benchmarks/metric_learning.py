"""MetricLearner beside TF-IDF cosine, LDA and NCA.

python -m benchmarks.metric_learning [PART ...]
"""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import rand_score
from sklearn.neighbors import NeighborhoodComponentsAnalysis
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from benchmarks.measure import in_fresh_process, measure, print_table, run_parts
from benchmarks.metric_learning_sets import (
    CLASSIFIED,
    held_out_groups,
    held_out_sentences,
    tables,
    texts,
    tfidf,
)
from benchmarks.scale.metric_learning import dense_rows, sparse_rows
from sknlpsim.metric_learning import MetricLearner, PosteriorEmbedding
from sknlpsim.metrics import eleven_point_precision, r_precision

# NCA is quadratic in the rows, so it trains on about this many.
NCA_ROWS = 2310
DENSE_METHODS = ["Euclid", "Cosine", "Published", "LDA", "NCA", "Default"]


def published():
    return MetricLearner(objective="distortion", shrinkage=0)


def nca():
    return NeighborhoodComponentsAnalysis(random_state=0)


def svd(n_components):
    return TruncatedSVD(n_components, random_state=0)


def score(split, transformer=None, *, metric="cosine", how=r_precision):
    if transformer is not None:
        split = split.mapped(transformer)
    return how(split.y_test, split.X_test, metric=metric)


def dense_scores(split, measures=(r_precision,)):
    """Give one row of DENSE_METHODS for each measure."""
    rows_a_class = NCA_ROWS // len(set(split.y_train))
    mapped = [
        (split, "euclidean"),
        (split, "cosine"),
        (split.mapped(published()), "euclidean"),
        (split.mapped(LinearDiscriminantAnalysis()), "cosine"),
        (split.first(rows_a_class).mapped(nca()), "cosine"),
        (split.mapped(MetricLearner()), "cosine"),
    ]
    return [
        [score(rows, metric=metric, how=how) for rows, metric in mapped]
        for how in measures
    ]


def text():
    """R-precision of the default, straight after TfidfVectorizer."""

    def rows():
        for name in CLASSIFIED:
            yield name, tfidf(name)
            yield f"{name}, unseen", tfidf(name, unseen=True)
        yield "multi30k_en, unseen", tfidf("multi30k_en")
        for name in CLASSIFIED:
            for n_classes in (2, 3):
                yield f"{name}, {n_classes} classes", tfidf(name, n_classes=n_classes)
        for name in CLASSIFIED:
            yield f"{name}, 5 classes, 5 unseen", tfidf(name, unseen=True, n_classes=5)

    print_table(
        ["Set", "TF-IDF cosine", "Default"],
        ([name, score(split), score(split, MetricLearner())] for name, split in rows()),
    )


def posterior():
    """R-precision straight after TfidfVectorizer, on known classes and on others."""

    def row(name, unseen):
        split = tfidf(name, unseen=unseen)
        models = None, MetricLearner(), PosteriorEmbedding()
        return name + ", unseen" * unseen, *(score(split, model) for model in models)

    rows = (row(name, unseen) for unseen in (False, True) for name in CLASSIFIED)
    print_table(["Set", "TF-IDF cosine", "MetricLearner", "PosteriorEmbedding"], rows)


def unseen():
    """The paper's protocol: R-precision on whole clusters held out of training."""

    def rows(name, splits, shares):
        scores = np.mean([[*by_share(split, shares)] for split in splits], axis=0)
        for share, row in zip(shares, scores, strict=True):
            yield name, f"{share:.1%}", *row

    def by_share(split, shares):
        # No SVD has more dimensions than there are rows.
        n_rows, n_words = split.X_train.shape
        sizes = [min(round(share * n_words), n_rows) for share in shares]
        full = split.mapped(svd(max(sizes)))
        for size in sizes:
            X_train, X_test = full.X_train[:, :size], full.X_test[:, :size]
            kept = full._replace(X_train=X_train, X_test=X_test)
            yield (
                score(kept, metric="euclidean"),
                score(kept, published(), metric="euclidean"),
                score(kept),
                score(kept, MetricLearner()),
            )

    print_table(
        ["Set", "Dimensions", "Euclid", "Published", "Cosine", "Default"],
        [
            *rows("multi30k_en", held_out_sentences(), [0.005, 0.05, 0.2, 0.5]),
            *rows("20newsgroups", held_out_groups(), [0.005, 0.05, 0.2]),
        ],
    )


def sentences():
    """The paper's first experiment: retrieving sentences that mean the same."""
    measures = {"R-precision": r_precision, "11-point": eleven_point_precision}

    def rows():
        for name in ["clinc150", "banking77"]:
            split = tfidf(name)
            learned = split.mapped(MetricLearner())
            compressed = dense_scores(split.mapped(svd(300)), measures.values())
            for (label, how), scores in zip(measures.items(), compressed, strict=True):
                plain, best = score(split, how=how), score(learned, how=how)
                yield name, label, plain, *scores, best

    header = ["Set", "Score", "TF-IDF cosine", *DENSE_METHODS, "Default, no SVD"]
    print_table(header, rows())


def newsgroups():
    """The paper's second experiment: R-precision over a range of compressions."""
    split = tfidf("20newsgroups")
    print_table(
        ["SVD dimensions", *DENSE_METHODS],
        ([n, *dense_scores(split.mapped(svd(n)))[0]] for n in (20, 50, 100, 300, 1000)),
    )
    plain, learned = score(split), score(split, MetricLearner())
    print(f"\nNo SVD: TF-IDF cosine {plain:.3f}, default {learned:.3f}")


def kmeans():
    """The paper's third experiment: mean Rand index of 100 random K-means starts."""
    methods = {
        "Euclid": FunctionTransformer,
        "Standardised": StandardScaler,
        "Published": published,
        "LDA": LinearDiscriminantAnalysis,
        "NCA": nca,
        "Default": MetricLearner,
    }
    print_table(
        ["Table", *methods],
        (
            [name, *(mean_rand(m().fit_transform(X, y), y) for m in methods.values())]
            for name, X, y in tables()
        ),
    )


def mean_rand(X, y, starts=100):
    models = (
        KMeans(len(set(y)), init="random", n_init=1, random_state=seed)
        for seed in range(starts)
    )
    return np.mean([rand_score(y, model.fit_predict(X)) for model in models])


def embeddings():
    """R-precision on all-MiniLM-L6-v2 embeddings of banking77."""
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    embed = FunctionTransformer(lambda rows: encoder.encode(list(rows)))
    split = texts("banking77").first(30).mapped(embed)
    print_table(
        ["Rows a class", *DENSE_METHODS],
        ([n, *dense_scores(split.first(n))[0]] for n in (6, 30)),
    )


def speed():
    """Time and peak memory of fit, each case in a process of its own."""
    rows = (in_fresh_process(time_case, name) for name in SPEED_CASES)
    header = ["Input", "Seconds", "MB", "Peer", "Peer's seconds", "Ratio"]
    print_table(header, rows, digits=2)


def time_case(name):
    make, peer_name, peer = SPEED_CASES[name]
    X, y = make()
    ours, theirs = measure(MetricLearner().fit, X, y), measure(peer, X, y)
    ratio = ours.seconds / theirs.seconds
    return name, ours.seconds, round(ours.megabytes), peer_name, theirs.seconds, ratio


SPEED_CASES = {
    "Dense, 1,000,000 x 300, 100 clusters": (
        lambda: dense_rows(1_000_000),
        "`X.T @ X`",
        lambda X, y: X.T @ X,
    ),
    "Sparse, 4,000 x 100,000, 20 clusters": (
        lambda: sparse_rows(4_000, 100_000, words_a_row=200),
        "TruncatedSVD(100)",
        lambda X, y: svd(100).fit(X),
    ),
    "multi30k_en, 20,000 x 7,816, 4,000 clusters": (
        lambda: tfidf("multi30k_en")[:2],
        "TruncatedSVD(1000)",
        lambda X, y: svd(1000).fit(X),
    ),
    "banking77 after SVD, 10,003 x 300, 77 clusters": (
        lambda: tfidf("banking77").mapped(svd(300))[:2],
        "LDA",
        lambda X, y: LinearDiscriminantAnalysis().fit(X, y),
    ),
}


if __name__ == "__main__":
    run_parts(
        __doc__,
        [text, posterior, unseen, sentences, newsgroups, kmeans, embeddings, speed],
    )
