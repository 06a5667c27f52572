"""Generated documents with known segments."""

from itertools import product
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.checks import check_count, check_number

# Words of three such syllables are no stop words, and stemming leaves them distinct.
_SYLLABLES = [consonant + vowel for consonant in "bdfghjklmnprtvz" for vowel in "aou"]
_TOPIC_WORDS, _SHARED_WORDS = 150, 500
_MAX_TOPICS = (len(_SYLLABLES) ** 3 - _SHARED_WORDS) // _TOPIC_WORDS


def make_segmented_documents(
    n_documents: int = 100,
    *,
    n_segments: int = 10,
    segment_length: tuple[int, int] = (3, 11),
    sentence_length: int = 10,
    n_topics: int = 20,
    noise: float = 0.2,
    random_state: Any = None,
) -> tuple[list[list[str]], list[IntArray]]:
    """Stitch documents from passages on planted topics, by Choi's recipe.

    The words are invented. Each topic has 150 of its own and all share 500 more, drawn
    by Zipf's law. Neighbouring segments never have the same topic.

    Parameters
    ----------
    n_documents : int, default=100
        The number of documents.
    n_segments : int, default=10
        The number of segments in each.
    segment_length : (int, int), default=(3, 11)
        The fewest and the most sentences in a segment.
    sentence_length : int, default=10
        The number of words in a sentence.
    n_topics : int, default=20
        The number of topics, from 2 to 604.
    noise : float, default=0.2
        The share of words that come from the shared vocabulary.
    random_state : int, RandomState instance or None, default=None
        Seeds the draws.

    Returns
    -------
    X : list of list of str
        The sentences of each document. Joined by spaces they make a raw text.
    y : list of ndarray of shape (n_sentences,)
        The segment number of each sentence.

    Examples
    --------
    >>> from sknlpsim.datasets import make_segmented_documents
    >>> X, y = make_segmented_documents(
    ...     1, n_segments=2, segment_length=(2, 2), random_state=0
    ... )
    >>> len(X[0]), y[0]
    (4, array([0, 0, 1, 1]))
    """
    check_count(n_documents, "n_documents")
    check_count(n_segments, "n_segments")
    check_count(sentence_length, "sentence_length")
    check_count(n_topics, "n_topics", minimum=2, maximum=_MAX_TOPICS)
    check_number(noise, "noise", high=1)
    if np.shape(segment_length) != (2,):
        raise ValueError(
            f"segment_length must be a pair (fewest, most); got {segment_length!r}."
        )
    fewest, most = segment_length
    check_count(fewest, "segment_length[0]")
    check_count(most, "segment_length[1]", minimum=fewest)

    rng = check_random_state(random_state)
    vocabulary = _invent_words(_SHARED_WORDS + n_topics * _TOPIC_WORDS)
    X, y = [], []
    for _ in range(n_documents):
        labels = np.arange(n_segments).repeat(rng.randint(fewest, most + 1, n_segments))
        steps = rng.randint(1, n_topics, n_segments)
        topics = (rng.randint(n_topics) + np.cumsum(steps)) % n_topics
        shape = (len(labels), sentence_length)
        own = _TOPIC_WORDS * topics[labels, None] + _zipf(_TOPIC_WORDS, shape, rng)
        shared = _zipf(_SHARED_WORDS, shape, rng)
        words = np.where(rng.random_sample(shape) < noise, shared, _SHARED_WORDS + own)
        X.append([" ".join(row).capitalize() + "." for row in vocabulary[words]])
        y.append(labels)
    return X, y


def _invent_words(n_words: int) -> Array:
    """The same words whatever the seed, so that two corpora share their topics."""
    spellings = ["".join(parts) for parts in product(_SYLLABLES, repeat=3)]
    # A stride coprime to their number keeps a topic's words from looking alike.
    return np.array(spellings, dtype=object)[np.arange(n_words) * 7919 % len(spellings)]


def _zipf(n_words: int, shape: tuple[int, int], rng: np.random.RandomState) -> IntArray:
    weights = 1 / np.arange(3, n_words + 3)
    return rng.choice(n_words, shape, p=weights / weights.sum())
