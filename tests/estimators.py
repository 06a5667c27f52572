"""Every estimator, in each of its forms, with something to fit it on."""

from sklearn.datasets import load_iris
from sklearn.utils import shuffle

import sknlpsim as sk
from sknlpsim.datasets import (
    load_news,
    load_opinions,
    load_reviews,
    make_segmented_documents,
)
from tests.contract import rows_of
from tests.encoders import Thesaurus


def cases():
    """Each estimator with its training input, by name."""
    news, opinions = load_news().data[:12], load_opinions()
    entities = sk.CognateNEVectorizer().fit_transform(news)
    segmented = make_segmented_documents(6, n_segments=3, random_state=0)
    sentences = sk.sentence_dataset(opinions.topics, opinions.references)[:2]
    references = sk.sentence_dataset(
        opinions.topics, opinions.references, target="references"
    )[:2]
    encoder = sk.SentenceEncoder(model=Thesaurus())
    quick = {"max_iter": 5, "random_state": 0}
    groups = [
        (
            (news, None),
            [
                sk.CognateNEVectorizer(unit="name", aliases={"Noruega": "Norway"}),
                sk.SkeletonNgramVectorizer(),
                sk.NumberVectorizer(),
                sk.SourceUnion(),
                sk.StoryClusterer(),
                sk.StoryClusterer(encoder=encoder),
                sk.EmbeddingVectorizer(source=encoder),
                encoder,
                sk.HDPTopicVectorizer(**quick),
                sk.HTMLTextExtractor(),
                sk.PassageSplitter(max_length=40, overlap=10),
            ],
        ),
        (
            (entities, None),
            [
                sk.NESMAffinity(),
                sk.NESMAffinity(n_neighbors=3),
                sk.CosineAffinity(measure="correlation"),
                sk.CrossLingualAffinity(),
                sk.CrossLingualAffinity(n_neighbors=3, approximate=True),
            ],
        ),
        (
            shuffle(*load_iris(return_X_y=True), random_state=0),
            [sk.MetricLearner(), sk.PosteriorEmbedding()],
        ),
        (
            segmented,
            [
                sk.C99Segmenter(),
                sk.C99HDPSegmenter(**quick),
                sk.TextTilingSegmenter(),
                sk.BayesSegmenter(prior="auto"),
                sk.StructuredTopicSegmenter(n_chains=2, **quick),
                sk.TopicSegmenter(),
                sk.TopicSegmenter(learn_boundaries=True),
                sk.TopicSegmenter(vectorizer=sk.HDPTopicVectorizer(**quick)),
            ],
        ),
        (
            sentences,
            [
                sk.SentenceFeatures(),
                sk.OpinionSentenceRegressor(),
                sk.CoverageScorer(),
                sk.CLASSYScorer(),
                sk.PolyUScorer(),
            ],
        ),
        (
            (news[:6], ["negative", "neutral", "positive"] * 2),
            [sk.PolarityClassifier(), sk.PolarityClassifier(encoder=encoder)],
        ),
        (
            (load_reviews().data[::4], None),
            [
                sk.ThemeExtractor(),
                sk.ThemeExtractor(themes=["price", "lid"], encoder=encoder),
            ],
        ),
        (references, [sk.LearnedCoverageScorer()]),
        ((opinions.topics, opinions.references), [sk.OpinionSummarizer(max_words=20)]),
    ]
    listed = [(e, *data) for data, estimators in groups for e in estimators]
    return {f"{type(case[0]).__name__}{i}": case for i, case in enumerate(listed)}


def apply(model, X):
    return rows_of(
        model.predict(X) if hasattr(model, "predict") else model.transform(X)
    )
