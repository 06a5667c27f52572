"""The affinities as kernels, and two lists compared in one call.

python -m benchmarks.affinities [PART ...]
"""

import warnings

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import cosine_similarity

from benchmarks.measure import measure, print_table, run_parts
from benchmarks.news import load_places
from benchmarks.news_peers import centred, characters
from benchmarks.news_sets import seven_sets
from sknlpsim import (
    CognateNEVectorizer,
    CosineAffinity,
    CrossLingualAffinity,
    NESMAffinity,
    pairwise_similarity,
)

N_SPLITS = 5


def halves(news, seed):
    return np.array_split(np.random.default_rng(seed).permutation(len(news.stories)), 2)


def kernel_scores(Affinity, news, seed):
    train, test = halves(news, seed)
    documents, stories = np.array(news.documents), news.stories
    vectorizer = CognateNEVectorizer()
    fitted = vectorizer.fit_transform(documents[train])
    new = vectorizer.transform(documents[test])
    one_hot = np.eye(stories.max() + 1)[stories[train]]
    nearest = Affinity().fit(fitted).transform(new).argmax(axis=1)
    yield np.mean(stories[train][nearest] == stories[test])
    for output in "similarity", "kernel":
        affinity = Affinity(output=output)
        matrix = affinity.fit_transform(fitted)
        ridge = KernelRidge(kernel="precomputed").fit(matrix, one_hot)
        yield np.mean(ridge.predict(affinity.transform(new)).argmax(1) == stories[test])
        yield np.linalg.eigvalsh(matrix)[0] / matrix.diagonal().max()


def kernels():
    """Give half of ntrex its stories from the other half; means of five splits.

    The eigenvalue is the least of any split, over the largest diagonal entry.
    """

    warnings.filterwarnings("ignore", "Singular matrix")  # That of a mere similarity.

    def rows():
        for Affinity in NESMAffinity, CrossLingualAffinity, CosineAffinity:
            found = np.array(
                [
                    [*kernel_scores(Affinity, seven_sets()["ntrex9"], seed)]
                    for seed in range(N_SPLITS)
                ],
            )
            least = [f"{value:.2g}" for value in found.min(axis=0)[[2, 4]]]
            yield Affinity.__name__, *found.mean(axis=0)[[0, 1, 3]], *least

    ridges = [f"KernelRidge, {output}" for output in ("similarity", "kernel")]
    least = [f"Eigenvalue, {output}" for output in ("similarity", "kernel")]
    print_table(["Affinity", "Nearest neighbour", *ridges, *least], rows(), digits=2)


def lists():
    """Match one half of a set with the other, which lacks every second story.

    A cell gives how often the best match is right where there is one, and the AUC with
    which its score tells whether there is one.
    """
    load_places()

    def ours(news, left, right):
        documents = np.array(news.documents)
        return pairwise_similarity(documents[left], documents[right])

    def peer(news, left, right):
        both = news._replace(documents=[news.documents[row] for row in (*left, *right)])
        cosines = centred(cosine_similarity(characters(both)), both)
        return cosines[: len(left), len(left) :]

    def rows():
        for name in "semeval", "ntrex9", "slavic", "ecb":
            news, cells, seconds = seven_sets()[name], [], []
            left, right = halves(news, 0)
            right = right[news.stories[right] % 2 == 0]
            has_match = np.isin(news.stories[left], news.stories[right])
            for system in ours, peer:
                scores, time, _ = measure(system, news, left, right)
                is_right = news.stories[right][scores.argmax(1)] == news.stories[left]
                auc = roc_auc_score(has_match, scores.max(axis=1))
                cells.append(f"{is_right[has_match].mean():.2f} / {auc:.2f}")
                seconds.append(time)
            yield name, *cells, seconds[0] / seconds[1]

    header = ["pairwise_similarity", "Character TF-IDF, centred", "Ratio of times"]
    print_table(["Set", *header], rows(), digits=1)


if __name__ == "__main__":
    run_parts(__doc__, [kernels, lists])
