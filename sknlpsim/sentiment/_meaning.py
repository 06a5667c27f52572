"""Read a sentence's side from an encoder's vector, as some example sentences teach."""

from functools import cache
from importlib.resources import files
from typing import Any, TypedDict

import numpy as np

from sknlpsim._core.arrays import Array, safe_divide, unit_rows
from sknlpsim._core.estimator import logistic_regression
from sknlpsim.text._encoder import unit_vectors

_REGULARIZATION = 3.0
# The words count for more than the vector where they are clear.
_WORDS = 1.5
# Most reviews praise. A lexicon leans that way itself; without one, this must.
_LEANING, _LEANING_ALONE = 0.15, 0.35
# A sentence is neutral a little before it is nearer to the facts than to the opinions.
_NEUTRAL = 0.2
# To be counted, a clause must lie further from the facts: many only give details,
# and would inflate the counts. That is safe only where a lexicon finds the rest.
_NEUTRAL_IN_COUNTS = 1.0
_SLOPE = 2.0


class Axes(TypedDict):
    """From complaint to praise, and from opinion to fact: the examples lie at ±1."""

    centre: Array
    directions: Array
    offsets: Array


@cache
def examples() -> dict[str, str]:
    """The class of each example sentence."""
    lines = files(__package__).joinpath("examples.txt").read_text("utf-8").splitlines()
    classes, current = {}, ""
    for line in lines:
        if line.startswith("["):
            current = line.strip("[]")
        elif current:
            classes[line] = current
    return classes


def learn_axes(encoder: Any) -> Axes:
    """Find the two axes in any encoder's vectors, however narrowly these are spread."""
    vectors = unit_vectors(encoder, [*examples()])
    centre, classes = vectors.mean(axis=0), np.array([*examples().values()])
    vectors, is_fact = unit_rows(vectors - centre), classes == "neutral"
    side = _axis(vectors[~is_fact], classes[~is_fact] == "positive")
    directions, offsets = zip(side, _axis(vectors, is_fact), strict=True)
    return Axes(
        centre=centre, directions=np.array(directions), offsets=np.array(offsets)
    )


def logits_by_meaning(
    axes: Axes, vectors: Array, polarity: Array, has_lexicon: Array, to_count: bool
) -> Array:
    """Weigh the vectors with the words' `polarity`; negative, neutral and positive."""
    side, fact = (unit_rows(vectors - axes["centre"]) @ axes["directions"].T).T
    side = side - axes["offsets"][0] + _WORDS * np.tanh(polarity)
    side += np.where(has_lexicon, _LEANING, _LEANING_ALONE)
    fact = fact - axes["offsets"][1]
    fact += np.where(has_lexicon & to_count, _NEUTRAL_IN_COUNTS, _NEUTRAL)
    return _SLOPE * np.array([-side, fact, side]).T


def _axis(vectors: Array, is_high: Array) -> tuple[Array, float]:
    direction = logistic_regression(_REGULARIZATION).fit(vectors, is_high).coef_[0]
    high, low = (vectors[rows].mean(axis=0) @ direction for rows in (is_high, ~is_high))
    scale = float(safe_divide(2, high - low))
    return scale * direction, scale * (high + low) / 2
