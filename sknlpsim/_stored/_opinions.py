"""Migrations of the summarizer, its scorers, themes and polarity."""

import numpy as np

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
    if "regressor_" not in state:
        return state
    # Its topics' focus and length are lost, so take values that distrust no topic.
    lost = {"_familiarity": None, "_focus": 0.2, "_had_short_documents": [False, True]}
    return lost | state


def _trust_the_regressor(state: State) -> State:
    return state | {"_share": 1.0} if "regressor_" in state else state


def _name_kinds(state: State) -> State:
    if were_short := state.pop("_had_short_documents", None):
        state["_kinds"] = ["reviews" if short else "documents" for short in were_short]
    return state


def _add_sentiment(state: State) -> State:
    if not state.pop("_prefers_substance", False) and "scorer_" in state:
        state["sentiment_"] = None
        if _has_own_lexicon(state):
            # The stored words stand in for a lexicon whose file may be gone.
            state["lexicon"] = state["lexicon_"] or state["lexicon"]
    return state


def _move_lexicon(state: State) -> State:
    """The summarizer makes its `sentiment` of the lexicon that is set aside here."""
    moved = state["lexicon"] if _has_own_lexicon(state) else None
    kept = {k: v for k, v in state.items() if k not in ("lexicon", "lexicon_")}
    return kept | {"kind": "auto", "_moved_lexicon": moved}


def _has_own_lexicon(state: State) -> bool:
    is_default = isinstance(state["lexicon"], str) and state["lexicon"] == "vader"
    return state["sentiment"] is None and not is_default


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


def _keep_learned_weights(state: State) -> State:
    """A logistic regression was added to three tenths of the rules' logits."""
    if "classes_" not in state:
        return state
    model, corrections = state.pop("_model"), None
    if model is not None:
        weights, intercepts = model.coef_, model.intercept_
        if len(weights) == 1:  # Of two classes, it held only the difference.
            weights = np.vstack([-weights, weights]) / 2
            intercepts = np.r_[-intercepts, intercepts] / 2
        corrections = {"ngrams": state.pop("_ngrams"), "kept": 0.3}
        corrections |= {"weights": weights.T, "intercepts": intercepts}
    return state | {"_corrections": corrections, "_taught": state["classes_"]}


def _add_surveys(state: State) -> State:
    """It never saw which titles are a product's name, so it reads none."""
    fitted = {"_shared_titles": None, "_lesson": None, "_asked": None}
    return state | {"question": None} | (fitted if "themes_" in state else {})


MIGRATIONS: Migrations = {
    ("LearnedCoverageScorer", 1): _name_term_features,
    ("OpinionSummarizer", 1): defaults(sentiment=None),
    ("LearnedCoverageScorer", 2): _add_familiarity,
    ("OpinionSummarizer", 2): _add_sentiment,
    ("PolarityClassifier", 2): _keep_added_words,
    ("LearnedCoverageScorer", 3): _name_kinds,
    ("OpinionSentenceRegressor", 3): _trust_the_regressor,
    ("PolarityClassifier", 3): _keep_learned_weights,
    ("ThemeExtractor", 3): _add_surveys,
    ("OpinionSummarizer", 3): _move_lexicon,
}
