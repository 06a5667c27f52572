"""What ordinary text is like, from the word frequencies that wordfreq bundles."""

import numpy as np

from sknlpsim._core.numbering import pick
from sknlpsim.text._frequencies import frequency_bands

# Enough to hold the n-grams that are common, and few enough to be read in a moment.
_N_WORDS = 40_000
_UNSPACED = ("ja", "zh")


def ordinary_text(lang: str) -> str:
    """String a language's words together, each as often as it is used.

    The text is empty for a language without a list.
    """
    if not (bands := frequency_bands(lang)):
        return ""
    shares = np.cumsum(
        np.repeat(0.1 ** (np.arange(len(bands)) / 100), [*map(len, bands)])
    )
    chosen = np.searchsorted(
        shares, (np.arange(_N_WORDS) + 0.5) * shares[-1] / _N_WORDS
    )
    # Unlike a Generator's, this shuffle is the same in every release of NumPy.
    chosen = np.random.RandomState(0).permutation(chosen)
    words = pick([word for band in bands for word in band], chosen)
    return ("" if lang in _UNSPACED else " ").join(words)
