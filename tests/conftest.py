import re
import sys

import pytest
from hypothesis import HealthCheck, settings

from benchmarks import corpora
from sknlpsim.text import _encoder, _models
from sknlpsim.text._vector_store import Memory
from tests.encoders import Hub

pytest.register_assert_rewrite("tests.contract")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """Read a public corpus by its relative path, or skip where it is absent."""

    def read(name):
        if not (corpora.ROOT / name).exists():
            pytest.skip(f"{name} is not laid out; see docs/benchmarks.md")
        return corpora.read(name)

    return read


@pytest.fixture
def forget_vectors(monkeypatch):
    """Begin as a new process would, and give the means to do so again."""

    def forget():
        monkeypatch.setattr(_encoder, "MEMORY", Memory())
        _models._load.cache_clear()

    forget()
    yield forget
    _models._load.cache_clear()


@pytest.fixture
def hub(monkeypatch, forget_vectors):
    """Stand in for sentence-transformers and the models that it downloads."""
    hub = Hub()
    for name in ("sentence_transformers", "transformers.utils"):
        monkeypatch.setitem(sys.modules, name, hub)
    return hub


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        starts_workers = re.search("n_jobs|workers|parallel", item.name)
        if starts_workers or "corpus" in getattr(item, "fixturenames", ()):
            item.add_marker("slow")
