"""The arguments of every command.

Nothing here imports numpy or an estimator, so that help and mistakes print at once.
"""

import codecs
from argparse import (
    SUPPRESS,
    ArgumentParser,
    ArgumentTypeError,
    BooleanOptionalAction,
    _ActionsContainer,
)
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from sknlpsim import __version__
from sknlpsim.cli._terminal import report

_FORMATS = "text markdown html csv tsv json jsonl parquet xlsx srt vtt rss"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        report("error", f"{message}; see '{self.prog} --help'.")
        self.exit(2)


def parser() -> ArgumentParser:
    """Describe the commands. Each is the `run` of a module of its name."""
    top = _Parser(prog="sknlpsim", description="Group, cut and summarize texts.")
    top.add_argument("--version", action="version", version=__version__)
    commands = top.add_subparsers(dest="command", required=True)
    for describe in _cluster, _match, _segment, _split, _summarize, _themes:
        name, purpose = describe.__name__.lstrip("_"), describe.__doc__
        describe(commands.add_parser(name, help=purpose, description=purpose))
    return top


def _cluster(command: ArgumentParser) -> None:
    """Group news articles in any mix of languages into stories."""
    add = _adder(command)
    # An option that is left out keeps the value that the state has.
    lasting = partial(add, default=SUPPRESS)
    add("--sample", "use the bundled articles", bool)
    lasting("--n-clusters", "the number of stories, if known; for this run only", int)
    lasting(
        "--threshold",
        "0.2 gives broad subjects, 0.6 single events (default: 0.42)",
        float,
    )
    lasting(
        "--time-scale DAYS",
        "the gap at which two articles' likeness counts for a quarter, or 'none' to "
        "ignore dates (default: 7)",
        days,
    )
    lasting(
        "--window DAYS",
        "close a story that has had nothing new for so long (default: none)",
        days,
    )
    lasting("--headline-lang LANG", "the language to prefer for a story's headline")
    add(
        "--state FILE",
        "continue the stories in this file, and save them to it; without input, list "
        "its open stories",
        Path,
    )
    _encoder(command)
    add("--embedding-column NAME", "a column of vectors, in place of --encoder")
    add("--n-jobs", "processes to use", int)
    add("--verbose", "show progress bars", bool)

    add = _adder(command.add_argument_group("corrections"))
    repeated = partial(add, action="append", default=[])
    add(
        "--labels-column NAME",
        "a column that names the story of some articles; 'story' takes back a table "
        "of --csv that you have corrected",
    )
    repeated("--merge STORY STORY", "make two stories one")
    repeated("--move SOURCE STORY", "put an article into a story, or a 'new' one")
    repeated("--remove SOURCE", "erase an article with its text, and keep it out")
    add("--explain SOURCE SOURCE", "print the names and words that two articles share")
    _documents(command, "title", "date", "entities")
    _output(command, has_page=True)


def _match(command: ArgumentParser) -> None:
    """Find each name of one list in another, across scripts and spellings."""
    add = _adder(command)
    add("--threshold SCORE", "the lowest score of a match, up to 1", float, default=0.8)
    add("--n-matches", "the most matches of one left name", int, default=1)
    add("--unmatched", "also print the left names that have no match", bool)
    add("--n-jobs", "threads to use", int)
    add = _adder(group := command.add_argument_group("input"))
    kinds = 'a text with one a line, a table, JSON, or "-" for a pipe'
    add("left LEFT", f"the names to look up: {kinds}", str)
    add("right RIGHT", "the names to choose from", str)
    _formats(group)
    for side in "left", "right":
        meaning = f"the column of names in {side.upper()} (default: name, or else text)"
        add(f"--{side}-column NAME", meaning)
    _output(command)


def _segment(command: ArgumentParser) -> None:
    """Cut documents where their topic changes, and transcripts into chapters."""
    add = _adder(command)
    add(
        "--method",
        "TopicSegmenter, Choi's C99, TextTiling, BayesSeg, or the structured topic "
        "model, fitted to each document alone",
        choices=["topic", "c99", "texttiling", "bayes", "tsm"],
        default="topic",
    )
    add("--n-segments", "segments in each document (default: estimated)", int)
    add("--min-words", "the fewest words in a segment, with --method topic", int)
    add("--max-words", "the most words in a segment", int)
    add(
        "--learn-from PATH",
        "earlier transcripts of the show, or folders of them; beside ep1.srt, "
        "ep1.chapters.txt lists its chapters as they stand under the video",
        str,
        nargs="+",
        action="extend",
    )
    add("--split-lines", "end a sentence at every line end", bool, default=False)
    _documents(command)
    _output(command)


def _split(command: ArgumentParser) -> None:
    """Cut documents into passages of bounded length, for search or a language model."""
    add = _adder(command)
    add("--max-length", "the longest passage", int, default=200)
    add("--min-length", "the shortest, where the document allows", int, default=0)
    add("--overlap", "how much of the passage before to repeat", int, default=0)
    units = ["words", "characters"]
    add("--length", "the unit of these three", choices=units, default="words")
    _documents(command)
    _output(command)


