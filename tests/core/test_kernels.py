"""Every compiled loop also runs as plain Python, with the same result."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import sknlpsim as sk
from sknlpsim.datasets import load_news, make_segmented_documents

X, y = make_segmented_documents(2, n_segments=3, random_state=0)
quick = {"max_iter": 2, "random_state": 0}
for segmenter in [
    sk.TopicSegmenter(),
    sk.C99Segmenter(),
    sk.BayesSegmenter(),
    sk.TextTilingSegmenter(),
]:
    print(*segmenter.fit_predict(X))
for sampler in [
    sk.C99HDPSegmenter(**quick),
    sk.StructuredTopicSegmenter(n_topics=3, n_chains=1, **quick),
]:
    print(*map(len, sampler.fit_predict(X)))
print(sk.PassageSplitter(max_length=30).split([" ".join(X[0])]))
names = sk.CognateNEVectorizer().fit_transform(load_news().data)
graph = sk.CrossLingualAffinity(n_neighbors=3, approximate=True).fit_transform(names)
print(graph.sum(axis=1).round(4))
"""


@pytest.mark.slow
def test_without_the_compiler():
    compiled, plain = (
        subprocess.check_output(
            [sys.executable, "-W", "error::RuntimeWarning", "-c", SCRIPT],
            env=os.environ | {"NUMBA_DISABLE_JIT": flag},
            text=True,
        )
        for flag in "01"
    )
    assert plain == compiled
