"""Each command, beside a short script that does the peer's job in a new process."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.matching import large_task
from benchmarks.speed import inputs
from benchmarks.speed.timing import part, python, race, shell

READ = "import json, sys; rows = [json.loads(line) for line in open(sys.argv[1])]"
TFIDF = f"""{READ}
from sklearn.feature_extraction.text import TfidfVectorizer
TfidfVectorizer().fit_transform(row["text"] for row in rows)
"""
LANGCHAIN = f"""{READ}
from langchain_text_splitters import RecursiveCharacterTextSplitter as Splitter
count = lambda text: len(text.split())
splitter = Splitter(chunk_size=200, chunk_overlap=0, length_function=count)
print([splitter.split_text(row["text"]) for row in rows])
"""
RAPIDFUZZ = """
import sys
from anyascii import anyascii
from rapidfuzz import process, utils
read = lambda path: [utils.default_process(anyascii(name)) for name in open(path)]
left, right = map(read, sys.argv[1:])
for start in range(0, len(left), 1000):
    print(process.cdist(left[start:][:1000], right).argmax(axis=1))
"""


@part
def commands():
    """Whole processes, with their start; the size counts documents or names."""
    with TemporaryDirectory() as folder:
        for rows in on_documents, on_names, on_a_state:
            for job, size, against, ours, peer in rows(Path(folder)):
                yield f"`{job}`", size, against, *race(ours, peer, max_seconds=3)


def on_documents(folder):
    reviews = [{"text": text} for text in inputs.reviews()[:2000]]
    chapters = [{"text": text} for text in inputs.texts_of("raw/markdown")]
    for command, records, small, against, script in [
        ("cluster", inputs.articles(), 30, "TF-IDF", TFIDF),
        ("themes", reviews, 30, "TF-IDF", TFIDF),
        ("summarize", reviews, 30, "TF-IDF", TFIDF),
        ("segment", chapters, 1, "TF-IDF", TFIDF),
        ("split", chapters, 1, "LangChain", LANGCHAIN),
    ]:
        for size in small, len(records):
            path = inputs.jsonl(folder / "input.jsonl", records[:size])
            yield command, size, against, shell(command, path), python(script, path)


def on_names(folder):
    paths = folder / "left.txt", folder / "right.txt"
    for size in 1, 15_000:
        for path, names in zip(paths, large_task(size), strict=False):
            path.write_text("\n".join(names), "utf-8")
        ours, peer = shell("match", "--csv", *paths), python(RAPIDFUZZ, *paths)
        yield "match", size, "rapidfuzz", ours, peer


def on_a_state(folder):
    """Each run has a copy of a state that holds a fortnight of 700 articles a day."""
    *earlier, today = inputs.days(15, 700)
    known = [article for day in earlier for article in day]
    state, copy = folder / "stories.db", folder / "copy.db"
    path = inputs.jsonl(folder / "known.jsonl", known)
    shell("cluster", "--window", 14, "--state", state, path)()
    one, day = (inputs.jsonl(folder / f"{n}.jsonl", today[:n]) for n in (1, len(today)))

    def with_state(*arguments):
        run = shell("cluster", "--state", copy, *arguments)
        return lambda: (shutil.copy(state, copy), run())

    for job, arguments, alone in [
        ("ONE_ARTICLE", [one], one),
        ("ONE_DAY", [day], day),
        ("--move", ["--move", f"#{len(known) - 1}", "new"], one),
        ("--html", ["--html"], one),
    ]:
        against = f"`cluster` of {alone.stem} without a state"
        ours, peer = with_state(*arguments), shell("cluster", alone)
        yield f"cluster --state {job}", len(known), against, ours, peer
