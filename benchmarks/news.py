"""News clustering on seven real sets, beside TF-IDF, spaCy and MiniLM.

python -m benchmarks.news [PART ...]
"""

import os
from unittest import mock

import numpy as np
from scipy.cluster.hierarchy import cut_tree, fcluster, ward
from scipy.spatial.distance import squareform
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score, pair_confusion_matrix
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from benchmarks.encoders import encoder
from benchmarks.measure import in_fresh_process, measure, print_table, run_parts
from benchmarks.news_peers import PEERS, trees, tuned
from benchmarks.news_sets import as_set, read_news, seven_sets
from sknlpsim import (
    CognateNEVectorizer,
    CosineAffinity,
    CrossLingualAffinity,
    NESMAffinity,
    SkeletonNgramVectorizer,
    StoryClusterer,
)
from sknlpsim.metrics import bcubed, clustering_f_measure
from sknlpsim.model_selection import FullSplit, clustering_scorer
from sknlpsim.news.features import _name_terms
from sknlpsim.text.names import _places

PUBLISHED = {"unit": "name", "by_category": True, "threshold": 0.8, "places": False}


def average_link(distances, n_clusters):
    clusterer = AgglomerativeClustering(
        n_clusters, metric="precomputed", linkage="average"
    )
    return clusterer.fit_predict(distances)


def ward_link(distances, n_clusters):
    return cut_tree(
        ward(np.sqrt(squareform(distances, checks=False))), n_clusters
    ).ravel()


def cosine(X):
    return CosineAffinity(output="distance").fit_transform(X)


def correlation(X):
    return CosineAffinity(measure="correlation", output="distance").fit_transform(X)


def nesm(X):
    return NESMAffinity(output="distance").fit_transform(X)


def cross_lingual(X):
    return CrossLingualAffinity(output="distance").fit_transform(X)


def scores(labelings):
    """F and ARI on each set."""
    return np.array(
        [
            (
                clustering_f_measure(news.stories, labels),
                adjusted_rand_score(news.stories, labels),
            )
            for news, labels in zip(seven_sets().values(), labelings, strict=True)
        ]
    )


def mean_scores(matrices, distance, link=average_link):
    sets = seven_sets().values()
    labelings = [
        link(distance(X), s.n_stories) for X, s in zip(matrices, sets, strict=True)
    ]
    return "{:.3f} / {:.3f}".format(*scores(labelings).mean(axis=0))


def names(source="documents", **parameters):
    vectorizer = CognateNEVectorizer(**parameters)
    return [vectorizer.fit_transform(getattr(s, source)) for s in seven_sets().values()]


def published_names(source, **parameters):
    """Compare spellings as written: the paper neither transliterates nor folds."""
    as_written = mock.Mock(side_effect=lambda names: [*map(str.casefold, names)])
    with mock.patch.object(_name_terms, "spelling_keys", as_written):
        return names(source, **PUBLISHED, **parameters)


def paper():
    """Mean F / ARI with the true count, by average link unless stated."""

    def variants(**parameters):
        return [
            make(source, **parameters)
            for make in (published_names, names)
            for source in ("tagged", "documents")
        ]

    def rows():
        for weighting in ["binary", "tf", "tfidf"]:
            matrices = variants(weighting=weighting)
            for distance in cosine, correlation:
                cells = (mean_scores(m, distance) for m in matrices)
                yield f"{weighting}, {distance.__name__}", *cells
        tfidf, matrices = matrices, variants()
        yield "NESM", *(mean_scores(m, nesm) for m in matrices)
        yield "tfidf, cosine, Ward", *(mean_scores(m, cosine, ward_link) for m in tfidf)
        yield "NESM, Ward", *(mean_scores(m, nesm, ward_link) for m in matrices)
        yield "CrossLingualAffinity", *(mean_scores(m, cross_lingual) for m in matrices)

    header = [
        "Published, NER",
        "Published, no model",
        "Default, NER",
        "Default, no model",
    ]
    print_table(["Measure", *header], rows())


