"""MetricLearner from what users have: a few classes, a few labels, or pairs."""

from functools import cache

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from benchmarks import corpora
from benchmarks.encoders import ENGLISH, encoder
from benchmarks.measure import print_table
from benchmarks.metric_learning_sets import CLASSIFIED, texts, vectorizer_for
from sknlpsim.metric_learning import MetricLearner, labels_from_pairs
from sknlpsim.metrics import r_precision

N_ROWS, N_DRAWS, N_PAIRS = 1500, 3, 3000
# How many rows are labelled, of how many classes, and how many of them wrongly.
FEW = {
    "2": (2, None, 0),
    "5": (5, None, 0),
    "20": (20, None, 0),
    "5 of one class": (5, 1, 0),
    "5 of two": (5, 2, 0),
    "20 of four": (20, 4, 0),
    "The same, 5 wrong": (20, 4, 5),
    "A third": (1 / 3, None, 0),
}


def first_rows(name):
    split = texts(name)
    return split._replace(
        X_train=split.X_train[:N_ROWS], y_train=split.y_train[:N_ROWS]
    )


@cache
def pools():
    """Give each set's name, features, rows and class numbers."""
    raw = {name: first_rows(name)[:2] for name in CLASSIFIED}
    news = corpora.read("news/news_ecb.jsonl.gz")
    raw["ecb"] = [r["text"] for r in news], [r["event"] for r in news]
    return [
        (name, source, features.fit_transform(X), np.unique(y, return_inverse=True)[1])
        for source in ("TF-IDF", "Encoder")
        for name, (X, y) in raw.items()
        for features in [
            vectorizer_for(name) if source == "TF-IDF" else encoder(ENGLISH)
        ]
    ]


def few_classes():
    """Label every other row of every fourth or tenth class; score the unlabelled rows.

    "Alone" fits on the labelled rows only. "Kept" is the default's share of its gain.
    """

    def row(X, y, step):
        is_taught, known = y % step == 0, np.full(len(y), np.nan)
        for label in np.unique(y[is_taught]):
            known[np.flatnonzero(y == label)[::2]] = label
        has_label = ~np.isnan(known)
        alone = MetricLearner().fit(X[has_label], y[has_label]).transform(X)
        maps = X, alone, MetricLearner().fit_transform(X, known)
        others, (plain, best, ours) = (
            [r_precision(y[rows], mapped[rows]) for mapped in maps]
            for rows in (~is_taught, is_taught & ~has_label)
        )
        kept = f"{(ours - plain) / (best - plain):.0%}" if best > plain else "no gain"
        return *others, plain, best, ours, kept

    methods = "cosine", "alone", "default"
    scores = [f"{of}, {by}" for of in ("Others", "Labelled") for by in methods]
    print_table(
        ["Set", "Features", "Every", *scores, "Kept"],
        (
            [name, source, step, *row(X, y, step)]
            for step in (4, 10)
            for name, source, X, y in pools()
        ),
    )


def few_labels():
    """The gain over plain cosine on the unlabelled rows: the mean and worst draw."""

    def cell(X, y, recipe):
        gains = []
        for seed in range(N_DRAWS):
            known = drawn_labels(y, *recipe, np.random.default_rng(seed))
            mapped, rows = MetricLearner().fit_transform(X, known), np.isnan(known)
            before, after = (r_precision(y[rows], Z[rows]) for Z in (X, mapped))
            gains.append(after - before)
        return f"{np.mean(gains):+.3f} / {min(gains):+.3f}"

    print_table(
        ["Set", "Features", *FEW],
        (
            [name, source, *(cell(X, y, recipe) for recipe in FEW.values())]
            for name, source, X, y in pools()
        ),
    )


def drawn_labels(y, n_labels, n_classes, n_wrong, random):
    """Label random rows; of given classes in turn, if there is a number of them."""
    rows = random.permutation(len(y))
    if n_classes:
        large = np.flatnonzero(np.bincount(y) >= 5)
        classes = random.choice(large, n_classes, replace=False)
        rows = np.transpose([rows[y[rows] == label][:5] for label in classes]).ravel()
    rows = rows[: round(n_labels * len(y)) if n_labels < 1 else n_labels]
    known = np.full(len(y), np.nan)
    known[rows] = y[rows]
    known[rows[:n_wrong]] = y[
        rows[1 : n_wrong + 1]
    ]  # The next row is of another class.
    return known


def pairs():
    """R-precision on the test rows, from random pairs among 1,500 training rows."""

    def scores(split, share_wrong, seed):
        drawn = drawn_pairs(split.y_train, share_wrong, np.random.default_rng(seed))
        links = coo_array((np.ones(len(drawn)), drawn.T), shape=(N_ROWS, N_ROWS))
        components = connected_components(links, directed=False)[1]
        for y in components, labels_from_pairs(drawn, N_ROWS), split.y_train:
            learner = MetricLearner().fit(split.X_train, y)
            yield r_precision(split.y_test, learner.transform(split.X_test))

    def rows():
        for name in CLASSIFIED:
            split = first_rows(name).mapped(vectorizer_for(name))
            plain = r_precision(split.y_test, split.X_test)
            for share in 0, 0.1:
                draws = [[*scores(split, share, seed)] for seed in range(N_DRAWS)]
                yield name, f"{share:.0%}", plain, *np.mean(draws, axis=0)

    methods = "TF-IDF cosine", "Connected components", "labels_from_pairs", "All labels"
    print_table(["Set", "Wrong pairs", *methods], rows())


def drawn_pairs(y, share_wrong, random):
    """Pair random rows with another of their class, and some with any row."""
    drawn = []
    while len(drawn) < N_PAIRS:
        row = random.integers(len(y))
        if (other := random.choice(np.flatnonzero(y == y[row]))) != row:
            drawn.append((row, other))
    drawn, n_wrong = np.array(drawn), round(share_wrong * N_PAIRS)
    drawn[:n_wrong] = random.integers(len(y), size=(n_wrong, 2))
    return drawn
