"""Give a feed's clusterer its encoder or its column of vectors, once and for good."""

import argparse

from sklearn.base import BaseEstimator

from sknlpsim.cli.state._tables import State
from sknlpsim.news import EmbeddingVectorizer, SourceUnion, StoryClusterer


def set_meaning(state: State, arguments: argparse.Namespace) -> None:
    """Apply --encoder or --embedding-column; a state keeps what it began with."""
    encoder, column = arguments.encoder, arguments.embedding_column or None
    if encoder is None and column is None:
        return
    if encoder is not None and column is not None:
        raise ValueError("pass --encoder or --embedding-column, but not both.")
    if not state.n_articles:
        vectorizer = column and _words_with_vectors(column)
        state.model.set_params(encoder=encoder, vectorizer=vectorizer)
    began = _described(state.model.encoder, embedding_column(state.model))
    if began != (given := _described(encoder, column)):
        raise ValueError(
            f"{arguments.state} began with {began}, and cannot go on with {given}. "
            "Leave the option out, or begin a new state."
        )


def embedding_column(model: StoryClusterer) -> str | None:
    """The column from which a clusterer reads vectors, if any."""
    return model.get_params().get("vectorizer__meaning__source")


def _words_with_vectors(column: str) -> SourceUnion:
    defaults = SourceUnion().get_params().items()
    words = {name: part for name, part in defaults if isinstance(part, BaseEstimator)}
    return SourceUnion(words | {"meaning": EmbeddingVectorizer(source=column)})


def _described(encoder: str | None, column: str | None) -> str:
    if column is not None:
        return f"the vectors in {column.casefold()!r}"
    return "no encoder" if encoder is None else f"the encoder {encoder}"
