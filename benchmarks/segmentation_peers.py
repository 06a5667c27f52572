"""Other libraries' segmenters and topic sampler, as functions of sentence lists."""

import numpy as np
import ruptures
import tomotopy
from nltk.tokenize import TextTilingTokenizer
from sklearn.feature_extraction.text import TfidfVectorizer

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


def kernel_change_points(sentences, penalty=RUPTURES_PENALTY):
    """ruptures' KernelCPD on the TF-IDF of the stems that our segmenters see."""
    lang = detect_language(" ".join(sentences))
    tfidf = TfidfVectorizer(analyzer=lambda text: content_stems(text, lang))
    vectors = tfidf.fit_transform(sentences).toarray()
    ends = ruptures.KernelCPD(kernel="linear").fit(vectors).predict(pen=penalty)
    return np.searchsorted(ends, np.arange(len(sentences)), side="right")


def tomotopy_hdp(texts, n_topics, n_sweeps):
    """Tokenise as we do, sample on one core, and return the number of topics."""
    model = tomotopy.HDPModel(initial_k=n_topics, alpha=1, gamma=1, seed=0)
    for text in texts:
        model.add_doc(content_stems(text, "en"))
    model.train(n_sweeps, workers=1)
    return model.live_k
