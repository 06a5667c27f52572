"""SourceUnion."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from sknlpsim._core.checks import check_number, check_option
from sknlpsim.news._articles import Articles
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news.features._base import DocumentVectorizer, Window
from sknlpsim.news.features._embeddings import EmbeddingVectorizer
from sknlpsim.news.features._joining import ColumnLabels, column_labels, join_sources
from sknlpsim.news.features._names import CognateNEVectorizer
from sknlpsim.news.features._ngrams import SkeletonNgramVectorizer
from sknlpsim.news.features._numbers import NumberVectorizer
from sknlpsim.news.features._sources import (
    apply_source,
    fit_source,
    is_source,
    update_source,
    vector_columns,
)
from sknlpsim.text._encoder import as_encoder
from sknlpsim.text.names._places import is_caseless

# N-grams carry most of a story. A row has few names and fewer numbers, so one chance
# match among them makes a large cosine, and they weigh less.
_DEFAULT_WEIGHTS = {"names": 0.2, "ngrams": 1.0, "numbers": 0.07}
_EMBEDDING_WEIGHT = 0.8
# Without capitals the only names found are places. They bridge languages, as numbers
# do, but inside one language they join unrelated articles.
_BRIDGES, _BRIDGE_DISCOUNT = (CognateNEVectorizer, NumberVectorizer), 0.95


class SourceUnion(DocumentVectorizer):
    """Put several descriptions of documents side by side, and keep their languages.

    Each source's rows are scaled to the root of its weight, so the product of two rows
    is the weighted sum of the sources' cosines. A last column, "unseen", holds the
    length of what `fit` never saw, so that a new document's one familiar name does not
    pass for all of it. The others are named as in "names__Merkel".

    Parameters
    ----------
    sources : mapping of str to transformer or str, default=None
        This library's vectorizers get the documents, and any other transformer a list
        of their texts. A string names a column or key that holds a vector for each
        document. None is "names" (:class:`CognateNEVectorizer`), "ngrams"
        (:class:`SkeletonNgramVectorizer`) and "numbers" (:class:`NumberVectorizer`).
        A source's parameters are searchable as ``names__threshold``.
    weights : mapping of str to float, default=None
        By source. Where not given, "names" weighs 0.2, "numbers" 0.07, an
        :class:`EmbeddingVectorizer` 0.8 and any other 1; the first two less, as far as
        the corpus is in one script without capitals.
        One weight is searchable as ``weights__names``.
    n_jobs : int, default=None
        Passed to the sources that take it and have none of their own.
    verbose : int, default=0
        Likewise.

    Attributes
    ----------
    sources_ : dict of str to transformer
        The fitted sources.
    output_indices_ : dict of str to slice
        The columns of each source.

    Examples
    --------
    >>> from sknlpsim import SourceUnion
    >>> from sknlpsim.datasets import load_news
    >>> union = SourceUnion(weights={"names": 1.0})
    >>> X = union.fit_transform(load_news().data)
    >>> list(union.sources_), X.languages[:2].tolist()
    (['names', 'ngrams', 'numbers'], ['en', 'es'])
    """

    _column_labels: ColumnLabels | None = None  # Earlier releases did not keep them.

    def __init__(
        self,
        sources: Mapping[str, Any] | None = None,
        *,
        weights: Mapping[str, float] | None = None,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.sources = sources
        self.weights = weights
        self.n_jobs = n_jobs
        self.verbose = verbose

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Get the parameters.

        Parameters
        ----------
        deep : bool, default=True
            Whether to add each source with its parameters and its weight.

        Returns
        -------
        params : dict of str to object
            By name, such as ``names__threshold`` and ``weights__names``.
        """
        nested: dict[str, Any] = {}
        with suppress(ValueError):  # Wrong parameters are reported by fit.
            sources = self._sources() if deep else {}
            for name, weight in _source_weights(self.weights, sources).items():
                inner: Any = getattr(sources[name], "get_params", dict)()
                nested |= {name: sources[name], f"weights__{name}": weight}
                nested |= {f"{name}__{key}": value for key, value in inner.items()}
        return nested | super().get_params(deep=False)

    def set_params(self, **params: Any) -> Self:
        """Set parameters, also a source, those of a source, and single weights.

        Parameters
        ----------
        **params : dict
            Such as ``names__threshold=0.7`` or ``weights__names=1``.

        Returns
        -------
        self : SourceUnion
            This union.
        """
        own = params.keys() & self.get_params(deep=False).keys()
        super().set_params(**{key: params.pop(key) for key in own})
        # An estimator is put in place before its own parameters are set.
        for key in sorted(params, key=lambda key: key.count("__")):
            owner, _, name = key.partition("__")
            if owner == "weights":
                self.weights = {**(self.weights or {}), name: params[key]}
                continue
            sources, changed = self._sources(), params[key]
            check_option(owner, f"The source in {key!r}", list(sources))
            if name:
                changed = clone(sources[owner]).set_params(**{name: changed})
            self.sources = {**sources, owner: changed}
        return self

    def _learn(self, articles: Articles, y: Any, window: Window | None) -> EntityMatrix:
        sources, fitted, blocks = self._sources(), {}, []
        self._weights = _source_weights(self.weights, sources)
        settings = {"n_jobs": self.n_jobs, "verbose": self.verbose}
        languages = (window.languages if window else []) + articles.languages(
            self.n_jobs
        )
        for name, source in sources.items():
            if window:
                known = self.sources_[name], window.narrowed(self.output_indices_[name])
                fitted[name], block = update_source(
                    source, *known, articles, y, settings
                )
            else:
                fitted[name], block = fit_source(source, articles, y, settings)
            is_default = name in _DEFAULT_WEIGHTS and name not in (self.weights or {})
            if is_default and isinstance(source, _BRIDGES) and block.mentions is None:
                self._weights[name] *= 1 - _BRIDGE_DISCOUNT * _caseless_share(languages)
            blocks.append(block)
            del block
        ends = np.cumsum([0, *(block.shape[1] for block in blocks)]).tolist()
        self.sources_: dict[str, Any] = fitted
        self.output_indices_: dict[str, slice] = {
            name: slice(*ends[i : i + 2]) for i, name in enumerate(sources)
        }
        self._column_labels = column_labels(blocks, [*self._weights.values()])
        return join_sources(blocks, [*self._weights.values()], self._column_labels)

    def _transform(self, articles: Articles) -> EntityMatrix:
        blocks = [
            apply_source(self.sources_[name], articles, columns.stop - columns.start)
            for name, columns in self.output_indices_.items()
        ]
        return join_sources(blocks, [*self._weights.values()], self._column_labels)

    def _vector_columns(self) -> list[str]:
        sources = self._sources().values()
        return [column for source in sources for column in vector_columns(source)]

    def _feature_names(self) -> list[str]:
        names = []
        for name, source in self.sources_.items():
            columns = self.output_indices_[name]
            features: Any = range(columns.stop - columns.start)
            if hasattr(source, "get_feature_names_out"):
                features = source.get_feature_names_out()
            names += [f"{name}__{feature}" for feature in features]
        return [*names, "unseen"]

    def _sources(self) -> dict[str, Any]:
        if self.sources is None:
            return default_sources()
        if not (
            isinstance(self.sources, Mapping)
            and self.sources
            and all(map(is_source, self.sources.values()))
        ):
            raise ValueError(
                "sources must map names to transformers or columns, such as {'names': "
                f"CognateNEVectorizer()}}; got {self.sources!r}."
            )
        return dict(self.sources)


