"""scikit-learn estimators for text similarity."""

from sknlpsim.news import (
    CognateNEVectorizer,
    CrossLingualAffinity,
    NESMAffinity,
    NumberVectorizer,
    SkeletonNgramVectorizer,
    SourceUnion,
    StoryClusterer,
)

__version__ = "0.1.0"

__all__ = [
    "CognateNEVectorizer",
    "CrossLingualAffinity",
    "NESMAffinity",
    "NumberVectorizer",
    "SkeletonNgramVectorizer",
    "SourceUnion",
    "StoryClusterer",
]
