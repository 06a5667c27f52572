"""What a cut costs. Structure comes first: cohesion only chooses among like places.

A passage costs the square of its share of the limit, which evens out the lengths. So a
cut saves at most 0.5, and one that is not needed is made only at a clear break.
"""

import re
from itertools import pairwise

import numpy as np

from sknlpsim._core.arrays import Array

HEADING = -3.0
TITLE = 0.1  # Before a line of plain text that looks like one.
PARAGRAPH = 0.3
LINE = 0.35
SENTENCE = 0.9
MOST_SAVED = 0.5
# From here on, a cut is made only where nothing else fits.
AFTER_TITLE = 3.0
INSIDE_ITEM = 4.0
INSIDE_PARAGRAPH = 8.0
CODE_BLANK_LINE = 16.0
CODE_LINE = 17.0
CLAUSE = 40.0
WORD = 42.0
AFTER_HEADING = 200.0
CHARACTER = 400.0

_COHESION = 1.0
_DEPENDENCE = 0.3
# English words that point back to the sentence before.
_POINTS_BACK = re.compile(
    r"(?:It|Its|This|These|Those|That|They|Their|He|His|She|Her|Such|However|But|And"
    r"|Thus|Therefore|Hence|Also|Moreover|Furthermore|Instead)\b"
)


def cohesion_costs(texts: list[str], agreement: Array) -> Array:
    """Price a cut before each text by how much it belongs with those before it."""
    depends = [
        before.endswith(":") or _POINTS_BACK.match(text) is not None
        for before, text in pairwise(texts)
    ]
    return np.append(0, _COHESION * agreement + _DEPENDENCE * np.array(depends))
