"""The inner loops of the structured topic model's sampler.

A segment is a Chinese restaurant. For each topic it has n words at t tables, and each
table is one draw from the document's mixture. S(n, t) is the generalised Stirling
number, the summed weight of the ways to seat them.
"""

import math
from typing import NamedTuple

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.compile import kernel

# The Pitman-Yor discount, then the prior counts of a topic in a document, of a word in
# a topic, and of either kind of gap: the paper's a, alpha, gamma and lambda.
DISCOUNT, TOPIC_PRIOR, WORD_PRIOR, GAP_PRIOR = 0.2, 0.1, 0.01, 0.1
# The most tables for one topic in one segment. The bound keeps the Stirling numbers'
# table linear.
MAX_TABLES = 100


class Corpus(NamedTuple):
    """One run of word numbers, cut into sentences, which are cut into documents."""

    words: IntArray
    sentences: IntArray
    documents: IntArray


class State(NamedTuple):
    """What the moves change in place."""

    topics: IntArray  # Of each token.
    opens: Array  # Whether each sentence is a segment's first.
    tables: IntArray  # Sentences by topics; a segment uses its first sentence's row.
    word_topics: IntArray  # Words by topics.
    sizes: Array  # Each topic's tokens, and the prior counts of all words.


@kernel
def stirling_ratios(most_words: int) -> Array:
    """S(n, t + 1) / S(n, t) at [n, t], for t from 1; 0 where no table can be added."""
    ratios = np.zeros((most_words + 2, MAX_TABLES + 1))
    for n in range(1, most_words + 1):
        for t in range(1, min(n + 1, MAX_TABLES)):
            fewer = 1 / ratios[n, t - 1] if t > 1 else 0.0
            opened = 1 + (n - (t + 1) * DISCOUNT) * ratios[n, t]
            ratios[n + 1, t] = opened / (fewer + n - t * DISCOUNT)
    return ratios


@kernel
def draw_topics(
    corpus: Corpus, state: State, ratios: Array, concentration: float, uniform: Array
) -> None:
    """Draw each token's topic again, and with it whether the token heads a table.

    `uniform` holds two random numbers a token.
    """
    words, sentences, documents = corpus
    topics, opens, all_tables, word_topics, sizes = state
    n_topics = len(sizes)
    counts, tables = np.zeros(n_topics, np.intp), np.zeros(n_topics, np.intp)
    in_document = np.zeros(n_topics)
    # Each topic's pull to an old table and to a new one, whatever the word.
    to_old, to_new = np.zeros(n_topics), np.zeros(n_topics)
    # A product with ones is vectorised, which a sum is not.
    mass, ones = np.empty(n_topics), np.ones(n_topics)

    def move(topic: int, n_words: int, n_tables: int) -> None:
        counts[topic] += n_words
        tables[topic] += n_tables
        sizes[topic] += n_words
        in_document[topic] += n_tables
        n, t = counts[topic], tables[topic]
        joined = n - t * DISCOUNT + (1 / ratios[n, t - 1] if t > 1 else 0.0)
        opened = (1 + (n - (t + 1) * DISCOUNT) * ratios[n, t]) * (t < MAX_TABLES)
        scale = 1 / ((n + 1) * sizes[topic])
        to_old[topic] = joined * (n - t + 1) * scale
        to_new[topic] = opened * (t + 1) * scale * in_document[topic]

    for document in range(len(documents) - 1):
        first, last = documents[document], documents[document + 1]
        in_document[:] = TOPIC_PRIOR
        for start in range(first, last):
            if opens[start]:
                in_document += all_tables[start]
        document_total = in_document.sum()

        for start in range(first, last):
            if not opens[start]:
                continue
            end = start + 1
            while end < last and not opens[end]:
                end += 1
            counts[:] = 0
            for token in range(sentences[start], sentences[end]):
                counts[topics[token]] += 1
            for topic in range(n_topics):
                tables[topic] = all_tables[start, topic]
                move(topic, 0, 0)
            in_segment = tables.sum()
            elsewhere = document_total - in_segment

            for token in range(sentences[start], sentences[end]):
                word, old = words[token], topics[token]
                heads = uniform[token, 0] * counts[old] < tables[old]
                if heads and tables[old] == 1 and counts[old] > 1:
                    continue  # The topic's other words would have no table.
                move(old, -1, -int(heads))
                word_topics[word, old] -= 1
                in_segment -= heads
                growth = concentration + DISCOUNT * in_segment
                growth /= elsewhere + in_segment
                for topic in range(n_topics):
                    pull = to_old[topic] + growth * to_new[topic]
                    mass[topic] = pull * (word_topics[word, topic] + WORD_PRIOR)
                draw, new = uniform[token, 1] * (mass @ ones), old
                # Most tokens stay, so their own topic is tried first.
                if draw >= mass[old]:
                    draw, mass[old], new = draw - mass[old], 0.0, 0
                    while draw >= mass[new] and new < n_topics - 1:
                        draw -= mass[new]
                        new += 1
                at_old = to_old[new] * (word_topics[word, new] + WORD_PRIOR)
                heads = draw >= at_old and tables[new] < MAX_TABLES
                move(new, 1, int(heads))
                word_topics[word, new] += 1
                in_segment += heads
                topics[token] = new
            for topic in range(n_topics):
                all_tables[start, topic] = tables[topic]
            document_total = elsewhere + in_segment


