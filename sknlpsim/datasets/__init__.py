"""Small bundled samples and seeded generators."""

from sknlpsim.datasets._news import load_news, make_news
from sknlpsim.datasets._opinions import load_opinions, load_reviews
from sknlpsim.datasets._segmentation import make_segmented_documents

__all__ = [
    "load_news",
    "load_opinions",
    "load_reviews",
    "make_news",
    "make_segmented_documents",
]
