"""MetricLearner and PosteriorEmbedding beside logistic regression, LDA and NCA.

python -m benchmarks.metric_learning [PART ...]
"""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import rand_score
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import NeighborhoodComponentsAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from benchmarks.encoders import ENGLISH, encoder
from benchmarks.measure import in_fresh_process, measure, print_table, run_parts
from benchmarks.metric_learning_few_labels import few_classes, few_labels, pairs
from benchmarks.metric_learning_routing import routing
from benchmarks.metric_learning_sets import (
    CLASSIFIED,
    INTENTS,
    held_out_groups,
    held_out_sentences,
    lightly_edited,
    tables,
    texts,
    tfidf,
    vectorizer_for,
)
from benchmarks.scale.metric_learning import dense_rows, sparse_rows
from sknlpsim.metric_learning import MetricLearner, PosteriorEmbedding
from sknlpsim.metrics import eleven_point_precision, r_precision

# NCA is quadratic in the rows, so it trains on about this many.
NCA_ROWS = 2310
LDA_SHRINKAGES = {"LDA": None, "LDA 0.5": 0.5, "LDA auto": "auto"}
DENSE_METHODS = ["Euclid", "Cosine", "Published", *LDA_SHRINKAGES, "NCA", "Default"]


def published():
    return MetricLearner(objective="distortion", shrinkage=0)


def lda(shrinkage=None):
    if shrinkage is None:
        return LinearDiscriminantAnalysis()
    # This solver does not centre its output, as ours and the default solver do.
    return make_pipeline(
        StandardScaler(with_std=False),
        LinearDiscriminantAnalysis(solver="eigen", shrinkage=shrinkage),
    )


def nca(n_components=None):
    return make_pipeline(
        StandardScaler(), NeighborhoodComponentsAnalysis(n_components, random_state=0)
    )


def probabilities(split, C=10):
    """Fit the logistic regression that stands beside us, and give its predict_proba."""
    model = LogisticRegression(C=C, max_iter=1000)
    return model.fit(split.X_train, split.y_train).predict_proba


def svd(n_components):
    return TruncatedSVD(n_components, random_state=0)


def score(split, transformer=None, *, metric="cosine", how=r_precision):
    if transformer is not None:
        split = split.mapped(transformer)
    return how(split.y_test, split.X_test, metric=metric)


