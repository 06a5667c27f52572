"""An affinity adds rows to its graph, and forgets them, by itself."""

import numpy as np
import pytest

from sknlpsim import CrossLingualAffinity, SourceUnion
from sknlpsim.datasets import load_news

NEWS = load_news().data[:18]
DAYS = np.arange(18) % 6
X = SourceUnion().fit_transform(
    [{**a, "date": f"2024-03-0{day + 1}"} for a, day in zip(NEWS, DAYS, strict=True)]
)


def test_a_complete_graph_holds_the_dense_similarities():
    graph = CrossLingualAffinity(n_neighbors=20).extend(X).neighbor_graph().toarray()
    dense = CrossLingualAffinity().fit_transform(X) * (1 - np.eye(18))
    np.testing.assert_allclose(graph, dense, atol=1e-4)


def test_new_rows_link_with_the_earlier_rows_that_are_kept():
    kept = [0, 1, 2, 6, 7]
    affinity = CrossLingualAffinity(n_neighbors=20).extend(X[:9])
    before = affinity.neighbor_graph().toarray()[np.ix_(kept, kept)]
    affinity.extend(X[[*kept, 3, 9]], earlier=kept)
    after = affinity.neighbor_graph().toarray()
    np.testing.assert_array_equal(after[:5, :5] > 0, before > 0)
    assert after[5].argmax() in (0, 1, 2)
    assert after[6].argmax() in (3, 4)


def test_no_edge_spans_more_than_max_days():
    affinity = CrossLingualAffinity(n_neighbors=20).extend(X, max_days=2)
    rows, columns = affinity.neighbor_graph().nonzero()
    assert np.abs(DAYS[rows] - DAYS[columns]).max() == 2


@pytest.mark.parametrize("approximate", [False, True])
def test_forgetting_leaves_the_other_rows_and_their_edges(approximate):
    affinity = CrossLingualAffinity(n_neighbors=20, approximate=approximate).extend(X)
    graph, similarities = affinity.neighbor_graph(), affinity.transform(X[:1])
    affinity.forget(range(12, 18))
    assert (affinity.neighbor_graph() != graph[:12, :12]).nnz == 0
    np.testing.assert_allclose(
        affinity.transform(X[:1]).toarray(), similarities[:, :12].toarray(), atol=1e-6
    )
    assert affinity.features_.dates.tolist() == X.dates[:12].tolist()
    assert affinity.features_.languages.tolist() == X.languages[:12].tolist()


def test_a_graph_must_be_begun_with_extend():
    with pytest.raises(ValueError, match="begin one with extend"):
        CrossLingualAffinity(n_neighbors=3).fit(X).extend(X, earlier=[0])
    with pytest.raises(ValueError, match="n_neighbors must be"):
        CrossLingualAffinity().extend(X)


@pytest.mark.parametrize("earlier", [[1, 0], [0, 0], [9], [-1], [0.5], range(6)])
def test_earlier_rows_must_be_fitted_ones_in_order(earlier):
    affinity = CrossLingualAffinity(n_neighbors=3).extend(X[:9])
    with pytest.raises(ValueError, match="earlier must"):
        affinity.extend(X[:5], earlier=earlier)


@pytest.mark.parametrize("approximate", [False, True])
def test_appended_rows_are_linked_by_the_fitted_statistics(approximate):
    affinity = CrossLingualAffinity(n_neighbors=20, approximate=approximate)
    expected = affinity.extend(X[:15]).neighbor_graph(X[15:], return_cosines=True)[1]
    graph, cosines = affinity.append(X[15:]).neighbor_graph(return_cosines=True)
    rows, columns = graph.nonzero()
    np.testing.assert_allclose(cosines[(rows >= 15) & (columns < 15)], expected, 1e-5)
    assert graph[16, 17] > 0.5
    assert affinity.forget([0, 16]).n_appended_ == 2
    assert affinity.neighbor_graph(X[17]).argmax() == 15


def test_some_rows_of_the_graph_are_those_of_the_whole():
    affinity = CrossLingualAffinity(n_neighbors=5).extend(X)
    whole = affinity.neighbor_graph().toarray()
    expected = whole * np.isin(np.arange(18), [2, 9])[:, None]
    np.testing.assert_array_equal(
        affinity.neighbor_graph(rows=[2, 9]).toarray(), expected
    )
