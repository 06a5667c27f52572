import re

import pytest
from hypothesis import HealthCheck, settings

from benchmarks import corpora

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


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        starts_workers = re.search("n_jobs|workers|parallel", item.name)
        if starts_workers or "corpus" in getattr(item, "fixturenames", ()):
            item.add_marker("slow")
