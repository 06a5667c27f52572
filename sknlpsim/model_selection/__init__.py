"""Splitters and scorers for hyperparameter search."""

from sknlpsim._stored._paths import use_public_paths
from sknlpsim.model_selection._clustering import FullSplit, clustering_scorer
from sknlpsim.model_selection._retrieval import retrieval_scorer
from sknlpsim.model_selection._summaries import TopicKFold, rouge_scorer

__all__ = [
    "FullSplit",
    "TopicKFold",
    "clustering_scorer",
    "retrieval_scorer",
    "rouge_scorer",
]
use_public_paths(__name__)
