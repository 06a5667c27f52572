"""Migrations of the summarizer, its scorers, themes and polarity."""

import numpy as np

from sknlpsim._core.arrays import safe_divide
from sknlpsim._stored._states import Migrations, State, defaults, joined_names


def _name_term_features(state: State) -> State:
    of_terms = "share near_query use_rate used keyness"
    if "regressor_" in state:
        state["_feature_names"] = [
            *joined_names(
                "is_pair count document_share with_query far_query best_match"
            ),
            *joined_names("near_query_lift seen share_of_first share_of_last"),
            *joined_names(f"use_rate_product {of_terms}"),
            *joined_names("mean", "position length personal question quoted"),
            *(
                f"{stem}_{name}"
                for name in joined_names(f"is_content in_query {of_terms}")
                for stem in ("first", "last")
            ),
        ]
    return state


def _add_familiarity(state: State) -> State:
    from sknlpsim.summarization.features._term_table import hash_stems
    from sknlpsim.summarization.topics._analysis import function_words
    from sknlpsim.text import stem

    if "regressor_" in state and "_focus" not in state:
        # For each content word of a topic, the share of the other topics that hold it.
        codes, (holders, uses, *_) = state["_codes"], state["_totals"].T
        ignored = hash_stems(stem([*function_words("en")], "en")) << 32
        uses = uses * (codes.astype(np.uint32) == 0) * ~np.isin(codes, ignored)
        share = safe_divide(uses @ (holders - 1), uses.sum() * (state["n_topics_"] - 1))
        # Its topics' focus is lost, so take the lowest, which distrusts no topic.
        state |= {"_familiarity": float(share), "_focus": 0.2}
    if "regressor_" in state:  # So is the length of its documents.
        state = {"_had_short_documents": [False, True]} | state
    return state


def _add_sentiment(state: State) -> State:
    from sknlpsim.sentiment import PolarityClassifier

    if not state.pop("_prefers_substance", False) and "scorer_" in state:
        # The stored words stand in for a lexicon whose file may be gone.
        is_default = isinstance(state["lexicon"], str) and state["lexicon"] == "vader"
        words = None if is_default else state["lexicon_"] or None
        state["sentiment_"] = PolarityClassifier(lexicon=words).fit([""])
    return state


def _keep_added_words(state: State) -> State:
    """A classifier held each bundled file, and after a blank line the user's."""
    if "_lexicons" in state:
        sources = state["_lexicons"]["sources"].items()
        added = {lang: f"\n{text}".partition("\n\n")[2] for lang, text in sources}
        state["_lexicons"] |= {
            "sources": {k: text for k, text in added.items() if text}
        }
        state |= {"_encoder": None, "_axes": None}
    return {"encoder": None} | state


MIGRATIONS: Migrations = {
    ("LearnedCoverageScorer", 1): _name_term_features,
    ("OpinionSummarizer", 1): defaults(sentiment=None),
    ("LearnedCoverageScorer", 2): _add_familiarity,
    ("OpinionSummarizer", 2): _add_sentiment,
    ("PolarityClassifier", 2): _keep_added_words,
}
