"""Draw the pictures of the manual from the bundled samples, and one from a corpus.

python -m benchmarks.pictures
"""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.datasets import load_wine

from benchmarks.corpora import read
from sknlpsim import (
    C99Segmenter,
    CrossLingualAffinity,
    MetricLearner,
    OpinionSummarizer,
    SourceUnion,
    StoryClusterer,
    ThemeExtractor,
)
from sknlpsim.datasets import (
    load_news,
    load_opinions,
    load_reviews,
    make_segmented_documents,
)
from sknlpsim.plot import (
    plot_affinity,
    plot_projection,
    plot_rank_matrix,
    plot_sentence_scores,
    plot_stories,
    plot_themes,
)

FOLDER = Path(__file__).parents[1] / "docs" / "images"


def affinity(ax):
    news = load_news()
    X = SourceUnion().fit_transform(news.data)
    similarity = CrossLingualAffinity().fit_transform(X)
    plot_affinity(similarity, news.target, languages=X.languages, ax=ax)


def stories(ax):
    news = load_news()
    # The sample has no dates; these give each story a few days of its own.
    offsets = 4 * (news.target % 6) + np.arange(len(news.data)) % 6 // 2 * (
        news.target % 3 + 1
    )
    dates = np.datetime64("2024-03-01") + offsets
    model = StoryClusterer().fit(
        {**d, "date": t} for d, t in zip(news.data, dates, strict=True)
    )
    plot_stories(dates, model.labels_, names=model.story_names_, max_stories=6, ax=ax)


def ranks(ax):
    X, y = make_segmented_documents(1, n_segments=6, random_state=0)
    plot_rank_matrix(C99Segmenter().fit(X), X[0], y[0], ax=ax)


def projection(ax):
    X, y = load_wine(return_X_y=True)
    plot_projection(MetricLearner().fit(X[::2], y[::2]), X[1::2], y[1::2], ax=ax)


def sentences(ax):
    topics = load_opinions().topics
    plot_sentence_scores(
        OpinionSummarizer(max_words=30, polarity="query").fit(topics), topics[1], ax=ax
    )


def themes(ax, reviews=None):
    reviews = reviews or load_reviews().data
    info = ThemeExtractor().fit(reviews).get_theme_info(reviews)
    plot_themes(info, max_themes=10, ax=ax)


def real_themes(ax):
    themes(ax, read("raw/rated_reviews.jsonl.gz"))


if __name__ == "__main__":
    for draw, size in [
        (affinity, (5, 4.4)),
        (stories, (9, 3)),
        (ranks, (5, 4.4)),
        (projection, (8, 3.6)),
        (sentences, (8, 5)),
        (themes, (7, 3.6)),
        (real_themes, (7, 3.6)),
    ]:
        figure = Figure(size, layout="constrained")
        draw(figure.subplots())
        figure.savefig(FOLDER / f"{draw.__name__}.png", dpi=90)
