"""Answer a question with a few sentences from documents or reviews."""

import argparse
import warnings
from collections import defaultdict
from typing import Any

from sknlpsim.cli._input import name_of, read_input
from sknlpsim.cli._terminal import one_line, progress, show, show_csv, show_json
from sknlpsim.datasets import load_opinions
from sknlpsim.summarization import OpinionSummarizer, Topic
from sknlpsim.text import Document

FIELDS = ()
_CSV_COLUMNS = "edited support documents source score start end text"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument(
        "--query", type=_as_typed, help="the question (default: a general summary)"
    )
    parser.add_argument(
        "--max-words", type=int, default=100, help="the budget (default: 100)"
    )
    parser.add_argument(
        "--polarity",
        choices=["positive", "negative", "query"],
        help="keep praise or complaints, or the side that the query asks for",
    )
    parser.add_argument(
        "--group-by",
        metavar="COLUMN",
        help="give a summary for each value of this column, such as a product",
    )
    parser.add_argument(
        "--split-lines",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="end a sentence at a line end, unless the line only wraps",
    )
    parser.add_argument(
        "--sample", action="store_true", help="use bundled, model-written reviews"
    )


def run(arguments: argparse.Namespace) -> None:
    """Print the summary, each sentence with its source."""
    if arguments.max_words < 1:
        raise ValueError(f"--max-words must be at least 1; got {arguments.max_words}.")
    groups, column = defaultdict(list), arguments.group_by
    for document in read_input(arguments, _sample, [column] if column else []):
        groups[str(document.columns.get(column, "")).strip()].append(document)
    summaries = {
        group: _summary(documents, group, arguments)
        for group, documents in progress(list(groups.items()), "Summarizing")
    }
    if arguments.csv:
        rows = (
            {"group": g, **row} for g, summary in summaries.items() for row in summary
        )
        show_csv(["group"] * bool(arguments.group_by) + _CSV_COLUMNS.split(), rows)
    elif arguments.json and arguments.group_by:
        show_json(
            [{"group": g, "sentences": summary} for g, summary in summaries.items()]
        )
    elif arguments.json:
        show_json(summaries[""])
    else:
        for index, (group, summary) in enumerate(summaries.items()):
            if arguments.group_by:
                show("\n" * bool(index) + f"== {one_line(group) or '(none)'}")
            for row in summary:
                count = f" ({row['support']:,} of {row['documents']:,} reviews)"
                show(
                    f"{row['edited']} [{one_line(row['source'])}]"
                    + count * (row["support"] > 1)
                )


def _summary(
    documents: list[Document], group: str, arguments: argparse.Namespace
) -> list[dict[str, Any]]:
    query = load_opinions().topics[0]["query"] if arguments.sample else ""
    topic = Topic(
        documents,
        query if arguments.query is None else arguments.query,
        split_lines=arguments.split_lines,
    )
    summarizer = OpinionSummarizer(
        max_words=arguments.max_words, polarity=arguments.polarity
    )
    [info] = summarizer.fit([topic]).get_summary_info([topic])
    if not info["sentences"]:
        kind = "sentence of that polarity" if arguments.polarity else "sentence"
        where = f" for {group!r}" if arguments.group_by else ""
        warnings.warn(f"found no {kind} to summarize{where}.", stacklevel=1)
    return [
        sentence._asdict()
        | {
            "source": name_of(documents[sentence.document]),
            "support": len({s.document for s in [sentence, *others]}),
            "documents": info["n_documents"],
        }
        for sentence, others in zip(info["sentences"], info["support"], strict=True)
    ]


def _as_typed(argument: str) -> str:
    """Recover the accents that an ASCII locale hands over as raw bytes."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def _sample() -> list[Document]:
    texts = enumerate(load_opinions().topics[0]["documents"], start=1)
    return [Document(text, source=f"review {n}") for n, text in texts]
