"""Whether the answer to "How is the battery?" keeps to the battery."""

from collections import Counter

import numpy as np

from benchmarks import corpora
from benchmarks.measure import print_table
from sknlpsim.summarization import OpinionSummarizer, PolyUScorer, Topic

MAX_WORDS = 50
MIN_CLAUSES = 3


def questions():
    """Yield a question on each aspect that a product's reviews are labelled with."""
    for product in corpora.read("raw/oposum.jsonl.gz"):
        labels = [a for review in product["clauses"] for _, own in review for a in own]
        for aspect, n_clauses in Counter(labels).items():
            if aspect != "None" and n_clauses >= MIN_CLAUSES:
                query = f"How is the {aspect.replace('_', ' ').lower()}?"
                yield Topic(product["documents"], query), product, aspect


def aspects_of(sentence, product):
    """The labels of the clauses that a sentence overlaps."""
    text, aspects, end = product["documents"][sentence.document], set(), 0
    for clause, labels in product["clauses"][sentence.document]:
        if (start := text.find(clause, end)) >= 0:
            end = start + len(clause)
            if start < sentence.end and end > sentence.start:
                aspects.update(labels)
    return aspects


def report_questions():
    topics, products, aspects = zip(*questions(), strict=True)
    cosine = PolyUScorer(weights={"query": 1}, min_words=0, threshold=0.01)
    systems = {
        "OpinionSummarizer()": OpinionSummarizer(),
        "Cosine with the question": OpinionSummarizer(scorer=cosine, selection="mmr"),
    }

    def row(summarizer):
        summaries = summarizer.set_params(max_words=MAX_WORDS).fit_transform(topics)
        right = [
            [aspect in aspects_of(sentence, product) for sentence in summary]
            for summary, product, aspect in zip(
                summaries, products, aspects, strict=True
            )
        ]
        return (
            np.concatenate(right).mean(),
            np.mean([*map(sum, right)]),
            np.mean([not summary for summary in right]),
        )

    print_table(
        [f"{len(topics)} questions", "On the aspect", "Such sentences each", "Empty"],
        ([name, *row(summarizer)] for name, summarizer in systems.items()),
        2,
    )
