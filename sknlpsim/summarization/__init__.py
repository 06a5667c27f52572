"""Short answers to a question from many documents, traceable to their sentences."""

from sknlpsim._stored._paths import use_public_paths
from sknlpsim.summarization._summarizer import OpinionSummarizer
from sknlpsim.summarization.features._dataset import sentence_dataset
from sknlpsim.summarization.features._transformer import SentenceFeatures
from sknlpsim.summarization.scorers._classy import CLASSYScorer
from sknlpsim.summarization.scorers._coverage import CoverageScorer
from sknlpsim.summarization.scorers._learned_coverage import LearnedCoverageScorer
from sknlpsim.summarization.scorers._polyu import PolyUScorer
from sknlpsim.summarization.scorers._regressor import OpinionSentenceRegressor
from sknlpsim.summarization.selection._summary import ScoredSentence
from sknlpsim.summarization.themes._extractor import ThemeExtractor
from sknlpsim.summarization.themes._quotes import Mention
from sknlpsim.summarization.topics._samples import Sentence
from sknlpsim.summarization.topics._topic import Topic

__all__ = [
    "CLASSYScorer",
    "CoverageScorer",
    "LearnedCoverageScorer",
    "Mention",
    "OpinionSentenceRegressor",
    "OpinionSummarizer",
    "PolyUScorer",
    "ScoredSentence",
    "Sentence",
    "SentenceFeatures",
    "ThemeExtractor",
    "Topic",
    "sentence_dataset",
]
use_public_paths(__name__)
