"""Generated articles with dates."""

import numpy as np

from sknlpsim.datasets import make_news

FIRST_DAY = np.datetime64("2024-01-01T00:00:00")


def dated_feed(n_articles, n_days, *, first_day=0, seed=0):
    """Give articles in order of date, and their stories.

    Stories break evenly over the days, and an article follows after two on average.
    """
    news, rng = make_news(n_articles, random_state=seed), np.random.default_rng(seed)
    starts = rng.uniform(first_day, first_day + n_days, news.target.max() + 1)
    days = starts[news.target] + rng.exponential(2, n_articles)
    dates = FIRST_DAY + (86_400 * days).astype("timedelta64[s]")
    order = np.argsort(days)
    articles = [{**news.data[row], "date": str(dates[row])} for row in order]
    return articles, news.target[order]
