"""The segmenters and the topic sampler on generated documents."""

from benchmarks import segmentation_peers as peers
from benchmarks.scale import Case
from sknlpsim.datasets import make_segmented_documents
from sknlpsim.segmentation import (
    C99HDPSegmenter,
    C99Segmenter,
    HDPTopicVectorizer,
    TopicSegmenter,
)

N_SWEEPS = 60


def documents(size):
    return make_segmented_documents(size, random_state=0)[0]


def texts(size):
    return [" ".join(sentences) for sentences in documents(size)]


def book(size):
    return make_segmented_documents(
        1, n_segments=size // 25, segment_length=(25, 25), random_state=0
    )[0]


def texttiling(X):
    return [peers.texttiling(sentences) for sentences in X]


def change_points(X):
    return [peers.kernel_change_points(sentences) for sentences in X]


CASES = [
    Case(
        "C99Segmenter",
        "documents",
        20,
        documents,
        C99Segmenter().fit_predict,
        "nltk TextTiling",
        texttiling,
        peer_limit=20,
    ),
    Case(
        "TopicSegmenter",
        "sentences in one book",
        500,
        book,
        TopicSegmenter().fit_predict,
        "ruptures KernelCPD",
        change_points,
        peer_limit=5000,
    ),
    Case(
        "C99HDPSegmenter",
        "documents",
        7,
        documents,
        C99HDPSegmenter(max_iter=N_SWEEPS, random_state=0).fit_predict,
        "nltk TextTiling",
        texttiling,
        peer_limit=7,
    ),
    Case(
        "HDPTopicVectorizer",
        "documents",
        7,
        texts,
        HDPTopicVectorizer(max_iter=N_SWEEPS, initial_topics=20, random_state=0).fit,
        "tomotopy HDPModel",
        lambda X: peers.tomotopy_hdp(X, 20, N_SWEEPS),
    ),
]
