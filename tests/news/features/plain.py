"""The features of news, one text and one mention at a time, as a reference."""

import re
import unicodedata
from collections import Counter

from anyascii import anyascii

from sknlpsim.text._tokens import normalize_text, stop_words
from sknlpsim.text.names._capitalized import is_acronym, non_name_words
from sknlpsim.text.names._places import caseless_places, place_named

WORD = r"[A-ZА-Я]\w*"
INITIALS = r"(?:[A-Z]\w?\.)+(?:[A-Z]\w?\.|[A-Z]\b)"
RUN = re.compile(rf"(?<!\w)(?:{INITIALS}|{WORD}(?:[ '-](?!{INITIALS}){WORD})*)")


def skeleton(text):
    def letters(character):
        if unicodedata.category(character)[0] in "LM":
            return re.sub("[^a-z0-9]", "", anyascii(character).lower())
        return anyascii(character).lower() if character.isdigit() else " "

    text = " ".join(re.findall("[a-z0-9]+", "".join(map(letters, text))))
    for spelled, sound in {
        "ph": "f",
        "th": "t",
        "kh": "h",
        "ou": "u",
        "x": "ks",
    }.items():
        text = text.replace(spelled, sound)
    return re.sub(
        r"([a-z])\1+", r"\1", text.translate(str.maketrans("cqwyjz", "kkviis"))
    )


def ngrams(text, size):
    padded = f" {folded} " if (folded := skeleton(normalize_text(text))) else ""
    return Counter(padded[i : i + size] for i in range(len(padded) - size + 1))


def runs(text, lang):
    """Yield each run, whether it opens a sentence, and whether it is in a headline."""
    for line in re.sub(" +", " ", text).split("\n"):
        is_prose = re.search(r"(?<![^\W\d_])(?<!['’.-])[a-zа-я]\w{3}", line)
        for run in RUN.finditer(line):
            before = line[max(0, run.start() - 8) : run.start()].rstrip(" \"()-'")
            name, opens = run[0], before[-1:] in ".!?:"
            first, _, rest = name.partition(" ")
            asks = first in ("May", "Will") and re.match(
                r"[^.!?]*\?", line[run.end() :]
            )
            stays = (
                first.lower() not in stop_words(lang)
                or (is_acronym(first) and not line.isupper() and not rest.isupper())
                or (rest and place_named(name, lang))
                or (rest and first.lower() not in non_name_words(lang) and not asks)
            )
            if not stays:
                name, opens = rest.lstrip(), False
            if name:
                yield name, opens, len(re.findall(r"\w ", line)) >= 3 and not is_prose


def mentions(text, lang):
    """List each name with its category, and whether it is a guess."""
    found = []
    for name, opens, in_headline in runs(text, lang):
        if is_acronym(name) or (" " in name and not in_headline):
            found.append((name, False))
        elif not name.isalnum() or not (opens and name.lower() in text.split()):
            found.append((name, True))
    categories = {}
    for name, _ in found:
        last = name.split()[-1]
        last = re.findall(r"\w+", last)[-1]
        if last.isupper() and len(last) <= 6:
            categories[name] = "ORG"
        elif not last.isupper() and 0 < name.count(" ") < 3:
            categories[name] = "PER"
            alone = (n for n, _ in found if " " not in n and n.split("-")[-1] == last)
            categories |= dict.fromkeys(alone, "PER")
    named = [(name, categories.get(name, "MISC"), guess) for name, guess in found]
    return named + [(place, "LOC", True) for place in caseless_places(text, lang)]
