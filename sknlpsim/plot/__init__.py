"""Pictures of what the estimators find; needs the ``plot`` extra."""

from sknlpsim.plot._affinity import plot_affinity
from sknlpsim.plot._projection import plot_projection
from sknlpsim.plot._segmentation import plot_rank_matrix
from sknlpsim.plot._stories import plot_stories
from sknlpsim.plot._summaries import plot_sentence_scores
from sknlpsim.plot._themes import plot_themes

__all__ = [
    "plot_affinity",
    "plot_projection",
    "plot_rank_matrix",
    "plot_sentence_scores",
    "plot_stories",
    "plot_themes",
]
