"""Topics and their references as samples and targets."""

from typing import Any

import numpy as np

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.checks import check_count, check_option
from sknlpsim._core.parallel import map_items
from sknlpsim.metrics._summaries import as_references
from sknlpsim.summarization._kind import KINDS
from sknlpsim.summarization.features._targets import TARGETS, sentence_targets
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._samples import samples_of
from sknlpsim.summarization.topics._topic import Topic, as_topics


def sentence_dataset(
    topics: Any,
    references: Any = None,
    *,
    target: str = "density",
    max_words: int = 100,
    kind: str = "auto",
    n_jobs: int | None = None,
    verbose: int = 0,
) -> tuple[Array, Array | None, IntArray]:
    """Turn topics into one sample a sentence, to fit and search sentence scorers on.

    Parameters
    ----------
    topics : iterable of shape (n_topics,)
        Each a :class:`Topic` or a mapping with its keys.
    references : iterable of shape (n_topics,), default=None
        For each topic, a reference summary or a list of them.
    target : {"density", "rouge", "rouge_f", "references"}, default="density"
        What `y` holds. "rouge" is the mean of the sentence's ROUGE-2 and ROUGE-SU4
        recall, pooled over the references, and "rouge_f" of their F. "density" divides
        the recall by the sentence's words plus 15% of `max_words`, and standardises it
        within each topic. "references" repeats the topic's references, for
        :class:`LearnedCoverageScorer`.
    max_words : int, default=100
        The budget of the summaries to come, for "density".
    kind : {"auto", "reviews", "documents"}, default="auto"
        What the texts are, as for :class:`OpinionSummarizer`.
    n_jobs : int, default=None
        Number of processes, as in joblib.
    verbose : int, default=0
        Whether to show a progress bar.

    Returns
    -------
    X : ndarray of Sentence of shape (n_sentences,)
        The sentences that have a word, in order. A document of twelve words or more
        is left out if it repeats an earlier one of its topic.
    y : ndarray of shape (n_sentences,) or None
        The targets; None without `references`.
    groups : ndarray of int of shape (n_sentences,)
        The index of each sentence's topic.

    Examples
    --------
    >>> from sknlpsim import Topic, sentence_dataset
    >>> topics = [Topic(["The fan is loud. I like green."])]
    >>> X, y, groups = sentence_dataset(topics, ["The fan is loud."], target="rouge")
    >>> y
    array([1., 0.])
    """
    check_option(target, "target", TARGETS)
    check_count(max_words, "max_words")
    check_option(kind, "kind", KINDS)
    topics = as_topics(topics, "topics")
    wanted: list[Any] = [None] * len(topics)
    if references is not None:
        wanted = as_references(references, len(topics), "references")
    parts = list(
        map_items(
            _topic_samples,
            list(enumerate(zip(topics, wanted, strict=True))),
            target,
            max_words,
            kind,
            n_jobs=n_jobs,
            verbose=verbose,
            description="Topics",
        )
    )
    X = np.concatenate([np.empty(0, object), *(samples_of(part) for part, _ in parts)])
    y = np.concatenate([np.empty(0), *(targets for _, targets in parts)])
    groups = np.repeat(np.arange(len(parts)), [len(part) for part, _ in parts])
    return X, None if references is None else y, groups


def _topic_samples(
    item: tuple[int, tuple[Topic, list[str] | None]],
    target: str,
    max_words: int,
    kind: str,
) -> tuple[Analysis, Array]:
    index, (topic, references) = item
    analysis = Analysis(topic, f"topics[{index}]", kind)
    if references is None or not len(analysis):
        return analysis, np.empty(0)
    return analysis, sentence_targets(analysis, references, target, max_words)
