"""SourceUnion."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import clone

from sknlpsim._linalg import row_norms, safe_divide
from sknlpsim._nesting import is_transformer
from sknlpsim._parameters import check_number, check_option
from sknlpsim._typing import Array
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news.features._base import DocumentVectorizer
from sknlpsim.news.features._names import CognateNEVectorizer
from sknlpsim.news.features._ngrams import SkeletonNgramVectorizer
from sknlpsim.news.features._numbers import NumberVectorizer
from sknlpsim.news.features._sources import apply_source, fit_source
from sknlpsim.text._documents import Document

_DEFAULT_WEIGHTS = {"names": 0.3, "ngrams": 1.0, "numbers": 0.1}
_BATCH_ROWS = 5_000


class SourceUnion(DocumentVectorizer):
    """Put several descriptions of documents side by side, and keep their languages.

    Each source's rows are scaled to the root of its weight, so the product of two rows
    is the weighted sum of the sources' cosines. A last column, "unseen", holds the
    length of what `fit` never saw, so that a new document's one familiar name does not
    pass for all of it. The others are named as in "names__Merkel".

    Parameters
    ----------
    sources : mapping of str to transformer, default=None
        This library's vectorizers get the documents, and any other transformer a list
        of their texts. None is "names" (:class:`CognateNEVectorizer`), "ngrams"
        (:class:`SkeletonNgramVectorizer`) and "numbers" (:class:`NumberVectorizer`).
        A source's parameters are searchable as ``names__threshold``.
    weights : mapping of str to float, default=None
        By source. Where not given, "names" weighs 0.3, "numbers" 0.1 and any other 1.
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
            for name, weight in _source_weights(self.weights, list(sources)).items():
                inner = sources[name].get_params()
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

    def _fit_transform(self, documents: list[Document], y: Any) -> EntityMatrix:
        sources = self._sources()
        self._weights = _source_weights(self.weights, list(sources))
        settings = {"n_jobs": self.n_jobs, "verbose": self.verbose}
        self.sources_, blocks = {}, []
        for name, source in sources.items():
            self.sources_[name], features = fit_source(source, documents, y, settings)
            blocks.append(_scaled(features, self._weights[name]))
            del features
        ends = np.cumsum([block.shape[1] for block in blocks]).tolist()
        self.output_indices_ = dict(
            zip(sources, map(slice, [0, *ends], ends), strict=True)
        )
        return _joined(blocks, documents)

    def _transform(self, documents: list[Document]) -> EntityMatrix:
        blocks = [
            _scaled(apply_source(source, documents), self._weights[name])
            for name, source in self.sources_.items()
        ]
        return _joined(blocks, documents)

    def name_columns(self) -> dict[int, str]:
        """Tell which columns stand for names, as the first source that knows does.

        Returns
        -------
        names : dict of int to str
            The name of each such column.
        """
        for name, source in self.sources_.items():
            if hasattr(source, "name_columns"):
                start = self.output_indices_[name].start
                return {start + i: n for i, n in source.name_columns().items()}
        return {}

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
            return {
                "names": CognateNEVectorizer(),
                "ngrams": SkeletonNgramVectorizer(),
                "numbers": NumberVectorizer(),
            }
        if not (
            isinstance(self.sources, Mapping)
            and self.sources
            and all(map(is_transformer, self.sources.values()))
        ):
            raise ValueError(
                "sources must map names to transformers, such as {'names': "
                f"CognateNEVectorizer()}}; got {self.sources!r}."
            )
        return dict(self.sources)


def _scaled(features: EntityMatrix, weight: float) -> EntityMatrix:
    """Scale each row, with the part that has no columns, to the root of `weight`."""
    lengths = np.hypot(row_norms(features), features._unseen_norms)
    factors = safe_divide(np.sqrt(weight), lengths)
    data = np.repeat(factors.astype(np.float32), np.diff(features.indptr))
    data *= features.data.astype(np.float32, copy=False)
    scaled = EntityMatrix((data, features.indices, features.indptr), features.shape)
    scaled.categories = features.categories
    scaled._unseen_norms = factors * features._unseen_norms
    return scaled


def _joined(blocks: list[EntityMatrix], documents: list[Document]) -> EntityMatrix:
    """Put the blocks side by side; empties `blocks` to save memory."""
    unseen = np.linalg.norm(np.array([b._unseen_norms for b in blocks]), axis=0)
    categories = _joined_categories(blocks)
    blocks.append(EntityMatrix(unseen[:, None], dtype=np.float32))
    # By batches of rows: a plain hstack holds three copies of everything at once.
    batches = [
        sparse.hstack([block[start : start + _BATCH_ROWS] for block in blocks], "csr")
        for start in range(0, max(1, len(documents)), _BATCH_ROWS)
    ]
    blocks.clear()
    languages = [document.lang for document in documents]
    joined = EntityMatrix(sparse.vstack(batches, "csr"), languages=languages)
    joined.categories = categories
    return joined


def _joined_categories(blocks: list[EntityMatrix]) -> Array | None:
    if all(block.categories is None for block in blocks):
        return None
    categories = np.concatenate(
        [
            np.full(block.shape[1], "MISC")
            if block.categories is None
            else block.categories
            for block in blocks
        ]
    )
    # A category of its own for "unseen" would raise NESM's upper bound.
    return np.append(categories, categories[-1] if len(categories) else "MISC")


def _source_weights(given: Any, names: list[str]) -> dict[str, float]:
    given = {} if given is None else given
    if not isinstance(given, Mapping):
        raise ValueError(f"weights must map source names to numbers; got {given!r}.")
    for name, weight in given.items():
        check_option(name, "A key of weights", names)
        check_number(weight, f"weights[{name!r}]")
    return {n: float(given.get(n, _DEFAULT_WEIGHTS.get(n, 1))) for n in names}
