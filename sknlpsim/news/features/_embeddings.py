"""EmbeddingVectorizer."""

from functools import lru_cache
from typing import Any

import numpy as np
from scipy import sparse

from sknlpsim._core.arrays import Array, Sparse, unit_rows
from sknlpsim.news._articles import Articles
from sknlpsim.news._matrix import Background, EntityMatrix, stacked
from sknlpsim.news.features._base import DocumentVectorizer, Window
from sknlpsim.news.features._frequencies import PRIOR_ARTICLES
from sknlpsim.news.features._sources import (
    apply_source,
    fit_source,
    is_source,
    vector_columns,
)

# With 3% of the directions kept, a cosine of 0.9 becomes 0.7, and one of 0.5 only 0.2.
_N_DIRECTIONS, _N_KEPT = 8192, 256
_BATCH_ROWS = 1_000
# The mean cosine of mixed news is below the first of these. Above the second, the
# articles are few or share a subject, which must not be subtracted as their language.
_MIXED, _ONE_SUBJECT = 0.07, 0.15


class EmbeddingVectorizer(DocumentVectorizer):
    """Turn embeddings into sparse features that only close meanings share.

    Any two articles on politics have similar embeddings, which blurs their stories.
    This keeps the 256 of 8,192 fixed random directions in which an embedding points
    most. The result behaves like words do, so it can stand beside them in a
    :class:`SourceUnion`. :class:`StoryClusterer` uses it for its `encoder`.

    Parameters
    ----------
    source : transformer or str, default="embedding"
        A transformer of texts, such as :class:`SentenceEncoder`, or the name of a
        column that holds a vector for each document.

    Attributes
    ----------
    source_ : transformer or str
        The fitted source.
    n_dimensions_ : int
        The length of its vectors.

    Examples
    --------
    >>> from sknlpsim import EmbeddingVectorizer
    >>> articles = [{"text": "Port shut", "embedding": [0.2, 0.9, 0.1]}]
    >>> EmbeddingVectorizer().fit_transform(articles).nnz
    256
    """

    n_jobs, verbose = None, 0

    def __init__(self, *, source: Any = "embedding") -> None:
        self.source = source

    def _check_parameters(self) -> None:
        if not is_source(self.source):
            raise ValueError(
                f"source is {self.source!r}; expected a transformer or a column's name."
            )

    def _learn(self, articles: Articles, y: Any, window: Window | None) -> EntityMatrix:
        if window:
            earlier = EntityMatrix(window.features())
            features = stacked([earlier, self._transform(articles)])
        else:
            self.source_, vectors = fit_source(self.source, articles, y, {})
            self.n_dimensions_ = vectors.shape[1]
            features = _strongest_directions(vectors)
        languages = (window.languages if window else []) + articles.languages()
        features.background = self._background = _other_news(features, languages)
        return features

    def _transform(self, articles: Articles) -> EntityMatrix:
        vectors = apply_source(self.source_, articles, self.n_dimensions_)
        return EntityMatrix(_strongest_directions(vectors), background=self._background)

    def _vector_columns(self) -> list[str]:
        return vector_columns(self.source)

    def _feature_names(self) -> list[str]:
        return [f"direction{number}" for number in range(_N_DIRECTIONS)]


def _strongest_directions(vectors: Sparse) -> EntityMatrix:
    """Keep of each row's projections how far they exceed the first that is left out."""
    parts, directions = [], _directions(vectors.shape[1])
    for start in range(0, vectors.shape[0] or 1, _BATCH_ROWS):
        along = vectors[start : start + _BATCH_ROWS].toarray() @ directions
        along -= np.partition(along, -_N_KEPT - 1, axis=1)[:, [-_N_KEPT - 1]]
        parts.append(sparse.csr_matrix(np.maximum(along, 0), dtype=np.float32))
    return EntityMatrix(sparse.vstack(parts))


def _other_news(features: Sparse, languages: list[str]) -> Background:
    """Imagine articles that share nothing with these, as far as these are alike."""
    names, counts = np.unique(np.array(languages, str), return_counts=True)
    mean = np.ravel(unit_rows(features).sum(axis=0)) / max(len(languages), 1)
    size = np.interp(mean @ mean, [_MIXED, _ONE_SUBJECT], [0, PRIOR_ARTICLES])
    # In several languages the means are needed: they tell what translation loses.
    size *= np.sum((counts / len(languages)) ** 2)
    nothing = sparse.csr_matrix((len(names), _N_DIRECTIONS), dtype=np.float32)
    return Background(
        languages=names,
        sums=nothing,
        ordinary=nothing,
        sizes=np.full((len(names), 1), size),
        source=np.zeros(_N_DIRECTIONS, np.int16),
    )


@lru_cache(maxsize=1)
def _directions(n_dimensions: int) -> Array:
    # Stored features depend on these, and only RandomState promises never to change.
    # In single precision, a row's features would vary with the size of its batch.
    return np.random.RandomState(0).standard_normal((n_dimensions, _N_DIRECTIONS))
