"""Named numbers that describe each sentence within its topic."""

from typing import Any

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from sknlpsim._core.arrays import Array, standardize
from sknlpsim._core.checks import check_option
from sknlpsim._core.estimator import FitTransformMixin
from sknlpsim.sentiment._lexicon import lexicon_scores
from sknlpsim.summarization.features._sentence_table import feature_names, feature_table
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.summarization.topics._samples import (
    Sentence,
    SentenceEstimator,
    as_sentences,
    compute_by_topic,
)


class SentenceFeatures(FitTransformMixin, TransformerMixin, SentenceEstimator):
    """Describe each sentence by its place, wording and sentiment within its topic.

    Parameters
    ----------
    features : {"aueb08", "auebop10", "full"} or list of str, default="full"
        The first 6, the first 10 or all 18 features of the notes, or some names.
    lexicon : "vader", path or mapping, default="vader"
        Word sentiment, as for :func:`~sknlpsim.sentiment.load_lexicon`. VADER and
        SentiWordNet are English: other languages get zeros and a warning.
    standardize : bool, default=False
        Whether each column has mean 0 and deviation 1 over each whole topic.

    Attributes
    ----------
    features_ : list of str
        The names of the columns.
    lexicon_ : dict of str to float
        The score of each word.

    Notes
    -----
    Sentences are described without their discourse phrases. Content words are the stems
    of all but stop words.

    ``position``
        The sentence's index over its document's sentence count.
    ``named_entities``
        Runs of capitalised words, but for a single opening word, per word.
    ``edit_distance``
        Levenshtein distance from the query, in lower-case characters.
    ``word_overlap``
        Distinct content words shared with the query.
    ``word_frequency``, ``document_frequency``
        Over its content words, their mean share of the topic's content words, and the
        mean share of the documents that hold them.
    ``absolute_sentiment``, ``sentiment_share``
        The mean absolute score of its words that have one, and their share of all.
    ``max_sentiment``, ``min_sentiment``
        The highest and the lowest score of its words.
    ``length``
        Its words.
    ``centroid_similarity``, ``query_similarity``
        TF-IDF cosine with the mean sentence, and with the query.
    ``context_similarity``
        The query similarity of it and its neighbours, under a Gaussian window.
    ``unigram_coverage``, ``bigram_coverage``
        The weights that :class:`CoverageScorer` gives its stems and pairs, per word.
    ``pronoun_share``, ``question``
        The share of "I", "we", "you" and their forms, and whether it asks a question.

    Examples
    --------
    >>> from sknlpsim import SentenceFeatures, Topic, sentence_dataset
    >>> X, _, _ = sentence_dataset([Topic(["It is light. The fan is loud."], "fan")])
    >>> SentenceFeatures(features=["position", "word_overlap"]).fit_transform(X)
    array([[0. , 0. ],
           [0.5, 1. ]])
    """

    def __init__(
        self,
        *,
        features: Any = "full",
        lexicon: Any = "vader",
        standardize: bool = False,
    ) -> None:
        self.features = features
        self.lexicon = lexicon
        self.standardize = standardize

    def _fit(self, sentences: list[Sentence]) -> None:
        check_option(self.standardize, "standardize", [False, True])
        self.features_ = feature_names(self.features)
        self.lexicon_ = lexicon_scores(self.lexicon)

    def transform(self, X: Any) -> Array:
        """Compute the features, from whole topics whichever part of them is in `X`.

        Parameters
        ----------
        X : iterable or DataFrame of shape (n_sentences,)
            Samples from :func:`sentence_dataset`, or rows with ``query`` and ``text``.
            A row's topic is the rows of `X` that have its query.

        Returns
        -------
        features : ndarray of shape (n_sentences, n_features)
            One row for each sentence.
        """
        check_is_fitted(self)
        return compute_by_topic(self._table, as_sentences(X), len(self.features_))

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Name the columns.

        Parameters
        ----------
        input_features : None
            Ignored.

        Returns
        -------
        names : ndarray of str of shape (n_features,)
            The names of the features.
        """
        check_is_fitted(self)
        return np.array(self.features_, dtype=object)

    def _table(self, analysis: Analysis) -> Array:
        table = feature_table(analysis, self.features_, self.lexicon, self.lexicon_)
        return standardize(table) if self.standardize else table
