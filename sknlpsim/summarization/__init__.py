"""Short answers to a question from many documents, traceable to their sentences."""

from sknlpsim.summarization._classy import CLASSYScorer
from sknlpsim.summarization._coverage import CoverageScorer
from sknlpsim.summarization._dataset import Sentence, sentence_dataset
from sknlpsim.summarization._extraction import ScoredSentence
from sknlpsim.summarization._features import SentenceFeatures
from sknlpsim.summarization._learned_coverage import LearnedCoverageScorer
from sknlpsim.summarization._polyu import PolyUScorer
from sknlpsim.summarization._regressor import OpinionSentenceRegressor
from sknlpsim.summarization._summarizer import OpinionSummarizer
from sknlpsim.summarization._topics import Topic

__all__ = [
    "CLASSYScorer",
    "CoverageScorer",
    "LearnedCoverageScorer",
    "OpinionSentenceRegressor",
    "OpinionSummarizer",
    "PolyUScorer",
    "ScoredSentence",
    "Sentence",
    "SentenceFeatures",
    "Topic",
    "sentence_dataset",
]
