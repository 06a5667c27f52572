"""The names by which a file finds our classes, wherever their modules lie."""

import copyreg
import sys
from inspect import isclass
from typing import Any

# Format 1 named each object by its private module. These now stand for those.
_OLD_MODULES = {
    "news": (
        "news._cognates news._cross_lingual news._nesm news._stories "
        "news._text_vectorizers news._union news._vectorizer"
    ),
    "segmentation": (
        "segmentation._c99 segmentation._c99_hdp segmentation._hdp "
        "segmentation._passages segmentation._topic"
    ),
    "summarization": (
        "summarization._classy summarization._coverage summarization._dataset "
        "summarization._extraction summarization._features summarization._polyu "
        "summarization._learned_coverage summarization._regressor summarization._topics"
    ),
    "summarization.topics._analysis": "summarization._analysis",
    "summarization.topics._parsing": "summarization._parsing",
}


def _alias_old_modules(package: str) -> None:
    """Let pickle find what format 1 names; it imports a module's package first."""
    for new, old_names in _OLD_MODULES.items():
        if f"sknlpsim.{new}".startswith(package):
            for old in old_names.split():
                sys.modules[f"sknlpsim.{old}"] = sys.modules[f"sknlpsim.{new}"]


def use_public_paths(package: str) -> None:
    """Make pickles name what a package exports by the package, so modules can move.

    A class keeps its own ``__module__``, since `inspect` seeks its source there. Its
    instances are pickled as calls of the package's ``__restore__`` with its name.
    """
    _alias_old_modules(package)
    module = sys.modules[package]
    exported = {name: getattr(module, name) for name in module.__all__}

    def restore(name: str, *arguments: Any) -> Any:
        return exported[name].__new__(exported[name], *arguments)

    def reduce(instance: Any) -> Any:
        _, (cls, *arguments), *contents = instance.__reduce_ex__(2)
        return restore, (cls.__name__, *arguments), *contents

    restore.__module__, restore.__qualname__ = package, "__restore__"
    vars(module)["__restore__"] = restore
    for value in exported.values():
        if isclass(value):
            copyreg.pickle(value, reduce)
        else:
            value.__module__ = package