def dense_scores(split, measures=(r_precision,)):
    """Give one row of DENSE_METHODS for each measure."""
    n_classes = len(set(split.y_train))
    sample = split.first(NCA_ROWS // n_classes)
    # NCA does far better when it starts from LDA, as it does with fewer axes than
    # classes. Plain LDA collapses on few rows, so a shrunk one is tried too.
    by_nca = [
        sample.mapped(nca(min(n_classes - 1, split.X_train.shape[1]))),
        sample.mapped(lda(0.5)).mapped(NeighborhoodComponentsAnalysis(random_state=0)),
    ]
    by_lda = [split.mapped(lda(shrinkage)) for shrinkage in LDA_SHRINKAGES.values()]
    by_paper, by_default = split.mapped(published()), split.mapped(MetricLearner())
    return [
        [
            score(split, metric="euclidean", how=how),
            score(split, how=how),
            score(by_paper, metric="euclidean", how=how),
            *(score(rows, how=how) for rows in by_lda),
            max(score(rows, how=how) for rows in by_nca),
            score(by_default, how=how),
        ]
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

    def scores(split):
        n_classes = len(set(split.y_train))
        # LDA needs dense rows. With few classes it has too few axes for a cosine, so it
        # is given the better of the two distances.
        reduced = split.mapped(svd(min(1000, *split.X_train.shape))).mapped(lda(0.5))
        by_lda = max(score(reduced), score(reduced, metric="euclidean"))
        by_logistic = "too many classes"
        if n_classes < 1000:
            test_rows = probabilities(split)(split.X_test)
            by_logistic = max(r_precision(split.y_test, test_rows**p) for p in (0.5, 1))
        return score(split), by_lda, by_logistic, score(split, MetricLearner())

    print_table(
        ["Set", "TF-IDF cosine", "SVD and LDA 0.5", "Logistic regression", "Default"],
        ([name, *scores(split)] for name, split in rows()),
    )


def posterior():
    """R-precision among known classes and among others, and finding an edited copy.

    For the last, 1,000 training texts lose a word each and query the training texts.
    The figure is the share whose original comes first.
    """

    def maps(split):
        predict = probabilities(split)
        return [
            lambda X: X,
            predict,
            lambda X: np.sqrt(predict(X)),
            probabilities(split, C=100),
            MetricLearner().fit(split.X_train, split.y_train).transform,
            PosteriorEmbedding().fit(split.X_train, split.y_train).transform,
        ]

    def retrieval(split, maps):
        return (r_precision(split.y_test, to(split.X_test)) for to in maps)

    def found_first(queries, originals):
        nearest = cosine_similarity(queries, originals).argmax(axis=1)
        return np.mean(nearest == np.arange(len(nearest)))

    def rows():
        for name in CLASSIFIED:
            vectorizer, raw = vectorizer_for(name), texts(name)
            known, others = raw.mapped(vectorizer), tfidf(name, unseen=True)
            fitted = maps(known)
            yield name, "Known classes", *retrieval(known, fitted)
            yield name, "Unseen classes", *retrieval(others, maps(others))
            edited = vectorizer.transform(lightly_edited(raw.X_train[:1000]))
            found = (found_first(to(edited), to(known.X_train)) for to in fitted)
            yield name, "Edited copy first", *found

    peers = ["TF-IDF cosine", "Logistic, C=10", "Its square root", "Logistic, C=100"]
    print_table(["Set", "Task", *peers, "MetricLearner", "PosteriorEmbedding"], rows())


def few_rows():
    """R-precision from six labelled rows a class, after an SVD to 300 dimensions."""

    def row(name):
        split = tfidf(name)
        [compressed] = dense_scores(split.mapped(svd(300)).first(6))
        return name, *compressed, score(split.first(6), MetricLearner())

    print_table(["Set", *DENSE_METHODS, "Default, no SVD"], map(row, CLASSIFIED))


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
                score(kept, lda(0.5)),
                score(kept, MetricLearner()),
            )

    print_table(
        ["Set", "Dimensions", "Euclid", "Published", "Cosine", "LDA 0.5", "Default"],
        [
            *rows("multi30k_en", held_out_sentences(), [0.005, 0.05, 0.2, 0.5]),
            *rows("20newsgroups", held_out_groups(), [0.005, 0.05, 0.2]),
        ],
    )


def sentences():
    """The paper's first experiment: retrieving sentences that mean the same."""
    measures = {"R-precision": r_precision, "11-point": eleven_point_precision}

    def rows():
        for name in INTENTS:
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
        "LDA": lda,
        "LDA 0.5": lambda: make_pipeline(StandardScaler(), lda(0.5)),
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
    """R-precision on banking77 under two sentence encoders."""
    encoders = {ENGLISH: encoder(ENGLISH), "The default": encoder()}

    def rows():
        for name, model in encoders.items():
            split = texts("banking77").first(30).mapped(model)
            for n in (6, 30):
                yield name, n, *dense_scores(split.first(n))[0]

    print_table(["Encoder", "Rows a class", *DENSE_METHODS], rows())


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


def a_tenth_labelled(X, y):
    return X, np.where(np.arange(len(y)) % 10, np.nan, y)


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
    "The same, a tenth labelled": (
        lambda: a_tenth_labelled(*sparse_rows(4_000, 100_000, words_a_row=200)),
        "TruncatedSVD(512)",
        lambda X, y: svd(512).fit(X),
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
    of_paper = [unseen, sentences, newsgroups, kmeans]
    with_all = [routing, text, posterior, few_rows, embeddings]
    run_parts(__doc__, [*with_all, few_classes, few_labels, pairs, *of_paper, speed])
