"""sumy's LexRank, which is timed beside our summaries, and a greedy oracle."""

from collections import Counter

import Stemmer
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words

from sknlpsim.metrics._rouge import count_units, overlap, perl_tokens
from sknlpsim.text import sentence_spans, tokenize

ORACLE_CANDIDATES = 60


class WordTokenizer:
    """Stands in for sumy's tokenizer, which needs data downloaded by nltk."""

    to_words = staticmethod(tokenize)


def sentences_of(documents):
    return [
        text[start:end]
        for text in documents
        for start, end in sentence_spans(text, "en", split_lines=True)
    ]


def lexrank_order(documents):
    """All distinct sentences, as sumy ranks them with stemming and its stop words."""
    summarizer = LexRankSummarizer(Stemmer.Stemmer("english").stemWord)
    summarizer.stop_words = get_stop_words("english")
    sentences = [Sentence(text, WordTokenizer) for text in sentences_of(documents)]
    ranked = []

    def keep_ranking(best_first):
        ranked.extend(str(rated.sentence) for rated in best_first)
        return []

    summarizer(ObjectDocumentModel([Paragraph(sentences)]), keep_ranking)
    return list(dict.fromkeys(ranked))


def oracle(documents, references, max_words):
    """Add the sentence that most raises ROUGE-2, among the best single ones."""
    wanted = [bigrams(reference) for reference in references]

    def rouge_2(found):
        return sum(overlap([reference], found, "f") for reference in wanted)

    pool = {text: bigrams(text) for text in sentences_of(documents)}
    pool = {text: pool[text] for text in pool if count_words(text) <= max_words}
    best = sorted(pool, key=lambda text: -rouge_2(pool[text]))[:ORACLE_CANDIDATES]
    chosen, found = [], Counter()
    while best := [text for text in best if count_words(text) <= max_words]:
        text = max(best, key=lambda text: rouge_2(found + pool[text]))
        if rouge_2(found + pool[text]) <= rouge_2(found):
            break
        best.remove(text)
        chosen.append(text)
        found += pool[text]
        max_words -= count_words(text)
    return "\n".join(chosen)


def bigrams(text):
    return count_units(perl_tokens(text, stemmed=True), "2")


def count_words(text):
    """The protocol's count, which leaves out loose punctuation."""
    return sum(any(map(str.isalnum, token)) for token in text.split())
