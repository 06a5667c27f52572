"""What the affinities share: their input, their limits and their outputs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, Self, TypeVar

import numpy as np
from scipy import sparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from sknlpsim._core.arrays import Array, IntArray, Matrix, Sparse
from sknlpsim._core.checks import check_count, check_number, check_option
from sknlpsim._core.estimator import FitTransformMixin, atomic, ignores_global_output
from sknlpsim._core.messages import warn
from sknlpsim._core.parallel import map_batches
from sknlpsim._stored import VersionedEstimator
from sknlpsim.news._matrix import EntityMatrix, days_of
from sknlpsim.news.affinity._graph import (
    as_graph,
    largest_in_rows,
    links_to_first_row,
    mirrored,
)
from sknlpsim.news.affinity._kernel import (
    MAX_KERNEL_DOCUMENTS,
    fitted_kernel,
    onto_axes,
    positive_axes,
)
from sknlpsim.news.affinity._rows import Rows, are_same, block_rows, identities_of
from sknlpsim.news.affinity._wiring import check_wiring
from sknlpsim.text._codes import UNDETERMINED, base_language

Result = TypeVar("Result")
# Some rows' own columns, those among which their neighbours are, and the similarities.
Candidates = tuple[IntArray | None, IntArray | None, Array]

MAX_DENSE_CELLS = 30_000**2  # 7.2 GB.
MAX_GRAPH_EDGES = 100_000_000  # About 8 GB while they are mirrored and sorted.
MAX_EXACT_DOCUMENTS = 500_000  # Comparing all their pairs takes hours.
# HDBSCAN never returns from a stored zero off the diagonal.
_MIN_STORED_DISTANCE = 1e-9


@ignores_global_output(lambda affinity: affinity.n_neighbors is not None)
class BaseAffinity(
    ClassNamePrefixFeaturesOutMixin,
    FitTransformMixin,
    TransformerMixin,
    VersionedEstimator,
    ABC,
):
    """Turn blocks of similarities into any of the outputs."""

    output: str
    n_neighbors: int | None
    n_jobs: int | None
    verbose: int
    _upper_bound = 1.0
    _needs_languages = True
    _is_semidefinite = False
    _identities: IntArray | None = None
    _spectrum: tuple[Array, Array] | None = None

    @abstractmethod
    def _learn(self, rows: Rows, X: Any) -> Iterator[Candidates] | None:
        """Freeze the statistics of the fitted documents, which `X` may label.

        If that compares them all, return the candidates, to spare a second pass.
        """

    @abstractmethod
    def _similarities(self, rows: Rows) -> Array:
        """Compare each row with every fitted document."""

    @abstractmethod
    def _shares(self, row: Rows, column: int) -> tuple[IntArray, Array]:
        """Split the similarity of one row and a fitted document among features."""

    def _candidates(self, rows: Rows) -> Candidates:
        """Compare rows with those among which their neighbours are; None is all."""
        return rows.own, None, self._similarities(rows)

    @property
    def _fitted(self) -> Rows:
        own = np.arange(self.n_samples_fit_)
        return Rows(
            self._fit_features,
            self._fit_languages,
            self._fit_days,
            own,
            self._identities,
        )

    def _uses_shortlists(self) -> bool:
        """Whether a row meets only its likely neighbours, in compiled loops."""
        return False

    def _block_rows(self) -> int:
        return block_rows(self.n_samples_fit_)

    @atomic
    def fit(self, X: Any, y: Any = None) -> Self:
        """Keep the documents and freeze their statistics.

        Parameters
        ----------
        X : EntityMatrix of shape (n_fitted, n_features)
            Any other matrix counts as one language and one category; an affinity
            that uses them warns.
        y : None
            Ignored.

        Returns
        -------
        self : object
            The fitted affinity.
        """
        self._fit(X)
        return self

    def _fit_and_transform(self, X: Any, y: Any) -> Any:
        candidates = self._fit(X)
        if candidates is None or self.n_neighbors is None:
            return self.transform(X)
        blocks = (nearest(*block, self.n_neighbors) for block in candidates)
        return self._graph(self._fitted, blocks)

    def _fit(self, X: Any) -> Iterator[Candidates] | None:
        candidates, self._spectrum = self._learn(self._keep(X), X), None
        if self._is_repaired:
            self._spectrum = positive_axes(self._dense(self._fitted))
        return candidates

    @property
    def _is_repaired(self) -> bool:
        return self.output == "kernel" and not self._is_semidefinite

    def _keep(self, X: Any) -> Rows:
        self._check_output()
        features, languages = self._validate(X, reset=True)
        self._check_output_size(len(languages), len(languages))
        self.languages_, codes = np.unique(languages, return_inverse=True)
        self._hold(self._as_rows(X, features, codes))
        return self._fitted

    def _check_output(self) -> None:
        check_option(self.output, "output", ("similarity", "distance", "kernel"))
        check_count(self.n_neighbors, "n_neighbors", optional=True)
        if self.output == "kernel" and self.n_neighbors is not None:
            raise ValueError('output="kernel" is dense; leave n_neighbors None.')
        check_wiring(BaseAffinity)

    def _as_rows(self, X: Any, features: Sparse, languages: IntArray) -> Rows:
        rows = Rows(features, languages, days_of(X, len(languages)), None)
        if self.output != "distance":
            return rows
        fingerprints = X.fingerprints if isinstance(X, EntityMatrix) else None
        return replace(rows, identities=identities_of(rows, fingerprints))

    def _hold(self, rows: Rows) -> None:
        self.n_samples_fit_ = self._n_features_out = len(rows)
        self._fit_features, self._fit_languages = rows.features, rows.languages
        self._fit_days, self._identities = rows.days, rows.identities

    def transform(self, X: Any) -> Matrix:
        """Compare documents with the fitted ones.

        Parameters
        ----------
        X : EntityMatrix of shape (n_documents, n_features)
            The documents.

        Returns
        -------
        affinities : {ndarray, CSR matrix} of shape (n_documents, n_fitted)
            Sparse with `n_neighbors`. A fitted document is at distance 0 from itself.
            For all of them together the result is symmetric, and a graph is connected.
        """
        check_is_fitted(self)
        self._check_output()
        rows = self._rows(X)
        self._check_output_size(len(rows), self.n_samples_fit_)
        if self.n_neighbors is not None:
            return self._graph(rows)
        if not self._is_repaired:
            return self._dense(rows)
        if self._spectrum is None:
            raise NotFittedError('output="kernel" was set after fit; call fit again.')
        if rows.own is None:
            return onto_axes(self._dense(rows), self._spectrum[1])
        return fitted_kernel(*self._spectrum)

    def explain(
        self, X: Any, row: int, column: int, *, feature_names: Any = None
    ) -> dict[Any, float]:
        """Split one similarity among the features that the two documents share.

        Parameters
        ----------
        X : EntityMatrix of shape (n_documents, n_features)
            Documents, as for `transform`.
        row : int
            One of them.
        column : int
            A fitted document.
        feature_names : array-like of shape (n_features,), default=None
            The vectorizer's ``get_feature_names_out()``. None gives column indices.

        Returns
        -------
        shares : dict of name to float
            Largest first; they add up to the pair's similarity.
        """
        check_is_fitted(self)
        rows = self._rows(X)
        for index, name, size in [
            (row, "row", len(rows)),
            (column, "column", self.n_samples_fit_),
        ]:
            check_count(index, name, minimum=0)
            check_number(index, name, high=size - 1)
        names = range(self.n_features_in_) if feature_names is None else feature_names
        if len(names) != self.n_features_in_:
            raise ValueError(
                f"feature_names has {len(names)} names; expected {self.n_features_in_}."
            )
        features, shares = self._shares(rows[[row]], column)
        order = np.argsort(-shares, kind="stable")
        return {names[features[i]]: float(shares[i]) for i in order}

    def __sklearn_clone__(self) -> Self:
        # A Pipeline with memory fits a clone, or nothing if its cache has one.
        check_wiring(BaseAffinity)
        return super().__sklearn_clone__()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _derive_stale(self) -> None:
        # A stored code may have become an alias of another.
        if known := [*map(str, getattr(self, "languages_", ()))]:
            codes = [
                old if (new := base_language(old)) in known else new for old in known
            ]
            self.languages_ = np.array(codes)

    def _validate(self, X: Any, *, reset: bool) -> tuple[Sparse, Array]:
        languages = X.languages if isinstance(X, EntityMatrix) else None
        features = validate_data(
            self,
            X,
            reset=reset,
            accept_sparse="csr",
            dtype=[np.float64, np.float32],
            # The vectorizer gives no columns for a corpus without names.
            ensure_min_features=int(languages is None),
            ensure_min_samples=int(reset),
        )
        features = sparse.csr_matrix(features)
        if not (features.has_canonical_format and features.data.all()):
            features = features.copy()
            features.sum_duplicates()
            features.eliminate_zeros()
        if languages is None and self._needs_languages:
            warn(
                "X has no languages or dates, so all rows count as one language and "
                "one day. ColumnTransformer, FeatureUnion and most other steps drop "
                "them. Put features side by side with SourceUnion, or label X with "
                "EntityMatrix(X, languages=..., dates=...)."
            )
        if languages is None:
            languages = np.full(features.shape[0], UNDETERMINED)
        return features, languages

    def _rows(self, X: Any) -> Rows:
        features, languages = self._validate(X, reset=False)
        code_of = {lang: code for code, lang in enumerate(self.languages_.tolist())}
        unseen = len(self.languages_)
        codes = np.array(
            [code_of.get(lang, unseen) for lang in languages.tolist()], int
        )
        is_fitted = np.array_equal(codes, self._fit_languages) and all(
            np.array_equal(getattr(features, part), getattr(self._fit_features, part))
            for part in ("indptr", "indices", "data")
        )
        rows = self._as_rows(X, features, codes)
        is_fitted &= np.array_equal(rows.days, self._fit_days, equal_nan=True)
        return replace(rows, own=np.arange(len(codes))) if is_fitted else rows

    def _check_output_size(self, n_rows: int, n_fitted: int) -> None:
        if self._is_repaired and n_fitted > MAX_KERNEL_DOCUMENTS:
            raise ValueError(
                f'X has {n_fitted:,} documents; the limit for output="kernel" is '
                f"{MAX_KERNEL_DOCUMENTS:,}, since its time is cubic. Use "
                "CosineAffinity, which is a kernel as it stands."
            )
        if self.n_neighbors is None:
            check_dense_size(n_rows, n_fitted, "Set n_neighbors to get a graph.")
        elif n_rows * min(self.n_neighbors, n_fitted) > MAX_GRAPH_EDGES:
            raise ValueError(
                f"{n_rows:,} documents with n_neighbors={self.n_neighbors} pass the "
                f"limit of {MAX_GRAPH_EDGES:,} edges. Lower n_neighbors."
            )
        elif n_fitted > MAX_EXACT_DOCUMENTS and not self._uses_shortlists():
            raise ValueError(
                f"X has {n_fitted:,} documents; the limit for comparing all pairs is "
                f"{MAX_EXACT_DOCUMENTS:,}. Use CrossLingualAffinity(approximate=True)."
            )

    def _map_blocks(
        self, function: Callable[[Any, int, Any], Result], rows: Any, description: str
    ) -> Iterator[Result]:
        """Yield ``function(block, first_row, self)`` for each block of rows."""
        return map_batches(
            function,
            rows,
            self,
            batch_size=self._block_rows(),
            n_jobs=self.n_jobs,
            verbose=self.verbose,
            description=description,
            threads=self._uses_shortlists(),
        )

    def _dense(self, rows: Rows) -> Array:
        result, start = np.empty((len(rows), self.n_samples_fit_)), 0
        for block in self._map_blocks(_dense_block, rows, "Comparing"):
            end = start + len(block)
            result[start:end] = block
            if rows.own is not None:
                _copy_upper_triangle(result, start, end)
            start = end
        if rows.own is not None and self.output == "distance":
            np.fill_diagonal(result, 0)
        return result

    def _graph(
        self, rows: Rows, blocks: Iterator[tuple[IntArray, Array]] | None = None
    ) -> Sparse:
        shape = len(rows), self.n_samples_fit_
        count = min((self.n_neighbors or 0) + 1, self.n_samples_fit_)
        blocks = blocks or self._map_blocks(_neighbor_block, rows, "Finding neighbours")
        nothing = np.empty((0, count), np.int32), np.empty((0, count))
        columns, values = (
            np.vstack(p).ravel() for p in zip(nothing, *blocks, strict=True)
        )
        edges = np.arange(shape[0], dtype=np.int32).repeat(count), columns, values
        if rows.own is not None:
            first_row = self._similarities(rows[:1])[0]
            edges = mirrored(edges, links_to_first_row(edges, first_row))
        if self.output == "distance":
            distances = self._distances(edges[2], rows, *edges[:2])
            np.maximum(distances, _MIN_STORED_DISTANCE, out=distances)
            if rows.own is not None:
                distances[edges[0] == edges[1]] = 0
            edges = edges[0], edges[1], distances
        return as_graph(edges, shape, sort_by_value=self.output == "distance")

    def _distances(
        self, similarities: Array, rows: Rows, left: Any, right: Any
    ) -> Array:
        """Convert in place the similarities of `left` rows and `right` fitted ones."""
        similarities /= -self._upper_bound
        similarities += 1
        if rows.identities is not None and self._identities is not None:
            similarities[are_same(rows.identities[left], self._identities[right])] = 0
        return np.maximum(similarities, 0, out=similarities)


def check_dense_size(n_rows: int, n_columns: int, remedy: str) -> None:
    """Refuse a dense result that would not fit in memory."""
    if n_rows * n_columns > MAX_DENSE_CELLS:
        raise ValueError(
            f"A dense {n_rows:,} x {n_columns:,} affinity needs "
            f"{8 * n_rows * n_columns / 1e9:,.0f} GB; the limit is "
            f"{MAX_DENSE_CELLS:,} cells. {remedy}"
        )


def _dense_block(rows: Rows, first_row: int, affinity: BaseAffinity) -> Array:
    block = affinity._similarities(rows)
    if affinity.output != "distance":
        return block
    return affinity._distances(block, rows, np.s_[:, None], np.s_[:])


def _neighbor_block(
    rows: Rows, first_row: int, affinity: BaseAffinity
) -> tuple[IntArray, Array]:
    return nearest(*affinity._candidates(rows), affinity.n_neighbors or 0)


def nearest(
    own: IntArray | None, columns: IntArray | None, values: Array, n_neighbors: int
) -> tuple[IntArray, Array]:
    """Choose each row's neighbours; a fitted document is always one of its own."""
    if columns is None:
        columns = np.broadcast_to(
            np.arange(values.shape[1], dtype=np.int32), values.shape
        )
    ranks = values
    if own is not None:
        ranks = np.where(columns == own[:, None].astype(columns.dtype), np.inf, values)
    chosen = largest_in_rows(ranks, n_neighbors + 1)
    return np.take_along_axis(columns, chosen, 1), np.take_along_axis(values, chosen, 1)


def _copy_upper_triangle(matrix: Array, start: int, end: int) -> None:
    """Make rows exactly symmetric with those above: scipy's linkage checks that."""
    matrix[start:end, :start] = matrix[:start, start:end].T
    square = matrix[start:end, start:end]
    square[:] = np.where(np.tri(end - start, dtype=bool), square.T, square)
