"""The text layer under every estimator: documents, languages, sentences, tokens."""

from sknlpsim._stored._paths import use_public_paths
from sknlpsim.text._dates import read_dates
from sknlpsim.text._documents import Document
from sknlpsim.text._encoder import SentenceEncoder
from sknlpsim.text._html import HTMLTextExtractor
from sknlpsim.text._language import detect_language
from sknlpsim.text._pages import html_to_text
from sknlpsim.text._reading import as_documents
from sknlpsim.text._sentences import sentence_spans
from sknlpsim.text._tokens import content_stems, stem, stop_words, tokenize

__all__ = [
    "Document",
    "HTMLTextExtractor",
    "SentenceEncoder",
    "as_documents",
    "content_stems",
    "detect_language",
    "html_to_text",
    "read_dates",
    "sentence_spans",
    "stem",
    "stop_words",
    "tokenize",
]
use_public_paths(__name__)