def _summarize(command: ArgumentParser) -> None:
    """Answer a question with a few sentences from documents or reviews."""
    add = _adder(command)
    add("--query", "the question (default: a general summary)")
    add("--max-words", "the budget", int, default=100)
    add(
        "--polarity",
        "keep praise or complaints (default: in reviews, the side asked for)",
        choices=["positive", "negative", "query", "any"],
    )
    add(
        "--kind",
        "what the texts are; a summary of reviews keeps to the query's subject",
        choices=["auto", "reviews", "documents"],
        default="auto",
    )
    add("--supporters", "list under each sentence those that say the same", bool)
    wraps = "end a sentence at a line end, unless the line only wraps"
    add("--split-lines", wraps, bool, default=True)
    _reviews(command, "summary")
    _documents(command)
    _output(command)


def _themes(command: ArgumentParser) -> None:
    """Count the reviews that praise each theme, and those that complain."""
    add = _adder(command)
    add(
        "--themes NAMES",
        "your own, parted by commas; or a .json file that gives each its words",
    )
    add("--n-themes", "the most to discover", int, default=15)
    ignored = "words that are no theme, parted by commas"
    add("--ignore WORDS", ignored, listed, action="extend", default=[])
    add("--question", "what the writers were asked, in a survey")
    add("--mentions", "print CSV with a row for each review and theme, to check", bool)
    add(
        "--labels-column NAME",
        "learn from this column's themes, such as theme in a corrected --mentions; "
        "part several by semicolons, and write none for none",
    )
    _reviews(command, "table")
    _documents(command, "title")
    _output(command, has_page=True)


def _reviews(command: ArgumentParser, result: str) -> None:
    add = _adder(command)
    add(
        "--lexicon PATH",
        "your own words for praise and complaint: a folder of files such as it.txt, "
        "a SentiWordNet file, or vader",
        str,
    )
    add("--group-by COLUMN", f"give a {result} for each value, such as a product")
    _encoder(command)
    add("--sample", "use bundled, model-written reviews", bool)


def _encoder(command: ArgumentParser) -> None:
    _adder(command)(
        "--encoder NAME",
        "add the meaning of the texts, by a sentence-transformers model or its folder; "
        "without a name, this downloads a multilingual MiniLM",
        str,
        nargs="?",
        const=True,
    )


def _documents(command: ArgumentParser, *fields: str) -> None:
    """Add the files to read, and a column for each field of their documents."""
    add = _adder(group := command.add_argument_group("input"))
    kinds = 'texts, pages, subtitles, feeds, tables, JSON, folders, or "-" for a pipe'
    add("files FILE", kinds, str, nargs="*")
    _formats(group)
    for field in "text", "id", "lang", *fields:
        meaning = f"default: {field}, in any case, or a usual name; '' for none"
        add(f"--{field}-column NAME", meaning)
    add("--lang", "language of documents that state none (default: detected)")


def _formats(group: _ActionsContainer) -> None:
    add = _adder(group)
    add("--format", "their format (default: by extension)", choices=_FORMATS.split())
    add("--encoding", "such as cp1252 or utf-16", _encoding, default="utf-8")


def _output(command: ArgumentParser, *, has_page: bool = False) -> None:
    add = _adder(command.add_argument_group("output").add_mutually_exclusive_group())
    add("--json", "print JSON", bool)
    add("--csv", "print CSV, for a spreadsheet", bool)
    if has_page:
        add("--html", "print a web page", bool)


def _adder(group: _ActionsContainer) -> Callable[..., None]:
    """Give a function that adds an argument by its usage, such as "--window DAYS".

    A value is read as text, unless `kind` says otherwise; ``str`` suits a file's name.
    """

    def add(usage: str, meaning: str, kind: Any = _as_typed, **settings: Any) -> None:
        flag, *values = usage.split()
        if kind is bool:  # One that has a default can also be turned off, by --no-.
            settings["action"] = BooleanOptionalAction if settings else "store_true"
        else:
            settings["type"] = kind
        if len(values) > 1:
            settings |= {"metavar": tuple(values), "nargs": len(values)}
        elif values or kind is int:
            settings["metavar"] = values[0] if values else "N"
        if settings.get("default") not in (None, [], SUPPRESS) and kind is not bool:
            meaning += " (default: %(default)s)"
        group.add_argument(flag, help=meaning, **settings)

    return add


def days(argument: str) -> float | None:
    """Read a number of days; argparse names this function in its error."""
    return None if argument.lower() == "none" else float(argument)


def listed(argument: str) -> list[str]:
    """Read words that are parted by commas."""
    words = _as_typed(argument).replace("，", ",").split(",")
    return [*filter(None, map(str.strip, words))]


def _as_typed(argument: str) -> str:
    """Recover the accents that an ASCII locale hands over as raw bytes."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ArgumentTypeError(f"unknown encoding {name!r}") from None
    return codecs.lookup(name).name
