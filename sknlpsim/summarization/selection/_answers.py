"""Find the sentences that may answer a question, so that no others pad a summary."""

import re

import numpy as np

from sknlpsim._core.arrays import Array
from sknlpsim._core.messages import warn
from sknlpsim._core.numbering import numbered
from sknlpsim.sentiment._phrases import join_words, split_words
from sknlpsim.summarization._kind import is_technical, kind_of
from sknlpsim.summarization.clauses._index import themes_of
from sknlpsim.summarization.clauses._words import is_verdict
from sknlpsim.summarization.selection._comparing import compare
from sknlpsim.summarization.selection._subject import Subject, read_subject
from sknlpsim.summarization.topics._analysis import Analysis, telling_stems
from sknlpsim.text._tokens import tokenize

# What a sentence counts for if it names the product and passes no verdict on it.
_MERE_MENTION = 0.1
# What the other sentences count for when terms are weighed; no weight may be zero.
_OFF_SUBJECT = 0.01
# Words that begin with this many of the same letters count as one, since a stemmer
# parts "accuracy" from "accurate".
_SAME_ROOT = 6
# A shorter word begins a longer one by chance, as "car" does "carpet".
_SHORTEST_PART = 4
_LEADS_ON = (":", "?", "：", "？", "؟")
_REFERS_BACK = re.compile(r"(?:it|its|they|he|she)\b", re.IGNORECASE)


def narrow(
    analysis: Analysis, question: str, *, keep_names: bool = False
) -> tuple[Analysis, Array]:
    """Focus a topic on `question`, the query without words such as "people think".

    Also give a factor for each sentence's score, which is 0 for one that is no answer.
    The product's name leaves the query, unless `keep_names` is set and the question has
    a subject that already rules out the sentences with nothing but that name.
    """
    if compared := compare(analysis):
        analysis, factors = compared
        return analysis, factors * _in_asked_sections(analysis, factors == 1)
    factors = np.ones(len(analysis))
    # In a story, a name is the subject and "role" or "setting" is no word to look for.
    if not (question and len(analysis) and kind_of(analysis) == "reviews"):
        mentions = analysis.holds([analysis.topic.query])
        return analysis, factors * _in_asked_sections(analysis, mentions)
    subject = read_subject(analysis, question)
    query, mentions = analysis.topic.query, _mentions(analysis, subject)
    if subject.names_product and not (keep_names and mentions.any()):
        words = split_words(query, subject.lang)
        query = join_words([word for word in words if word not in subject.names])
    if mentions.any():
        factors *= _with_context(analysis, mentions)
    elif subject.listed or (subject.asks_if and subject.words):
        # Only the list's other words for a thing let us say that nobody speaks of it.
        # But no other subject answers a question of yes or no.
        _warn_of_no_mention(analysis, subject.listed or subject.words, "is empty")
        factors *= 0
    elif subject.nouns and not analysis.holds(subject.words).any():
        _warn_of_no_mention(analysis, subject.nouns, "is a general one")
    if subject.names_product and not mentions.any():
        factors[_only_names(analysis, subject)] *= _MERE_MENTION
    return analysis.focused(query, np.maximum(factors, _OFF_SUBJECT)), factors


def _in_asked_sections(analysis: Analysis, mentions: Array) -> Array:
    """Leave out those sections of a manual that have no word of the question."""
    query, lang, sentences = analysis.topic.query, analysis.lang, analysis.sentences
    if not (is_technical(analysis) and (asked := telling_stems(query, lang))):
        return np.ones(len(analysis), bool)
    titles, title = numbered([f"{s.heading} {s.header}" for s in sentences])
    is_titled = np.array([bool(asked & telling_stems(own, lang)) for own in titles])
    sections, section = numbered([(s.document, s.heading) for s in sentences])
    is_asked = np.isin(section, section[mentions | is_titled[title]])
    if not is_asked.any():
        words = [word for word in tokenize(query) if telling_stems(word, lang)]
        _warn_of_no_mention(analysis, words, "is a general one")
    # An answer in a forum has no sections, and may go on in other words.
    divided = [document for document, heading in sections if heading]
    return is_asked | ~np.isin(analysis.documents, divided) | ~is_asked.any()


def _mentions(analysis: Analysis, subject: Subject) -> Array:
    """Whether each sentence names the subject, if the question has a clear one."""
    found = np.zeros(len(analysis), dtype=bool)
    # The answer to "Why did the ferry sink?" need not hold any of its words, so only a
    # question about a thing rules sentences out.
    if subject.listed or subject.asks_if or (subject.nouns and not subject.asks_more):
        found |= analysis.holds(subject.words + _related_words(analysis, subject))
    if subject.themes:
        found |= [bool(subject.themes & themes_of(s)) for s in analysis.sentences]
    if found.any() or subject.names_product or subject.asks_more:
        return found
    # "What do guests say about Maria?"
    return analysis.holds(subject.names)


def _related_words(analysis: Analysis, subject: Subject) -> list[str]:
    """The topic's words that begin as one of the subject's does."""
    beginnings = {word[:_SAME_ROOT] for word in subject.words}
    # No list gives other words for "headrest", so "head" is the best guess.
    unlisted = {*subject.words} - {*subject.listed}
    beginnings |= {w[:n] for w in unlisted for n in range(_SHORTEST_PART, _SAME_ROOT)}
    return [word for _, word in analysis.words if word[:_SAME_ROOT] in beginnings]


def _only_names(analysis: Analysis, subject: Subject) -> Array:
    """Whether each sentence has the name, but no verdict and no word asked for."""
    # A name such as "Breeze" or "Grand" is no verdict.
    verdicts = [w for lang, w in analysis.words if is_verdict(w, lang)]
    telling = [word for word in verdicts + subject.words if word not in subject.names]
    return analysis.holds(subject.names) & ~analysis.holds(telling)


def _with_context(analysis: Analysis, mentions: Array) -> Array:
    """Add the sentences that go on with the subject without naming it."""
    documents, kept = analysis.documents, mentions.copy()
    follows = mentions[:-1] & ~mentions[1:] & (documents[:-1] == documents[1:])
    for row in np.flatnonzero(follows) + 1:
        before, sentence = analysis.sentences[row - 1 : row + 1]
        if before.trimmed.endswith(_LEADS_ON):  # "Battery: ..." or "The battery? ..."
            kept[row - 1 : row + 1] = False, True
        elif _REFERS_BACK.match(sentence.trimmed):
            kept[row] = not themes_of(sentence)
    return kept


def _warn_of_no_mention(analysis: Analysis, words: list[str], outcome: str) -> None:
    warn(
        f"No sentence of {analysis.where} mentions {' or '.join(map(repr, words))}, so "
        f"its summary {outcome}. Ask in the documents' own words, or leave the query "
        "empty for a general summary."
    )
