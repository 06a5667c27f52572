"""Answer a question with a few sentences from text or HTML files."""

import argparse

from sknlpsim._warnings import warn
from sknlpsim.cli._files import Source, read_sources
from sknlpsim.cli._terminal import one_line, show, show_json
from sknlpsim.datasets import load_opinions
from sknlpsim.summarization import OpinionSummarizer, Topic
from sknlpsim.text import Document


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
        help="keep only praise or only complaints, or follow the query (English)",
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
    sources = read_sources(arguments, _sample)
    query = load_opinions().topics[0]["query"] if arguments.sample else ""
    topic = Topic(
        [source.document for source in sources],
        query if arguments.query is None else arguments.query,
        split_lines=arguments.split_lines,
    )
    summarizer = OpinionSummarizer(
        max_words=arguments.max_words, polarity=arguments.polarity
    )
    [summary] = summarizer.fit_transform([topic])
    if not summary:
        kind = "sentence of that polarity" if arguments.polarity else "sentence"
        warn(f"found no {kind} to summarize.")
    if arguments.json:
        show_json(
            [{**s._asdict(), "source": sources[s.document].name} for s in summary]
        )
        return
    for sentence in summary:
        show(f"{sentence.edited} [{one_line(sources[sentence.document].name)}]")


def _as_typed(argument: str) -> str:
    """Recover the accents that an ASCII locale hands over as raw bytes."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def _sample() -> list[Source]:
    texts = enumerate(load_opinions().topics[0]["documents"], start=1)
    return [Source(f"review {n}", Document(text)) for n, text in texts]
