"""scikit-learn estimators for text similarity."""

from sknlpsim._stored._paths import alias_old_modules
from sknlpsim.metric_learning import MetricLearner, PosteriorEmbedding
from sknlpsim.news import (
    CognateNEVectorizer,
    CosineAffinity,
    CrossLingualAffinity,
    EmbeddingVectorizer,
    NESMAffinity,
    NumberVectorizer,
    SkeletonNgramVectorizer,
    SourceUnion,
    StoryClusterer,
    match_names,
    pairwise_similarity,
)
from sknlpsim.segmentation import (
    BayesSegmenter,
    C99HDPSegmenter,
    C99Segmenter,
    Chapter,
    HDPTopicVectorizer,
    PassageSplitter,
    StructuredTopicSegmenter,
    TextTilingSegmenter,
    TopicSegmenter,
    format_chapters,
)
from sknlpsim.sentiment import PolarityClassifier
from sknlpsim.summarization import (
    CLASSYScorer,
    CoverageScorer,
    LearnedCoverageScorer,
    Mention,
    OpinionSentenceRegressor,
    OpinionSummarizer,
    PolyUScorer,
    SentenceFeatures,
    ThemeExtractor,
    Topic,
    sentence_dataset,
)
from sknlpsim.text import HTMLTextExtractor, SentenceEncoder

alias_old_modules()

__version__ = "0.3.0"

__all__ = [
    "BayesSegmenter",
    "C99HDPSegmenter",
    "C99Segmenter",
    "CLASSYScorer",
    "Chapter",
    "CognateNEVectorizer",
    "CosineAffinity",
    "CoverageScorer",
    "CrossLingualAffinity",
    "EmbeddingVectorizer",
    "HDPTopicVectorizer",
    "HTMLTextExtractor",
    "LearnedCoverageScorer",
    "Mention",
    "MetricLearner",
    "NESMAffinity",
    "NumberVectorizer",
    "OpinionSentenceRegressor",
    "OpinionSummarizer",
    "PassageSplitter",
    "PolarityClassifier",
    "PolyUScorer",
    "PosteriorEmbedding",
    "SentenceEncoder",
    "SentenceFeatures",
    "SkeletonNgramVectorizer",
    "SourceUnion",
    "StoryClusterer",
    "StructuredTopicSegmenter",
    "TextTilingSegmenter",
    "ThemeExtractor",
    "Topic",
    "TopicSegmenter",
    "format_chapters",
    "match_names",
    "pairwise_similarity",
    "sentence_dataset",
]