def choices():
    """Mean F / ARI of the default vectorizer with one choice changed."""

    def rows():
        for name, parameters in [
            ("Default", {}),
            ("threshold=0.8", {"threshold": 0.8}),
            ("threshold=1", {"threshold": 1}),
            ('unit="name"', {"unit": "name"}),
            ("by_category=True", {"by_category": True}),
            ('weighting="bm25"', {"weighting": "bm25"}),
            ("places=False", {"places": False}),
        ]:
            yield name, names(**parameters)

    print_table(
        ["Vectorizer", "NESM", "CrossLingualAffinity"],
        (
            (name, mean_scores(m, nesm), mean_scores(m, cross_lingual))
            for name, m in rows()
        ),
    )


def fed_in_batches(news):
    order = np.random.default_rng(0).permutation(len(news.stories))
    model = StoryClusterer()
    for batch in np.array_split(order, 10):
        model.partial_fit([news.documents[row] for row in batch])
    return model.merged_into_[model.labels_[np.argsort(order)]]


def ours(**parameters):
    return lambda s: StoryClusterer(**parameters).fit_predict(s.documents)


def counted(**parameters):
    return lambda s: ours(n_clusters=s.n_stories, **parameters)(s)


def through(vectorizer, distance, link=average_link):
    return lambda s: link(distance(vectorizer.fit_transform(s.documents)), s.n_stories)


def load_places():
    """Load each language's places before the clock starts, as peers load models."""
    by_language = {d["lang"]: d for s in seven_sets().values() for d in s.documents}
    CognateNEVectorizer().fit(by_language.values())


def stories():
    """Mean F and ARI with the true count, then F on each set.

    A peer is shown in the best of its four forms: centred or not, by either linkage.
    """
    sets = [*seven_sets().values()]
    systems = {
        "StoryClusterer": counted(),
        "StoryClusterer with the encoder": counted(encoder=encoder()),
        "N-grams, CrossLingualAffinity": through(
            SkeletonNgramVectorizer(), cross_lingual
        ),
        "Names, CrossLingualAffinity": through(CognateNEVectorizer(), cross_lingual),
        "Names, NESM, average link": through(CognateNEVectorizer(), nesm),
        "Names, NESM, Ward": through(CognateNEVectorizer(), nesm, ward_link),
    }

    def cut(tree, news):
        return fcluster(tree, news.n_stories, "maxclust")

    def results():
        for name, system in systems.items():
            yield name, scores(map(system, sets))
        for name, peer in PEERS.items():
            forms = {
                f"{name}, {form}": scores(map(cut, of_form, sets))
                for form, of_form in trees(peer, sets).items()
            }
            yield max(forms.items(), key=lambda item: item[1][:, 0].mean())

    print_table(
        ["System", "F", "ARI", *seven_sets()],
        (
            (name, *(f"{mean:.3f}" for mean in found.mean(axis=0)), *found[:, 0])
            for name, found in results()
        ),
        digits=2,
    )


def uncounted():
    """Mean F without the count, then F on each set; the peers' cuts are tuned."""
    sets = [*seven_sets().values()]
    systems = {
        "StoryClusterer": ours(),
        "StoryClusterer with the encoder": ours(encoder=encoder()),
        "StoryClusterer, shuffled into ten batches": fed_in_batches,
    }

    def results():
        for name, system in systems.items():
            yield name, scores(map(system, sets))[:, 0]
        for name, peer in PEERS.items():
            for how, found in tuned(peer, sets, clustering_f_measure).items():
                yield f"{name}, {how}", found

    print_table(
        ["System", "F", *seven_sets()],
        ((name, f"{found.mean():.3f}", *found) for name, found in results()),
        digits=2,
    )


def documents_a_second(name):
    """Time one system; in a fresh process, the encoder remembers no vector."""
    os.environ.pop("SKNLPSIM_VECTORS", None)
    system = PEERS.get(name) or counted(
        encoder=encoder() if "encoder" in name else None
    )
    load_places()
    system(
        as_set([{"title": "", "text": "Ada", "lang": "en", "entities": [], "event": 0}])
    )
    sets = seven_sets().values()
    seconds = measure(lambda: [*map(system, sets)]).seconds
    return round(sum(len(news.stories) for news in sets) / seconds)


