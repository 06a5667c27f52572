"""Cut documents into passages where their topic changes."""

import argparse

from sknlpsim.cli._files import Source, read_sources
from sknlpsim.cli._terminal import one_line, show, show_json
from sknlpsim.segmentation import C99Segmenter, Segment, TopicSegmenter
from sknlpsim.text._documents import Document
from sknlpsim.text._language import normalize_language

_METHODS = {"topic": TopicSegmenter, "c99": C99Segmenter}
# The estimators' errors name parameters and rows, which have other names here.
_OPTIONS = {
    "n_segments": "--segments",
    "max_words": "--max-words",
    "Use TopicSegmenter": "Use --method topic",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of ``sknlpsim segment``."""
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help='text, HTML or JSON Lines files, folders of them, or "-" for a pipe',
    )
    parser.add_argument(
        "--method",
        choices=_METHODS,
        default="topic",
        help="TopicSegmenter or Choi's C99 (default: topic)",
    )
    parser.add_argument(
        "--segments",
        type=int,
        metavar="N",
        help="segments in each document (default: estimated)",
    )
    parser.add_argument(
        "--max-words", type=int, metavar="N", help="the most words in a segment"
    )
    parser.add_argument(
        "--lines",
        action="store_true",
        help="end a sentence at every line end, as in transcripts",
    )
    parser.add_argument("--lang", help="language code, such as en (default: detected)")


def run(arguments: argparse.Namespace) -> None:
    """Print the segments of each document."""
    lang = arguments.lang and normalize_language(arguments.lang, "--lang")
    sources = read_sources(arguments.files, arguments.encoding)
    results = [(source.name, _segment(source, lang, arguments)) for source in sources]
    if arguments.json:
        show_json(
            [
                {"name": name, "segments": [segment._asdict() for segment in segments]}
                for name, segments in results
            ]
        )
        return
    for name, segments in results:
        if not segments:
            show(f"--- {one_line(name)}: no text\n")
        for number, (text, start, end) in enumerate(segments, start=1):
            place = f"{number} of {len(segments)}, characters {start}-{end}"
            show(f"--- {one_line(name)}: segment {place}\n{text}\n")


def _segment(
    source: Source, lang: str | None, arguments: argparse.Namespace
) -> list[Segment]:
    document = Document(source.document.text, lang=source.document.given_lang or lang)
    segmenter = _METHODS[arguments.method](
        n_segments=arguments.segments,
        max_words=arguments.max_words,
        split_lines=arguments.lines,
    )
    try:
        return segmenter.fit_transform([document])[0]
    except ValueError as error:
        message = str(error).replace("leave it None", "leave it out")
        for parameter, option in (_OPTIONS | {"X[0]": source.name}).items():
            message = message.replace(parameter, option)
        raise ValueError(message) from None
