"""SourceUnion."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from sknlpsim._linalg import row_norms, safe_divide
from sknlpsim._parameters import check_number, check_option
from sknlpsim._typing import Array, Sparse
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news.features._base import DocumentVectorizer
from sknlpsim.news.features._names import CognateNEVectorizer
from sknlpsim.news.features._ngrams import SkeletonNgramVectorizer
from sknlpsim.news.features._numbers import NumberVectorizer
from sknlpsim.text._documents import Document, TextInputMixin

_DEFAULT_WEIGHTS = {"names": 0.3, "ngrams": 1.0, "numbers": 0.1}
_BATCH_ROWS = 5_000

# A source's rows, and their lengths in the features that it has no columns for.
_Scaled = tuple[Sparse, Array]


class SourceUnion(DocumentVectorizer):
    """Put several descriptions of documents side by side, and keep their languages.

    Each source's rows are scaled to the root of its weight, so the product of two rows
    is the weighted sum of the sources' cosines. A last column, "unseen", holds the
    length of what `fit` never saw, so that a new document's one familiar name does not
    pass for all of it.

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

    def set_params(self, **params: Any) -> Self:
        """Set parameters, also those of a source and single weights.

        Parameters
        ----------
        **params : dict
            Such as ``names__threshold=0.7`` or ``weights__names=1``.

        Returns
        -------
        self : SourceUnion
            This union.
        """
        super().set_params(**{k: v for k, v in params.items() if "__" not in k})
        for key, value in params.items():
            owner, is_nested, name = key.partition("__")
            if is_nested and owner == "weights":
                self.weights = {**(self.weights or {}), name: value}
            elif is_nested:
                sources = self._sources()
                check_option(owner, f"The source in {key!r}", list(sources))
                changed = clone(sources[owner]).set_params(**{name: value})
                self.sources = {**sources, owner: changed}
        return self

    def _fit_transform(self, documents: list[Document], y: Any) -> EntityMatrix:
        sources = self._sources()
        self._weights = _source_weights(self.weights, list(sources))
        fitted = {
            name: inherit_run_settings(source, self.n_jobs, self.verbose)
            for name, source in sources.items()
        }
        blocks = []
        for name, source in fitted.items():
            features = source.fit_transform(_input_for(source, documents), y)
            blocks.append(self._scaled(features, name, documents))
            del features
        ends = np.cumsum([block.shape[1] for block, _ in blocks]).tolist()
        self.output_indices_ = dict(
            zip(fitted, map(slice, [0, *ends], ends), strict=True)
        )
        self.sources_ = fitted
        return _joined(blocks, documents)

    def _transform(self, documents: list[Document]) -> EntityMatrix:
        blocks = [
            self._scaled(
                source.transform(_input_for(source, documents)), name, documents
            )
            for name, source in self.sources_.items()
        ]
        return _joined(blocks, documents)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Name each column by its source and its name there, or else its number.

        Parameters
        ----------
        input_features : None
            Ignored.

        Returns
        -------
        names : ndarray of str of shape (n_features,)
            Such as "names__Merkel".
        """
        check_is_fitted(self)
        names = []
        for name, source in self.sources_.items():
            columns = self.output_indices_[name]
            features: Any = range(columns.stop - columns.start)
            if hasattr(source, "get_feature_names_out"):
                features = source.get_feature_names_out()
            names += [f"{name}__{feature}" for feature in features]
        return np.array([*names, "unseen"], dtype=object)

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
            and all(hasattr(s, "fit_transform") for s in self.sources.values())
        ):
            raise ValueError(
                "sources must map names to transformers, such as {'names': "
                f"CognateNEVectorizer()}}; got {self.sources!r}."
            )
        return dict(self.sources)

    def _scaled(self, features: Any, name: str, documents: list[Document]) -> _Scaled:
        block = sparse.csr_matrix(features, dtype=np.float32)
        if block.shape[0] != len(documents):
            raise ValueError(
                f"The source {name!r} gave {block.shape[0]} rows for {len(documents)} "
                "documents."
            )
        if isinstance(features, EntityMatrix) and features.languages is not None:
            # Workers detected them on copies of the documents; do not detect again.
            for document, lang in zip(
                documents, features.languages.tolist(), strict=True
            ):
                document.lang = lang
        unseen = getattr(features, "_unseen_norms", 0)
        factors = np.sqrt(self._weights[name]) * safe_divide(
            1, np.hypot(row_norms(block), unseen)
        )
        data = np.repeat(factors.astype(np.float32), np.diff(block.indptr))
        data *= block.data
        scaled = sparse.csr_matrix((data, block.indices, block.indptr), block.shape)
        return scaled, factors * unseen


def inherit_run_settings(estimator: Any, n_jobs: int | None, verbose: int) -> Any:
    """Clone an estimator, and give it these settings where it has none of its own."""
    own = estimator.get_params(deep=False)
    settings = {"n_jobs": n_jobs, "verbose": verbose}
    unset = {k: v for k, v in settings.items() if v and k in own and not own[k]}
    return clone(estimator).set_params(**unset)


def _input_for(source: Any, documents: list[Document]) -> list[Any]:
    while isinstance(source, Pipeline):
        source = source[0]
    if isinstance(source, TextInputMixin):
        return documents
    return [document.text for document in documents]


def _joined(scaled: list[_Scaled], documents: list[Document]) -> EntityMatrix:
    """Put the blocks side by side; empties `scaled` to save memory."""
    unseen = np.linalg.norm([norms for _, norms in scaled], axis=0)
    blocks = [block for block, _ in scaled]
    blocks.append(sparse.csr_matrix(unseen[:, None], dtype=np.float32))
    scaled.clear()
    # By batches of rows: a plain hstack holds three copies of everything at once.
    batches = [
        sparse.hstack([block[start : start + _BATCH_ROWS] for block in blocks], "csr")
        for start in range(0, max(1, len(documents)), _BATCH_ROWS)
    ]
    blocks.clear()
    joined = sparse.vstack(batches, "csr")
    return EntityMatrix(joined, languages=[document.lang for document in documents])


def _source_weights(given: Any, names: list[str]) -> dict[str, float]:
    given = {} if given is None else given
    if not isinstance(given, Mapping):
        raise ValueError(f"weights must map source names to numbers; got {given!r}.")
    for name, weight in given.items():
        check_option(name, "A key of weights", names)
        check_number(weight, f"weights[{name!r}]")
    return {n: float(given.get(n, _DEFAULT_WEIGHTS.get(n, 1))) for n in names}
