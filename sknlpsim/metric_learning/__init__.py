"""Distances learned from examples of what belongs together."""

from sknlpsim.metric_learning._learner import MetricLearner

__all__ = ["MetricLearner"]
