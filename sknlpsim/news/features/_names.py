"""CognateNEVectorizer."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any
from zlib import crc32

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.checks import check_number, check_option
from sknlpsim._core.messages import warn
from sknlpsim._core.numbering import pick
from sknlpsim.exceptions import NoNamesWarning
from sknlpsim.news._articles import Articles
from sknlpsim.news._matrix import EntityMatrix
from sknlpsim.news.features._base import Window
from sknlpsim.news.features._corrections import Corrections
from sknlpsim.news.features._frequencies import Carryover, CountingVectorizer
from sknlpsim.news.features._name_terms import (
    MIN_LETTERS,
    Reading,
    TermCounts,
    count_terms,
)
from sknlpsim.news.features._name_vocabulary import (
    REMEMBERED_SPELLINGS,
    Vocabulary,
    alphabetized,
    empty_vocabulary,
    extend_vocabulary,
    shrunk_vocabulary,
    term_columns,
)
from sknlpsim.news.features._weighting import (
    UNSEEN,
    WEIGHTINGS,
    inverse_frequencies,
    merge_columns,
    weigh,
    weigh_new,
)
from sknlpsim.text._characters import word_hashes
from sknlpsim.text.names._ner import CATEGORIES, check_extractor


class CognateNEVectorizer(CountingVectorizer):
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
        need this much to be one name. The default allows one edit in four letters,
        which joins inflections, but also "Obama" and "Osama"; see `keep_apart`.
    unit : {"token", "name"}, default="token"
        Whether a column is one word of a name or a whole name. With "name", "Merkel"
        joins "Angela Merkel" unless another Merkel is named. Places, and the names in
        `aliases` and `keep_apart`, always stay whole.
    by_category : bool, default=False
        Whether only names of one category may be joined. Otherwise a column takes the
        category that its mentions have most often.
    weighting : {"log-tfidf", "tfidf", "tf", "binary", "bm25"}, default="log-tfidf"
        "tfidf" is ``tf * ln(N / df)``. "log-tfidf" is ``1 + ln(tf)`` times BM25's
        inverse frequency, counted as if the documents stood among other news, so that
        a name which all of a few documents hold still counts. "bm25" takes the corpus
        as it is, which suits hundreds of documents on a few broad stories.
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
        it ends in its category: "Merkel (PER)". In a feed, those past the eighth are
        listed only until the next update.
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

    spellings_: dict[str, list[str]]
    categories_: Array
    _vocabulary: Vocabulary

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

    def _check_parameters(self) -> None:
        check_extractor(self.extractor)
        check_number(self.threshold, "threshold", high=1, above_low=True)
        check_option(self.unit, "unit", ("token", "name"))
        check_option(self.by_category, "by_category", (False, True))
        check_option(self.places, "places", (False, True))
        check_option(self.weighting, "weighting", WEIGHTINGS)

    def _learn(self, articles: Articles, y: Any, window: Window | None) -> EntityMatrix:
        if self.weighting == "log-tfidf":
            return super()._learn(articles, y, window)
        # The other weightings cannot be updated.
        counts, _ = self._extend(window.read() + articles if window else articles, None)
        holders, self._background = counts.getnnz(axis=0), None
        self.idf_ = inverse_frequencies(holders, counts.shape[0], self.weighting)
        weigh(counts, self.weighting, self.idf_, self._mean_length)
        return counts

    def _extend(
        self, articles: Articles, old: Carryover | None
    ) -> tuple[EntityMatrix, IntArray]:
        known = empty_vocabulary(bool(self.by_category), float(self.threshold))
        spellings, categories = {}, np.array(CATEGORIES)[:0]
        if old:
            known = shrunk_vocabulary(self._vocabulary, old.kept, old.fading)
            kept = pick([*self.spellings_.items()], old.kept)
            spellings = {name: own[:REMEMBERED_SPELLINGS] for name, own in kept}
            categories = self.categories_[old.kept]
        corpus, by_word = self._count(articles), self.unit == "token"
        self._vocabulary, columns = extend_vocabulary(
            known, len(spellings), corpus, by_word
        )
        self.spellings_, more = _describe(corpus, columns, spellings, self.by_category)
        self.categories_ = np.append(categories, more)
        counts = merge_columns(corpus.counts, columns, len(self.spellings_))
        if not old:
            self._mean_length = float(counts.sum()) / len(articles)
        if not (old or self.spellings_):
            warn(
                f"Found no names of {MIN_LETTERS} letters or more, so the matrix has "
                "no columns. Pass an extractor, or use SkeletonNgramVectorizer.",
                NoNamesWarning,
            )
        return self._labelled(counts, corpus), np.arange(len(spellings))

    def _transform(self, articles: Articles) -> EntityMatrix:
        corpus = self._count(articles)
        columns = term_columns(corpus.terms, self._vocabulary)
        unseen = [crc32(key.encode()) for key in corpus.terms.key[columns == UNSEEN]]
        weighing = self.weighting, self.idf_, self._mean_length or 1
        weights = weigh_new(corpus.counts, columns, np.array(unseen), *weighing)
        weights.background = self._background
        return self._labelled(weights, corpus)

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

    def _derive_stale(self) -> None:
        for cases in getattr(self, "_vocabulary", {"cases": {}})["cases"].values():
            if cases["hashes"] is None:
                cases["hashes"] = np.sort(word_hashes(cases.pop("words")))

    def _feature_names(self) -> list[str]:
        return list(self.spellings_)

    def _count(self, articles: Articles) -> TermCounts:
        corrections = Corrections(self.aliases, self.keep_apart)
        reading = Reading(self.unit == "token", self.places, corrections)
        return count_terms(articles, self.extractor, reading, self.n_jobs, self.verbose)

    def _labelled(self, weights: EntityMatrix, corpus: TermCounts) -> EntityMatrix:
        weights.categories = self.categories_
        if any(corpus.tagged):
            weights.mentions = np.fromiter(corpus.tagged, object)
        return weights


def _describe(
    corpus: TermCounts,
    columns: IntArray,
    known: dict[str, list[str]],
    by_category: bool,
) -> tuple[dict[str, list[str]], Array]:
    """Add each column's spellings; name the new columns, and give their categories."""
    named = np.flatnonzero(columns >= 0)
    terms = corpus.terms.take(named)
    mentions = np.ravel(corpus.counts.sum(axis=0))[named]
    used, columns = np.unique(columns[named], return_inverse=True)
    categories = np.zeros((len(used), len(CATEGORIES)))
    np.add.at(categories, (columns, terms.category), mentions)
    winners = np.array(CATEGORIES)[categories.argmax(axis=1)]
    spellings = _ranked_spellings(terms.spelling.tolist(), columns, mentions)
    names = np.array([ranked[0] for ranked in spellings], object)
    is_known = terms.label.astype(bool)
    names[columns[is_known]] = terms.label[is_known]
    if by_category:
        names += " (" + winners.astype(object) + ")"
    described, old_names = dict(known), [*known]
    for column, name, ranked in zip(used.tolist(), names, spellings, strict=True):
        if column < len(known):
            name = old_names[column]
            ranked = [*dict.fromkeys(known[name] + ranked)]
        # One spelling can be two entities: a place in one language and not in another.
        while column >= len(known) and name in described:
            name = f"{name} #{column}"
        described[name] = ranked
    return described, winners[used >= len(known)]


def _ranked_spellings(
    written: list[str], columns: IntArray, mentions: IntArray
) -> list[list[str]]:
    """List each column's spellings, the commonest first, then by the alphabet."""
    spellings, spelling = alphabetized(written)
    shape = columns.max(initial=-1) + 1, len(spellings)
    votes = sparse.csr_matrix((mentions, (columns, spelling)), shape)
    ranks = np.lexsort((-votes.data, votes.tocoo().row))
    ranked = pick(spellings, votes.indices[ranks])
    return [ranked[start:end] for start, end in pairwise(votes.indptr.tolist())]
