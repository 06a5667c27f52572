"""Group news articles in any mix of languages into stories."""

import argparse
from typing import Any

from sknlpsim.cli._files import Source, read_sources
from sknlpsim.cli._terminal import one_line, show, show_json
from sknlpsim.datasets import load_news
from sknlpsim.news import StoryClusterer
from sknlpsim.text import as_documents

_TITLE_CHARACTERS = 70


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    parser.add_argument(
        "--sample", action="store_true", help="use the bundled articles"
    )
    parser.add_argument(
        "--n-clusters", type=int, metavar="N", help="the number of stories, if known"
    )
    parser.add_argument(
        "--threshold",
        type=float,
        default=StoryClusterer().threshold,
        help="0.2 gives broad subjects, 0.6 single events (default: %(default)s)",
    )
    parser.add_argument("--n-jobs", type=int, metavar="N", help="processes to use")
    parser.add_argument("--verbose", action="store_true", help="show progress bars")


def run(arguments: argparse.Namespace) -> None:
    """Cluster the articles and print the stories, the largest first."""
    sources = read_sources(arguments, _sample)
    documents = [source.document for source in sources]
    model = StoryClusterer(
        n_clusters=arguments.n_clusters,
        threshold=arguments.threshold,
        n_jobs=arguments.n_jobs,
        verbose=arguments.verbose,
    ).fit(documents)
    stories: list[dict[str, Any]] = [
        {
            "story": story,
            "names": names,
            "central": sources[central].name,
            "documents": [],
        }
        for story, (names, central) in enumerate(
            zip(model.story_names_, model.central_documents_, strict=True)
        )
    ]
    for source, document, story in zip(sources, documents, model.labels_, strict=True):
        stories[story]["documents"].append(
            {
                "source": source.name,
                "lang": document.lang,
                "title": _title(document.text),
            }
        )
    stories.sort(key=lambda story: -len(story["documents"]))
    if arguments.json:
        show_json(stories)
    else:
        _show_stories(stories)


def _sample() -> list[Source]:
    records = load_news().data
    documents = as_documents(records)
    return [Source(r["id"], d) for r, d in zip(records, documents, strict=True)]


def _title(text: str) -> str:
    line = one_line(text.strip().partition("\n")[0])
    return (
        line if len(line) <= _TITLE_CHARACTERS else line[: _TITLE_CHARACTERS - 1] + "…"
    )


def _show_stories(stories: list[dict[str, Any]]) -> None:
    alone = [s["documents"][0] for s in stories if len(s["documents"]) == 1]
    sections = [
        (f"Story {s['story']}: {', '.join(s['names']) or '(no names)'}", s["documents"])
        for s in stories
        if len(s["documents"]) > 1
    ] + [("On their own", alone)] * bool(alone)
    for index, (heading, documents) in enumerate(sections):
        show(f"\n{heading}" if index else heading)
        width = max(len(document["source"]) for document in documents)
        for document in documents:
            name = one_line(document["source"])
            show(f"  {document['lang']}  {name:{width}}  {document['title']}")
