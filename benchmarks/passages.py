"""PassageSplitter beside LangChain, semchunk and chonkie.

python -m benchmarks.passages [PART ...]
"""

import re
import time
from functools import cache

import numpy as np
from markdown_it import MarkdownIt
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from benchmarks.corpora import read
from benchmarks.encoders import ENGLISH, encoder
from benchmarks.measure import in_fresh_process, measure, print_table, run_parts
from sknlpsim import PassageSplitter, TopicSegmenter
from sknlpsim.text import stem, tokenize

SIZES, BUDGETS = (100, 150, 200, 300), (300, 600)
N_RESAMPLES = 5000


def count(text):
    return len(text.split())


def ours(text, size):
    return PassageSplitter(max_length=size).transform([text])


def segmenter(text, size):
    return [s.text for s in TopicSegmenter(max_words=size).fit_transform([text])[0]]


def langchain(text, size):
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    return RecursiveCharacterTextSplitter(
        ["\n\n", "\n", ".", "?", "!", " "],
        keep_separator="end",
        chunk_size=size,
        chunk_overlap=0,
        length_function=count,
    ).split_text(text)


def langchain_markdown(text, size, overlap=0, length=count):
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    splitter = RecursiveCharacterTextSplitter.from_language(
        "markdown", chunk_size=size, chunk_overlap=overlap, length_function=length
    )
    return splitter.split_text(text)


def semchunk(text, size):
    from semchunk import chunk

    return chunk(text, size, count, memoize=False)


def chonkie(text, size):
    from chonkie import RecursiveChunker

    return [piece.text for piece in RecursiveChunker(count, size).chunk(text)]


SPLITTERS = {
    "LangChain, recursive": langchain,
    "LangChain, Markdown": langchain_markdown,
    "semchunk": semchunk,
    "chonkie": chonkie,
    "TopicSegmenter(max_words)": segmenter,
    "PassageSplitter": ours,
}


def spans_of(splitter, text, size):
    spans, end = [], 0
    for passage in filter(None, map(str.strip, splitter(text, size))):
        start = text.index(passage, end)
        spans.append((start, end := start + len(passage)))
    return spans


def bm25(passages, questions):
    vectorizer = CountVectorizer(analyzer=lambda text: stem(tokenize(text), "en"))
    counts = vectorizer.fit_transform(passages).astype(float)
    lengths, holders = np.ravel(counts.sum(axis=1)), counts.getnnz(axis=0)
    idf = np.log1p((len(passages) - holders + 0.5) / (holders + 0.5))
    damping = 1.2 * (0.25 + 0.75 * lengths / lengths.mean()).repeat(
        np.diff(counts.indptr)
    )
    counts.data *= 2.2 * idf[counts.indices] / (counts.data + damping)
    return (vectorizer.transform(questions).sign() @ counts.T).toarray()


def recalls(splitter, size, retriever):
    """For each question, the share of its answer that is read, over both budgets."""
    records = read("raw/retrieval.jsonl.gz")
    passages = [
        (row, *span)
        for row, record in enumerate(records)
        for span in spans_of(splitter, record["text"], size)
    ]
    texts = [records[row]["text"][start:end] for row, start, end in passages]
    questions = [(row, q) for row, r in enumerate(records) for q in r["questions"]]
    scores = retriever(texts, [q["question"] for _, q in questions])

    @cache
    def word_ends(index):
        return [word.end() for word in re.finditer(r"\S+", texts[index])]

    def recall(row, question, ranking, budget):
        text = records[row]["text"]
        answer = {
            i
            for span in question["spans"]
            for i in range(*span)
            if not text[i].isspace()
        }
        missed = set(answer)
        for index in ranking:
            if budget <= 0:
                break
            ends, (source, start, _) = word_ends(index)[:budget], passages[index]
            budget -= len(ends)
            if source == row:
                missed.difference_update(range(start, start + ends[-1]))
        return 1 - len(missed) / len(answer)

    rankings = np.argsort(-scores, axis=1, kind="stable")
    shares = [
        np.mean([recall(*question, ranking, budget) for budget in BUDGETS])
        for question, ranking in zip(questions, rankings, strict=True)
    ]
    return shares, np.mean([*map(count, texts)]) / size


def print_recall(retriever, splitters):
    def rows():
        baseline = None
        for name, splitter in splitters.items():
            runs = [recalls(splitter, size, retriever) for size in SIZES]
            shares = np.mean([run[0] for run in runs], axis=0)
            baseline = shares if baseline is None else baseline
            draws = np.random.default_rng(0).choice(
                shares - baseline, (N_RESAMPLES, len(shares))
            )
            low, high = np.percentile(draws.mean(axis=1), [2.5, 97.5])
            gain = f"{np.mean(shares - baseline):+.3f} ({low:+.3f} to {high:+.3f})"
            yield name, shares.mean(), gain, f"{np.mean([run[1] for run in runs]):.0%}"

    header = [
        f"Ranked by {retriever.__name__.upper().replace('MINILM', 'MiniLM')}",
        "Recall",
    ]
    print_table([*header, "Gain on LangChain, 95% interval", "Mean fill"], rows())


