"""Distances learned from examples of what belongs together."""

from sknlpsim._stored._paths import use_public_paths
from sknlpsim.metric_learning._learner import MetricLearner
from sknlpsim.metric_learning._pairs import labels_from_pairs
from sknlpsim.metric_learning._posterior import PosteriorEmbedding, TwoRegressions

__all__ = ["MetricLearner", "PosteriorEmbedding", "labels_from_pairs"]
use_public_paths(__name__, TwoRegressions)
