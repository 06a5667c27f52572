"""The systems in the People's Daily table of Li, Wang, Xi and Zhang."""

from copy import copy
from functools import partial

from sknlpsim.segmentation import (
    BayesSegmenter,
    C99HDPSegmenter,
    C99Segmenter,
    StructuredTopicSegmenter,
    TextTilingSegmenter,
    TopicSegmenter,
)

N_FOLDS, N_SEGMENTS = 10, 10
# Far below the papers' sweeps, so that all folds take under two hours on one core.
SWEEPS_OF_ONE_CHAIN, SWEEPS_OF_ELEVEN = 60, 12
TSM_CHAINS, TSM_SWEEPS = 2, 70
TSM_PUBLISHED = {10: "0.132", 25: "0.080", 50: "0.057", 80: "0.046"}


def ten_folds(X):
    """Each tenth of the documents in turn is test; the rest is training."""
    for fold in range(N_FOLDS):
        yield [x for i, x in enumerate(X) if i % N_FOLDS != fold], X[fold::N_FOLDS]


def with_last_voter(vote, max_iter, train, test):
    """Return the labels by one voter alone and by all, from the same chains."""
    voters = C99HDPSegmenter(vote=vote, max_iter=max_iter, random_state=0).fit(train)
    alone = copy(voters)
    alone._models = voters._models[-1:]
    return alone.predict(test), voters.predict(test)


def single(segmenter, train, test):
    return [segmenter.fit(train).predict(test)]


def systems():
    """Yield a function of training and test documents, and a row for each result.

    A row holds the name, the count, the chains and sweeps, and the published figures.
    """
    yield (
        partial(single, TopicSegmenter(n_segments=1)),
        [("No boundary", "-", "-", "-")],
    )
    for name, make, published in [
        ("TextTiling", TextTilingSegmenter, "0.243 / 0.261"),
        ("C99", C99Segmenter, "0.260 / 0.282"),
        ("BayesSeg", BayesSegmenter, "0.216 / 0.374"),
        ("BayesSeg, prior estimated", partial(BayesSegmenter, prior="auto"), "-"),
        ("TopicSegmenter", TopicSegmenter, "-"),
    ]:
        for count, n_segments in [("found", None), ("given", N_SEGMENTS)]:
            row = name, count, "-", published
            yield partial(single, make(n_segments=n_segments)), [row]
    for n_topics, published in TSM_PUBLISHED.items():
        tsm = StructuredTopicSegmenter(
            n_topics=n_topics,
            n_segments=N_SEGMENTS,
            n_chains=TSM_CHAINS,
            max_iter=TSM_SWEEPS,
            random_state=0,
        )
        row = f"TSM, {n_topics} topics", "given", f"{TSM_CHAINS} × {TSM_SWEEPS}"
        yield partial(single, tsm), [(*row, published)]
    for vote, n_chains, sweeps, name, published in [
        ("sweeps", 1, SWEEPS_OF_ONE_CHAIN, "C99HDP-1", "0.072 / 0.079"),
        ("runs", 11, SWEEPS_OF_ELEVEN, "C99HDP-2", "0.056 / 0.065"),
    ]:
        rows = [
            ("C99HDP", "found", f"1 × {sweeps}", "0.076 / 0.082"),
            (name, "found", f"{n_chains} × {sweeps}", published),
        ]
        yield partial(with_last_voter, vote, sweeps), rows
