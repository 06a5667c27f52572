"""Cut documents where their topic changes."""

from sknlpsim.segmentation._c99 import C99Segmenter
from sknlpsim.segmentation._c99_hdp import C99HDPSegmenter
from sknlpsim.segmentation._hdp import HDPTopicVectorizer
from sknlpsim.segmentation._passages import Segment
from sknlpsim.segmentation._topic import TopicSegmenter

__all__ = [
    "C99HDPSegmenter",
    "C99Segmenter",
    "HDPTopicVectorizer",
    "Segment",
    "TopicSegmenter",
]
