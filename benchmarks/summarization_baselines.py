"""Simple peers that differ from our default summarizer only in how they score.

They get our sentences, trimmed and without copies, our stems and stop words, our
reading of the question, our filters of what is no answer, and our selection rules.
"""

from itertools import product

import numpy as np
from scipy import sparse
from scipy.stats import spearmanr
from sklearn.preprocessing import normalize
from sumy.summarizers.lex_rank import LexRankSummarizer

from benchmarks import corpora
from benchmarks.measure import print_table
from sknlpsim._core.arrays import as_shares, row_sums, safe_divide, unit_range
from sknlpsim.sentiment._judge import load_lexicons
from sknlpsim.sentiment._question import read_question
from sknlpsim.summarization import Topic
from sknlpsim.summarization.features._measures import (
    centroid_similarity,
    query_similarity,
)
from sknlpsim.summarization.scorers._protocol import Scores
from sknlpsim.summarization.selection._answers import narrow
from sknlpsim.summarization.selection._opinions import prefer_substance
from sknlpsim.summarization.selection._rules import Budget, Rule, select
from sknlpsim.summarization.selection._summary import Form, candidates, write_summary
from sknlpsim.summarization.topics._analysis import Analysis

# A bias is how much the question counts, from 0 to 1, against what is central.
BIASES = [0.1, 0.3, 0.6, 0.9]
# A score is multiplied by the sentence's length to one of these powers.
LENGTH_POWERS = [0, -0.5, -1]
SELECTIONS = ["mmr", "coverage"]
# The bias, the power and the selection with the best mean in the part `peers`.
PEER_SETTINGS = {
    "lead": (None, -0.5, "coverage"),
    "lexrank": (None, -0.5, "coverage"),
    "biased-lexrank": (0.1, -0.5, "coverage"),
    "bm25": (0.3, -0.5, "coverage"),
    "sumbasic": (0.9, -0.5, "coverage"),
    "word-pairs": (0.3, -1, "coverage"),
}


def lead(analysis, bias):
    """The first sentences that hold a word of the question, and then the others."""
    has_word = analysis.content_counts @ analysis.in_query > 0
    return has_word + np.linspace(1, 0.5, len(analysis))


def lexrank(analysis, bias):
    """sumy's LexRank on matrices, with its IDF, its threshold and its early stop."""
    counts = analysis.content_counts
    idf = np.log(len(analysis) / (1 + counts.getnnz(axis=0)))
    vectors = normalize(counts @ sparse.diags(idf))
    steps = normalize((vectors @ vectors.T > 0.1).astype(float), "l1")
    ranks, change = np.full(len(analysis), 1 / len(analysis)), 1
    while change > 0.1:
        following = steps.T @ ranks
        following /= np.linalg.norm(following)
        ranks, change = following, np.linalg.norm(following - ranks)
    return ranks


def biased_lexrank(analysis, bias):
    """A walk by cosines that jumps, with chance `bias`, to the question's matches."""
    steps = normalize(analysis.vectors @ analysis.vectors.T, "l1")
    matches = okapi(analysis)
    ranks = jumps = as_shares(matches if matches.any() else np.ones(len(analysis)))
    for _ in range(30):
        ranks = bias * jumps + (1 - bias) * (steps.T @ ranks)
    return ranks


def bm25(analysis, bias):
    """BM25 for the question, mixed with the cosine with the mean sentence."""
    central = unit_range(centroid_similarity(analysis))
    return bias * unit_range(okapi(analysis)) + (1 - bias) * central


def sumbasic(analysis, bias):
    """The mean probability of a sentence's words, in all text and near the question."""
    counts = analysis.content_counts
    asked = as_shares(counts.T @ query_similarity(analysis))
    words = bias * asked + (1 - bias) * as_shares(row_sums(counts.T))
    return safe_divide(counts @ words, row_sums(counts))


def word_pairs(analysis, bias):
    """The summed probabilities of a sentence's word pairs, which ROUGE-2 counts."""
    first, last = analysis.term_stems
    has_content = analysis.is_content[first] | analysis.is_content[last]
    pairs = analysis.terms[:, analysis.is_pair & has_content]
    asked = as_shares(pairs.T @ query_similarity(analysis))
    return pairs @ (bias * asked + (1 - bias) * as_shares(row_sums(pairs.T)))


def okapi(analysis, k1=1.2, b=0.75):
    counts = analysis.content_counts[:, analysis.in_query].toarray()
    damping = k1 * (1 - b + b * analysis.lengths / analysis.lengths.mean())
    return counts / (counts + damping[:, None]) @ analysis.idf[analysis.in_query]


PEERS = {
    "lead": (lead, [None]),
    "lexrank": (lexrank, [None]),
    "biased-lexrank": (biased_lexrank, BIASES),
    "bm25": (bm25, BIASES),
    "sumbasic": (sumbasic, BIASES),
    "word-pairs": (word_pairs, BIASES),
}


def all_peers(topic, max_words):
    """Summarize a topic by each peer, under each bias, power and selection."""
    analysis = Analysis(Topic(topic["documents"], topic["query"]), "The topic")
    question = read_question(topic["query"], analysis.languages, load_lexicons(None))
    analysis, factors = narrow(analysis, question.subject)
    factors = prefer_substance(np.where(factors > 0, factors, -np.inf), analysis, None)
    usable = (factors > 0) & (analysis.lengths <= max_words)
    found = {}
    for name, (score, biases) in PEERS.items():
        for bias, power in product(biases, LENGTH_POWERS):
            scores = score(analysis, bias) * analysis.lengths ** float(power)
            scores = np.where(usable, scores * factors.clip(0), -np.inf)
            rows = candidates(analysis, scores)
            for selection in SELECTIONS:
                found[name, bias, power, selection] = summarize(
                    analysis, scores, rows, selection, max_words
                )
    return found


def summarize(analysis, scores, rows, selection, max_words):
    if not len(rows):
        return ""
    budget = Budget(analysis.lengths[rows], max_words, None)
    select(Rule(selection, 0.5, 0.3), analysis, Scores(scores), rows, budget)
    chosen = rows[budget.chosen].tolist()
    form = Form(max_words, None, trim=True, order="coherent")
    summary = write_summary(analysis, chosen, scores, form)
    return "\n".join(sentence.edited for sentence in summary)


def report_lexrank():
    """Compare `lexrank` with sumy's own code, on the same stems of small topics."""
    sumy, differences, correlations = LexRankSummarizer(), [], []
    for topic in corpora.read("summaries/amazon.jsonl.gz")[:20]:
        analysis = Analysis(Topic(topic["documents"]), "The topic")
        words = [
            np.repeat(row.indices, row.data.astype(int)).tolist()
            for row in analysis.content_counts
        ]
        steps = sumy._create_matrix(
            words, sumy.threshold, sumy._compute_tf(words), sumy._compute_idf(words)
        )
        theirs, ours = sumy.power_method(steps, sumy.epsilon), lexrank(analysis, None)
        differences.append(abs(theirs - ours).max())
        correlations.append(spearmanr(theirs.round(9), ours.round(9)).statistic)
    print_table(
        ["Topics", "Largest difference of a score", "Lowest rank correlation"],
        [[len(differences), f"{max(differences):.0e}", min(correlations)]],
    )
