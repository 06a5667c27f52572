"""Character n-grams that look alike across languages."""

import numpy as np

from sknlpsim._parameters import check_count, check_number
from sknlpsim._typing import IntArray
from sknlpsim.news.features._short_strings import (
    MAX_STRING_LENGTH,
    ShortStringVectorizer,
)
from sknlpsim.text._tokens import leading_text
from sknlpsim.text.names._skeleton import romanize, skeleton


class SkeletonNgramVectorizer(ShortStringVectorizer):
    """Describe documents by character n-grams that look alike across languages.

    The text is transliterated and put in lower case, near-sounding letters are folded
    and doubled ones collapsed, so "philosophy", "filosofía" and "философия" share most
    of their n-grams. The weight is ``1 + ln(tf)`` times the root of the inverse
    document frequency.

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

    # Common n-grams carry the subject; the full IDF leaves little but the rare ones.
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

    def _check_parameters(self) -> None:
        check_count(self.ngram_size, "ngram_size")
        check_number(self.ngram_size, "ngram_size", low=1, high=MAX_STRING_LENGTH)
        check_count(self.max_characters, "max_characters", optional=True)

    def _codes(self, text: str) -> IntArray:
        lead = skeleton(romanize(leading_text(text, self.max_characters)))
        letters = np.frombuffer(f" {lead} ".encode(), np.uint8).astype(np.int64)
        codes = np.zeros(
            max(0, len(letters) - self.ngram_size + 1) if lead else 0, np.int64
        )
        for offset in range(self.ngram_size):
            codes |= letters[offset : offset + len(codes)] << 8 * offset
        return codes
