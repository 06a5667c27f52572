"""The text layer under every estimator: documents, languages, sentences, tokens."""

from importlib import import_module
from typing import Any

from sknlpsim._storage import use_public_paths
from sknlpsim.text._documents import Document, as_documents
from sknlpsim.text._html import HTMLTextExtractor
from sknlpsim.text._language import detect_language
from sknlpsim.text._pages import html_to_text
from sknlpsim.text._sentences import sentence_spans
from sknlpsim.text._tokens import content_stems, stem, stop_words, tokenize

__all__ = [
    "Document",
    "HTMLTextExtractor",
    "as_documents",
    "content_stems",
    "detect_language",
    "html_to_text",
    "sentence_spans",
    "stem",
    "stop_words",
    "tokenize",
]
use_public_paths(__name__)
__all__ += ["load_lexicon", "sentence_polarity"]


def __getattr__(name: str) -> Any:
    # These are public here too. Their package builds on this one, so it loads late.
    if name in ("load_lexicon", "sentence_polarity"):
        return getattr(import_module("sknlpsim.sentiment"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
