"""pairwise_similarity."""

from typing import Any

import numpy as np
from sklearn.base import clone

from sknlpsim._core.arrays import Array
from sknlpsim._core.messages import unwarned
from sknlpsim._core.nesting import check_transformer, plain_output
from sknlpsim.exceptions import NoNamesWarning
from sknlpsim.news._articles import Articles, read_articles
from sknlpsim.news.affinity._base import check_dense_size
from sknlpsim.news.affinity._cross_lingual import CrossLingualAffinity
from sknlpsim.news.features._sources import fit_source, vector_columns
from sknlpsim.news.features._union import SourceUnion


def pairwise_similarity(
    X: Any, Y: Any = None, *, vectorizer: Any = None, affinity: Any = None
) -> Array:
    """Compare each text of one list with each of another, in any mix of languages.

    Both steps are fitted on both lists, so every word counts, and swapping the lists
    transposes the result. Together they may hold 30,000 texts.

    Parameters
    ----------
    X : documents of shape (n_documents_X,)
        Anything that :func:`sknlpsim.text.as_documents` reads.
    Y : documents of shape (n_documents_Y,), default=None
        Likewise. None compares `X` with itself.
    vectorizer : transformer or str, default=None
        Any transformer of texts, or the name of a column of vectors. None is
        ``SourceUnion()``: names, n-grams and numbers.
    affinity : transformer, default=None
        An affinity without `n_neighbors`. None is
        ``CrossLingualAffinity(relative=False)``.

    Returns
    -------
    similarities : ndarray of shape (n_documents_X, n_documents_Y)
        The affinity's output. By default it is 0 for texts that share no more than
        chance, mostly from 0.3 to 0.8 for two reports of one event, and 1 for copies.

    Examples
    --------
    >>> from sknlpsim import pairwise_similarity
    >>> english = ["Merkel meets Obama in Berlin", "Earthquake kills 40 in Izmir"]
    >>> spanish = ["Sismo deja 40 muertos en Izmir", "Obama ve a Merkel en Berlín"]
    >>> pairwise_similarity(english, spanish).argmax(axis=1)
    array([1, 0])
    """
    vectorizer = SourceUnion() if vectorizer is None else vectorizer
    affinity = CrossLingualAffinity(relative=False) if affinity is None else affinity
    if not isinstance(vectorizer, str):
        check_transformer(vectorizer, "vectorizer")
    check_transformer(affinity, "affinity")
    if getattr(affinity, "n_neighbors", None) is not None:
        raise ValueError("affinity must compare all pairs; leave its n_neighbors None.")
    columns = vector_columns(vectorizer)
    articles = read_articles(X, columns)
    left = right = np.arange(len(articles))
    if Y is not None:
        articles += read_articles(Y, columns, name="Y")
        right = np.arange(len(left), len(articles))
    if not (len(left) and len(right)):
        return np.zeros((len(left), len(right)))
    check_dense_size(len(articles), len(articles), "Compare shorter lists.")
    order = _canonical_order(articles)
    with unwarned(NoNamesWarning):  # Texts without names are simply not alike by them.
        features = fit_source(
            vectorizer, articles.take(order), None, {}, as_documents=True
        )[1]
    places = np.argsort(order)
    with plain_output():
        similarities = np.asarray(clone(affinity).fit_transform(features))
    return similarities[np.ix_(places[left], places[right])]


def _canonical_order(articles: Articles) -> Array:
    """Sort the texts, since ties among spellings and neighbours go by order."""
    keys = [
        *zip(
            articles.texts,
            articles.languages(),
            articles.dates.astype(str),
            strict=True,
        )
    ]
    return np.array(sorted(range(len(keys)), key=keys.__getitem__))
