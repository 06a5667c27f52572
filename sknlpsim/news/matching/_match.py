"""Find each name of one list in another."""

import reprlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from sknlpsim._core.arrays import Array, IntArray, Sparse, membership
from sknlpsim._core.checks import (
    check_count,
    check_number,
    is_collection,
    is_missing,
    unexpected,
)
from sknlpsim._core.messages import option
from sknlpsim._core.numbering import numbered, ranges, run_starts
from sknlpsim._core.parallel import count_workers, map_batches
from sknlpsim.news.features._cognates import MAX_PAIRS
from sknlpsim.news.matching._scores import score_pairs
from sknlpsim.news.matching._shortlist import Shortlist
from sknlpsim.news.matching._table import Names, read_names

# Comparing two names is quadratic in their length, and no name is longer.
MAX_NAME_CHARACTERS = 300
# Scoring more than this many beyond those asked for hardly finds a better match.
_SPARE_CANDIDATES = 30
_BATCH_NAMES = 256
# As exports write an empty cell. "Null" and "Nan" are names.
_BLANK = frozenset(["", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan", "None"])


def match_names(
    left: Iterable[str | None],
    right: Iterable[str | None],
    *,
    threshold: float = 0.8,
    n_matches: int = 1,
    n_jobs: int | None = None,
) -> dict[str, Array]:
    """Find each name of one list in another, across scripts and spellings.

    It knows people, places and organisations in any letter case and order of words,
    with initials, bare surnames, nicknames, acronyms, case endings and the legal forms
    of companies. The score of a pair depends on those two names alone, and no left name
    bears on another's matches. The search is approximate: a left name is scored against
    the 30 or so right ones that share most sounds with it. The index of the latest
    right list stays in memory, so that more names are looked up in it quickly.

    Parameters
    ----------
    left : iterable of str of shape (n_left,)
        The names to look up, of at most 300 characters. One that is blank, None or NaN
        matches nothing.
    right : iterable of str of shape (n_right,)
        The names to choose from, likewise. Several left names may choose the same.
    threshold : float in [0, 1], default=0.8
        The lowest score of a match. With 0, every left name has one.
    n_matches : int, default=1
        The most matches of one left name. There may be up to 50 million in all.
    n_jobs : int, default=None
        The number of threads. None is one, and -1 one for each core.

    Returns
    -------
    matches : dict of ndarray of shape (n_found,)
        Columns for a DataFrame: "left" and "right" are positions in the lists, and
        "score" lies in [0, 1]. The rows follow `left`, the best match first; of equal
        ones, the same spelling and then the earliest. A name without a match has none.

    Examples
    --------
    >>> from sknlpsim import match_names
    >>> matches = match_names(
    ...     ["MERKEL, ANGELA", "Iran", "acme corp", "Германия"],
    ...     ["Acme Corporation", "Iraq", "Germany", "Ангела Меркель"],
    ... )
    >>> matches["left"], matches["right"]
    (array([0, 2, 3]), array([3, 0, 2]))
    """
    check_number(threshold, "threshold", high=1)
    check_count(n_matches, "n_matches")
    count_workers(n_jobs)
    (left_rows, left_names), (right_rows, right_names) = (
        _present(left, "left"),
        _present(right, "right"),
    )
    n_matches = min(int(n_matches), len(right_names))
    if len(left_names) * n_matches > MAX_PAIRS:
        raise ValueError(
            f"{len(left_names):,} names with {n_matches:,} matches each are more than "
            f"{MAX_PAIRS:,}. Lower {option('n_matches')}, or match a part at a time."
        )
    if not (left_names and right_names):
        return {"left": left_rows[:0], "right": right_rows[:0], "score": np.empty(0)}
    queries, query = numbered(left_names)
    own, (choices, shortlist, copies) = (
        read_names(queries),
        _indexed(tuple(right_names)),
    )
    shared = own.followed_by(choices), shortlist, shortlist.describe(own), copies
    batches = map_batches(
        _match_batch,
        np.arange(len(queries)),
        *shared,
        n_matches,
        batch_size=_BATCH_NAMES,
        n_jobs=n_jobs,
        threads=True,
    )
    columns, scores = (np.vstack(part)[query] for part in zip(*batches, strict=True))
    kept = scores >= threshold
    return {
        "left": left_rows[kept.nonzero()[0]],
        "right": right_rows[columns[kept]],
        "score": scores[kept],
    }


def _present(names: Any, side: str) -> tuple[IntArray, list[str]]:
    """Give the positions of the names that are not blank, and those names."""
    if not is_collection(names) or len(getattr(names, "shape", [0])) != 1:
        what = "one string" if isinstance(names, str) else f"a {type(names).__name__}"
        raise ValueError(f"{side} is {what}; expected a list or one column of names.")
    rows, present = [], []
    for row, name in enumerate(names):
        if not isinstance(name, str):
            if not is_missing(name):
                raise unexpected(f"{side}[{row}]", name, "a string or None")
        elif len(name := name.strip()) > MAX_NAME_CHARACTERS:
            raise ValueError(
                f"{side}[{row}], {reprlib.repr(name)}, has {len(name):,} characters; "
                f"the limit for a name is {MAX_NAME_CHARACTERS}. Shorten or blank it."
            )
        elif name not in _BLANK:
            rows.append(row)
            present.append(name)
    return np.array(rows, np.intp), present


@lru_cache(maxsize=1)
def _indexed(right: tuple[str, ...]) -> tuple[Names, Shortlist, Sparse]:
    """Read the distinct names, index them, and list where each stands in `right`."""
    choices, choice = numbered(right)
    names = read_names(choices)
    return names, Shortlist(names), membership(choice).T.tocsr()


def _match_batch(
    queries: IntArray,
    first: int,
    names: Names,
    shortlist: Shortlist,
    described: tuple[Sparse, IntArray],
    copies: Sparse,
    n_matches: int,
) -> tuple[IntArray, Array]:
    """Give the best columns and their scores, of shape (n_queries, n_matches)."""
    (profiles, kin), size = described, n_matches + _SPARE_CANDIDATES
    query, choice = shortlist.pairs(profiles[queries], kin[queries], size)
    rows = np.array([first + query, len(kin) + choice])
    scores, is_respelled = score_pairs(names, rows), np.not_equal(*names.spelling[rows])
    # A name that the right list repeats was scored once, and now stands for each copy.
    starts = copies.indptr[choice]
    sizes = np.minimum(copies.indptr[choice + 1] - starts, n_matches)
    columns = copies.indices[ranges(starts, sizes)]
    pair = np.arange(len(query)).repeat(sizes)
    ranked = np.lexsort((columns, is_respelled[pair], -scores[pair], query[pair]))
    best = ranked[run_starts(query[pair])[:, None] + np.arange(n_matches)]
    return columns[best], scores[pair[best]]
