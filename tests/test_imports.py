"""Imports point one way, and stay light."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import pytest

import sknlpsim

ROOT = Path(sknlpsim.__file__).parent
FOUNDATION = {"text", "metrics", "sentiment"}
FAMILIES = {"news", "metric_learning", "segmentation", "summarization"}
MAY_IMPORT = {
    "_core": set(),
    "_stored": FOUNDATION | FAMILIES,
    "io": {"text"},
    "text": set(),
    "metrics": {"text"},
    "sentiment": {"text"},
    "datasets": {"text"},
    "model_selection": FOUNDATION,
    **dict.fromkeys(FAMILIES, FOUNDATION),
    "plot": FOUNDATION | FAMILIES,
    "cli": FOUNDATION | FAMILIES | {"datasets", "io", "__version__"},
}
SHARED_MODULES = {"_core", "_stored", "exceptions"}
# A step may import those on earlier lines only.
STEPS = {
    "news": ["_articles _calendar _matrix", "features", "affinity", "stories"],
    "segmentation": [
        "_sentences",
        "_search _vectors _labels",
        "passages",
        "chapters",
        "_base",
        "c99 _texttiling _bayes",
        "hdp cohesion",
        "tsm",
    ],
    "summarization": [
        "topics",
        "features themes",
        "scorers",
        "selection",
        "_summarizer",
    ],
}


def imports_of(paths):
    """Yield the dotted parts of everything that the files import."""
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"relative import in {path}"
                yield from ([*node.module.split("."), a.name] for a in node.names)


def own_imports(paths):
    return {parts[1] for parts in imports_of(paths) if parts[0] == "sknlpsim"}


@pytest.mark.parametrize(
    "package", sorted(p.parent.name for p in ROOT.glob("*/__init__.py"))
)
def test_a_package_imports_only_those_below_it(package):
    imported = own_imports((ROOT / package).rglob("*.py"))
    assert imported - SHARED_MODULES - {package} <= MAY_IMPORT[package]


@pytest.mark.parametrize("family", STEPS)
def test_a_step_imports_only_earlier_steps(family):
    rank = {step: i for i, line in enumerate(STEPS[family]) for step in line.split()}
    for path in set((ROOT / family).rglob("*.py")) - {ROOT / family / "__init__.py"}:
        step = path.relative_to(ROOT / family).parts[0].removesuffix(".py")
        imported = {p[2] for p in imports_of([path]) if p[:2] == ["sknlpsim", family]}
        assert all(rank[other] < rank[step] for other in imported - {step}), path


def test_the_command_line_uses_public_names_only():
    for parts in imports_of((ROOT / "cli").glob("*.py")):
        if parts[0] == "sknlpsim" and parts[1] not in ("cli", "__version__"):
            assert parts[-1] in import_module(".".join(parts[:-1])).__all__, parts
    for path in (ROOT / "cli").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Attribute) and node.attr.startswith("_"):
                is_own = getattr(node.value, "id", "") == "self"
                assert (
                    is_own or node.attr in ("_asdict", "_fields") or "__" in node.attr
                )


def test_imports_form_no_circle():
    paths = {
        path.relative_to(ROOT.parent).with_suffix("").parts: path
        for path in ROOT.rglob("*.py")
    }

    def defining(parts):
        candidates = [
            (*parts,),
            (*parts, "__init__"),
            (*parts[:-1],),
            (*parts[:-1], "__init__"),
        ]
        return next(module for module in candidates if module in paths)

    graph = {
        module: {defining(p) for p in imports_of([path]) if p[0] == "sknlpsim"}
        for module, path in paths.items()
    }
    assert len([*TopologicalSorter(graph).static_order()]) == len(paths)


def test_only_the_public_api_of_scikit_learn_is_used():
    imported = [
        parts for parts in imports_of(ROOT.rglob("*.py")) if parts[0] == "sklearn"
    ]
    assert [parts for parts in imported if any(p.startswith("_") for p in parts)] == []


@pytest.mark.slow
def test_importing_loads_no_heavy_package():
    script = "import sys, sknlpsim.cli, sknlpsim.plot; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = {"numba", "trafilatura", "matplotlib", "spacy", "dask", "torch"}
    assert heavy.isdisjoint(loaded)


def test_a_missing_extra_says_what_to_install(monkeypatch):
    from sknlpsim.plot import plot_affinity

    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    with pytest.raises(ImportError, match=r"pip install '\.\[plot\]'"):
        plot_affinity([[1]], [0])
