"""A Markov chain over the topics and boundaries of the structured topic model."""

from typing import TypedDict

import numpy as np
from scipy import sparse
from scipy.special import gammaln
from tqdm import trange

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim.segmentation._sampling import RATE, SHAPE, metropolis
from sknlpsim.segmentation.tsm._moves import (
    DISCOUNT,
    WORD_PRIOR,
    Corpus,
    State,
    draw_boundaries,
    draw_topics,
    stirling_ratios,
)

# The share of the sweeps that does not vote.
BURN_IN = 0.5

# A low concentration ties each segment to its topics, and boundaries then stop moving.
# So a sampled one stays high until the topics have formed.
FIRST_CONCENTRATION, _HELD = 50.0, 0.25
_FIRST_CUT_RATE = 0.1
MIN_CONCENTRATION, MAX_CONCENTRATION = 0.01, 200.0
_CONCENTRATION_STEPS = (0.5, 0.1, 0.02)


class StructuredModel(TypedDict):
    """What a new document needs of a chain's last state."""

    counts: Sparse  # Words by topics.
    sizes: Array  # Each topic's tokens, and the prior counts of all words.
    concentration: float


class Chain:
    """The state of the sampler.

    `word_topics` and `sizes` hold what is known of the topics beforehand.
    `concentration` is the paper's b: how closely a segment keeps to its document.
    """

    def __init__(
        self,
        corpus: Corpus,
        word_topics: IntArray,
        sizes: Array,
        concentration: float,
        rng: np.random.Generator,
    ) -> None:
        self.corpus, self.concentration, self.rng = corpus, concentration, rng
        words, sentences, documents = corpus
        opens = rng.random(len(sentences) - 1) < _FIRST_CUT_RATE
        opens[documents[:-1]] = True
        topics = rng.integers(len(sizes), size=len(words), dtype=np.int16)
        first_of = np.maximum.accumulate(np.arange(len(opens)) * opens)
        tables = np.zeros((len(opens), len(sizes)), np.uint8)
        tables[first_of.repeat(np.diff(sentences)), topics] = 1
        word_topics = word_topics.astype(np.int32, order="C")
        np.add.at(word_topics, (words, topics), 1)
        sizes = sizes + np.bincount(topics, minlength=len(sizes))
        self.state = State(topics, opens, tables, word_topics, sizes)

        most_words = int(np.diff(sentences[documents]).max(initial=0))
        self.ratios = stirling_ratios(most_words)
        self.one_table = gammaln(np.arange(most_words + 1) - DISCOUNT)
        self.one_table -= gammaln(1 - DISCOUNT)

    def sweep(self) -> Array:
        """Draw topics, then boundaries; return each sentence's chance of opening."""
        corpus, state, rng = self.corpus, self.state, self.rng
        uniform = rng.random((len(corpus.words), 2))
        draw_topics(corpus, state, self.ratios, self.concentration, uniform)
        return draw_boundaries(
            corpus, state, self.ratios, self.one_table, self.concentration, rng
        )

    def draw_concentration(self) -> None:
        """Take Metropolis steps in the log of the concentration."""
        starts = np.flatnonzero(self.state.opens)
        n_words = np.diff(self.corpus.sentences[[*starts, -1]])
        n_tables = self.state.tables[starts].sum(axis=1)

        def log_posterior(b: float) -> float:
            return seating_weight(n_words, n_tables, b) + SHAPE * np.log(b) - RATE * b

        bounds = MIN_CONCENTRATION, MAX_CONCENTRATION
        self.concentration, _ = metropolis(
            self.concentration, log_posterior, _CONCENTRATION_STEPS, bounds, self.rng
        )


def seating_weight(n_words: IntArray, n_tables: IntArray, b: float) -> float:
    """Sum over segments the log of prod(b + i a, i < T) / prod(b + i, i < N)."""
    opened = gammaln(b / DISCOUNT + n_tables) - gammaln(b / DISCOUNT)
    seated = gammaln(b + n_words) - gammaln(b)
    return float((n_tables * np.log(DISCOUNT) + opened - seated).sum())


def sample(
    seed: int,
    corpus: Corpus,
    rows: IntArray,
    model: StructuredModel,
    n_sweeps: int,
    learns: bool = False,
    verbose: int = 0,
) -> tuple[StructuredModel, Array]:
    """Go on from a model; return the last state, and how often each sentence opened.

    `rows` holds the model's number for each of the corpus's words, or -1. With `learns`
    the concentration is sampled too.
    """
    is_known = rows >= 0
    word_topics = np.zeros((len(rows), len(model["sizes"])), np.int32)
    word_topics[is_known] = model["counts"][rows[is_known]].toarray()
    sizes = model["sizes"] + np.count_nonzero(~is_known) * WORD_PRIOR
    rng = np.random.default_rng(seed)
    chain = Chain(corpus, word_topics, sizes, model["concentration"], rng)

    n_unheard, votes = int(BURN_IN * n_sweeps), np.zeros(len(chain.state.opens))
    for index in trange(n_sweeps, desc="Sampling topics", disable=not verbose):
        chances = chain.sweep()
        if learns and index >= _HELD * n_sweeps:
            chain.draw_concentration()
        if index >= n_unheard:
            votes += chances
    last = StructuredModel(
        counts=sparse.csr_matrix(chain.state.word_topics),
        sizes=chain.state.sizes,
        concentration=chain.concentration,
    )
    return last, votes / (n_sweeps - n_unheard)
