"""The text layer under every estimator: documents, languages, sentences, tokens."""

from sknlpsim.text._documents import Document, as_documents
from sknlpsim.text._html import HTMLTextExtractor, html_to_text
from sknlpsim.text._language import detect_language
from sknlpsim.text._sentences import sentence_spans
from sknlpsim.text._sentiment import load_lexicon, sentence_polarity
from sknlpsim.text._tokens import content_stems, stem, stop_words, tokenize

__all__ = [
    "Document",
    "HTMLTextExtractor",
    "as_documents",
    "content_stems",
    "detect_language",
    "html_to_text",
    "load_lexicon",
    "sentence_polarity",
    "sentence_spans",
    "stem",
    "stop_words",
    "tokenize",
]
