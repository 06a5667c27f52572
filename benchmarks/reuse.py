"""How often the real default model is loaded and asked, and what a pickle holds.

python -m benchmarks.reuse
"""

import pickle
from unittest.mock import patch

from sentence_transformers import SentenceTransformer
from sklearn.model_selection import GridSearchCV

from benchmarks.measure import print_table, run_parts
from benchmarks.news_sets import three_feeds
from sknlpsim import SentenceEncoder, StoryClusterer
from sknlpsim.datasets import load_news
from sknlpsim.model_selection import FullSplit, clustering_scorer


def daily_feed():
    articles = three_feeds()["itn"].documents[:200]
    model = StoryClusterer(window=14, encoder=SentenceEncoder())
    for start in range(0, len(articles), 10):
        model.partial_fit(articles[start : start + 10])
    return len(articles), model


def grid_search():
    news = load_news()
    search = GridSearchCV(
        StoryClusterer(encoder=SentenceEncoder()),
        {"threshold": [0.3, 0.42, 0.6]},
        cv=FullSplit(),
        scoring=clustering_scorer(),
    )
    return len(news.data), search.fit(news.data, news.target).best_estimator_


def counts():
    """Texts that reach the model, and the model objects that have encoded so far."""
    encode, models = SentenceTransformer.encode, {}

    def row(name, work):
        with patch.object(
            SentenceTransformer, "encode", autospec=True, side_effect=encode
        ) as spy:
            n_articles, fitted = work()
        models.update({id(call.args[0]): call.args[0] for call in spy.call_args_list})
        texts = [text for call in spy.call_args_list for text in call.args[1]]
        size = len(pickle.dumps(fitted)) / 1e6
        return name, n_articles, len(texts), len({*texts}), len(models), size

    works = {"A feed in 20 batches": daily_feed, "A grid search": grid_search}
    header = ["Run", "Articles", "Encoded", "Distinct", "Models", "Pickle, MB"]
    print_table(header, map(row, works, works.values()), 1)


if __name__ == "__main__":
    run_parts(__doc__, [counts])
