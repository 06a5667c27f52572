"""Words as sounds, and what it costs to confuse two sounds between two scripts.

A sound is a small letter or a digit, or one of these capitals: S as in "ship", C as in
"chip", J as in "jip" or "Zhukov", T as in "tsar", H as in "Khan", E for the faint vowel
of Korean, and W for the letter of Arabic and Hebrew that is o, u or v.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import product
from string import digits
from typing import NamedTuple

import numpy as np
import regex

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim.text.names._skeleton import romanized


class Script(NamedTuple):
    """What a script does to a foreign name."""

    letters: str  # A class of characters.
    merges: str = ""  # Groups of sounds that it writes alike.
    omits: str = ""  # Sounds that it often leaves out.
    adds: str = ""  # Sounds that it puts in, to fit its syllables.
    spellings: Mapping[str, str] = {}  # Where its romanization misleads.

    @property
    def doubt(self) -> float:
        """The edits that may hide in a perfect match: "kml" is Kamal or Kemal."""
        return 0.25 + 0.05 * len(self.omits)


_VOWELS = "aeiou"
# These write every vowel, and so the case endings of names too.
ALPHABETS = (
    Script(r"\p{Latin}\d"),
    Script(r"\p{Cyrillic}", "gh hH wv wu"),
    Script(
        r"\p{Greek}",
        "bv sS CT HC Hh ie Jz",
        omits="h",
        spellings={r"\bmp": "b", r"\bnt": "d", "gk": "g", "tz": "J"},
    ),
)
SCRIPTS = (
    *ALPHABETS,
    Script(r"\p{Han}", "lr bp dt gk wv sS jJ jg CT", "r", "eiu"),
    Script(r"\p{Arabic}", "bp fv gJ gj gk ie CS Ts", _VOWELS, "a", {"w": "W"}),
    Script(
        r"\p{Hebrew}",
        "bv fp sS CT gJ ie kH zJ",
        omits=_VOWELS,
        adds="a",
        spellings={"w": "W", r"\Bh\b": "a"},
    ),
    Script(
        r"\p{Hangul}",
        "lr fp bv bp gk dt jz jJ CJ Cj CT sS sT hH ou oe",
        omits="r",
        adds="E",
        spellings={"eu": "E", "eo": "o", "ae": "e"},
    ),
    Script(r"\p{Hiragana}\p{Katakana}ー", "lr bv fh sS tC tT jz jJ", "r", "uo"),
    # Most others are of India and South-East Asia, where a consonant holds a vowel.
    Script(r"\p{Any}", "bv wv mn cC sS jz fp", omits="ao"),
)
HAN, HANGUL = map([s.letters for s in SCRIPTS].index, [r"\p{Han}", r"\p{Hangul}"])
_SCRIPT = regex.compile("|".join(f"([{script.letters}])" for script in SCRIPTS))

# anyascii drops the letters that stand for long vowels, and reads ו as v.
_VOWEL_LETTERS = str.maketrans("اآأإىةعאעוח", "aaaiaaaaawh")
_SPELLINGS = {
    **dict.fromkeys(["shch", "szcz", "sch", "sh", "sz"], "S"),
    **dict.fromkeys(["tsch", "tsh", "tch", "ch", "cz"], "C"),
    **dict.fromkeys(["dsch", "dzh", "zh", "dj", "rz"], "J"),
    **dict.fromkeys(["ts", "tz"], "T"),
    **{"kh": "H", "ph": "f", "th": "t", "gh": "g", "dh": "d", "ck": "k", "q": "k"},
    **{"x": "ks", "ou": "u", "oo": "u", "ee": "i", "y": "i"},
}
_SPELLING = re.compile("|".join(sorted(_SPELLINGS, key=len, reverse=True)))
_FIRST_X = re.compile(r"\bx")
_SOFT_C, _HARD_C = re.compile("c(?=[ei])"), re.compile("c(?=[aoulrt])")

# Spellings of one name differ so between languages, whatever the script.
_ALIKE = "ck cT cC cs ij jJ vw uw sz SC CH hH Tz Ts fv Wo Wu Wv Ww"
_NEAR = "sS zJ gJ gj gk gh jH Ck Ch CT CJ SJ kH dt bp bv fp fw mn cS Eu"
_NEAR_VOWELS = "ae ei ou ao"
_ALIKE_COST, _NEAR_COST, _MERGED_COST = 0.2, 0.5, 0.1
_VOWEL_COST, _WEAK_COST, _OMITTED_COST = 0.7, 0.5, 0.15
_DIGIT_COST = 5.0
_DOUBLE_SHARE, _GLIDE_SHARE = 0.15, 0.5
_N_CODES = 128


@lru_cache(maxsize=2**16)
def script_of(character: str) -> int:
    """Index a character's script."""
    return _SCRIPT.match(character).lastindex - 1


