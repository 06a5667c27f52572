"""Cut documents where their topic changes."""

from sknlpsim._stored._paths import use_public_paths
from sknlpsim.segmentation._bayes import BayesSegmenter
from sknlpsim.segmentation._texttiling import TextTilingSegmenter
from sknlpsim.segmentation.c99 import C99Segmenter
from sknlpsim.segmentation.chapters._chapter import Chapter, format_chapters
from sknlpsim.segmentation.cohesion._segmenter import TopicSegmenter
from sknlpsim.segmentation.hdp._segmenter import C99HDPSegmenter
from sknlpsim.segmentation.hdp._vectorizer import HDPTopicVectorizer
from sknlpsim.segmentation.passages._splitter import Passage, PassageSplitter
from sknlpsim.segmentation.passages._word_limit import Segment
from sknlpsim.segmentation.tsm._segmenter import StructuredTopicSegmenter

__all__ = [
    "BayesSegmenter",
    "C99HDPSegmenter",
    "C99Segmenter",
    "Chapter",
    "HDPTopicVectorizer",
    "Passage",
    "PassageSplitter",
    "Segment",
    "StructuredTopicSegmenter",
    "TextTilingSegmenter",
    "TopicSegmenter",
    "format_chapters",
]
use_public_paths(__name__)
