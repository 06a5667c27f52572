"""Imports point one way, and stay light."""

import ast
import re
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
    "_stored": set(),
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
    "news": [
        "_articles _calendar _matrix",
        "features",
        "affinity matching",
        "stories _pairwise",
        "store",
    ],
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
        "clauses",
        "_kind",
        "features",
        "scorers",
        "selection themes",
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
    return {p[1] for p in imports_of(paths) if p[0] == "sknlpsim" and p[1:]}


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


def foreign_private_members(paths):
    """List the private attributes that the files use of any object but `self`."""
    return [
        f"{path.name}:{node.lineno}"
        for path in paths
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if re.fullmatch(r"_(?!_|asdict|fields|replace)\w+", member_named_by(node))
    ]


def member_named_by(node):
    if isinstance(node, ast.Call) and re.fullmatch(r"...attr", ast.unparse(node.func)):
        owner, name = node.args[0], getattr(node.args[1], "value", "")
    elif isinstance(node, ast.Attribute):
        owner, name = node.value, node.attr
    else:
        return ""
    return "" if ast.unparse(owner) == "self" else str(name)


def test_the_command_line_uses_public_names_only():
    paths = [*(ROOT / "cli").rglob("*.py")]
    for parts in imports_of(paths):
        if parts[0] == "sknlpsim" and parts[1:2] not in ([], ["cli"], ["__version__"]):
            assert parts[-1] in import_module(".".join(parts[:-1])).__all__, parts
    assert foreign_private_members(paths) == []


def test_stories_touch_no_private_member_of_an_affinity_or_a_vectorizer():
    assert foreign_private_members((ROOT / "news" / "stories").glob("*.py")) == []


def test_the_search_for_private_members_finds_them(tmp_path):
    source = "self._own\nself.affinity_._fitted\ngetattr(step, '_day')\nrow._replace()"
    (path := tmp_path / "a.py").write_text(source)
    assert foreign_private_members([path]) == ["a.py:2", "a.py:3"]


def test_the_link_rule_and_the_graph_know_neither_each_other_nor_the_table():
    def parts_used(*modules):
        paths = [ROOT / "news" / "stories" / f"{name}.py" for name in modules]
        return {parts[3] for parts in imports_of(paths) if "stories" in parts}

    assert parts_used("_link", "_merging") == {"_link"}
    assert parts_used("_graph", "_feed").isdisjoint({"_link", "_merging", "_table"})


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


def loaded_by(script, *arguments):
    """Run a script in a new process, and give its status and the modules it loaded."""
    listing = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    command = [sys.executable, "-c", f"{listing}\n{script}", *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    return done.returncode, set(done.stdout.splitlines()[-1].split())


COMMAND = "from sknlpsim.cli import main; sys.exit(main())"


@pytest.mark.slow
def test_importing_loads_no_heavy_package():
    status, loaded = loaded_by("from sknlpsim import *; import sknlpsim.plot")
    heavy = {"numba", "trafilatura", "matplotlib", "spacy", "dask", "torch"}
    assert status == 0
    assert heavy.isdisjoint(loaded)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [("--help", 0), ("cluster --help", 0), ("split --max-length x", 2)],
)
def test_help_and_a_bad_argument_need_no_numpy(arguments, expected):
    status, loaded = loaded_by(COMMAND, *arguments.split())
    assert status == expected
    assert {"numpy", "sklearn"}.isdisjoint(loaded)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "family"),
    [
        (["cluster", "--sample"], "news"),
        (["split", "--format", "text", __file__], "segmentation"),
        (["themes", "--sample"], "summarization"),
    ],
)
def test_a_command_imports_only_its_own_family(arguments, family):
    status, loaded = loaded_by(COMMAND, *arguments)
    assert status == 0
    assert {name for name in FAMILIES if f"sknlpsim.{name}" in loaded} == {family}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["stories", "c99", "summarizer", "metric"])
def test_the_first_format_opens_in_a_process_that_has_imported_nothing(name):
    script = "import gzip, pickle; pickle.load(gzip.open(sys.argv[1]))"
    path = Path(__file__).parent / "stored" / "4c52091" / f"{name}.pickle.gz"
    assert loaded_by(script, path)[0] == 0


def test_the_top_lists_its_subpackages_but_a_star_import_leaves_them_out():
    exec("from sknlpsim import *", names := {})
    assert names["StoryClusterer"] is sknlpsim.news.StoryClusterer
    assert {"io", "text", "news"} <= set(dir(sknlpsim)) - names.keys()


def test_a_missing_extra_says_what_to_install(monkeypatch):
    from sknlpsim.plot import plot_affinity

    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    with pytest.raises(ImportError, match=r"pip install '\.\[plot\]'"):
        plot_affinity([[1]], [0])