def recall():
    """The share of an answer in the first 300 and 600 words, over four sizes."""
    print_recall(bm25, SPLITTERS)


def neural():
    """As `recall`, with all-MiniLM-L6-v2 as the retriever."""

    def minilm(passages, questions):
        return cosine_similarity(
            *map(encoder(ENGLISH).transform, (questions, passages))
        )

    chosen = ["LangChain, recursive", "semchunk", "chonkie", "PassageSplitter"]
    print_recall(minilm, {name: SPLITTERS[name] for name in chosen})


def blocks_of(text):
    """The headings, those not directly under another, and the small blocks."""
    starts = np.cumsum([0, *(len(line) + 1 for line in text.split("\n"))])
    headings, small = [], []
    for token in MarkdownIt().enable("table").parse(text):
        if token.type in ("heading_open", "paragraph_open", "fence", "tr_open"):
            start, end = starts[token.map]
            block = text[start:end]
            span = start + len(block) - len(block.lstrip()), start + len(block.rstrip())
            if token.type == "heading_open":
                headings.append(span)
            elif count(block) <= 150:
                small.append(span)
    ends = [None, *(end for _, end in headings)]
    leading = [
        s
        for (s, _), e in zip(headings, ends, strict=False)
        if e is None or text[e:s].strip()
    ]
    return headings, leading, small


def markdown():
    """46 chapters of a programming book, at 200 words."""
    texts = [record["text"] for record in read("raw/markdown.jsonl.gz")]
    blocks = [*map(blocks_of, texts)]

    def row(name):
        stranded, opened, cut = 0, [], []
        for text, (headings, leading, small) in zip(texts, blocks, strict=True):
            starts, ends = np.array(spans_of(SPLITTERS[name], text, 200)).T
            stranded += sum(end in ends for _, end in headings)
            opened += [start in starts for start in leading]
            cut += [((start < starts) & (starts < end)).any() for start, end in small]
        return name, stranded, f"{np.mean(opened):.0%}", f"{np.mean(cut):.1%}"

    header = [
        "Passages that end in a heading",
        "Headings that begin one",
        "Small blocks cut",
    ]
    print_table(["Splitter", *header], map(row, SPLITTERS))


def count_tokens(text):
    return len(re.findall(r"\w+|[^\w\s]", text))


def fences():
    """The same chapters, at 256 tokens (words and marks) with an overlap of 40."""
    from semchunk import chunk

    texts = [record["text"] for record in read("raw/markdown.jsonl.gz")]
    splitter = PassageSplitter(max_length=256, overlap=40, length=count_tokens)
    splitters = {
        "LangChain, Markdown": lambda text: langchain_markdown(
            text, 256, 40, count_tokens
        ),
        "semchunk": lambda text: chunk(text, 256, count_tokens, overlap=40),
        "PassageSplitter": lambda text: splitter.transform([text]),
    }

    def row(name):
        passages = [passage for text in texts for passage in splitters[name](text)]
        marks = np.array([len(re.findall(r"(?m)^[ >]*```", p)) for p in passages])
        return name, len(passages), f"{np.mean(marks % 2):.1%}"

    print_table(["Splitter", "Passages", "With half a fence"], map(row, splitters))


def speed():
    """CPU time over the four sizes, the least of three rounds; then long documents."""

    def seconds(splitter, name):
        texts, rounds = [r["text"] for r in read(f"raw/{name}.jsonl.gz")], []
        for _ in range(3):
            start = time.process_time()
            for text in texts:
                for size in SIZES:
                    splitter(text, size)
            rounds.append(time.process_time() - start)
        return min(rounds)

    names = ["retrieval", "markdown"]
    times = {
        n: np.array([seconds(s, name) for name in names]) for n, s in SPLITTERS.items()
    }
    rows = ((name, *own / times["LangChain, recursive"]) for name, own in times.items())
    print_table(["Time, as a multiple of LangChain's", *names], rows, 1)
    rows = (
        in_fresh_process(cut_long, name, size) for name in names for size in (1, 10)
    )
    print_table(["One document", "Seconds", "Peak MB"], rows, 1)


def cut_long(name, megabytes):
    text = "\n\n".join(record["text"] for record in read(f"raw/{name}.jsonl.gz"))
    text = (text * (megabytes * 10**6 // len(text) + 1))[: megabytes * 10**6]
    ours(text[:5000], 200)
    run = measure(ours, text, 200)
    return f"{name}, {megabytes} MB", run.seconds, round(run.megabytes)


if __name__ == "__main__":
    run_parts(__doc__, [recall, neural, markdown, fences, speed])
