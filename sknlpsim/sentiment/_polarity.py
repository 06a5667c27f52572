"""The polarity of a sentence, under negation."""

from collections.abc import Mapping

from sknlpsim.sentiment._language_file import bundled_sources, language
from sknlpsim.sentiment._rules import judge


def sentence_polarity(text: str, lexicon: Mapping[str, float]) -> float:
    """Add up the sentiment of a sentence's words, under the rules of English.

    A negation reverses the next four words of its clause. If none of them has a score,
    as in "it doesn't charge", it counts as a mild complaint. "Too" makes a complaint,
    and what a later "but" contradicts counts for a quarter.
    :class:`PolarityClassifier` has better words for reviews, and more languages.

    Parameters
    ----------
    text : str
        The sentence.
    lexicon : mapping of str to float
        Word scores, as from :func:`load_lexicon`.

    Returns
    -------
    polarity : float
        Above zero for praise, below zero for complaint, zero for neither.

    Examples
    --------
    >>> from sknlpsim.sentiment import load_lexicon, sentence_polarity
    >>> sentence_polarity("The screen isn't great.", load_lexicon())
    -0.775
    """
    judgement = judge(text, language("en", bundled_sources()["en"]), lexicon)
    return judgement.praise - judgement.complaint
