"""All that exists only to open the files of earlier releases."""

import sys
from importlib import import_module

from sknlpsim._storage import MIGRATIONS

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
    "sentiment": "text._sentiment",
    "summarization": (
        "summarization._classy summarization._coverage summarization._dataset "
        "summarization._extraction summarization._features summarization._polyu "
        "summarization._learned_coverage summarization._regressor summarization._topics"
    ),
    "summarization.topics._analysis": "summarization._analysis",
    "summarization.topics._parsing": "summarization._parsing",
}


def register() -> None:
    """Let pickle find the old modules, and estimators their migrations."""
    for new, old_names in _OLD_MODULES.items():
        for old in old_names.split():
            sys.modules[f"sknlpsim.{old}"] = import_module(f"sknlpsim.{new}")
    MIGRATIONS[1] = {}