def default_sources() -> dict[str, Any]:
    """Make the sources for which None stands."""
    return {
        "names": CognateNEVectorizer(),
        "ngrams": SkeletonNgramVectorizer(),
        "numbers": NumberVectorizer(),
    }


def with_encoder(vectorizer: Any, encoder: Any) -> Any:
    """Make the source of a clusterer's `vectorizer` and `encoder` parameters."""
    words = SourceUnion() if vectorizer is None else vectorizer
    if (encoder := as_encoder(encoder)) is None:
        return words
    if not isinstance(words, SourceUnion):
        words = SourceUnion({"words": words})
    meaning = {"meaning": EmbeddingVectorizer(source=encoder)}
    return clone(words).set_params(sources=words._sources() | meaning)


def _caseless_share(languages: list[str]) -> float:
    """The chance that two documents are in the same language without capitals."""
    counts = Counter(languages)
    return sum(
        (n / len(languages)) ** 2 for lang, n in counts.items() if is_caseless(lang)
    )


def _source_weights(given: Any, sources: dict[str, Any]) -> dict[str, float]:
    given = {} if given is None else given
    if not isinstance(given, Mapping):
        raise ValueError(f"weights must map source names to numbers; got {given!r}.")
    for name, weight in given.items():
        check_option(name, "A key of weights", list(sources))
        check_number(weight, f"weights[{name!r}]")
    defaults = {
        name: _EMBEDDING_WEIGHT
        if isinstance(source, EmbeddingVectorizer)
        else _DEFAULT_WEIGHTS.get(name, 1)
        for name, source in sources.items()
    }
    return {name: float(weight) for name, weight in (defaults | dict(given)).items()}
