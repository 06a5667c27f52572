"""How much of each blog page's main text is extracted, and nothing else."""

import re
from collections import Counter

import numpy as np

from benchmarks import corpora
from benchmarks.measure import print_table
from sknlpsim.text._pages import html_to_text


def four_gram_f(expected, found):
    """The F-measure of the two texts' shared runs of four words."""

    def four_grams(text):
        words = re.findall(r"\w+", text)
        return Counter(tuple(words[i : i + 4]) for i in range(len(words) - 3))

    expected, found = four_grams(expected), four_grams(found)
    return 2 * (expected & found).total() / (expected.total() + found.total())


def report_html():
    pages = corpora.read("summaries/blog_pages.jsonl.gz")
    scores = [four_gram_f(page["text"], html_to_text(page["html"])) for page in pages]
    print_table(
        ["Pages", "Mean 4-gram F", "Lowest"],
        [[len(pages), float(np.mean(scores)), min(scores)]],
    )
