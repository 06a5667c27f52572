"""The structured topic model as an estimator."""

from hashlib import sha256
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, Matrix
from sknlpsim._core.checks import check_count, check_number, check_option
from sknlpsim.segmentation._base import BaseSegmenter
from sknlpsim.segmentation._sampling import draw_seeds, elect, run_chains
from sknlpsim.segmentation._sentences import Sentences, number_terms
from sknlpsim.segmentation.tsm._chain import (
    FIRST_CONCENTRATION,
    MAX_CONCENTRATION,
    MIN_CONCENTRATION,
    StructuredModel,
    sample,
)
from sknlpsim.segmentation.tsm._moves import Corpus

# The Stirling numbers for this many stems take 80 MB.
MAX_STEMS = 100_000
MAX_TOPICS = 1000

Stems = list[list[str]]


class StructuredTopicSegmenter(BaseSegmenter):
    """Cut documents with the structured topic model (TSM; Du, Buntine and Johnson).

    Each segment has a mixture of topics, drawn around that of its document. `fit`
    samples the topics and the boundaries of a corpus together, and needs no labels.
    Its documents keep the boundaries sampled there; any other is sampled alone, given
    the topics. It needs a corpus of some dozens of documents, and is slow. A document
    has at most 5,000 sentences and 100,000 content words.

    Parameters
    ----------
    n_topics : int, default=50
        The number of topics, at most 1,000.
    n_segments : int, default=None
        The number of segments in each document; the boundaries most often sampled are
        kept, whatever `threshold`.
    threshold : float, default=0.5
        A share of the samples, from 0 to 1: a boundary needs more. Higher cuts less.
    concentration : float or "auto", default=50.0
        How closely segments keep to their document's mixture, from 0.01 to 200. "auto"
        samples it, as the paper does. It then tends to become small, which makes short
        chains cut too often.
    n_chains : int, default=10
        The number of independent chains that vote. More chains help more than longer
        ones.
    max_iter : int, default=200
        The number of sweeps of each chain. The second half of them votes.
    random_state : int, RandomState instance or None, default=None
        Seeds the chains. Once fitted, it always gives a document the same answer.
    n_jobs : int, default=None
        The number of processes that share the chains, and later the documents.
    max_words, split_lines, output, verbose
        As for :class:`TopicSegmenter`.

    Attributes
    ----------
    vocabulary_ : dict of str to int
        The stems seen in `fit`, numbered. Others get their topics within a document.
    concentrations_ : ndarray of shape (n_chains,)
        The last concentration of each chain.

    Examples
    --------
    >>> from sknlpsim import StructuredTopicSegmenter
    >>> from sknlpsim.datasets import make_segmented_documents
    >>> X, y = make_segmented_documents(20, n_segments=3, n_topics=8, random_state=0)
    >>> segmenter = StructuredTopicSegmenter(
    ...     n_topics=10, n_segments=3, n_chains=2, random_state=0
    ... )
    >>> segmenter.fit(X[:15]).score(X[15:], y[15:]) > 0.9
    True
    """

    _max_sentences = 5000

    def __init__(
        self,
        *,
        n_topics: int = 50,
        n_segments: int | None = None,
        threshold: float = 0.5,
        concentration: float | str = 50.0,
        n_chains: int = 10,
        max_iter: int = 200,
        max_words: int | None = None,
        split_lines: bool = False,
        output: str = "segments",
        random_state: Any = None,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.n_topics = n_topics
        self.n_segments = n_segments
        self.threshold = threshold
        self.concentration = concentration
        self.n_chains = n_chains
        self.max_iter = max_iter
        self.max_words = max_words
        self.split_lines = split_lines
        self.output = output
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _check_parameters(self) -> None:
        check_count(self.n_topics, "n_topics", maximum=MAX_TOPICS)
        check_number(self.threshold, "threshold", high=1)
        if isinstance(self.concentration, str):
            check_option(self.concentration, "concentration", ["auto"])
        else:
            low, high = MIN_CONCENTRATION, MAX_CONCENTRATION
            check_number(self.concentration, "concentration", low=low, high=high)
        check_count(self.n_chains, "n_chains")
        check_count(self.max_iter, "max_iter")

    def _check_length(self, sentences: Sentences) -> None:
        super()._check_length(sentences)
        n_stems = sum(map(len, sentences.stems))
        self._check_size(sentences, n_stems, MAX_STEMS, "content words")

    def _learn(self, corpus: list[Sentences], labels: list[IntArray] | None) -> None:
        stems = [*filter(any, self._gather("stems", corpus))]
        self.vocabulary_, numbered = as_corpus(stems)
        self._seeds = draw_seeds(self.random_state, self.n_chains)
        learns = self.concentration == "auto"
        blank = StructuredModel(
            counts=sparse.csr_matrix((0, self.n_topics)),
            sizes=np.zeros(self.n_topics),
            concentration=FIRST_CONCENTRATION if learns else float(self.concentration),
        )
        settings = np.full(len(self.vocabulary_), -1), blank, self.max_iter, learns
        samples = run_chains(self, sample, self._seeds, numbered, *settings)
        models, shares = zip(*samples, strict=True)
        self._models: list[StructuredModel] = list(models)
        self.concentrations_ = np.array([model["concentration"] for model in models])
        # Sampling these documents again would count their words twice.
        by_document = np.split(np.mean(shares, axis=0), numbered.documents[1:-1])
        self._shares = dict(zip(map(_digest, stems), by_document, strict=False))

    def _boundaries(self, sentences: Sentences, vectors: Matrix | None) -> IntArray:
        shares = self._shares.get(_digest(sentences.stems))
        if shares is None:
            shares = self._sample(sentences.stems)
        return elect(shares, self.threshold, self.n_segments)

    def _sample(self, stems: Stems) -> Array:
        if not any(stems):
            return np.zeros(len(stems))
        terms, document = as_corpus([stems])
        rows = np.array([self.vocabulary_.get(term, -1) for term in terms])
        shares = [
            sample(seed, document, rows, model, self.max_iter)[1]
            for seed, model in zip(self._seeds, self._models, strict=True)
        ]
        return np.mean(shares, axis=0)


def as_corpus(documents: list[Stems]) -> tuple[dict[str, int], Corpus]:
    """Number the stems of the documents; return the numbers and the corpus."""
    terms, words, offsets = number_terms([*chain.from_iterable(documents)])
    return terms, Corpus(words, offsets, np.cumsum([0, *map(len, documents)]))


def _digest(stems: Stems) -> str:
    text = "\n".join(map(" ".join, stems))
    return sha256(text.encode(errors="surrogatepass")).hexdigest()
