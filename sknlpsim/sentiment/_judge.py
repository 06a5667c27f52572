"""The lexicons and rules that a classifier uses, by language."""

import os
from pathlib import Path
from typing import Any, TypedDict

import numpy as np

from sknlpsim._core.arrays import Array
from sknlpsim._core.messages import option
from sknlpsim.sentiment._language_file import (
    Language,
    bundled_sources,
    is_no_answer,
    language,
)
from sknlpsim.sentiment._lexicon import lexicon_scores
from sknlpsim.sentiment._phrases import split_words
from sknlpsim.sentiment._rules import judge
from sknlpsim.text._codes import UNDETERMINED, normalize_language
from sknlpsim.text._documents import Document
from sknlpsim.text._tokens import stop_words

# Up to this many words, the lexicons know a language better than the detector.
_FEW_WORDS = 4


class Lexicons(TypedDict):
    """Plain data, for a model to keep."""

    sources: dict[str, str]  # What a user's files add to each language.
    scores: dict[str, float] | None  # A user's words, in place of the files' own.
    is_english: bool  # Whether these are VADER's or SentiWordNet's.


def load_lexicons(lexicon: Any) -> Lexicons:
    """Read a classifier's `lexicon` parameter."""
    sources: dict[str, str] = {}
    if isinstance(lexicon, str | os.PathLike) and Path(lexicon).is_dir():
        if not (paths := sorted(Path(lexicon).glob("*.txt"))):
            raise ValueError(
                f"{option('lexicon')} is {lexicon}, which holds no file such as it.txt."
            )
        for path in paths:
            lang = normalize_language(path.stem, f"The name of {path}")
            added = path.read_text("utf-8-sig")
            Language(lang, added)  # An error then names the line of the user's file.
            sources[lang] = f"{sources.get(lang, '')}\n{added}"
    elif lexicon is not None:
        is_english = not hasattr(lexicon, "items")
        return Lexicons(
            sources=sources, scores=lexicon_scores(lexicon), is_english=is_english
        )
    return Lexicons(sources=sources, scores=None, is_english=False)


def language_of(lang: str, lexicons: Lexicons) -> Language:
    """A language's entries; without a file it has none."""
    return language(lang, lexicons["sources"].get(lang, ""))


def is_served(lang: str, lexicons: Lexicons) -> bool:
    """Whether there are words by which to judge a language."""
    if lang == UNDETERMINED:  # It has no letters, but may have emoji.
        return True
    if lexicons["scores"] is None:
        return lang in bundled_sources() or lang in lexicons["sources"]
    return lang == "en" or not lexicons["is_english"]


def judge_all(pairs: list[tuple[str, str]], lexicons: Lexicons) -> Array:
    """Judge each text in its language; one without a lexicon holds nothing."""
    served = {
        lang: language_of("en" if lang == UNDETERMINED else lang, lexicons)
        for lang in {lang for _, lang in pairs}
        if is_served(lang, lexicons)
    }
    judgements = [
        judge(text, served[lang], lexicons["scores"])
        if lang in served and not is_no_answer(text)
        else (0.0, 0.0, 0.0)
        for text, lang in pairs
    ]
    return np.array(judgements)


def lexicon_for(document: Document, lexicons: Lexicons) -> str:
    """The language in which to judge a document."""
    if document.given_lang:
        return document.given_lang
    if len((text := document.main_text).split(maxsplit=_FEW_WORDS)) > _FEW_WORDS:
        return document.lang

    def known_words(lang: str) -> int:
        own, words = language_of(lang, lexicons), split_words(text, lang)
        found = own.entries.find(words)
        # A word of another language may begin with a listed prefix by chance.
        listed = sum(2 * (b - a) - bool(own.prefix_of(words[a])) for a, b, _ in found)
        return listed + sum(w in stop_words(lang) for w in words)

    served = sorted({*bundled_sources(), *lexicons["sources"]})
    return max([document.lang, "en", *served], key=known_words)
