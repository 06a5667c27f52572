"""The inner loops of the HDP sampler. Their random numbers are drawn beforehand.

A corpus is one run of word numbers, `words`, cut into documents at `offsets`; `topics`
holds each token's topic. `weights` holds each topic's share of the corpus-wide
distribution, 0 for a free slot, and the share of all unseen topics comes last.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple, TypedDict

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, Sparse, count_columns
from sknlpsim._core.compile import kernel

_INFERENCE_PASSES = 10


class TopicModel(TypedDict):
    """One state of the sampler."""

    counts: Sparse  # Words by topics.
    prior: Array  # The prior count of each topic in a document.
    eta: float  # The prior count of each word in a topic.


class WordTopics(NamedTuple):
    """For each word, the few topics that it has and its count in each.

    Word w uses `lengths[w]` places from `starts[w]`, and has room for all its tokens.
    """

    starts: IntArray
    lengths: IntArray
    topics: IntArray
    counts: IntArray


@kernel
def sweep(
    words: IntArray,
    offsets: IntArray,
    topics: IntArray,
    table: WordTopics,
    sizes: IntArray,
    weights: Array,
    alpha: float,
    eta: float,
    uniform: Array,
    sticks: Array,
) -> None:
    """Draw each token's topic again, in place; a new topic takes the next stick.

    A topic's mass is ``pull * (count of the word + eta)``. The first term is zero for
    most topics and the second is small, so a draw seldom visits them all.
    """
    starts, lengths, word_topics, word_counts = table
    n_words, n_slots = len(lengths), len(sizes)
    in_document, pull = np.zeros(n_slots), np.zeros(n_slots)
    cumulative = np.empty(n_slots)
    n_used, n_born = n_slots, 0
    while weights[n_used - 1] == 0:
        n_used -= 1

    def move(topic: int, change: int) -> float:
        sizes[topic] += change
        in_document[topic] += change
        previous = pull[topic]
        pull[topic] = in_document[topic] / (sizes[topic] + n_words * eta)
        return pull[topic] - previous

    for document in range(len(offsets) - 1):
        for topic in range(n_used):
            in_document[topic] = alpha * weights[topic]
        for token in range(offsets[document], offsets[document + 1]):
            in_document[topics[token]] += 1
        total_pull = 0.0
        for topic in range(n_used):
            pull[topic] = in_document[topic] / (sizes[topic] + n_words * eta)
            total_pull += pull[topic]

        for token in range(offsets[document], offsets[document + 1]):
            word, old = words[token], topics[token]
            first, length = starts[word], lengths[word]
            total_pull += move(old, -1)
            seen, old_place = 0.0, first
            for place in range(first, first + length):
                is_old = word_topics[place] == old
                old_place = place if is_old else old_place
                seen += pull[word_topics[place]] * (word_counts[place] - is_old)
                cumulative[place - first] = seen
            can_grow = n_used < n_slots and n_born < len(sticks)
            unseen = alpha * weights[-1] / n_words if can_grow else 0.0
            draw = uniform[token] * (seen + eta * total_pull + unseen)

            place = first
            if draw < seen:
                while cumulative[place - first] <= draw:
                    place += 1
                new = word_topics[place]
            else:
                draw, new = (draw - seen) / eta, 0
                if draw > total_pull and can_grow:
                    new = n_used
                    weights[new] = weights[-1] * sticks[n_born]
                    weights[-1] -= weights[new]
                    in_document[new] = alpha * weights[new]
                    n_used, n_born = n_used + 1, n_born + 1
                else:
                    while draw >= pull[new] and new < n_used - 1:
                        draw -= pull[new]
                        new += 1
                while place < first + length and word_topics[place] != new:
                    place += 1
            total_pull += move(new, 1)
            if new == old:
                continue

            topics[token] = new
            word_counts[old_place] -= 1
            if place < first + length:
                word_counts[place] += 1
            if word_counts[old_place] == 0:
                lengths[word] -= 1
                word_topics[old_place] = word_topics[first + length - 1]
                word_counts[old_place] = word_counts[first + length - 1]
            if place == first + length:
                word_topics[first + lengths[word]] = new
                word_counts[first + lengths[word]] = 1
                lengths[word] += 1


@kernel
def count_tables(
    offsets: IntArray, topics: IntArray, prior: Array, uniform: Array
) -> Array:
    """Draw the number of tables that serve each topic in the restaurant franchise."""
    tables, seated = np.zeros(len(prior)), np.zeros(len(prior))
    for document in range(len(offsets) - 1):
        for token in range(offsets[document], offsets[document + 1]):
            topic = topics[token]
            opens = uniform[token] * (prior[topic] + seated[topic]) <= prior[topic]
            tables[topic] += opens
            seated[topic] += 1
        for token in range(offsets[document], offsets[document + 1]):
            seated[topics[token]] = 0
    return tables


@kernel
def evidence_for_two(
    words: IntArray,
    documents: IntArray,
    sides: IntArray,
    priors: Array,
    eta: float,
    n_words: int,
    n_scans: int,
    rng: np.random.Generator,
) -> tuple[float, float]:
    """Sample tokens between two topics, in place, and weigh that against one topic.

    Returns a low and a high estimate of the log Bayes factor. Each is the likelihood
    ratio of the final sides over a probability of reaching them: by the last Gibbs
    scan, or by dealing the tokens out one after another.
    """
    by_word = np.zeros((n_words, 2), np.int32)
    by_document = np.zeros((documents.max() + 1, 2), np.int32)
    sizes = np.zeros(2, np.int32)
    # Running products, since a logarithm for every token would take most of the time.
    products, logs = np.ones(2), np.zeros(2)

    def multiply(estimate: int, factor: float) -> None:
        products[estimate] *= factor
        if not 1e-100 < products[estimate] < 1e100:
            logs[estimate] += np.log(products[estimate])
            products[estimate] = 1.0

    def move(token: int, change: int) -> None:
        by_word[words[token], sides[token]] += change
        by_document[documents[token], sides[token]] += change
        sizes[sides[token]] += change

    def mass(token: int, side: int) -> float:
        in_document = by_document[documents[token], side] + priors[side]
        in_word = by_word[words[token], side] + eta
        return in_document * in_word / (sizes[side] + n_words * eta)

    for token in range(len(words)):
        move(token, 1)
    for scan in range(n_scans):
        for token in range(len(words)):
            move(token, -1)
            left, right = mass(token, 0), mass(token, 1)
            sides[token] = rng.random() * (left + right) >= left
            move(token, 1)
            if scan == n_scans - 1:
                multiply(0, (left + right) / (right if sides[token] else left))
    for token in range(len(words) - 1, -1, -1):
        move(token, -1)
        word, document = words[token], documents[token]
        left, right = mass(token, 0), mass(token, 1)
        joint = float(by_document[document, 0] + by_document[document, 1])
        joint += priors[0] + priors[1]
        joint *= (by_word[word, 0] + by_word[word, 1] + eta) / (token + n_words * eta)
        multiply(0, (right if sides[token] else left) / joint)
        multiply(1, (left + right) / joint)
    return logs[0] + np.log(products[0]), logs[1] + np.log(products[1])


def count_topics(
    rows: list[list[str]], vocabulary: dict[str, int], models: list[TopicModel]
) -> Iterator[Array]:
    """By each model, count the most probable topics of each row's known words."""
    known = [[vocabulary[term] for term in row if term in vocabulary] for row in rows]
    starts = np.cumsum([0, *map(len, known)])
    words = count_columns([*chain(*known)], starts, len(vocabulary))
    for model in models:
        counts, eta = model["counts"], model["eta"]
        sizes = np.bincount(counts.indices, counts.data, minlength=counts.shape[1])
        yield _count_topics(
            (words.indptr, words.indices, words.data.astype(np.int64)),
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
