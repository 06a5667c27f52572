"""Answer a question with a few sentences from documents or reviews."""

import argparse
import warnings
from functools import partial
from typing import Any

from sknlpsim.cli._groups import by_group, show_data, under_headings
from sknlpsim.cli._input import name_of, read_input
from sknlpsim.cli._terminal import one_line, show
from sknlpsim.datasets import load_opinions
from sknlpsim.sentiment import PolarityClassifier
from sknlpsim.summarization import OpinionSummarizer, Topic
from sknlpsim.text import Document

_CSV_COLUMNS = "edited support documents source score start end text side unjudged"
_SIDES = {"positive": " praise", "negative": " complaint", "neutral": ""}


def run(arguments: argparse.Namespace) -> None:
    """Print the summary, each sentence with its source."""
    if arguments.max_words < 1:
        raise ValueError(f"--max-words must be at least 1; got {arguments.max_words}.")
    column = arguments.group_by
    documents = read_input(arguments, _sample, [column] if column else [])
    sentiment = PolarityClassifier(lexicon=arguments.lexicon, encoder=arguments.encoder)
    summarizer = OpinionSummarizer(
        max_words=arguments.max_words,
        kind=arguments.kind,
        sentiment=sentiment.fit([""]),  # Once, for all groups.
    )
    summaries = by_group(documents, column, partial(_summary, summarizer, arguments))
    if arguments.csv or arguments.json:
        show_data(summaries, "sentences", _CSV_COLUMNS.split(), arguments)
        return
    for summary in under_headings(summaries, column):
        for row in summary:
            _show_sentence(row, arguments)


def _show_sentence(row: dict[str, Any], arguments: argparse.Namespace) -> None:
    are_reviews = row["kind"] == "reviews"
    count = f" ({row['support']:,} of {row['documents']:,} reviews)"
    # The source follows the first line, so that code can be copied as it stands.
    line, newline, code = row["edited"].partition("\n")
    show(
        f"{line} [{one_line(row['source'])}]"
        + _SIDES[row["side"]] * (are_reviews or bool(arguments.polarity))
        + count * (are_reviews and row["support"] > 1)
        + newline
        + code
    )
    if arguments.supporters:
        for source, text in zip(row["supporters"], row["supporting"], strict=True):
            show(f"    {text} [{one_line(source)}]")


def _summary(
    summarizer: OpinionSummarizer,
    arguments: argparse.Namespace,
    documents: list[Document],
    group: str,
) -> list[dict[str, Any]]:
    query = load_opinions().topics[0]["query"] if arguments.sample else ""
    topic = Topic(
        documents,
        query if arguments.query is None else arguments.query,
        split_lines=arguments.split_lines,
    )
    # A side that cannot be judged is an error, and not a summary of both sides.
    is_unjudged = arguments.kind != "documents" and not any(
        summarizer.sentiment.can_judge(document.lang) for document in documents
    )
    summarizer.polarity = arguments.polarity or ("query" if is_unjudged else None)
    [info] = summarizer.fit([topic]).get_summary_info([topic])
    where = f" for {group!r}" if arguments.group_by else ""
    if not info["sentences"]:
        kind = "sentence of that polarity" if info["n_documents"] else "sentence"
        warnings.warn(f"found no {kind} to summarize{where}.", stacklevel=1)
    if info["kind"] == "reviews" and 0 < info["n_unjudged"] < info["n_documents"]:
        warnings.warn(
            f"{info['n_unjudged']:,} of {info['n_documents']:,} reviews{where} were "
            "not judged, as their language has no lexicon; --encoder needs none.",
            stacklevel=1,
        )
    rows = []
    for sentence, side, others in zip(
        info["sentences"], info["sides"], info["support"], strict=True
    ):
        # The most alike sentence of each other document.
        texts = {other.document: other.edited for other in reversed(others)}
        others_in = (o.document for o in others if o.document != sentence.document)
        agreeing = [*dict.fromkeys(others_in)]
        rows.append(
            sentence._asdict()
            | {
                "source": name_of(documents[sentence.document]),
                "side": side,
                "support": 1 + len(agreeing),
                "documents": info["n_documents"],
                "unjudged": info["n_unjudged"],
                "kind": info["kind"],
                "supporters": [name_of(documents[index]) for index in agreeing],
                "supporting": [texts[index] for index in agreeing],
            }
        )
    return rows


def _sample() -> list[Document]:
    texts = enumerate(load_opinions().topics[0]["documents"], start=1)
    return [Document(text, source=f"review {n}") for n, text in texts]
