"""Other libraries' segmenters and topic sampler, as functions of sentence lists."""

import numpy as np
import ruptures
import tomotopy
from nltk.tokenize import TextTilingTokenizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import KFold

from sknlpsim.metrics import pk
from sknlpsim.text import content_stems, detect_language, stop_words

# The best on choi of 1.0, 1.1, ... 2.0; ruptures has no rule for it.
RUPTURES_PENALTY = 1.2


def no_boundary(sentences):
    return np.zeros(len(sentences), dtype=int)


def texttiling(sentences):
    """nltk's defaults, with each sentence a paragraph so that any gap may be cut."""
    text = "\n\n".join(sentences)
    tokenizer = TextTilingTokenizer(stopwords=list(stop_words("en")))
    ends = np.cumsum([len(tile) for tile in tokenizer.tokenize(text)])
    starts = np.cumsum([0, *(len(sentence) + 2 for sentence in sentences[:-1])])
    return np.searchsorted(ends, starts, side="right")


def kernel_change_points(sentences):
    return change_points_by_penalty(sentences, [RUPTURES_PENALTY])[0]


def tuned_change_points(X, y):
    """Cut each of five folds with the penalty that is best on the other four."""
    found = [change_points_by_penalty(x, np.geomspace(1, 8, 13)) for x in X]
    errors = np.array(
        [[pk(true, one) for one in row] for true, row in zip(y, found, strict=True)]
    )
    return [
        found[index][errors[train].mean(axis=0).argmin()]
        for train, test in KFold(5).split(X)
        for index in test
    ]


def change_points_by_penalty(sentences, penalties):
    """ruptures' KernelCPD on the TF-IDF of the stems that our segmenters see."""
    lang = detect_language(" ".join(sentences))
    tfidf = TfidfVectorizer(analyzer=lambda text: content_stems(text, lang))
    vectors = tfidf.fit_transform(sentences).toarray()
    if len(penalties) > 1:  # The same inner products in fewer columns, for speed.
        vectors = np.linalg.qr(vectors.T, mode="r").T.copy()
    search = ruptures.KernelCPD(kernel="linear").fit(vectors)
    return [
        np.searchsorted(search.predict(pen=penalty), range(len(sentences)), "right")
        for penalty in penalties
    ]


def tomotopy_hdp(texts, n_topics, n_sweeps):
    """Tokenise as we do, sample on one core, and return the number of topics."""
    model = tomotopy.HDPModel(initial_k=n_topics, alpha=1, gamma=1, seed=0)
    for text in texts:
        model.add_doc(content_stems(text, "en"))
    model.train(n_sweeps, workers=1)
    return model.live_k
