"""How often a language uses each word, from the lists that wordfreq bundles.

wordfreq is slow to import, so each function imports it when it is called.
"""

import gzip
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache

_LISTED_AS = {"bs": "sh", "hr": "sh", "sr": "sh", "nn": "nb", "no": "nb", "tl": "fil"}


@lru_cache(maxsize=2**16)
def word_frequency(word: str, lang: str) -> float:
    """Give the share of a word however it is written, or 0 if it is not listed."""
    from wordfreq.preprocess import preprocess_text

    if (code := _listed_as(lang)) is None:
        return 0.0
    # wordfreq's own look-up folds a word so, but needs a tokenizer for Chinese.
    key = preprocess_text(word.replace("’", "'"), code)  # type: ignore[arg-type]
    key = key.translate(_simplified()) if code == "zh" else key
    return word_frequencies(lang).get(key, 0.0)


@cache
def word_frequencies(lang: str, size: str = "small") -> dict[str, float]:
    """Give the share of each folded word; "small" lists those of one in a million."""
    import wordfreq

    return wordfreq.get_frequency_dict(code, size) if (code := _listed_as(lang)) else {}


def frequency_bands(lang: str) -> list[list[str]]:
    """List the folded words by frequency: that of band i is ``10 ** (-i / 100)``."""
    import wordfreq

    return (
        wordfreq.get_frequency_list(code, "small") if (code := _listed_as(lang)) else []
    )


def longest_words(
    pieces: Sequence[str], is_known: Callable[[str], object], longest: int
) -> Iterator[str]:
    """Join the characters of a script without spaces into the longest known words."""
    start = 0
    while start < len(pieces):
        stops = range(min(len(pieces), start + longest), start + 1, -1)
        stop = next((s for s in stops if is_known("".join(pieces[start:s]))), start + 1)
        yield "".join(pieces[start:stop])
        start = stop


@cache
def _listed_as(lang: str) -> str | None:
    import wordfreq

    code = _LISTED_AS.get(lang, lang)
    return code if code in wordfreq.available_languages("small") else None


@cache
def _simplified() -> dict[int, str]:
    """wordfreq's table from Traditional characters, whose module needs jieba."""
    import msgpack
    from wordfreq.util import data_path

    with gzip.open(data_path("_chinese_mapping.msgpack.gz")) as file:
        return dict(msgpack.load(file, strict_map_key=False))
