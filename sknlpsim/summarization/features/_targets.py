"""ROUGE of all of a topic's sentences at once, as something to learn."""

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, safe_divide, standardize
from sknlpsim.metrics._rouge import SU4_MAX_DISTANCE
from sknlpsim.summarization.topics._analysis import Analysis
from sknlpsim.text import stem, tokenize

TARGETS = ("density", "rouge", "rouge_f", "references")

# This share of the budget is added to a length before dividing by it; otherwise
# fragments would score highest.
_BUDGET_SHARE = 0.15


def sentence_targets(
    analysis: Analysis, references: list[str], target: str, max_words: int
) -> Array:
    """Give each sentence one of the `TARGETS`."""
    if target == "references":
        return np.fromiter([references] * len(analysis), dtype=object)
    stems = [reference_stems(analysis, reference) for reference in references]
    as_f = target == "rouge_f"
    rouge = np.mean([_pooled(analysis, stems, v, as_f) for v in ("2", "su4")], axis=0)
    if target != "density":
        return rouge
    return standardize(rouge / (analysis.lengths + _BUDGET_SHARE * max_words))


def reference_stems(analysis: Analysis, reference: str) -> list[str]:
    """Stem a reference in the language of most of its topic's sentences."""
    return stem(tokenize(reference), analysis.lang)


def _pooled(
    analysis: Analysis, references: list[list[str]], variant: str, as_f: bool
) -> Array:
    """Each sentence's recall or F, with the counts summed over the references."""
    unknown = len(analysis.stems)
    rows, units = _units(analysis.token_rows, analysis.token_stems, variant, unknown)
    hits, n_wanted = np.zeros(len(analysis)), 0
    for reference in references:
        stems = np.array([analysis.stems.get(s, unknown) for s in reference], np.int64)
        _, wanted = _units(np.zeros_like(stems), stems, variant, unknown)
        n_wanted += len(wanted)
        wanted, limits = np.unique(wanted, return_counts=True)
        shared = np.isin(units, wanted)
        columns = np.searchsorted(wanted, units[shared])
        found = analysis.count(rows[shared], columns, len(wanted)).tocoo()
        clipped = np.minimum(found.data, limits[found.col])
        hits += np.bincount(found.row, clipped, len(analysis))
    n_offered = len(references) * np.bincount(rows, minlength=len(analysis))
    return safe_divide(hits, (n_offered + n_wanted) / 2 if as_f else n_wanted)


def _units(
    rows: IntArray, stems: IntArray, variant: str, highest_stem: int
) -> tuple[IntArray, IntArray]:
    """The row and an integer code of each unit that `metrics.rouge` would count."""
    unit_rows: list[Array] = []
    codes: list[Array] = []
    for distance in range(1, 1 + (SU4_MAX_DISTANCE if variant == "su4" else 1)):
        firsts = np.flatnonzero(rows[:-distance] == rows[distance:])
        unit_rows.append(rows[firsts])
        codes.append(stems[firsts] * (highest_stem + 1) + stems[firsts + distance])
        if variant == "su4" and distance == 1:
            unit_rows.append(rows[firsts])
            codes.append(-1 - stems[firsts])
    return np.concatenate(unit_rows), np.concatenate(codes)
