"""What StoryClusterer learns from labels and corrections, and what that costs.

python -m benchmarks.teaching [PART ...]
"""

import time
from functools import cache
from itertools import product
from tempfile import TemporaryDirectory

import numpy as np
from scipy.cluster.hierarchy import fcluster
from sklearn.base import clone

from benchmarks.measure import print_table, run_parts
from benchmarks.news_peers import CUTS, minilm, trees
from benchmarks.news_sets import NewsSet, as_set, read_news, three_feeds
from sknlpsim import StoryClusterer
from sknlpsim.metrics import bcubed

MAX_ARTICLES, MAX_OF_A_STORY, N_DRAWS = 1300, 37, 10
THRESHOLDS = [
    0.42,
    0.2,
    0.3,
    0.35,
    0.5,
    0.55,
    0.6,
    0.7,
    0.8,
]  # A tie goes to the first.
FOLDER = TemporaryDirectory()
MODEL = StoryClusterer(memory=FOLDER.name)


def part_of(news, rows):
    documents = [news.documents[row] for row in rows]
    return NewsSet(documents, documents, news.stories[rows])


@cache
def halves():
    """Split each set in two by story."""
    sets = dict(three_feeds())
    for name in "ecb", "semeval_cross", "wikinews", "ntrex", "slavic":
        sets[name] = as_set(read_news(name))
    for name, news in sets.items():
        rows = np.random.default_rng(0).permutation(len(news.stories))[:MAX_ARTICLES]
        news = part_of(news, np.sort(rows))
        is_odd = np.unique(news.stories, return_inverse=True)[1] % 2
        sets[name] = [part_of(news, np.flatnonzero(is_odd == side)) for side in (0, 1)]
    return sets


def whole_stories(news, count, rng):
    """Label stories drawn at random, until there are `count` labels; -1 is none."""
    if count is None:
        return news.stories
    rows = [
        row
        for story in rng.permutation(np.unique(news.stories))
        for row in rng.permutation(np.flatnonzero(news.stories == story))[
            :MAX_OF_A_STORY
        ]
    ]
    return np.where(np.isin(range(len(news.stories)), rows[:count]), news.stories, -1)


def single_articles(news, count, rng):
    return np.where(rng.permutation(len(news.stories)) < count, news.stories, -1)


def a_tenth_wrong(news, count, rng):
    labels = whole_stories(news, count, rng)
    is_wrong = (labels >= 0) & (rng.random(len(labels)) < 0.1)
    return np.where(is_wrong, rng.choice(labels[labels >= 0], len(labels)), labels)


def score(stories, clusters):
    is_known = stories >= 0
    return bcubed(stories[is_known], clusters[is_known]).fscore


def clusters(news, **parameters):
    return clone(MODEL).set_params(**parameters).fit_predict(news.documents)


def default(train, labels, test):
    return clusters(test)


def link_of(news, labels):
    return clone(MODEL).fit(news.documents, labels=labels).link_


def learned_link(train, labels, test):
    return clusters(test, link=link_of(train, labels))


def corrected(train, labels, test):
    """An editor mends so many wrongly placed articles, and the link moves on."""
    count, rng = labels
    model, stories = clone(MODEL).fit(train.documents), train.stories
    for _ in range(count):
        found = model.merged_into_[model.labels_]
        table = np.zeros((model.n_clusters_, stories.max() + 1), int)
        np.add.at(table, (found, stories), 1)
        subject, home = table.argmax(axis=1), table.argmax(axis=0)[stories]
        if not len(
            wrong := np.flatnonzero((subject[found] != stories) | (home != found))
        ):
            break
        own = stories[article := rng.choice(wrong)]
        if subject[home[article]] != own or home[article] == found[article]:
            model.move(np.flatnonzero((found == found[article]) & (stories == own)))
        elif subject[found[article]] == own:
            model.merge(found[article], home[article])
        else:
            model.move(article, home[article])
    return clusters(test, link=model.link_)


def tuned(cuts_of):
    """Make a system that takes the one of its cuts that is best on the labels."""
    known = {}

    def system(train, labels, test):
        for news in train, test:
            if id(news) not in known:
                known[id(news)] = cuts_of(news)
        return known[id(test)][np.argmax([score(labels, c) for c in known[id(train)]])]

    return system


def by_threshold(news):
    return [clusters(news, threshold=threshold) for threshold in THRESHOLDS]


def by_minilm(news):
    forms = trees(minilm, [news]).values()
    return [
        fcluster(tree, cut, "distance") for [tree], cut in product(forms, CUTS[::2])
    ]


def on_unseen(system, draw=whole_stories, count=None, n_draws=N_DRAWS):
    """Learn on one half and cluster the other, both ways: B-cubed F by set and draw."""
    return np.array(
        [
            [
                np.mean(
                    [
                        score(
                            test.stories, system(train, draw(train, count, rng), test)
                        )
                        for train, test in (pair, pair[::-1])
                    ]
                )
                for rng in map(np.random.default_rng, range(n_draws if count else 1))
            ]
            for pair in halves().values()
        ]
    )


