"""The public names and signatures are a promise; public_api.txt records them."""

import inspect
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import pytest
from sklearn.base import BaseEstimator

import sknlpsim

PACKAGES = [
    import_module(f"sknlpsim.{module.name}")
    for module in pkgutil.iter_modules(sknlpsim.__path__)
    if not module.name.startswith("_")
]
PUBLIC = {
    f"{package.__name__}.{name}": getattr(package, name)
    for package in PACKAGES
    for name in package.__all__
    if not name.endswith("Warning")
}
# The changelog gives the upgrade step of each.
MOVED = {"sknlpsim.text.load_lexicon": "sknlpsim.sentiment.load_lexicon"}
# Each removed name or parameter, with the upgrade step that the changelog must give.
REMOVED = {
    "sknlpsim.text.sentence_polarity": "PolarityClassifier(lexicon=words).predict",
    "sknlpsim.sentiment.sentence_polarity": "PolarityClassifier(lexicon=words).predict",
    "sknlpsim.summarization.OpinionSummarizer(lexicon=)": (
        "sentiment=PolarityClassifier(lexicon=words)"
    ),
}


def bare_signature(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return inspect.Signature(bare)


def describe_api():
    for name, value in PUBLIC.items():
        yield f"{name}{bare_signature(value)}"
        for method_name, method in inspect.getmembers(value, inspect.isfunction):
            if method_name[0] != "_" and method.__module__.startswith("sknlpsim"):
                yield f"    .{method_name}{bare_signature(method)}"


def test_names_and_signatures_are_the_recorded_ones():
    recorded = Path(__file__).with_name("public_api.txt").read_text("utf-8")
    assert list(describe_api()) == recorded.splitlines()


def released_lines():
    """Yield the dotted path and the signature of all that any release offered."""
    for path in Path(__file__).parent.glob("stored/*/public_api.txt"):
        owner = ""
        for line in path.read_text("utf-8").splitlines():
            name, _, parameters = line.strip().partition("(")
            owner = owner if name.startswith(".") else name
            dotted = owner + name if name.startswith(".") else name
            if dotted not in REMOVED:
                yield pytest.param(
                    MOVED.get(dotted, dotted), parameters[:-1], id=dotted
                )


@pytest.mark.parametrize(("name", "parameters"), [*released_lines()])
def test_a_released_signature_only_gains_optional_parameters(name, parameters):
    released = inspect.signature(eval(f"lambda {parameters}: None")).parameters
    released = {k: p for k, p in released.items() if f"{name}({k}=)" not in REMOVED}
    current = bare_signature(pkgutil.resolve_name(name)).parameters
    assert {key: current.get(key) for key in released} == released
    positional = [k for k, p in released.items() if p.kind == p.POSITIONAL_OR_KEYWORD]
    assert list(current)[: len(positional)] == positional
    added = [p for key, p in current.items() if key not in released]
    assert all(p.default is not p.empty for p in added)


@pytest.mark.parametrize(("removed", "step"), REMOVED.items())
def test_what_was_removed_is_gone_and_has_an_upgrade_step(removed, step):
    name, _, parameter = removed.removesuffix("=)").partition("(")
    if parameter:
        assert parameter not in bare_signature(PUBLIC[name]).parameters
    else:
        with pytest.raises(AttributeError):
            pkgutil.resolve_name(name)
    assert step in (Path(__file__).parents[1] / "docs/changelog.md").read_text("utf-8")


def test_every_estimator_is_importable_from_the_top():
    for value in PUBLIC.values():
        if inspect.isclass(value) and issubclass(value, BaseEstimator):
            assert getattr(sknlpsim, value.__name__) is value


@pytest.mark.parametrize("name", PUBLIC)
def test_the_source_can_be_read(name):
    value = PUBLIC[name]
    assert f" {value.__name__}" in inspect.getsource(value)
    assert type(value.__module__) is str


@pytest.mark.parametrize("name", [name for name in PUBLIC if ".cli." not in name])
def test_docstring_has_an_example_and_every_parameter(name):
    value = PUBLIC[name]
    assert ">>>" in value.__doc__
    if "Parameters" in value.__doc__:
        for parameter in inspect.signature(value).parameters:
            assert re.search(rf"\b{parameter}\b", value.__doc__), parameter


if __name__ == "__main__":
    print(*describe_api(), sep="\n")
