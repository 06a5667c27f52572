"""ROUGE of every system on five corpora, with bootstrap intervals."""

from functools import cache, cached_property, partial
from types import SimpleNamespace

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.svm import SVR
from tqdm import tqdm

from benchmarks import corpora
from benchmarks.measure import print_table
from benchmarks.summarization_baselines import PEER_SETTINGS, all_peers
from benchmarks.summarization_peers import oracle
from sknlpsim.metrics import rouge
from sknlpsim.summarization import (
    CLASSYScorer,
    LearnedCoverageScorer,
    OpinionSentenceRegressor,
    OpinionSummarizer,
    PolyUScorer,
    sentence_dataset,
)

BUDGETS = {
    "opinosis": 20,
    "opinosis_pooled": 20,
    "amazon": 50,
    "squality": 150,
    "qmsum": 60,
}
N_FOLDS = 5
N_RESAMPLES = 2000

ROUGE = RougeScorer(
    ["rouge1", "rouge2"],
    tokenizer=SimpleNamespace(tokenize=cache(DefaultTokenizer(True).tokenize)),
)


class Corpus:
    def __init__(self, name):
        self.topics = corpora.read(f"summaries/{name}.jsonl.gz")
        self.references = [topic["references"] for topic in self.topics]
        self.max_words = BUDGETS[name]
        groups = [topic["group"] for topic in self.topics]
        self.folds = np.unique(groups, return_inverse=True)[1] % N_FOLDS

    @cached_property
    def peer_summaries(self):
        """The summaries of all topics by each peer under each of its settings."""
        by_topic = [all_peers(topic, self.max_words) for topic in self.topics]
        return {key: [found[key] for found in by_topic] for key in by_topic[0]}

    @cached_property
    def peer_scores(self):
        return {key: self.rouge_2(found) for key, found in self.peer_summaries.items()}

    def rouge_2(self, summaries):
        return np.array(
            [
                100 * np.mean([ROUGE.score(r, summary)["rouge2"].fmeasure for r in own])
                for own, summary in zip(self.references, summaries, strict=True)
            ]
        )


load_corpus = cache(Corpus)


def peer(corpus, name):
    """A peer under the setting that is best over all five sets, as our defaults are."""
    return corpus.peer_summaries[name, *PEER_SETTINGS[name]]


def chosen_peer(corpus):
    """In each fold, the peer and setting that score best on the other folds."""
    summaries = np.array([*corpus.peer_summaries.values()], dtype=object)
    scores = np.array([*corpus.peer_scores.values()])
    best = [scores[:, corpus.folds != f].mean(axis=1).argmax() for f in range(N_FOLDS)]
    return [summaries[best[fold], topic] for topic, fold in enumerate(corpus.folds)]


def greedy_oracle(corpus):
    return [
        oracle(topic["documents"], topic["references"], corpus.max_words)
        for topic in corpus.topics
    ]


def untrained(corpus, **parameters):
    summarizer = OpinionSummarizer(max_words=corpus.max_words, **parameters)
    return summarizer.fit(corpus.topics).predict(corpus.topics)


def cross_validated(corpus, scorer, target, **parameters):
    """Equals cross_val_predict on the summarizer, but parses each topic less often."""
    X, y, groups = sentence_dataset(
        corpus.topics, corpus.references, target=target, max_words=corpus.max_words
    )
    summaries = np.empty(len(corpus.topics), dtype=object)
    for fold in range(N_FOLDS):
        train, test = corpus.folds[groups] != fold, np.flatnonzero(corpus.folds == fold)
        fitted = FrozenEstimator(clone(scorer).fit(X[train], y[train]))
        summarizer = OpinionSummarizer(
            scorer=fitted, max_words=corpus.max_words, **parameters
        )
        topics = [corpus.topics[index] for index in test]
        summaries[test] = summarizer.fit(topics).predict(topics)
    return summaries


def aueb(features, target):
    svr = OpinionSentenceRegressor(features=features, regressor=SVR(), max_samples=2000)
    return partial(cross_validated, scorer=svr, target=target, selection="threshold")


