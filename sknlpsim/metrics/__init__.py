"""Scores for clusterings, retrieval, segmentations and summaries."""

from sknlpsim._stored._paths import use_public_paths
from sknlpsim.metrics._clustering import bcubed, clustering_f_measure
from sknlpsim.metrics._retrieval import eleven_point_precision, r_precision
from sknlpsim.metrics._segmentation import pk, window_diff
from sknlpsim.metrics._summaries import nugget_f_score, rouge

__all__ = [
    "bcubed",
    "clustering_f_measure",
    "eleven_point_precision",
    "nugget_f_score",
    "pk",
    "r_precision",
    "rouge",
    "window_diff",
]
use_public_paths(__name__)
