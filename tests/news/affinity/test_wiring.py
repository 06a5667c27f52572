"""A Pipeline that would confuse a similarity with a distance is refused."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.cluster import AgglomerativeClustering, SpectralClustering
from sklearn.decomposition import KernelPCA
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.manifold import TSNE
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier, KNeighborsTransformer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, KernelCenterer, MinMaxScaler
from sklearn.svm import SVC

from sknlpsim import (
    CognateNEVectorizer,
    CosineAffinity,
    CrossLingualAffinity,
    NESMAffinity,
)
from sknlpsim.datasets import load_news

TEXTS, Y = load_news().data[:18], load_news().target[:18]
X = CognateNEVectorizer().fit_transform(TEXTS)
LINKAGE = AgglomerativeClustering(3, metric="precomputed", linkage="average")
NEIGHBOURS = KNeighborsClassifier(1, metric="precomputed")
MACHINE = SVC(kernel="precomputed")


@pytest.mark.parametrize("kind", [NESMAffinity, CrossLingualAffinity, CosineAffinity])
@pytest.mark.parametrize(
    ("given", "step", "wanted"),
    [
        ("similarity", LINKAGE, "distance"),
        ("kernel", NEIGHBOURS, "distance"),
        ("similarity", TSNE(metric="precomputed"), "distance"),
        ("similarity", KNeighborsTransformer(metric="precomputed"), "distance"),
        (
            "similarity",
            SpectralClustering(affinity="precomputed_nearest_neighbors"),
            "distance",
        ),
        ("distance", MACHINE, "kernel"),
        ("distance", KernelPCA(kernel="precomputed"), "kernel"),
        ("distance", SpectralClustering(affinity="precomputed"), "similarity"),
    ],
)
def test_the_output_to_use_is_named(kind, given, step, wanted):
    message = rf'{type(step).__name__}.*Use {kind.__name__}\(output="{wanted}"\)'
    with pytest.raises(ValueError, match=message):
        make_pipeline(kind(output=given), step).fit(X, Y)


@pytest.mark.parametrize("has_memory", [False, True])
@pytest.mark.parametrize(
    "steps",
    [
        ["passthrough", FunctionTransformer(), MinMaxScaler(), NEIGHBOURS],
        [make_pipeline(FunctionTransformer(), NEIGHBOURS)],
        [FunctionTransformer(np.sqrt), NEIGHBOURS],
        [OneVsRestClassifier(NEIGHBOURS)],
        [GridSearchCV(NEIGHBOURS, {"n_neighbors": [1, 2]}, cv=2)],
    ],
)
def test_steps_that_keep_the_meaning_hide_nothing(steps, has_memory, tmp_path):
    memory = str(tmp_path) if has_memory else None
    features = make_pipeline(CognateNEVectorizer(), NESMAffinity())
    with pytest.raises(ValueError, match='output="distance"'):
        make_pipeline(features, *steps, memory=memory).fit(TEXTS, Y)


def test_a_distance_is_not_centred_as_a_kernel():
    pipeline = make_pipeline(NESMAffinity(output="distance"), KernelCenterer(), MACHINE)
    with pytest.raises(ValueError, match='output="kernel"'):
        pipeline.fit(X, Y)


@pytest.mark.parametrize("method", ["fit", "fit_predict"])
def test_neither_a_cache_nor_freezing_hides_it(method, tmp_path):
    make_pipeline(NESMAffinity(), MACHINE, memory=str(tmp_path)).fit(X, Y)
    for pipeline in [
        make_pipeline(NESMAffinity(), LINKAGE, memory=str(tmp_path)),
        make_pipeline(FrozenEstimator(NESMAffinity().fit(X)), LINKAGE),
    ]:
        with pytest.raises(ValueError, match='output="distance"'):
            getattr(pipeline, method)(X, Y)


def test_a_search_may_start_from_a_miswired_pipeline_but_cannot_choose_one():
    pipeline = Pipeline([("affinity", NESMAffinity()), ("last", NEIGHBOURS)])
    search = GridSearchCV(pipeline, {"affinity__output": ["distance"]}, cv=2)
    assert clone(search).fit(X, Y).best_score_ == 1
    with pytest.raises(ValueError, match='output="distance"'):
        search.set_params(param_grid={"last__n_neighbors": [1, 2]}).fit(X, Y)


def turned_round(similarities):
    return similarities.max(initial=3) - similarities


@pytest.mark.parametrize(
    ("output", "steps"),
    [
        ("similarity", [FunctionTransformer(turned_round), NEIGHBOURS]),
        ("similarity", [MACHINE]),
        ("similarity", [KNeighborsClassifier(1)]),
        ("distance", [LogisticRegression()]),
        ("distance", [FunctionTransformer(turned_round), MACHINE]),
        ("distance", [GridSearchCV(MACHINE, {"kernel": ["linear"]}, cv=2)]),
        (
            "distance",
            [GridSearchCV(Pipeline([("last", MACHINE)]), {"last": [NEIGHBOURS]}, cv=2)],
        ),
    ],
)
@pytest.mark.parametrize("has_memory", [False, True])
def test_a_right_pipeline_is_never_refused(output, steps, has_memory, tmp_path):
    memory = str(tmp_path) if has_memory else None
    pipeline = make_pipeline(
        NESMAffinity(output=output), *map(clone, steps), memory=memory
    )
    assert pipeline.fit(X, Y).score(X, Y) == 1


def test_an_affinity_that_another_step_uses_is_not_judged_by_the_pipeline():
    own = FunctionTransformer(lambda rows: 3 - NESMAffinity().fit(X).transform(rows))
    assert make_pipeline(own, clone(NEIGHBOURS)).fit(X, Y).score(X, Y) == 1