CENTROID = PolyUScorer(weights={"centroid": 1, "query": 1}, min_words=0, threshold=0)
SYSTEMS = {
    **{name: partial(peer, name=name) for name in PEER_SETTINGS},
    "chosen-peer": chosen_peer,
    "aueb08-recall": aueb("aueb08", "rouge"),
    "aueb08": aueb("aueb08", "rouge_f"),
    "auebop10": aueb("auebop10", "rouge_f"),
    "classy": partial(untrained, scorer=CLASSYScorer(), selection="qr"),
    "polyu": partial(
        untrained, scorer=PolyUScorer(), selection="mmr", max_sentences=20
    ),
    "centroid-mmr": partial(untrained, scorer=CENTROID, selection="mmr"),
    "centroid-clustering": partial(untrained, scorer=CENTROID, selection="clustering"),
    "coverage": untrained,
    "boosted-trees": partial(
        cross_validated, scorer=OpinionSentenceRegressor(), target="density"
    ),
    "learned-coverage": partial(
        cross_validated, scorer=LearnedCoverageScorer(), target="references"
    ),
    "oracle": greedy_oracle,
}


def topic_scores(references, summary):
    """ROUGE-1 and -2 by rouge-score, which lacks SU4; F, averaged over references."""
    scores = [ROUGE.score(reference, summary) for reference in references]
    return [
        np.mean([score["rouge1"].fmeasure for score in scores]),
        np.mean([score["rouge2"].fmeasure for score in scores]),
        rouge(references, summary, variant="su4"),
    ]


def with_intervals(scores_by_set):
    """Format each set's mean and their mean, with 95% intervals over topics."""
    rng = np.random.default_rng(0)
    means = [scores.mean() for scores in scores_by_set]
    resampled = [
        rng.choice(scores, (N_RESAMPLES, len(scores))).mean(axis=1)
        for scores in scores_by_set
    ]
    return [
        "{:.1f} ({:.1f}–{:.1f})".format(mean, *np.percentile(draws, [2.5, 97.5]))
        for mean, draws in zip(
            [*means, np.mean(means)],
            [*resampled, np.mean(resampled, axis=0)],
            strict=True,
        )
    ]


def report_peers(sets):
    """ROUGE-2 of every setting of every peer; PEER_SETTINGS holds the best of each."""
    loaded = [load_corpus(name) for name in sets]
    rows = (
        [*map(str, key), *means, np.mean(means)]
        for key in loaded[0].peer_scores
        for means in [[corpus.peer_scores[key].mean() for corpus in loaded]]
    )
    print_table(["Peer", "Bias", "Length", "Selection", *sets, "mean"], rows, 2)


def report_rouge(systems, sets):
    """Print a table for each ROUGE."""
    loaded = [load_corpus(name) for name in sets]
    scores = {
        system: [
            100 * np.array(list(map(topic_scores, c.references, SYSTEMS[system](c))))
            for c in loaded
        ]
        for system in tqdm(systems, desc="Systems")
    }
    for column, variant in enumerate(["1", "2", "SU4"]):
        rows = (
            [system, *with_intervals([table[:, column] for table in tables])]
            for system, tables in scores.items()
        )
        print_table([f"ROUGE-{variant}", *sets, "mean"], rows)


def report_transfer(sets):
    """ROUGE-2 of the default scorer, trained on each whole set, on the others."""
    loaded = {name: load_corpus(name) for name in sets}

    def row(source):
        scorer = None
        if source in loaded:
            trained = OpinionSummarizer().fit(
                loaded[source].topics, loaded[source].references
            )
            scorer = FrozenEstimator(trained.scorer_)
        for name, corpus in loaded.items():
            if name == source:
                yield "-"
                continue
            yield corpus.rouge_2(untrained(corpus, scorer=scorer)).mean()

    rows = ([source, *row(source)] for source in ["nothing", *sets])
    print_table(["Trained on", *sets], rows, 1)
