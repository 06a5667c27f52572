"""The labelled sets on which metrics are measured, as train and test matrices."""

import csv
from collections import defaultdict
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from sklearn.datasets import load_iris, load_wine
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks import corpora

INTENTS = ["clinc150", "banking77"]
CLASSIFIED = [*INTENTS, "20newsgroups"]


class Split(NamedTuple):
    X_train: Any
    y_train: np.ndarray
    X_test: Any
    y_test: np.ndarray

    def mapped(self, transformer):
        """Fit `transformer` on the training rows and apply it to both parts."""
        X_train = transformer.fit_transform(self.X_train, self.y_train)
        return self._replace(X_train=X_train, X_test=transformer.transform(self.X_test))

    def first(self, rows_a_class):
        """Keep the first few training rows of each class."""
        members = (np.flatnonzero(self.y_train == c) for c in np.unique(self.y_train))
        kept = np.concatenate([rows[:rows_a_class] for rows in members])
        return self._replace(X_train=self.X_train[kept], y_train=self.y_train[kept])


@cache
def records(name):
    return corpora.read(f"metric/{name}.jsonl.gz")


def texts(name, *, unseen=False, n_classes=None):
    """Split a corpus; `unseen` tests on every fourth label and trains on the rest."""
    labels = sorted({record["label"] for record in records(name)})
    tested = labels[::4] if unseen else labels
    trained = sorted(set(labels) - set(tested)) if unseen else labels

    def part(split, labels):
        kept = set(labels[:n_classes])
        rows = [r for r in records(name) if r["split"] == split and r["label"] in kept]
        return (
            np.array([row["text"] for row in rows], dtype=object),
            np.array([row["label"] for row in rows]),
        )

    return Split(*part("train", trained), *part("test", tested))


def vectorizer_for(name):
    return TfidfVectorizer(sublinear_tf=True, min_df=2 if name == "20newsgroups" else 1)


def tfidf(name, **options):
    return texts(name, **options).mapped(vectorizer_for(name))


def routing_draws(split):
    """Five draws of ten training rows from each of three quarters of the classes."""
    for seed in range(5):
        rng = np.random.default_rng(seed)
        classes = rng.permutation(np.unique(split.y_train))
        members = (
            np.flatnonzero(split.y_train == c) for c in classes[len(classes) // 4 :]
        )
        kept = np.concatenate([rng.choice(rows, 10, replace=False) for rows in members])
        yield split._replace(X_train=split.X_train[kept], y_train=split.y_train[kept])


def lightly_edited(originals):
    """Drop one word of each text, drawn at random."""
    rng = np.random.default_rng(0)
    for words in map(str.split, originals):
        dropped = rng.integers(max(len(words), 1))
        yield " ".join(words[:dropped] + words[dropped + 1 :])


def held_out_sentences():
    """Ten draws of 200 training and 50 test clusters."""
    clusters = clusters_of("multi30k_en")
    for seed in range(10):
        order = np.random.default_rng(seed).permutation(len(clusters))
        drawn = [clusters[index] for index in order[:250]]
        yield split_clusters(drawn[:200], drawn[200:], min_df=1)


def held_out_groups():
    """Five folds of 16 training and 4 test groups: 100 posts each, of 130 words."""
    rng = np.random.default_rng(0)
    groups = [
        [" ".join(rng.permutation(post.split())[:130]) for post in posts[:100]]
        for posts in clusters_of("20newsgroups")
    ]
    for fold in range(5):
        trained = [group for index, group in enumerate(groups) if index % 5 != fold]
        yield split_clusters(trained, groups[fold::5], min_df=2)


def clusters_of(name):
    clusters = defaultdict(list)
    for record in records(name):
        clusters[record["label"]].append(record["text"])
    return [clusters[label] for label in sorted(clusters)]


def split_clusters(trained, tested, min_df):
    def part(clusters):
        labels = np.arange(len(clusters)).repeat([*map(len, clusters)])
        return [text for cluster in clusters for text in cluster], labels

    vectorizer = TfidfVectorizer(sublinear_tf=True, min_df=min_df)
    return Split(*part(trained), *part(tested)).mapped(vectorizer)


def tables():
    """Yield the name, rows and labels of each of the paper's public tables."""
    yield "wine", *load_wine(return_X_y=True)
    yield "iris", *load_iris(return_X_y=True)
    with open(corpora.ROOT / "metric" / "soybean_small.csv", newline="") as file:
        cells = np.array(list(csv.reader(file))[1:])
    yield "soybean", cells[:, :-1].astype(float), cells[:, -1]
