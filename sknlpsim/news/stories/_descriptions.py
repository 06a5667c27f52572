"""What a reader is told of each story."""

import re

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, Sparse, members_of
from sknlpsim._core.numbering import pick
from sknlpsim.news._articles import Articles
from sknlpsim.news._calendar import is_date_word
from sknlpsim.news.stories._link import sums_of_rows
from sknlpsim.news.stories._mentions import whole_names
from sknlpsim.news.stories._names import top_names
from sknlpsim.text._documents import title_of
from sknlpsim.text._sentences import opening_of
from sknlpsim.text.names._ner import names_among

_BACKGROUND_ARTICLES = 300
_SET_OFF = re.compile("^ [-–—|•·] | [-–—|•·] $")


def ranked_languages(counts: dict[str, int], first: str | None) -> dict[str, int]:
    """Rank a feed's languages: `first`, then from the commonest; English wins a tie."""
    ranked = sorted(counts, key=lambda x: (x != first, -counts[x], x != "en", x))
    return {lang: rank for rank, lang in enumerate(ranked)}


def central_documents(graph: Sparse, labels: IntArray, ranks: IntArray) -> IntArray:
    """Find each story's most central document among those in its best language."""
    totals = sums_of_rows(graph, labels)[0]
    order = np.lexsort((-totals, ranks))
    return order[np.unique(labels[order], return_index=True)[1]]


def names_in(
    articles: Articles, tagged: Array | None, known: list[list[str]]
) -> list[list[str]]:
    """List each article's names, from a tagger if it has any, or else by capitals.

    `known` are the names of earlier articles, which help to judge doubtful words.
    """
    given = [None] * len(articles) if tagged is None else tagged
    mentions = [
        names_among(d.entities) if names is None and d.entities is not None else names
        for d, names in zip(articles.documents, given, strict=True)
    ]
    untagged = np.flatnonzero([names is None for names in mentions])
    found = iter(whole_names(articles.take(untagged), known))
    return [
        next(found) if own is None else [n for n in own if not is_date_word(n, lang)]
        for own, lang in zip(mentions, articles.languages(), strict=True)
    ]


def story_names(
    mentions: list[list[str]], languages: list[str], labels: IntArray, central: IntArray
) -> list[list[str]]:
    """Name the stories of some central articles, in those articles' languages."""
    # Of the other stories, a sample is enough to tell which names are common.
    is_read = np.isin(labels, labels[central])
    is_read[:: len(labels) // _BACKGROUND_ARTICLES + 1] = True
    rows = np.flatnonzero(is_read)
    members = members_of(labels[rows])
    stories = [(members[labels[row]].tolist(), languages[row]) for row in central]
    return top_names(pick(mentions, rows), pick(languages, rows), stories)


def headline_of(articles: Articles, row: int) -> str:
    """Take an article's title, or else its opening, without boilerplate."""
    text, title = articles.texts[row], title_of(articles.documents[row])
    if not title:
        return opening_of(text, articles.languages()[row])
    line = text.partition("\n")[0].strip()
    rest = title.removeprefix(line).removesuffix(line)
    return line if line and _SET_OFF.search(rest) and line in title else title
