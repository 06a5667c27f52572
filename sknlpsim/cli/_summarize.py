"""Answer a question with a few sentences from documents or reviews."""

import argparse
from collections import defaultdict
from typing import Any

from sknlpsim._core.checks import warn
from sknlpsim.cli._sources import Source, as_plain, read_sources
from sknlpsim.cli._terminal import one_line, progress, show, show_csv, show_json
from sknlpsim.datasets import load_opinions
from sknlpsim.summarization import OpinionSummarizer, Topic
from sknlpsim.summarization.topics._analysis import Analysis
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
        help="end a sentence at every line end; turn it off for wrapped text",
    )
    parser.add_argument(
        "--sample", action="store_true", help="use bundled, model-written reviews"
    )


def run(arguments: argparse.Namespace) -> None:
    """Print the summary, each sentence with its source."""
    if arguments.max_words < 1:
        raise ValueError(f"--max-words must be at least 1; got {arguments.max_words}.")
    groups = defaultdict(list)
    for source in read_sources(arguments, _sample):
        groups[source.group].append(as_plain(source))
    summaries = {
        group: _summary(sources, arguments)
        for group, sources in progress(list(groups.items()), "Summarizing")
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
    sources: list[Source], arguments: argparse.Namespace
) -> list[dict[str, Any]]:
    query = load_opinions().topics[0]["query"] if arguments.sample else ""
    topic = Topic(
        [source.document for source in sources],
        query if arguments.query is None else arguments.query,
        split_lines=arguments.split_lines,
    )
    summarizer = OpinionSummarizer(
        max_words=arguments.max_words, polarity=arguments.polarity
    )
    # As transform and support, on one reading of the documents.
    analysis = Analysis(topic, "the input", skip_copies=True)
    summary, support = summarizer.fit([topic])._supported_summary(analysis)
    n_documents = len(set(analysis.documents.tolist()))
    if not summary:
        kind = "sentence of that polarity" if arguments.polarity else "sentence"
        where = f" for {sources[0].group!r}" if arguments.group_by else ""
        warn(f"found no {kind} to summarize{where}.")
    return [
        sentence._asdict()
        | {
            "source": sources[sentence.document].name,
            "support": len({s.document for s in [sentence, *others]}),
            "documents": n_documents,
        }
        for sentence, others in zip(summary, support, strict=True)
    ]


def _as_typed(argument: str) -> str:
    """Recover the accents that an ASCII locale hands over as raw bytes."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def _sample() -> list[Source]:
    texts = enumerate(load_opinions().topics[0]["documents"], start=1)
    return [Source(f"review {n}", Document(text)) for n, text in texts]
