"""Group news across languages by the names that they share."""

from sknlpsim.news._cognates import cognate_pairs
from sknlpsim.news._cross_lingual import CrossLingualAffinity
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news._nesm import NESMAffinity
from sknlpsim.news._stories import StoryClusterer
from sknlpsim.news._text_vectorizers import NumberVectorizer, SkeletonNgramVectorizer
from sknlpsim.news._union import SourceUnion
from sknlpsim.news._vectorizer import CognateNEVectorizer

__all__ = [
    "CognateNEVectorizer",
    "CrossLingualAffinity",
    "EntityMatrix",
    "NESMAffinity",
    "NumberVectorizer",
    "SkeletonNgramVectorizer",
    "SourceUnion",
    "StoryClusterer",
    "cognate_pairs",
]
