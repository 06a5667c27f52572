"""CognateNEVectorizer."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from sknlpsim._core.arrays import Array, IntArray, Sparse
from sknlpsim._core.checks import check_number, check_option, warn
from sknlpsim._core.numbering import numbered, pick
from sknlpsim.news._articles import Articles
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news.features._base import DocumentVectorizer
from sknlpsim.news.features._corrections import Corrections
from sknlpsim.news.features._name_counts import TermCounts, count_terms
from sknlpsim.news.features._name_terms import MIN_LETTERS, Reading
from sknlpsim.news.features._name_vocabulary import (
    NO_NAME,
    UNSEEN,
    learn_vocabulary,
    merge_columns,
    term_columns,
)
from sknlpsim.news.features._weighting import (
    WEIGHTINGS,
    inverse_frequencies,
    unseen_norms,
    weigh,
)
from sknlpsim.text.names._ner import CATEGORIES, check_extractor

NO_NAMES_WARNING = "Found no names"


class CognateNEVectorizer(DocumentVectorizer):
    """Describe documents in any language by the names that they mention.

    The spellings of one name share a column: they are transliterated, near-sounding
    letters are folded, and each joins the nearest of the more frequent spellings
    within `threshold`. Countries and large cities are known by name in every language,
    so "Alemania" is "Germany" and "Iran" is never "Iraq". In `transform`, a new
    spelling counts for its nearest cognate.

    Parameters
    ----------
    extractor : spaCy pipeline, transformers NER pipeline or callable, default=None
        What finds the entities of a document that brings no ``entities`` of its own.
        A callable takes a text and returns (name, category) pairs. None needs no model:
        it takes capitalised words and known places. Dates and numbers are left out,
        and so are names under three letters unless `aliases` or `keep_apart` has them.
    threshold : float in (0, 1], default=0.75
        A similarity of spellings, 1 - Levenshtein distance / the longer length: two
        need this much to be one name. Higher joins fewer.
    unit : {"token", "name"}, default="token"
        Whether a column is one word of a name or a whole name. With "name", "Merkel"
        joins "Angela Merkel" unless another Merkel is named. Places, and the names in
        `aliases` and `keep_apart`, always stay whole.
    by_category : bool, default=False
        Whether only names of one category may be joined. Otherwise a column takes the
        category that its mentions have most often.
    weighting : {"log-tfidf", "tfidf", "tf", "binary", "bm25"}, default="log-tfidf"
        "tfidf" is ``tf * ln(N / df)``. "log-tfidf" is ``1 + ln(tf)`` times BM25's
        inverse frequency, which is never zero.
    places : bool, default=True
        Whether to know countries and cities by name. False, as in the NESM paper, joins
        them by spelling like any name, and keeps the categories that they were given.
    aliases : mapping or list of groups of str, default=None
        Spellings to join: ``{"Kiev": "Kyiv"}``, ``{"NATO": ["OTAN", "北约"]}`` or
        ``[("NATO", "OTAN")]``. Case and punctuation do not count.
    keep_apart : list of groups of str, default=None
        Names that each get a column of their own: ``[("Marta", "Marka")]``.
    n_jobs : int, default=None
        Processes that extract entities. None is 1 and -1 is all cores.
    verbose : int, default=0
        Whether to show a progress bar.

    Attributes
    ----------
    spellings_ : dict of str to list of str
        The spellings behind each feature name, commonest first, in column order.
        A name is the commonest spelling, or a place's in English; with `by_category`
        it ends in its category: "Merkel (PER)".
    categories_ : ndarray of str of shape (n_features,)
        "PER", "ORG", "LOC" or "MISC" for each column.
    idf_ : ndarray of shape (n_features,)
        The factor by which `weighting` scales each column.

    Examples
    --------
    >>> from sknlpsim import CognateNEVectorizer
    >>> docs = [
    ...     {"text": "On Monday, Putin flew to London.", "lang": "en"},
    ...     {"text": "Putin llegó a Londres.", "lang": "es"},
    ...     {"text": "В Лондоне ждут Путина.", "lang": "ru"},
    ... ]
    >>> vectorizer = CognateNEVectorizer().fit(docs)
    >>> vectorizer.spellings_["London"]
    ['London', 'Londres', 'Лондоне']
    >>> vectorizer.spellings_["Putin"]
    ['Putin', 'Путина']
    """

    def __init__(
        self,
        *,
        extractor: Callable[[str], Any] | None = None,
        threshold: float = 0.75,
        unit: str = "token",
        by_category: bool = False,
        weighting: str = "log-tfidf",
        places: bool = True,
        aliases: Any = None,
        keep_apart: Any = None,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.extractor = extractor
        self.threshold = threshold
        self.unit = unit
        self.by_category = by_category
        self.weighting = weighting
        self.places = places
        self.aliases = aliases
        self.keep_apart = keep_apart
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _fit_transform(self, articles: Articles, y: Any) -> EntityMatrix:
        check_extractor(self.extractor)
        check_number(self.threshold, "threshold", high=1, above_low=True)
        check_option(self.unit, "unit", ("token", "name"))
        check_option(self.by_category, "by_category", (False, True))
        check_option(self.places, "places", (False, True))
        check_option(self.weighting, "weighting", WEIGHTINGS)
        corpus = self._count(articles)
        self._vocabulary, columns = learn_vocabulary(
            corpus,
            by_word=self.unit == "token",
            by_category=bool(self.by_category),
            threshold=float(self.threshold),
            n_jobs=self.n_jobs,
        )
        self.spellings_, self.categories_ = _describe(corpus, columns, self.by_category)
        if not self.spellings_:
            warn(
                f"{NO_NAMES_WARNING} of {MIN_LETTERS} letters or more, so the matrix "
                "has no columns. Pass an extractor, or use SkeletonNgramVectorizer."
            )
        counts = merge_columns(corpus.counts, columns, len(self.spellings_))
        self.idf_ = inverse_frequencies(
            counts.getnnz(axis=0), len(articles), self.weighting
        )
        self._mean_length = float(counts.sum()) / len(articles)
        return self._weigh(counts, corpus)

    def _transform(self, articles: Articles) -> EntityMatrix:
        corpus = self._count(articles)
        columns = term_columns(corpus.terms, self._vocabulary)
        counts = merge_columns(corpus.counts, columns, len(self.spellings_))
        weights = self._weigh(counts, corpus)
        weights.unseen_norms = unseen_norms(
            corpus.counts[:, columns == UNSEEN],
            self.weighting,
            self.idf_,
            self._mean_length or 1,
        )
        return weights

    def inverse_transform(self, X: Any) -> list[Array]:
        """List the names in each row.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_documents, n_features)
            What `transform` returned.

        Returns
        -------
        names : list of ndarray of str
            The feature names of each row's non-zero columns.
        """
        names = self.get_feature_names_out()
        X = check_array(X, accept_sparse="csr", ensure_min_features=0)
        if X.shape[1] != len(names):
            raise ValueError(f"X has {X.shape[1]} columns; expected {len(names)}.")
        return [names[row] for row in sparse.lil_matrix(X != 0).rows]

    def _feature_names(self) -> list[str]:
        return list(self.spellings_)

    def _count(self, articles: Articles) -> TermCounts:
        corrections = Corrections(self.aliases, self.keep_apart)
        reading = Reading(self.unit == "token", self.places, corrections)
        return count_terms(articles, self.extractor, reading, self.n_jobs, self.verbose)

    def _weigh(self, counts: Sparse, corpus: TermCounts) -> EntityMatrix:
        weigh(counts, self.weighting, self.idf_, self._mean_length)
        mentions = corpus.tagged if any(corpus.tagged) else None
        features = EntityMatrix(counts, mentions=mentions)
        features.categories = self.categories_
        return features


def _describe(
    corpus: TermCounts, columns: IntArray, by_category: bool
) -> tuple[dict[str, list[str]], Array]:
    """Find each column's name, spellings and category, by its mentions' votes."""
    named, n_columns = np.flatnonzero(columns >= 0), columns.max(initial=NO_NAME) + 1
    terms, columns = corpus.terms.take(named), columns[named]
    mentions = np.ravel(corpus.counts.sum(axis=0))[named]
    categories = np.zeros((n_columns, len(CATEGORIES)))
    np.add.at(categories, (columns, terms.category), mentions)
    winners = np.array(CATEGORIES)[categories.argmax(axis=1)]
    spellings = _ranked_spellings(terms.spelling.tolist(), columns, mentions)
    names = np.array([ranked[0] for ranked in spellings], object)
    is_known = terms.label.astype(bool)
    names[columns[is_known]] = terms.label[is_known]
    if by_category:
        names += " (" + winners.astype(object) + ")"
    described: dict[str, list[str]] = {}
    for column, (name, ranked) in enumerate(
        zip(names.tolist(), spellings, strict=True)
    ):
        # One spelling can be two entities: a place in one language and not in another.
        described[f"{name} #{column}" if name in described else name] = ranked
    return described, winners


def _ranked_spellings(
    written: list[str], columns: IntArray, mentions: IntArray
) -> list[list[str]]:
    """List each column's spellings, the commonest first, then by the alphabet."""
    spellings, spelling = numbered(written)
    order = np.array(sorted(range(len(spellings)), key=spellings.__getitem__), int)
    shape = columns.max(initial=-1) + 1, len(spellings)
    votes = sparse.csr_matrix((mentions, (columns, np.argsort(order)[spelling])), shape)
    ranks = np.lexsort((-votes.data, votes.tocoo().row))
    ranked = pick(spellings, order[votes.indices[ranks]])
    return [ranked[start:end] for start, end in pairwise(votes.indptr.tolist())]