def sounds_of(words: Sequence[str], scripts: IntArray) -> list[str]:
    """Spell each word in sounds; a word without any is a silent h."""
    sounds = np.empty(len(words), object)
    for script in np.unique(scripts):
        rows = np.flatnonzero(scripts == script)
        own = "\n".join(words[row] for row in rows.tolist()).translate(_VOWEL_LETTERS)
        text = romanized(own.split("\n")).decode().replace(" ", "")
        for spelling, sound in SCRIPTS[script].spellings.items():
            text = re.sub(spelling, sound, text)
        text = _SPELLING.sub(lambda at: _SPELLINGS[at[0]], _FIRST_X.sub("S", text))
        text = _HARD_C.sub("k", _SOFT_C.sub("T", text))
        sounds[rows] = [word or "h" for word in text.splitlines()]
    return sounds.tolist()


def as_codes(sounds: str) -> Array:
    """View sounds as numbers."""
    return np.frombuffer(sounds.encode(), np.uint8)


def weights_of(codes: Array) -> Array:
    """Tell how much each sound says about a name: vowels change most."""
    return np.where(np.isin(codes, as_codes(_VOWELS + "EWh")), 0.5, 1.0)


def drop_shares(codes: Array, starts: IntArray) -> Array:
    """Tell how much of its usual cost each sound has where it stands, if left out."""
    is_vowel = np.isin(codes, as_codes(_VOWELS + "jwW"))
    shares = np.ones(len(codes), np.float32)
    follows = np.ones(len(codes), bool)
    follows[starts] = False
    is_glide = follows & is_vowel & np.roll(is_vowel, 1)
    is_last = np.roll(~follows, -1)
    shares[is_glide | np.roll(is_glide, -1) | (is_last & (codes == ord("e")))] = (
        _GLIDE_SHARE
    )
    before = np.roll(codes, 1)
    shares[follows & (codes == ord("g")) & (before == ord("n"))] = _GLIDE_SHARE
    shares[follows & (codes == before) & (codes > ord("9"))] = _DOUBLE_SHARE
    return shares


@cache
def edit_costs() -> tuple[Array, Array]:
    """Give the costs of swaps and of drops, by a word's script and the other's."""
    swap, drop = (
        np.ones((_N_CODES, _N_CODES), np.float32),
        np.ones(_N_CODES, np.float32),
    )
    _lower(swap, _VOWELS + "EW", _VOWEL_COST)
    _lower(swap, f"{_NEAR} {_NEAR_VOWELS}", _NEAR_COST)
    _lower(swap, _ALIKE, _ALIKE_COST)
    drop[as_codes(_VOWELS + "EW")] = _VOWEL_COST
    drop[as_codes("hjw")] = _WEAK_COST
    swap[as_codes(digits)] = swap[:, as_codes(digits)] = _DIGIT_COST
    drop[as_codes(digits)] = _DIGIT_COST
    np.fill_diagonal(swap, 0)

    shape = len(SCRIPTS), len(SCRIPTS)
    swaps, drops = np.tile(swap, (*shape, 1, 1)), np.tile(drop, (*shape, 1))
    for (i, own), (j, other) in product(enumerate(SCRIPTS), repeat=2):
        if i != j:
            _lower(swaps[i, j], f"{own.merges} {other.merges}", _MERGED_COST)
            _lower(swaps[i, j], "Wo Wu Wv Ww", _MERGED_COST)
            _lower(swaps[i, j], _VOWELS + "E", _NEAR_COST)
            _lower(swaps[i, j], _NEAR_VOWELS, _NEAR_COST * _VOWEL_COST)
            drops[i, j, as_codes(other.omits + own.adds)] = _OMITTED_COST
    return swaps, drops


def _lower(swaps: Array, groups: str, cost: float) -> None:
    for codes in map(as_codes, groups.split()):
        cells = np.ix_(codes, codes)
        swaps[cells] = np.minimum(swaps[cells], cost)
