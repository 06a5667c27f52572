"""The names by which a file finds our classes, wherever their modules lie."""

import copyreg
import sys
from inspect import isclass
from typing import Any

# Format 1 named each object by a private module of its package, which these stand for.
_OLD_MODULES = {
    "news": "cognates cross_lingual nesm stories text_vectorizers union vectorizer",
    "segmentation": "c99 c99_hdp hdp passages topic",
    "summarization": "classy coverage dataset extraction features polyu "
    "learned_coverage regressor topics",
    "summarization.topics._analysis": "analysis",
    "summarization.topics._parsing": "parsing",
}


def use_public_paths(package: str, *parts: type) -> None:
    """Make pickles name what a package exports by the package, so modules can move.

    A class keeps its own ``__module__``, since `inspect` seeks its source there. Its
    instances are pickled as calls of the package's ``__restore__`` with its name.
    So are those of ``parts``: classes that are stored, and not exported.
    """
    # Pickle imports a module's package first, and then finds the module here.
    for new, old_names in _OLD_MODULES.items():
        for old in old_names.split() if f"sknlpsim.{new}".startswith(package) else ():
            sys.modules[f"{package}._{old}"] = sys.modules[f"sknlpsim.{new}"]
    module = sys.modules[package]
    exported = {name: getattr(module, name) for name in module.__all__}
    exported |= {part.__name__: part for part in parts}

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