def unseen():
    """B-cubed F on the stories that were not labelled; with 150, the mean of draws."""
    systems = {
        "Learned link": learned_link,
        "Tuned threshold": tuned(by_threshold),
        "Tuned MiniLM": tuned(by_minilm),
    }

    def rows():
        yield "Default", on_unseen(default)
        for count, (name, system) in product([150, None], systems.items()):
            yield f"{name}, {count or 'all'} labels", on_unseen(system, count=count)

    print_table(
        ["System", "Mean", *halves()],
        ((name, found.mean(), *found.mean(axis=1)) for name, found in rows()),
    )


def few():
    """The gain over the default on unseen stories, in ten draws."""
    before, threshold = on_unseen(default), tuned(by_threshold)

    def rows():
        for name, system, draw, counts in [
            ("Whole stories", learned_link, whole_stories, [20, 50, 150]),
            ("Single articles", learned_link, single_articles, [50, 150]),
            ("A tenth wrong", learned_link, a_tenth_wrong, [50, 150]),
            ("Corrections", corrected, lambda _, *editor: editor, [1, 3, 10]),
            ("Tuning threshold", threshold, whole_stories, [20, 50]),
        ]:
            for count in counts:
                gains = on_unseen(system, draw, count) - before
                yield f"{name}, {count}", gains.mean(), gains.mean(1).min(), gains.min()

    print_table(["Labels", "Mean", "Worst set", "Worst draw"], rows())


def rest():
    """The gain on the unlabelled articles of the corpus that was fitted with labels."""

    def gain(news, labels):
        others = np.where(labels < 0, news.stories, -1)
        taught = clone(MODEL).fit_predict(news.documents, labels=labels)
        return score(others, taught) - score(others, clusters(news))

    def rows():
        for draw, count in product([whole_stories, single_articles], [20, 100]):
            rng = np.random.default_rng(0)
            gains = [
                np.mean([gain(news, draw(news, count, rng)) for news in pair * 3])
                for pair in halves().values()
            ]
            yield f"{draw.__name__}, {count}", np.mean(gains), min(gains)

    print_table(["Labels", "Mean", "Worst set"], rows())


def in_use():
    """A link from all labels of the other half, in a feed and in `predict`."""

    def fed(news, link):
        model = StoryClusterer(link=link)
        is_dated = news.documents[0].get("date")
        order = np.arange(len(news.stories))
        order = order if is_dated else np.random.default_rng(0).permutation(order)
        for rows in np.array_split(order, 10):
            model.partial_fit(part_of(news, rows).documents)
        return score(news.stories[order], model.merged_into_[model.labels_])

    def predicted(news, link):
        """Half of the stories are unknown, and their articles should get -1."""
        stories = np.unique(news.stories, return_inverse=True)[1]
        is_fitted = (stories % 2 == 0) & (np.arange(len(stories)) % 3 > 0)
        fitted, new = (
            part_of(news, np.flatnonzero(m)) for m in (is_fitted, ~is_fitted)
        )
        model = StoryClusterer(link=link).fit(fitted.documents)
        right = {*zip(fitted.stories, model.labels_, strict=True)}
        right |= {(story, -1) for story in {*new.stories} - {*fitted.stories}}
        found = zip(new.stories, model.predict(new.documents), strict=True)
        return np.mean([pair in right for pair in found])

    def rows():
        for use, is_taught in product([fed, predicted], [False, True]):
            scores = [
                np.mean(
                    [
                        use(test, link_of(train, train.stories) if is_taught else None)
                        for train, test in (pair, pair[::-1])
                    ]
                )
                for pair in halves().values()
            ]
            name = f"{use.__name__}, {'learned' if is_taught else 'default'}"
            yield name, np.mean(scores), *scores

    print_table(["Use", "Mean", *halves()], rows())


def seconds(function, *args, **kwargs):
    """Give the least processor time of three calls."""

    def once():
        start = time.process_time()
        function(*args, **kwargs)
        return time.process_time() - start

    return min(once() for _ in range(3))


def cost():
    """Time, in fits without labels."""

    def rows():
        for name, news in (three_feeds() | {"ecb": as_set(read_news("ecb"))}).items():
            model, X = StoryClusterer(), news.documents
            plain = seconds(model.fit, X)
            moves = iter(range(3))
            times = [
                seconds(lambda m=model, rows=moves: m.move(next(rows))),
                seconds(model.explain, 0, 1),
                seconds(model.fit, X, labels=news.stories),
            ]
            yield name, *(spent / plain for spent in times)

    print_table(["Set", "move", "explain", "fit with all labels"], rows(), digits=2)


if __name__ == "__main__":
    run_parts(__doc__, [unseen, few, rest, in_use, cost])
