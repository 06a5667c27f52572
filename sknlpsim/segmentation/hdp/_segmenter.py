"""C99 over the topics of a hierarchical Dirichlet process, with voting."""

from itertools import chain
from typing import Any

import numpy as np

from sknlpsim._core.arrays import IntArray, Matrix
from sknlpsim._core.checks import check_count, check_number, check_option
from sknlpsim._core.messages import warn
from sknlpsim.segmentation._base import BaseSegmenter
from sknlpsim.segmentation._sampling import draw_seeds, elect, run_chains
from sknlpsim.segmentation._sentences import Sentences, number_terms
from sknlpsim.segmentation.c99 import MAX_SENTENCES, c99_boundaries, check_mask_size
from sknlpsim.segmentation.hdp._chain import check_sampler, sample_models
from sknlpsim.segmentation.hdp._gibbs import count_topics


class C99HDPSegmenter(BaseSegmenter):
    """Cut documents with C99 over topics learned from a corpus (Li et al.).

    `fit` samples a hierarchical Dirichlet process from whole documents, and needs no
    labels. Each sentence then becomes the counts of its words' topics. This excels on
    passages like those seen in `fit`; on new subjects it is worse than plain
    :class:`C99Segmenter`. It refuses a document of more than 5,000 sentences.

    Parameters
    ----------
    vote : {None, "sweeps", "runs"}, default=None
        Whether several topic models vote on the boundaries: states of one chain after
        its burn-in, or the last states of independent chains.
    n_voters : int, default=11
        The number of models that vote. With ``vote="sweeps"`` there can be at most a
        quarter of `max_iter`, and asking for more gives a warning.
    threshold : float, default=0.5
        A share of the votes, from 0 to 1: a boundary needs more. Higher cuts less.
    n_segments : int, default=None
        The number of segments in each document; the boundaries with most votes are
        kept, whatever `threshold`. None finds it by Choi's rule.
    mask_size : int, default=11
        As for :class:`C99Segmenter`.
    max_iter : int, default=60
        The number of sweeps of each chain over the corpus.
    initial_topics : int, default=None
        The number of topics at the start; see :class:`HDPTopicVectorizer`.
    random_state : int, RandomState instance or None, default=None
        Seeds the chains.
    n_jobs : int, default=None
        The number of processes that share the chains, and later the documents.
    max_words, split_lines, output, verbose
        As for :class:`TopicSegmenter`.

    Attributes
    ----------
    n_topics_ : ndarray of shape (n_models,)
        The number of topics in each model.
    vocabulary_ : dict of str to int
        The stems seen in `fit`, numbered. Others are ignored.

    Examples
    --------
    >>> from sknlpsim.datasets import make_segmented_documents
    >>> from sknlpsim import C99HDPSegmenter
    >>> X, y = make_segmented_documents(40, n_segments=3, random_state=0)
    >>> segmenter = C99HDPSegmenter(n_segments=3, random_state=0)
    >>> segmenter.fit(X[:30]).score(X[30:], y[30:]) > 0.9
    True
    """

    _max_sentences = MAX_SENTENCES

    def __init__(
        self,
        *,
        vote: str | None = None,
        n_voters: int = 11,
        threshold: float = 0.5,
        n_segments: int | None = None,
        mask_size: int = 11,
        max_words: int | None = None,
        split_lines: bool = False,
        output: str = "segments",
        max_iter: int = 60,
        initial_topics: int | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.vote = vote
        self.n_voters = n_voters
        self.threshold = threshold
        self.n_segments = n_segments
        self.mask_size = mask_size
        self.max_words = max_words
        self.split_lines = split_lines
        self.output = output
        self.max_iter = max_iter
        self.initial_topics = initial_topics
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _check_parameters(self) -> None:
        check_option(self.vote, "vote", [None, "sweeps", "runs"])
        check_count(self.n_voters, "n_voters")
        check_number(self.threshold, "threshold", high=1)
        check_mask_size(self.mask_size)
        check_sampler(self.max_iter, self.initial_topics)

    def _learn(self, corpus: list[Sentences], labels: list[IntArray] | None) -> None:
        stems = [[*chain(*rows)] for rows in self._gather("stems", corpus)]
        self.vocabulary_, words, offsets = number_terms(stems)
        seeds = draw_seeds(
            self.random_state, self.n_voters if self.vote == "runs" else 1
        )
        n_samples = self.n_voters if self.vote == "sweeps" else 1
        settings = self.initial_topics, self.max_iter, n_samples
        chains = run_chains(self, sample_models, seeds, words, offsets, *settings)
        self._models = [model for models, _ in chains for model in models]
        if len(self._models) < n_samples and len(words):
            warn(
                f"Only {len(self._models)} of n_voters={self.n_voters} vote: voters "
                f"come from the last quarter of max_iter={self.max_iter} sweeps. Raise "
                f"max_iter to {4 * self.n_voters}, or lower n_voters."
            )
        self.n_topics_ = np.array([len(model["prior"]) for model in self._models])

    def _boundaries(self, sentences: Sentences, vectors: Matrix | None) -> IntArray:
        votes = np.zeros(len(sentences), dtype=int)
        for topics in count_topics(sentences.stems, self.vocabulary_, self._models):
            cuts = c99_boundaries(topics.astype(float), self.mask_size, self.n_segments)
            votes[cuts] += 1
        return elect(votes / len(self._models), self.threshold, self.n_segments)
