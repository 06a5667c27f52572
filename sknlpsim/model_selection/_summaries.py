"""Folds and a scorer for searching over summarizers and sentence scorers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.metrics import make_scorer
from sklearn.model_selection import GroupKFold

from sknlpsim._core.arrays import IntArray
from sknlpsim._core.checks import unexpected
from sknlpsim._core.numbering import numbered
from sknlpsim.metrics._summaries import rouge
from sknlpsim.text._queries import is_table, read_answers


class TopicKFold(GroupKFold):
    """Split sentences into folds that keep each topic whole, with no need for groups.

    Sentences of one topic share their references, so plain ``KFold`` would leak. In a
    table with ``query`` and ``text``, the rows of one query are a topic.

    Parameters
    ----------
    n_splits : int, default=5
        Number of folds.
    shuffle : bool, default=False
        Whether to assign topics to folds at random. If False, they are assigned so that
        the folds have about the same number of sentences.
    random_state : int, RandomState instance or None, default=None
        Controls the shuffling.

    Examples
    --------
    >>> from sknlpsim.model_selection import TopicKFold
    >>> from sknlpsim import Topic, sentence_dataset
    >>> topics = [Topic(["It is light. It is loud."]), Topic(["It is slow."])]
    >>> X, _, _ = sentence_dataset(topics)
    >>> [test.tolist() for _, test in TopicKFold(2).split(X)]
    [[0, 1], [2]]
    """

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[IntArray, IntArray]]:
        """Generate the rows to fit on and to test on.

        Parameters
        ----------
        X : sequence or DataFrame of shape (n_sentences,)
            Samples from :func:`~sknlpsim.summarization.sentence_dataset`, or rows with
            ``query`` and ``text``.
        y : None
            Ignored.
        groups : array-like of shape (n_sentences,), default=None
            Coarser groups to keep whole, such as all questions on one product.

        Yields
        ------
        train, test : ndarray of int
            Row indices.
        """
        groups = _topic_numbers(X) if groups is None else groups
        if (n_topics := len(np.unique(groups))) < self.n_splits:
            raise ValueError(
                f"X has {n_topics} topics or groups, too few for "
                f"n_splits={self.n_splits}. Lower n_splits."
            )
        yield from super().split(groups, groups=groups)


def rouge_scorer(variant: str | int = "2", **options: Any) -> Any:
    """Make a ``scoring`` for a summarizer, whose `y` holds reference summaries.

    Parameters
    ----------
    variant : {"1", "2", "su4"}, default="2"
        Which ROUGE.
    **options : dict
        Other keywords of :func:`~sknlpsim.metrics.rouge`, such as `measure`. Unless
        `lang` is among them, each topic's language is detected.

    Returns
    -------
    scorer : callable
        Called as ``scorer(estimator, topics, references)``; higher is better.

    Examples
    --------
    >>> from sknlpsim.model_selection import rouge_scorer
    >>> from sknlpsim import OpinionSummarizer, Topic
    >>> topics = [Topic(["The fan is loud."])]
    >>> summarizer = OpinionSummarizer().fit(topics)
    >>> rouge_scorer("1", measure="recall")(summarizer, topics, ["A loud, hot fan."])
    0.5
    """
    options = {"lang": None, **options}
    # Check the options now: inside a search, a wrong one would only give NaN scores.
    rouge("", "", variant=variant, **options)
    return make_scorer(rouge, variant=variant, **options)


def _topic_numbers(X: Any) -> IntArray:
    X = X if hasattr(X, "columns") else list(X)
    try:
        topics = read_answers(X)[0] if is_table(X) else _topics_of(X)
    except ValueError as error:
        raise ValueError(
            f"{error} TopicKFold splits samples from sentence_dataset, or rows with "
            '"query" and "text". To split whole topics, use KFold.'
        ) from None
    return numbered(topics)[1]


def _topics_of(sentences: list[Any]) -> list[Any]:
    for index, sentence in enumerate(sentences):
        if not hasattr(sentence, "topic"):
            raise unexpected(f"X[{index}]", sentence, "a sentence")
    return [id(sentence.topic) for sentence in sentences]
