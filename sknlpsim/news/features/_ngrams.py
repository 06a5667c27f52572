"""Character n-grams that look alike across languages."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
import regex
from scipy import sparse

from sknlpsim._core.arrays import Array, IntArray, Sparse, only_cells
from sknlpsim._core.checks import check_count, check_number
from sknlpsim._core.numbering import find, pick
from sknlpsim.news._calendar import without_dates
from sknlpsim.news.features._short_strings import (
    MAX_STRING_LENGTH,
    ShortStringVectorizer,
)
from sknlpsim.text._characters import rows_at, spelled_out
from sknlpsim.text._frequencies import frequency_bands
from sknlpsim.text._tokens import (
    UNSPACED,
    leading_text,
    may_be_unspaced,
    normalize_text,
)
from sknlpsim.text.names._skeleton import romanized, skeleton

_SYLLABLE = regex.compile(rf"(?V1)[[{UNSPACED}\p{{Hangul}}]--\p{{P}}]")
# Enough to hold the n-grams that are common, and few enough to be read in a moment.
_ORDINARY_WORDS = 40_000


class SkeletonNgramVectorizer(ShortStringVectorizer):
    """Describe documents by character n-grams that look alike across languages.

    The text is transliterated and put in lower case, near-sounding letters are folded
    and doubled ones collapsed, so "philosophy", "filosofía" and "философия" share most
    of their n-grams. Chinese, Japanese, Korean and Thai also give their own pairs of
    characters. The weight is ``1 + ln(tf)`` times the root of the inverse document
    frequency, which starts from that of ordinary text in each language. A date at the
    start of a text is left out, since it is no subject.

    Parameters
    ----------
    ngram_size : int in [1, 8], default=4
        Characters in an n-gram, spaces included.
    max_characters : int or None, default=1200
        How much of the start of each text to read. The lead of an article tells its
        story, and the bound keeps the matrix small. None reads everything.
    n_jobs : int, default=None
        Processes that read texts. None is 1 and -1 is all cores.
    verbose : int, default=0
        Whether to show a progress bar.

    Attributes
    ----------
    idf_ : ndarray of shape (n_features,)
        The factor of each column.

    Examples
    --------
    >>> from sknlpsim import SkeletonNgramVectorizer
    >>> vectorizer = SkeletonNgramVectorizer().fit(["Photo", "фото"])
    >>> sorted(vectorizer.get_feature_names_out())
    [' fot', 'foto', 'oto ']
    """

    # Fairly common n-grams carry the subject too. With the full IDF, little but the
    # rarest would count, so its square root is used.
    _idf_power = 0.5
    _activity = "Counting n-grams"

    def __init__(
        self,
        *,
        ngram_size: int = 4,
        max_characters: int | None = 1200,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.ngram_size = ngram_size
        self.max_characters = max_characters
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _ordinary(self, languages: list[str]) -> tuple[Sparse, Array]:
        found = [_ordinary_ngrams(lang, self.ngram_size) for lang in languages]
        codes, rates, coverage = zip(*found, strict=True)
        columns = find(self._vocabulary, np.concatenate(codes))
        cells = np.concatenate(rates), columns, np.cumsum([0, *map(len, codes)])
        every = sparse.csr_matrix(cells, (len(languages), len(self._vocabulary)))
        return only_cells(every, columns >= 0), np.array(coverage)

    def _check_parameters(self) -> None:
        check_count(self.ngram_size, "ngram_size")
        check_number(self.ngram_size, "ngram_size", low=1, high=MAX_STRING_LENGTH)
        check_count(self.max_characters, "max_characters", optional=True)

    def _codes(self, texts: Sequence[str]) -> tuple[IntArray, IntArray]:
        leads = [leading_text(text, self.max_characters) for text in texts]
        if self.max_characters is None:
            leads = [*map(normalize_text, leads)]
        return _features([*map(without_dates, leads)], self.ngram_size)


@lru_cache(maxsize=128)
def _ordinary_ngrams(lang: str, size: int) -> tuple[IntArray, Array, float]:
    """List the n-grams of ordinary text, their rates, and how much text they cover."""
    text = normalize_text(_ordinary_text(lang))
    codes, counts = np.unique(_features([text], size)[1], return_counts=True)
    total = max(counts.sum(), 1)
    # Good-Turing: the share that occurs once estimates the share that is still unseen.
    return codes, counts / total, counts[counts > 1].sum() / total


def _ordinary_text(lang: str) -> str:
    """String together the words that wordfreq lists, each as often as it is used."""
    if not (bands := frequency_bands(lang)):
        return ""
    frequencies = 0.1 ** (np.arange(len(bands)) / 100)
    shares = np.cumsum(frequencies.repeat([*map(len, bands)]))
    steps = (np.arange(_ORDINARY_WORDS) + 0.5) * shares[-1] / _ORDINARY_WORDS
    # Unlike a Generator's, this shuffle is the same in every release of NumPy.
    chosen = np.random.RandomState(0).permutation(np.searchsorted(shares, steps))
    return ("" if lang in ("ja", "zh") else " ").join(pick([*chain(*bands)], chosen))


def _features(texts: Sequence[str], size: int) -> tuple[IntArray, IntArray]:
    rows, codes = _ngrams(skeleton(romanized(texts)), size)
    # Transliteration confuses the words of some scripts, so pair their characters too.
    texts = [text * may_be_unspaced(text) for text in texts]
    if any(texts):
        letters = spelled_out("\n".join(texts), _syllable)
        at = np.flatnonzero((letters[:-1] != b"") & (letters[1:] != b""))
        pairs = np.strings.add(letters[at], letters[at + 1]).astype("S8").view("<i8")
        return np.append(rows, rows_at(at, texts)), np.append(codes, pairs)
    return rows, codes


def _ngrams(lines: bytes, size: int) -> tuple[IntArray, IntArray]:
    """Give the line and the code of each n-gram; a blank line has none."""
    ends = np.flatnonzero(np.frombuffer(lines, np.uint8) == ord("\n"))
    lengths = np.diff(ends, prepend=-1)
    counts = np.maximum(lengths - size, 0) * (lengths > 2)
    stretches = np.column_stack([counts, lengths - counts]).ravel()
    is_start = np.tile([True, False], len(ends)).repeat(stretches)
    # Eight bytes from every place on, each read as one integer.
    windows = np.ndarray(len(lines), "<i8", lines + bytes(8), strides=(1,))
    codes = windows[is_start] & (2 ** min(8 * size, 63) - 1)
    return np.arange(len(ends)).repeat(counts), codes


@lru_cache(maxsize=2**16)
def _syllable(code: int) -> bytes:
    return chr(code).encode() if _SYLLABLE.match(chr(code)) else b""
