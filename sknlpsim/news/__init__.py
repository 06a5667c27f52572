"""Group news across languages by the names that they share."""

from sknlpsim._stored._paths import use_public_paths
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news._pairwise import pairwise_similarity
from sknlpsim.news.affinity._cosine import CosineAffinity
from sknlpsim.news.affinity._cross_lingual import CrossLingualAffinity
from sknlpsim.news.affinity._nesm import NESMAffinity
from sknlpsim.news.features._cognates import cognate_pairs
from sknlpsim.news.features._embeddings import EmbeddingVectorizer
from sknlpsim.news.features._names import CognateNEVectorizer
from sknlpsim.news.features._ngrams import SkeletonNgramVectorizer
from sknlpsim.news.features._numbers import NumberVectorizer
from sknlpsim.news.features._union import SourceUnion
from sknlpsim.news.matching._match import match_names
from sknlpsim.news.store._store import StoryStore
from sknlpsim.news.stories._archive import cluster_archive
from sknlpsim.news.stories._clusterer import StoryClusterer

__all__ = [
    "CognateNEVectorizer",
    "CosineAffinity",
    "CrossLingualAffinity",
    "EmbeddingVectorizer",
    "EntityMatrix",
    "NESMAffinity",
    "NumberVectorizer",
    "SkeletonNgramVectorizer",
    "SourceUnion",
    "StoryClusterer",
    "StoryStore",
    "cluster_archive",
    "cognate_pairs",
    "match_names",
    "pairwise_similarity",
]
use_public_paths(__name__)