@kernel
def draw_boundaries(
    corpus: Corpus,
    state: State,
    ratios: Array,
    one_table: Array,
    concentration: float,
    rng: np.random.Generator,
) -> Array:
    """Propose to flip each gap; return each sentence's chance of opening a segment.

    A flip draws the tables of the segments that it makes, and is accepted by Barker's
    rule. The document's mixture is drawn for the pass, which makes its segments
    independent. `one_table` holds ln S(n, 1).
    """
    _, sentences, documents = corpus
    topics, opens, all_tables, _, sizes = state
    n_topics, chances = len(sizes), np.zeros(len(opens))
    # The rows are the part before the gap, the part after it, and both as one.
    counts, tables = np.zeros((3, n_topics), np.intp), np.zeros((3, n_topics), np.intp)
    mixture, cumulative = np.empty(n_topics), np.empty(MAX_TABLES + 1)

    def add(part: int, start: int, end: int, change: int) -> None:
        for token in range(sentences[start], sentences[end]):
            counts[part, topics[token]] += change

    def log_weight(part: int, n_words: int, is_new: bool) -> float:
        """ln p(segment) - ln q(its tables), which are drawn from q if it is new."""
        # q(t) goes as S(n, t) * (growth * mixture) ** t. It would be exact if the
        # weight of a new table stayed at `growth`, about its last value.
        growth = concentration * (1 + n_words / concentration) ** DISCOUNT
        total, product, n_tables = 0.0, 1.0, 0
        for topic in range(n_topics):
            n = counts[part, topic]
            if n == 0:
                tables[part, topic] = 0
                continue
            rate = growth * mixture[topic]
            t, term, cumulative[1] = 1, rate, rate
            while ratios[n, t] > 0 and term > 1e-9 * cumulative[t]:
                term *= rate * ratios[n, t]
                cumulative[t + 1] = cumulative[t] + term
                t += 1
            total, product = total + one_table[n], product * cumulative[t]
            if not 1e-30 < product < 1e30:
                total, product = total + np.log(product), 1.0
            if is_new:
                draw, t = rng.random() * cumulative[t] if n > 1 else 0.0, 1
                while cumulative[t] < draw:
                    t += 1
                tables[part, topic] = t
            n_tables += tables[part, topic]
        base = concentration / DISCOUNT
        total += math.lgamma(base + n_tables) - math.lgamma(base)
        total -= math.lgamma(concentration + n_words) - math.lgamma(concentration)
        return total + np.log(product) + n_tables * np.log(DISCOUNT / growth)

    for document in range(len(documents) - 1):
        first, last = documents[document], documents[document + 1]
        mixture[:] = TOPIC_PRIOR
        for start in range(first, last):
            if opens[start]:
                mixture += all_tables[start]
        for topic in range(n_topics):
            mixture[topic] = rng.standard_gamma(mixture[topic])
        mixture /= mixture.sum()
        n_cuts = opens[first + 1 : last].sum()

        start = end = first
        for gap in range(first, last):
            if gap == end:
                end += 1
                while end < last and not opens[end]:
                    end += 1
                counts[1] = 0
                add(1, gap, end, 1)
            if gap > first:
                was_cut = opens[gap]
                for topic in range(n_topics):
                    counts[2, topic] = counts[0, topic] + counts[1, topic]
                    tables[0, topic] = tables[2, topic] = all_tables[start, topic]
                    tables[1, topic] = all_tables[gap, topic]
                n_cuts -= was_cut
                uncut = last - first - 2 - n_cuts
                log_odds = (
                    np.log((n_cuts + GAP_PRIOR) / (uncut + GAP_PRIOR))
                    + log_weight(0, sentences[gap] - sentences[start], not was_cut)
                    + log_weight(1, sentences[end] - sentences[gap], not was_cut)
                    - log_weight(2, sentences[end] - sentences[start], was_cut)
                )
                chances[gap] = 1 / (1 + np.exp(-log_odds))
                opens[gap] = is_cut = rng.random() < chances[gap]
                n_cuts += is_cut
                if is_cut != was_cut:
                    for topic in range(n_topics):
                        all_tables[start, topic] = tables[0 if is_cut else 2, topic]
                        all_tables[gap, topic] = tables[1, topic] if is_cut else 0
            if opens[gap]:
                start, counts[0] = gap, 0
            add(0, gap, gap + 1, 1)
            add(1, gap, gap + 1, -1)
    return chances
