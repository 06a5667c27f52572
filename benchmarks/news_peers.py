"""The peers of StoryClusterer: TF-IDF and MiniLM, prepared as our own features are.

They get the titles, the languages and the dates. Where a peer has a choice, such as the
linkage or the cut, the true stories make it, which favours the peer.
"""

from itertools import product

import numpy as np
from anyascii import anyascii
from scipy.cluster.hierarchy import average, fcluster, ward
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from benchmarks.encoders import encoder
from sknlpsim import SkeletonNgramVectorizer
from sknlpsim._core.messages import unwarned
from sknlpsim.exceptions import LongTextWarning
from sknlpsim.news import EntityMatrix
from sknlpsim.news.affinity._centring import _PRIOR_DOCUMENTS
from sknlpsim.news.affinity._rows import TIME_SCALE, recency, scaled_gaps
from sknlpsim.text._dates import as_days
from sknlpsim.text._tokens import stop_words, tokenize

# Average link merges at heights of up to about 1, and Ward's far above.
CUTS = np.append(np.arange(0.2, 1, 0.01), np.geomspace(1, 8, 50))


def prepared(news):
    """Give each article's lead in Latin letters, without its language's stop words."""
    n_characters = SkeletonNgramVectorizer().max_characters
    leads = []
    for text, document in zip(news.texts, news.documents, strict=True):
        is_stop = stop_words(document["lang"]).__contains__
        kept = [word for word in tokenize(text[:n_characters]) if not is_stop(word)]
        leads.append(anyascii(" ".join(kept)))
    return leads


def words(news, **parameters):
    vectorizer = TfidfVectorizer(sublinear_tf=True, **parameters)
    return vectorizer.fit_transform(prepared(news))


def characters(news, **parameters):
    return words(news, analyzer="char_wb", ngram_range=(4, 4), **parameters)


def minilm(news):
    with unwarned(LongTextWarning):
        return encoder().transform(news.documents)


PEERS = {"Word TF-IDF": words, "Character TF-IDF": characters, "MiniLM": minilm}


def centred(cosines, news):
    """Give the cosines of the rows less their language's mean, shrunk as ours is."""
    languages = np.array([document["lang"] for document in news.documents])
    members = (languages[:, None] == np.unique(languages)).astype(float)
    means = members / (members.sum(axis=0) + _PRIOR_DOCUMENTS)
    products = cosines - members @ (means.T @ cosines)
    products -= (products @ means) @ members.T
    norms = np.sqrt(np.maximum(products.diagonal(), 1e-12))
    return products / np.outer(norms, norms)


def discounted(cosines, news):
    """Lower the cosines of articles that lie days apart, as we do."""
    dates = [document.get("date") for document in news.documents]
    days = as_days(EntityMatrix((len(dates), 1), dates=dates).dates)
    gaps = scaled_gaps(days[:, None], days, TIME_SCALE)
    return cosines if gaps is None else cosines * recency(gaps)


def tree_of(cosines, link):
    distances = squareform(np.maximum(1 - cosines, 0), checks=False)
    return ward(np.sqrt(distances)) if link == "Ward" else average(distances)


def trees(peer, sets):
    """Build each set's tree in four ways: centred or not, by either linkage."""
    found = {}
    for news in sets:
        plain = cosine_similarity(peer(news))
        cosines = {"": plain, "centred, ": centred(plain, news)}
        for form, link in product(cosines, ["average link", "Ward"]):
            tree = tree_of(discounted(cosines[form], news), link)
            found.setdefault(form + link, []).append(tree)
    return found


def scores_by_cut(tree, stories, score):
    """Score the tree at each of CUTS."""
    n_merges = np.searchsorted(tree[:, 2], CUTS, "right")
    _, firsts, same = np.unique(n_merges, return_index=True, return_inverse=True)
    scores = [score(stories, fcluster(tree, cut, "distance")) for cut in CUTS[firsts]]
    return np.array(scores)[same]


def tuned(peer, sets, score):
    """Score each set with the one setting that is best overall, and with its own best.

    A setting is a way to build the tree, and a cut.
    """
    scores = np.hstack(
        [
            [
                scores_by_cut(tree, news.stories, score)
                for tree, news in zip(of_way, sets, strict=True)
            ]
            for of_way in trees(peer, sets).values()
        ]
    )
    return {
        "one setting": scores[:, scores.mean(axis=0).argmax()],
        "tuned on each": scores.max(axis=1),
    }