def speed():
    """Documents a second on the seven sets; a peer is timed for its vectors alone."""
    systems = ["StoryClusterer", "StoryClusterer with the encoder", *PEERS]
    print_table(
        ["System", "Documents/s"],
        ((name, in_fresh_process(documents_a_second, name)) for name in systems),
    )


def thresholds():
    """StoryClusterer without a count: the seven sets, and all 763 of Wikinews."""
    wikinews = as_set(read_news("wikinews"))

    def rows():
        for model in [
            *(StoryClusterer(threshold=t) for t in [0.2, 0.3, 0.42, 0.5, 0.6]),
            *(StoryClusterer(threshold=t, encoder=encoder()) for t in [0.42, 0.6]),
        ]:
            means = scores(
                [model.fit_predict(s.documents) for s in seven_sets().values()]
            ).mean(axis=0)
            labels = model.fit_predict(wikinews.documents)
            missed, found = pair_confusion_matrix(wikinews.stories, labels)[1]
            precision = bcubed(wikinews.stories, labels).precision
            name = f"{model.threshold}{', with the encoder' if model.encoder else ''}"
            yield name, *means, found / (found + missed), precision

    header = ["F", "ARI", "Wikinews: linked pairs found", "Wikinews: B-cubed precision"]
    print_table(["threshold", *header], rows())


def predictions():
    """Fit on half of the stories less every third article, then predict the rest."""

    def rows():
        for name in ["semeval", "ntrex9", "ecb"]:
            news = seven_sets()[name]
            documents, is_known = np.array(news.documents), news.stories % 2 == 0
            fitted = is_known & (np.arange(len(documents)) % 3 > 0)
            is_known = np.isin(news.stories, news.stories[fitted])
            model = StoryClusterer().fit(documents[fitted])
            held_out = is_known & ~fitted
            pairs = set(zip(news.stories[fitted], model.labels_, strict=True))
            found = zip(
                news.stories[held_out], model.predict(documents[held_out]), strict=True
            )
            flagged = model.predict(documents[~is_known]) == -1
            yield name, np.mean([pair in pairs for pair in found]), flagged.mean()

    print_table(["Set", "Known story: assigned to it", "New story: -1"], rows(), 2)


def search():
    """GridSearchCV with two jobs on ecb, which has 44 stories."""
    news = seven_sets()["ecb"]
    pipeline = make_pipeline(
        CognateNEVectorizer(),
        NESMAffinity(output="distance"),
        AgglomerativeClustering(metric="precomputed", linkage="average"),
    )
    grid = {
        "cognatenevectorizer__threshold": [0.7, 0.8, 0.9],
        "agglomerativeclustering__n_clusters": [11, 22, 44, 66, 132],
    }
    result = GridSearchCV(
        pipeline, grid, cv=FullSplit(), scoring=clustering_scorer("f_measure"), n_jobs=2
    ).fit(news.documents, news.stories)
    print(f"\nF {result.best_score_:.3f} with {result.best_params_}")


def extraction():
    """Documents a second on the seven sets, the median of three rounds.

    spaCy reads every tenth document.
    """
    import spacy

    texts = [text for news in seven_sets().values() for text in news.texts]
    model, sample = spacy.load("xx_ent_wiki_sm"), texts[::10]
    load_places()

    def rates():
        # What one round remembers of its names must not help the next.
        _places._look_up.cache_clear()
        ours = len(texts) / measure(names).seconds
        peer = len(sample) / measure(lambda: list(model.pipe(sample))).seconds
        return ours, peer, ours / peer

    header = ["CognateNEVectorizer", "xx_ent_wiki_sm", "Ratio"]
    print_table(header, [np.median([rates() for _ in range(3)], axis=0)], 1)


if __name__ == "__main__":
    run_parts(
        __doc__,
        [
            extraction,
            speed,
            paper,
            choices,
            stories,
            uncounted,
            thresholds,
            predictions,
            search,
        ],
    )
