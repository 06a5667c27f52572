"""Mention."""

from dataclasses import dataclass

from sknlpsim.summarization.themes._pile import Pile


@dataclass(frozen=True)
class Mention:
    """A clause in which a review speaks of a theme.

    Attributes
    ----------
    document : int
        The index of the review.
    theme : str
        The theme's title.
    side : {"negative", "neutral", "positive"}
        What the clause makes of it.
    start : int
        The offset of its first character.
    end : int
        The offset just after its last character.
    text : str
        The clause as it stands: ``text == X[document][start:end]``. For a web page the
        offsets are into :func:`~sknlpsim.text.html_to_text` of it.
    quote : str
        The clause as it reads: on one line, without markup or character references.
    in_title : bool
        Whether it stands in the review's title, into which its offsets then are.
    is_judged : bool
        False in a language whose sides cannot be told; `side` is then "neutral".

    Examples
    --------
    >>> from sknlpsim import ThemeExtractor
    >>> reviews = ["It looks good, but it&#39;s expensive."]
    >>> [mention] = ThemeExtractor(themes=["price"]).fit(reviews).mentions(reviews)
    >>> mention.side, mention.start, mention.quote
    ('negative', 19, "it's expensive.")
    """

    document: int
    theme: str
    side: str
    start: int
    end: int
    text: str
    quote: str
    in_title: bool = False
    is_judged: bool = True


def mention(pile: Pile, row: int, title: str) -> Mention:
    """Describe one clause's mention of a theme."""
    clause, side = pile.clauses[row], str(pile.sides.labels[row])
    place = clause.start, clause.end
    flags = pile.in_title[row], not pile.is_unjudged[row]
    return Mention(
        clause.document, title, side, *place, clause.text, clause.trimmed, *flags
    )
