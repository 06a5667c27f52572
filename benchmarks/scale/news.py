"""The news estimators on generated corpora, and the join on real names."""

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import kneighbors_graph

from benchmarks.corpora import read
from benchmarks.scale import Case
from sknlpsim import (
    CognateNEVectorizer,
    CrossLingualAffinity,
    NESMAffinity,
    NumberVectorizer,
    SkeletonNgramVectorizer,
    SourceUnion,
    StoryClusterer,
)
from sknlpsim.datasets import make_news
from sknlpsim.news import cognate_pairs


def articles(count):
    return make_news(count, random_state=0).data


def entities(count):
    return CognateNEVectorizer().fit_transform(articles(count))


def real_names():
    lists = ["countries", "slavic", "wikidata_persons"]
    return sorted(
        {r["name"] for name in lists for r in read(f"news/names_{name}.jsonl.gz")}
    )


def many_names(count):
    """Real names first, then the first half of one joined to the second of another."""
    rng, real = np.random.default_rng(0), real_names()
    names = dict.fromkeys(real[i] for i in rng.permutation(len(real))[:count])
    while len(names) < count:
        first = rng.integers(len(real))
        # Neighbours in sorted order share a script.
        a, b = real[first], real[(first + rng.integers(1000)) % len(real)]
        names[a[: len(a) // 2] + b[len(b) // 2 :]] = None
    return list(names)


def chunked_cdist(names, threshold=0.8):
    """Scan the upper triangle only, which favours the peer."""
    pairs = []
    for start in range(0, len(names), 2000):
        scores = cdist(
            names[start : start + 2000],
            names[start:],
            scorer=Levenshtein.normalized_similarity,
            score_cutoff=threshold - 1e-6,
        )
        pairs.append(np.argwhere(np.triu(scores, k=1)) + start)
    return np.concatenate(pairs)


def tfidf(documents, **options):
    return TfidfVectorizer(**options).fit_transform(d["text"] for d in documents)


def word_graph(documents):
    return kneighbors_graph(tfidf(documents), 40, metric="cosine")


def vectorizer_case(vectorizer, peer_name="TfidfVectorizer", **options):
    return Case(
        name=type(vectorizer).__name__,
        unit="articles",
        size=100,
        make=articles,
        run=vectorizer.fit_transform,
        peer_name=peer_name,
        peer=lambda documents: tfidf(documents, **options),
    )


CASES = [
    Case(
        name="cognate_pairs",
        unit="names",
        size=5_000,
        make=many_names,
        run=lambda names: cognate_pairs(names, threshold=0.8),
        peer_name="chunked cdist",
        peer=chunked_cdist,
        peer_limit=5_000,
    ),
    vectorizer_case(CognateNEVectorizer()),
    vectorizer_case(
        SkeletonNgramVectorizer(),
        "TF-IDF of 4-grams",
        analyzer="char",
        ngram_range=(4, 4),
    ),
    vectorizer_case(NumberVectorizer()),
    vectorizer_case(SourceUnion()),
    *(
        Case(
            name=f"{type(affinity).__name__}, dense",
            unit="articles",
            size=100,
            make=entities,
            run=affinity.fit_transform,
            peer_name="(X @ X.T).toarray()",
            peer=lambda X: (X @ X.T).toarray(),
        )
        for affinity in (NESMAffinity(), CrossLingualAffinity())
    ),
    Case(
        name="NESMAffinity, graph",
        unit="articles",
        size=200,
        make=entities,
        run=NESMAffinity(n_neighbors=20).fit_transform,
        peer_name="kneighbors_graph",
        peer=lambda X: kneighbors_graph(X, 20, metric="cosine"),
    ),
    Case(
        name="StoryClusterer",
        unit="articles",
        size=1_000,
        make=articles,
        run=StoryClusterer().fit,
        peer_name="TF-IDF and kneighbors_graph",
        peer=word_graph,
        peer_limit=10_000,
    ),
]
