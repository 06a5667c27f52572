"""A Markov chain over the topics of a hierarchical Dirichlet process.

Direct assignment (Teh et al. 2006) moves one token at a time, which on real text leaves
the number of topics near its start. So the burn-in also moves whole topics: it first
splits them freely, then merges or splits them by a strict test. Those moves are a
search, and the sweeps after them are plain Gibbs sampling.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.special import gammaln
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.utils import gen_batches
from tqdm import trange

from sknlpsim._core.arrays import Array, IntArray, count_columns, members_of
from sknlpsim._core.checks import check_count
from sknlpsim._core.numbering import ranges
from sknlpsim.segmentation._sampling import RATE, SHAPE, metropolis
from sknlpsim.segmentation._vectors import cosines
from sknlpsim.segmentation.hdp._gibbs import (
    TopicModel,
    WordTopics,
    count_tables,
    evidence_for_two,
    sweep,
)

MAX_TOPICS = 2000
# Shares of the sweeps after which free splitting, and then the burn-in, end.
GROWTH, BURN_IN = 0.25, 0.75

_BIRTHS_PER_SWEEP = 100
_SWEEPS_PER_ROUND = 5
_SPLIT_SCANS, _MERGE_SCANS = 10, 2
# These stay fixed while the topics multiply. If they were sampled, they would adapt to
# the few topics at the start and keep them few.
_FIRST_ALPHA, _FIRST_ETA = 3.0, 0.02
_ETA_BOUNDS, _ETA_STEPS = (1e-3, 1.0), (0.5, 0.1, 0.02, 0.02)

_TOKENS_PER_TOPIC, _MOST_AT_START = 700, 1200
_RUN_TOKENS = 50
_BATCH_RUNS = 2000


def check_sampler(max_iter: int, initial_topics: int | None) -> None:
    """Check the parameters that both users of the sampler have."""
    check_count(max_iter, "max_iter")
    check_count(initial_topics, "initial_topics", maximum=MAX_TOPICS, optional=True)


def sample_models(
    seed: int,
    words: IntArray,
    offsets: IntArray,
    initial_topics: int | None,
    n_sweeps: int,
    n_samples: int,
    verbose: int,
) -> tuple[list[TopicModel], Array]:
    """Return states spread evenly after the burn-in, and the likelihood trace.

    The documents are one run of word numbers, cut at `offsets`.
    """
    if not len(words):
        nothing = sparse.csr_matrix((0, 1), dtype=np.int32)
        return [TopicModel(counts=nothing, prior=np.ones(1), eta=1.0)], np.empty(0)
    if initial_topics is None:
        # Too many is the better mistake: merging topics is easier than finding them.
        initial_topics = min(len(words) // _TOKENS_PER_TOPIC + 1, _MOST_AT_START)
    chain = Chain(words, offsets, initial_topics, np.random.default_rng(seed))
    kept = np.linspace(n_sweeps - 1, BURN_IN * (n_sweeps - 1), n_samples).round()
    models, trace = [], np.empty(n_sweeps)
    for index in trange(n_sweeps, desc="Sampling topics", disable=not verbose):
        trace[index] = chain.step(index, n_sweeps)
        if index in kept:
            models.append(chain.sample())
    return models, trace


class Chain:
    """The state of the sampler on one run of word numbers, cut at `offsets`.

    `alpha` is the concentration of a document, `gamma` that of the corpus, and `eta`
    the prior count of each word in each topic.
    """

    def __init__(
        self,
        words: IntArray,
        offsets: IntArray,
        n_topics: int,
        rng: np.random.Generator,
    ) -> None:
        self.words, self.offsets, self.rng = words, offsets, rng
        self.n_words = int(words.max()) + 1
        self.lengths = np.diff(offsets)
        self.documents = np.arange(len(offsets) - 1, dtype=np.int32).repeat(
            self.lengths
        )
        self.alpha, self.gamma, self.eta = _FIRST_ALPHA, 1.0, _FIRST_ETA
        self.topics = _seed_topics(words, offsets, n_topics, rng)
        self.weights = np.zeros(MAX_TOPICS + 1)
        self.weights[:n_topics] = self.weights[-1] = 1 / (n_topics + 1)
        self._recount()

    def step(self, index: int, n_sweeps: int) -> float:
        """Make sweep `index` of `n_sweeps`, and return the mean log likelihood."""
        grows = index < GROWTH * n_sweeps
        n_rounds, rest = divmod(index + 1, _SWEEPS_PER_ROUND)
        if not rest:
            if index < BURN_IN * n_sweeps:
                if grows or n_rounds % 3 == 0:
                    self._split(freely=grows)
                else:
                    self._merge()
            self._recount()
        self.sweep()
        self.draw_weights(draw_concentrations=not grows)
        return self._draw_eta(() if grows else _ETA_STEPS) / len(self.words)

    def sweep(self) -> None:
        """Draw the topic of each token."""
        sweep(
            self.words,
            self.offsets,
            self.topics,
            self.table,
            self.sizes,
            self.weights,
            self.alpha,
            self.eta,
            self.rng.random(len(self.words)),
            self.rng.beta(1, self.gamma, _BIRTHS_PER_SWEEP),
        )

    def draw_weights(self, *, draw_concentrations: bool) -> None:
        """Draw the corpus-wide distribution over topics."""
        rng, alive = self.rng, self.sizes > 0
        prior, uniform = self.alpha * self.weights[:-1], rng.random(len(self.words))
        tables = count_tables(self.offsets, self.topics, prior, uniform)
        if draw_concentrations:
            total = tables.sum(keepdims=True)
            self.alpha = _draw_concentration(self.alpha, self.lengths, total[0], rng)
            self.gamma = _draw_concentration(self.gamma, total, alive.sum(), rng)
        shares = rng.dirichlet([*tables[alive], self.gamma])
        self.weights[:] = 0
        self.weights[:-1][alive], self.weights[-1] = shares[:-1], shares[-1]

    def sample(self) -> TopicModel:
        """Return the present state, with the largest topic first."""
        places = self._places()
        offsets = np.concatenate([[0], np.cumsum(self.table.lengths)])
        counts = sparse.csr_matrix(
            (self.table.counts[places], self.table.topics[places], offsets),
            shape=(self.n_words, MAX_TOPICS),
        )
        order = np.argsort(-self.sizes, kind="stable")[: np.count_nonzero(self.sizes)]
        prior = self.alpha * self.weights[order]
        return TopicModel(counts=counts[:, order], prior=prior, eta=self.eta)

    def _draw_eta(self, steps: tuple[float, ...]) -> float:
        """Take Metropolis steps in log eta; return the log likelihood of the words."""
        tally = np.bincount(self.table.counts[self._places()])
        counts, sizes = np.flatnonzero(tally), self.sizes[self.sizes > 0]

        def log_likelihood(eta: float) -> float:
            total = self.n_words * eta
            in_topics = (tally[counts] * (gammaln(counts + eta) - gammaln(eta))).sum()
            return float(in_topics - (gammaln(sizes + total) - gammaln(total)).sum())

        self.eta, found = metropolis(
            self.eta, log_likelihood, steps, _ETA_BOUNDS, self.rng
        )
        return found

    def _places(self) -> IntArray:
        """The places of the table that are in use."""
        return ranges(self.table.starts, self.table.lengths)

    def _recount(self) -> None:
        """Close the gaps between topic numbers, and count words by topic afresh."""
        sizes = np.bincount(self.topics, minlength=MAX_TOPICS)
        order = np.argsort(-sizes, kind="stable")
        self.topics = np.argsort(order).astype(np.int16)[self.topics]
        self.sizes = sizes[order]
        self.weights[-1] += self.weights[:-1][sizes == 0].sum()
        self.weights[:-1] = self.weights[order] * (self.sizes > 0)
        keys, counts = np.unique(
            self.words.astype(np.int64) * MAX_TOPICS + self.topics, return_counts=True
        )
        room = np.bincount(self.words)
        self.table = WordTopics(
            np.cumsum(room) - room,
            np.bincount(keys // MAX_TOPICS),
            np.zeros(len(self.words), np.int16),
            np.zeros(len(self.words), np.int32),
        )
        places = self._places()
        self.table.topics[places], self.table.counts[places] = keys % MAX_TOPICS, counts

    def _split(self, *, freely: bool) -> None:
        """Divide each topic in two where the evidence favours that."""
        free = np.flatnonzero(self.sizes == 0).tolist()
        for (topic, tokens), new in zip(self._members().items(), free, strict=False):
            sides = self.rng.integers(2, size=len(tokens))
            halves = np.full(2, self.weights[topic] / 2)
            low, high = self._log_odds_of_two(tokens, sides, halves, _SPLIT_SCANS)
            if (high if freely else low) > 0:
                self.topics[tokens[sides == 1]] = new
                self.weights[[topic, new]] = halves

    def _merge(self) -> None:
        """Join topics that share documents or words where the evidence favours that."""
        members = self._members()
        for first, second in self._similar_pairs():
            if first in members and second in members:
                tokens = np.concatenate([members[first], members[second]])
                sides = (self.topics[tokens] == second).astype(np.int64)
                weights = self.weights[[first, second]]
                low, _ = self._log_odds_of_two(tokens, sides, weights, _MERGE_SCANS)
                if low < 0:
                    self.topics[members.pop(second)], members[first] = first, tokens
                    self.weights[[first, second]] = weights.sum(), 0

    def _log_odds_of_two(
        self, tokens: IntArray, sides: IntArray, weights: Array, n_scans: int
    ) -> Array:
        evidence = evidence_for_two(
            self.words[tokens],
            self.documents[tokens],
            sides,
            self.alpha * weights,
            self.eta,
            self.n_words,
            n_scans,
            self.rng,
        )
        is_one = sides.all() or not sides.any()
        return np.add(evidence, -np.inf if is_one else np.log(self.gamma))

    def _members(self) -> dict[int, IntArray]:
        """The tokens of each topic in use."""
        members = members_of(self.topics)
        return {topic: tokens for topic, tokens in enumerate(members) if len(tokens)}

    def _similar_pairs(self) -> list[tuple[int, int]]:
        """Each topic with its nearest by documents, and with its nearest by words."""
        pairs = set()
        for columns in (self.documents, self.words):
            counts = sparse.csr_matrix((np.ones(len(columns)), (self.topics, columns)))
            similarity = cosines(counts)
            np.fill_diagonal(similarity, 0)
            pairs |= {
                (min(topic, nearest), max(topic, nearest))
                for topic, nearest in enumerate(similarity.argmax(axis=1).tolist())
                if similarity[topic, nearest] > 0
            }
        return sorted(pairs)


def _draw_concentration(
    current: float, customers: Array, n_tables: float, rng: np.random.Generator
) -> float:
    """Draw the concentration shared by restaurants that hold `n_tables` in all."""
    customers = customers[customers > 0]
    shape = n_tables - rng.binomial(1, customers / (customers + current)).sum()
    rate = -np.log(rng.beta(current + 1, customers)).sum()
    return float(rng.gamma(SHAPE + shape, 1 / (RATE + rate)))


def _seed_topics(
    words: IntArray, offsets: IntArray, n_topics: int, rng: np.random.Generator
) -> IntArray:
    """Give each run of neighbouring tokens the topic of the most similar seed run.

    The model ignores word order, so from a random start it is slow to tell apart the
    passages of a document. Starting from runs changes the path and not the posterior.
    """
    starts = np.concatenate(
        [np.arange(start, end, _RUN_TOKENS) for start, end in pairwise(offsets)]
    )
    edges = np.append(starts, len(words))
    runs = count_columns(words, edges, words.max() + 1)
    runs = TfidfTransformer(sublinear_tf=True).fit_transform(runs)
    seeds = runs[rng.permutation(len(starts))[:n_topics]].T.tocsr()
    nearest = []
    for rows in gen_batches(len(starts), _BATCH_RUNS):
        similarity = (runs[rows] @ seeds).toarray()
        # The jitter spreads the runs that resemble no seed.
        nearest.append(
            (similarity + 1e-9 * rng.random(similarity.shape)).argmax(axis=1)
        )
    return np.concatenate(nearest).astype(np.int16).repeat(np.diff(edges))
