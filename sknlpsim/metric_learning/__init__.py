"""Distances learned from examples of what belongs together."""

from sknlpsim._storage import use_public_paths
from sknlpsim.metric_learning._learner import MetricLearner

__all__ = ["MetricLearner"]
use_public_paths(__name__)
