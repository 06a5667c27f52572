"""Make a sentence read well out of its context."""

import re

import regex

from sknlpsim.text import stem
from sknlpsim.text._tokens import join_broken_words

_PHRASES = (
    "accordingly|actually|additionally|after all|all in all|also|anyway|anyways"
    "|as a matter of fact|as a result|basically|besides|by the way|consequently"
    "|finally|first of all|firstly|for example|for instance|frankly|furthermore|hence"
    "|honestly|however|i mean|in addition|in any case|in conclusion|in contrast"
    "|in fact|in other words|in short|incidentally|indeed|lastly|likewise|meanwhile"
    "|moreover|needless to say|nevertheless|nonetheless|of course|on the contrary"
    "|on the other hand|secondly|similarly|that said|that being said|therefore|though"
    "|thus|to be honest|you know"
)
# These are discourse phrases at the start of a sentence, and anything elsewhere.
_OPENERS = "again|and|but|oh|ok|okay|overall|plus|so|still|well|yeah|yes|yet"
_SUBJECTS = "i|we|you|he|she|it|they|there|the|this|these|my|our|their"
_AUXILIARIES = (
    "is|are|was|were|has|have|had|does|do|did|can|could|will|would|should|seems?"
)

_HESITATION = re.compile(r"(?:, ?|(?<![\w'’-]))(?:[Uu]h|[Uu]m|[Uu]hm)(?: ?,|(?= ))")
_STRAY_MARKS = " ,;:"
# The comma or the subject tells "However, it broke" from "However hard I try".
_OPENING = re.compile(
    rf"(?:(?:{_PHRASES}|{_OPENERS}) ?,(?! ?(?:though|yet|but)\b[^,])"
    rf"|(?:and|but)(?= (?!for\b|so\b|yet\b)\w)"
    r"|(?:actually|also|anyway|in fact|moreover|furthermore|of course|so|plus"
    r"|however(?![^,]{0,60},))"
    rf"(?= (?:{_SUBJECTS})\b(?! (?:way|same)\b))) *(?=\w)",
    re.IGNORECASE,
)
# Between two clauses a phrase is their only link, so it must stand beside the verb.
_BEFORE_VERB = re.compile(
    rf"^([^,]+?) ?, (?:{_PHRASES}) ?,(?= (?:{_AUXILIARIES})\b)", re.IGNORECASE
)
_AFTER_VERB = re.compile(
    rf"\b({_AUXILIARIES}) ?, (?:{_PHRASES}) ?,(?! (?:i|we|you|he|she|it|they)\b)",
    re.IGNORECASE,
)
_CLOSING = re.compile(rf" ?, (?:{_PHRASES})(?= ?[.!]*$)", re.IGNORECASE)
# "iPhone" and "example.org" keep their small letter.
_LOWER_CASE_WORD = regex.compile(r"\p{Ll}[\p{Ll}\p{M}'’-]*+(?=[\s,]|[.!?]*$)")
# Other programs are known by their rare names: under one word in a million.
_COMMANDS = re.compile(
    "apt|bash|brew|cargo|cd|curl|docker|git|helm|ls|node|npm|pandas|pip|python|rm|yarn"
)
_RARE_ZIPF = 3
_LOOSE_PUNCTUATION = re.compile(r" (?=[,;.]+(?: |$))")


def fold_spaces(sentence: str) -> str:
    """Put a sentence on one line."""
    return " ".join(join_broken_words(sentence).split())


def remove_discourse_phrases(sentence: str) -> str:
    """Drop English words that only link to a context which the summary leaves out."""
    sentence = fold_spaces(_HESITATION.sub(" ", fold_spaces(sentence)))
    sentence = sentence.lstrip(_STRAY_MARKS)
    start = 0
    while opening := _OPENING.match(sentence, start):
        start = opening.end()
    sentence = sentence[start:]
    if "," in sentence:
        sentence = _AFTER_VERB.sub(r"\1", _BEFORE_VERB.sub(r"\1", sentence))
        sentence = _CLOSING.sub("", sentence)
    return _LOOSE_PUNCTUATION.sub("", sentence)


def capitalize(sentence: str, lang: str) -> str:
    """Give the first word a capital, unless it has a spelling of its own."""
    word = _LOWER_CASE_WORD.match(sentence)
    if word is None or _is_program(word[0], lang):
        return sentence
    return sentence[0].title() + sentence[1:]


def _is_program(word: str, lang: str) -> bool:
    """Whether a word may name a command, as "npm" does."""
    from wordfreq import zipf_frequency

    # An ending shows a word of the language, however rare, such as "mutability".
    is_bare = lang == "en" and word.isascii() and word in stem([word], lang)
    is_rare = is_bare and zipf_frequency(word, lang) < _RARE_ZIPF
    return is_rare or _COMMANDS.fullmatch(word) is not None
