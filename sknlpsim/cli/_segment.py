"""Cut documents where their topic changes, and transcripts into chapters."""

import argparse
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from sknlpsim.cli._input import name_of, read_input
from sknlpsim.cli._terminal import one_line, progress, show, show_pieces
from sknlpsim.io import read_chapters, read_documents
from sknlpsim.segmentation import (
    BayesSegmenter,
    C99Segmenter,
    Chapter,
    StructuredTopicSegmenter,
    TextTilingSegmenter,
    TopicSegmenter,
    format_chapters,
)
from sknlpsim.text import Document

_METHODS: dict[str, Callable[..., Any]] = {
    "topic": TopicSegmenter,
    "c99": C99Segmenter,
    "texttiling": TextTilingSegmenter,
    "bayes": BayesSegmenter,
    # Seeded, so that a command prints the same each time.
    "tsm": partial(StructuredTopicSegmenter, random_state=0),
}
_COLUMNS = ("text", "start", "end", "title", "start_time", "end_time")
_TRANSCRIPTS = (".json", ".jsonl", ".vtt", ".webvtt", ".srt", ".tsv", ".csv")
# What may stand in place of a transcript's extension. The third is yt-dlp's.
_LISTS = (".chapters.txt", ".chapters", ".description", ".txt", ".md")


def run(arguments: argparse.Namespace) -> None:
    """Print the segments of each document."""
    segmenter = _METHODS[arguments.method](
        n_segments=arguments.n_segments,
        max_words=arguments.max_words,
        split_lines=arguments.split_lines,
    )
    for name in ("min_words", "learn_from"):
        if getattr(arguments, name) is not None and arguments.method != "topic":
            raise ValueError(f"--{name.replace('_', '-')} needs --method topic.")
    if arguments.min_words is not None:
        segmenter.set_params(min_words=arguments.min_words)
    if arguments.learn_from and not arguments.files:  # The option took the file too.
        arguments.files = [arguments.learn_from.pop()]
    documents = [*read_input(arguments)]
    if is_taught := arguments.learn_from is not None:
        segmenter.fit(*_episodes(arguments))
    results = [
        (name_of(one), _chapters(segmenter if is_taught else segmenter.fit([one]), one))
        for one in progress(documents, "Segmenting")
    ]
    if arguments.json or arguments.csv:
        show_pieces(results, "segment", _COLUMNS, arguments)
        return
    for name, chapters in results:
        if not chapters or chapters[0].start_time is None:
            show_pieces([(name, chapters)], "segment", _COLUMNS, arguments)
        elif len(results) == 1:
            show(format_chapters(chapters))
        else:
            show(f"--- {one_line(name)}")  # Before any warning of its list.
            show(f"{format_chapters(chapters)}\n")


def _episodes(arguments: argparse.Namespace) -> tuple[list[Document], list[Any]]:
    """Read each earlier episode once, though Whisper writes it in several formats."""
    new = {Path(name).resolve() for name in arguments.files}
    transcripts: dict[Path, Path] = {}  # By their lists of chapters.
    for given in map(Path, arguments.learn_from):
        if not given.exists():
            raise ValueError(f"{given}: no such file or folder.")
        for path in sorted(given.rglob("[!.]*")) if given.is_dir() else [given]:
            plain = path.with_name(path.name.removesuffix(".gz"))
            if plain.suffix.lower() not in _TRANSCRIPTS or path.resolve() in new:
                continue
            # A language may stand before the extension, as in "ep1.en.vtt".
            stems = plain.stem, re.sub(r"\.[a-z]{2}(-\w+)?$", "", plain.stem)
            lists = [path.with_name(stem + end) for end in _LISTS for stem in stems]
            if not (listed := next(filter(Path.is_file, lists), None)):
                raise ValueError(f"{path} has no chapters beside it, in {lists[0]}.")
            transcripts.setdefault(listed, path)
    if not transcripts:
        raise ValueError("--learn-from names no earlier transcript, such as ep1.srt.")
    episodes, encoding = [], arguments.encoding
    for path in progress(transcripts.values(), "Reading episodes"):
        found = read_documents(path, encoding=encoding, lang=arguments.lang)
        if len(found) != 1 or found[0].times is None:
            raise ValueError(f"{path} is no transcript with times, to learn from.")
        episodes += found
    return episodes, [read_chapters(path, encoding=encoding) for path in transcripts]


def _chapters(segmenter: Any, document: Document) -> list[Chapter]:
    chapters: list[Chapter] = segmenter.chapters([document])[0]
    if document.sentences is None:
        return chapters
    return [replace(chapter, text=" ".join(chapter.text)) for chapter in chapters]
