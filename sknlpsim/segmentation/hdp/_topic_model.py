"""Sample topic models from a corpus, and give the words of new texts their topics."""

from typing import Any, TypedDict

import numpy as np
from scipy import sparse
from sklearn.utils import check_random_state
from tqdm import trange

from sknlpsim._core.arrays import Array, IntArray, Sparse, count_columns
from sknlpsim._core.checks import check_count
from sknlpsim._core.compile import kernel
from sknlpsim.segmentation.hdp._chain import BURN_IN, MAX_TOPICS, Chain

_INFERENCE_PASSES = 10
_TOKENS_PER_TOPIC, _MOST_AT_START = 700, 1200


class TopicModel(TypedDict):
    """One state of the sampler."""

    counts: Sparse  # Words by topics.
    prior: Array  # The prior count of each topic in a document.
    eta: float  # The prior count of each word in a topic.


def check_sampler(max_iter: int, initial_topics: int | None) -> None:
    """Check the parameters that both users of the sampler have."""
    check_count(max_iter, "max_iter")
    check_count(initial_topics, "initial_topics", maximum=MAX_TOPICS, optional=True)


def draw_seeds(random_state: Any, n_seeds: int) -> list[int]:
    """One seed for each chain, so that chains can run in any order."""
    return check_random_state(random_state).randint(2**31 - 1, size=n_seeds).tolist()


def sample_models(
    seed: int,
    words: IntArray,
    offsets: IntArray,
    initial_topics: int | None,
    n_sweeps: int,
    n_samples: int = 1,
    verbose: int = 0,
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
            counts, prior, eta = chain.sample()
            models.append(TopicModel(counts=counts, prior=prior, eta=eta))
    return models, trace


def count_known(rows: list[list[str]], vocabulary: dict[str, int]) -> Sparse:
    """Rows by the terms of `vocabulary`; other terms have no topic to give."""
    known = [[vocabulary[term] for term in row if term in vocabulary] for row in rows]
    starts = np.cumsum([0, *map(len, known)])
    return count_columns(
        [column for row in known for column in row], starts, len(vocabulary)
    ).astype(np.int64)


def count_topics(word_counts: Sparse, model: TopicModel) -> Array:
    """Give each word its most probable topic within its row, and count the topics."""
    counts, eta = model["counts"], model["eta"]
    sizes = np.bincount(counts.indices, counts.data, minlength=counts.shape[1])
    return _count_topics(
        (word_counts.indptr, word_counts.indices, word_counts.data),
        (counts.indptr, counts.indices, counts.data),
        1 / np.maximum(sizes + counts.shape[0] * eta, 1),
        model["prior"],
        eta,
    )


@kernel
def _count_topics(
    texts: tuple[IntArray, IntArray, IntArray],
    model: tuple[IntArray, IntArray, IntArray],
    inverse_sizes: Array,
    prior: Array,
    eta: float,
) -> Array:
    """Iterate the Gibbs update on expected counts (CVB0), which needs no seed."""
    offsets, words, repeats = texts
    starts, word_topics, word_counts = model
    n_topics = len(prior)
    result = np.zeros((len(offsets) - 1, n_topics), np.int64)
    # A product with ones is vectorised, which a sum is not.
    mass, ones = np.empty(n_topics), np.ones(n_topics)
    for row in range(len(result)):
        first, n_terms = offsets[row], offsets[row + 1] - offsets[row]
        beliefs, expected = np.zeros((n_terms, n_topics), np.float32), prior.copy()
        for _ in range(_INFERENCE_PASSES):
            for term in range(n_terms):
                word, belief = words[first + term], beliefs[term]
                for topic in range(n_topics):
                    others = max(expected[topic] - belief[topic], prior[topic])
                    mass[topic] = others * eta * inverse_sizes[topic]
                for place in range(starts[word], starts[word + 1]):
                    mass[word_topics[place]] *= 1 + word_counts[place] / eta
                scale, repeat = 1 / (mass @ ones), repeats[first + term]
                for topic in range(n_topics):
                    expected[topic] += repeat * (mass[topic] * scale - belief[topic])
                    belief[topic] = mass[topic] * scale
        for term in range(n_terms):
            result[row, np.argmax(beliefs[term])] += repeats[first + term]
    return result
