"""Themes of reviews, beside NMF and MiniLM; support, quotes and speed.

python -m benchmarks.themes [PART ...]
"""

import random
import time
from collections import Counter
from contextlib import contextmanager
from functools import cache, partial
from itertools import chain, product

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_mutual_info_score, f1_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

from benchmarks.corpora import read
from benchmarks.encoders import ENGLISH, MULTILINGUAL, encoder
from benchmarks.measure import print_table, run_parts
from sknlpsim import OpinionSummarizer, PolarityClassifier, ThemeExtractor, Topic
from sknlpsim._core.messages import unwarned
from sknlpsim.exceptions import LongTextWarning
from sknlpsim.summarization.clauses._words import theme_list
from sknlpsim.summarization.themes._pile import Pile, Reviews
from sknlpsim.text import as_documents, content_stems

SIDES = ["positive", "negative"]
OTHERS = ["de", "es", "zh"]
N_LABELS = [0, 10, 30, 100, 300]


@cache
def piles(*languages):
    both = read("reviews/themes_mabsa.jsonl.gz") + read(
        "reviews/themes_oposum.jsonl.gz"
    )
    return [pile for pile in both if pile["lang"] in languages]


@cache
def unforeseen():
    """Two piles from domains for which no list was written."""
    return [
        pile | {"texts": pile["texts"][:1500], "labels": pile["labels"][:1500]}
        for pile in read("reviews/themes_unforeseen.jsonl.gz")
    ]


def reviews(pile):
    return [{"text": text, "lang": pile["lang"]} for text in pile["texts"]]


@contextmanager
def without_lists():
    """As in a domain that the lists do not foresee."""
    lists = [part for lang in ["en", *OTHERS] for part in theme_list(lang)[:2]]
    kept = [dict(themes) for themes in lists]
    try:
        for themes in lists:
            themes.clear()
        yield
    finally:
        for themes, saved in zip(lists, kept, strict=True):
            themes.update(saved)


def mentions_by_text(model, pile, labels=None):
    """Each text's mentions; a repeated text has those of its first copy."""
    found = {text: [] for text in pile["texts"]}
    firsts = {text: row for row, text in reversed([*enumerate(pile["texts"])])}
    for mention in model.fit(reviews(pile), labels=labels).mentions(reviews(pile)):
        text = pile["texts"][mention.document]
        if firsts[text] == mention.document:
            found[text].append((mention.theme, mention.side))
    return [found[text] for text in pile["texts"]]


def ami(pile, groups):
    """Adjusted mutual information on the texts that have exactly one theme."""
    themes = [{theme for theme, _ in labels} for labels in pile["labels"]]
    pairs = [
        (min(t), str(g)) for t, g in zip(themes, groups, strict=True) if len(t) == 1
    ]
    return adjusted_mutual_info_score(*zip(*pairs, strict=True))


def named_scores(pile, found):
    """Macro F and count error, from each text's pairs of title and side."""
    names = pile["themes"]
    true = [{(names[theme], side) for theme, side in own} for own in pile["labels"]]
    y, predicted = (
        [[any(title == name for title, _ in own) for name in names] for own in texts]
        for texts in (true, found)
    )
    wanted, counted = (
        Counter(pair for own in texts for pair in set(own) if pair[1] in SIDES)
        for texts in (true, found)
    )
    wrong = (wanted - counted).total() + (counted - wanted).total()
    error = wrong / wanted.total() if wanted else np.nan
    return f1_score(y, predicted, average="macro", zero_division=0), error


def ours(pile, **parameters):
    discovered = mentions_by_text(ThemeExtractor(**parameters), pile)
    counts = (Counter(theme for theme, _ in own).most_common(1) for own in discovered)
    named = mentions_by_text(ThemeExtractor(themes=pile["themes"], **parameters), pile)
    return ami(pile, [top and top[0][0] for top in counts]), *named_scores(pile, named)


def ours_without_lists(pile, **parameters):
    with without_lists():
        return ours(pile, **parameters)


def nmf(pile):
    rows = TfidfVectorizer(
        analyzer=lambda text: content_stems(text, pile["lang"]), min_df=2
    ).fit_transform(pile["texts"])
    model = NMF(len(pile["themes"]) + 1, init="nndsvd", max_iter=1000, random_state=0)
    return ami(pile, model.fit_transform(rows).argmax(axis=1)), np.nan, np.nan


@unwarned(LongTextWarning)
def minilm(pile):
    """KMeans; and the cosine to each name, with the settings best for this pile."""
    vectors = make_pipeline(
        encoder(ENGLISH if pile["lang"] == "en" else MULTILINGUAL), Normalizer()
    ).fit(pile["texts"])
    names = vectors.transform(pile["themes"])
    groups = KMeans(len(names) + 1, n_init=10, random_state=0).fit_predict(
        vectors.transform(pile["texts"])
    )

    def scores(pieces, cosines, bar, is_nearest_only):
        is_near = (cosines > bar) & (
            not is_nearest_only or cosines == cosines.max(axis=1, keepdims=True)
        )
        found = [[] for _ in pile["texts"]]
        for (row, _, side), own in zip(pieces, is_near, strict=True):
            found[row] += [(pile["themes"][t], side) for t in np.flatnonzero(own)]
        return named_scores(pile, found)

    tried = []
    for pieces in whole_texts(pile), our_clauses(pile):
        cosines = vectors.transform([text for _, text, _ in pieces]) @ names.T
        settings = product(np.arange(0.1, 0.5, 0.05), (False, True))
        tried += [scores(pieces, cosines, *setting) for setting in settings]
    return ami(pile, groups), *max(tried)


def whole_texts(pile):
    """Each text with its row and its side."""
    sides = PolarityClassifier().predict(reviews(pile))
    return [*zip(range(len(sides)), pile["texts"], sides, strict=True)]


def our_clauses(pile):
    """Each clause as ThemeExtractor cuts and judges it, with the row of its text."""
    read = Reviews(as_documents(reviews(pile)), PolarityClassifier(), pile["lang"])
    cut = Pile(read, read.languages)
    cut.judge()
    return [*zip(cut.documents, cut.texts, cut.sides.labels, strict=True)]


def print_quality(systems):
    def row(name, system):
        means = (
            np.ma.masked_invalid([*map(system, part)]).mean(axis=0).filled(np.nan)
            for part in (piles("en"), piles(*OTHERS))
        )
        return name, *(
            "" if np.isnan(x) else float(x) for x in np.concatenate([*means])
        )

    scores = ["AMI", "macro F", "count error"]
    header = [f"{part} {score}" for part in ("English", "Others") for score in scores]
    print_table(["", *header], (row(*system) for system in systems.items()))


def quality():
    """Discovery and given names; the others are German, Spanish and Chinese."""
    print_quality(
        {
            "ThemeExtractor": ours,
            "The same without its lists": ours_without_lists,
            "TF-IDF and NMF": nmf,
        }
    )


def neural():
    """As `quality`, with the default SentenceEncoder; and MiniLM's usual recipes."""
    print_quality(
        {
            "With the encoder": partial(ours, encoder=encoder()),
            "The same without its lists": partial(
                ours_without_lists, encoder=encoder()
            ),
            "MiniLM": minilm,
        }
    )


def discovery():
    """AMI and titles on the piles that no list foresaw."""

    def row(pile, name, model):
        found = mentions_by_text(model, pile)
        tops = (Counter(theme for theme, _ in own).most_common(1) for own in found)
        score = ami(pile, [top and top[0][0] for top in tops])
        return pile["id"], name, score, ", ".join(model.themes_)

    rows = (
        row(pile, name, ThemeExtractor(encoder=used))
        for name, used in {"no": None, "yes": encoder()}.items()
        for pile in unforeseen()
    )
    print_table(["Pile", "Encoder", "AMI", "Titles"], rows)


def truth(pile):
    themes = range(len(pile["themes"]))
    return np.array([np.isin(themes, [t for t, _ in own]) for own in pile["labels"]])


def taught(pile, n_labels, **parameters):
    names = np.array(pile["themes"])
    labels = [names[own].tolist() for own in truth(pile)[:n_labels]]
    labels += [None] * (len(pile["texts"]) - n_labels)
    model = ThemeExtractor(themes=pile["themes"], **parameters)
    found = mentions_by_text(model, pile, labels)
    return np.array([np.isin(names, [title for title, _ in own]) for own in found])


def regression(pile, n_labels, vectorizer):
    """One for each theme, with the threshold that is best on the tested texts."""
    with unwarned(LongTextWarning):
        X, y = vectorizer(pile).fit_transform(pile["texts"]), truth(pile)
    chances = np.zeros(y.shape)
    for theme, own in enumerate(y[:n_labels].T):
        if len({*own}) == 2:
            model = LogisticRegression(C=10, class_weight="balanced", max_iter=1000)
            chances[:, theme] = model.fit(X[:n_labels], own).predict_proba(X)[:, 1]
    tried = (chances > bar for bar in np.arange(0.05, 0.9, 0.05))
    return max(tried, key=partial(held_out_f, pile))


def held_out_f(pile, found):
    rest = slice(N_LABELS[-1], None)
    return f1_score(truth(pile)[rest], found[rest], average="macro", zero_division=0)


def print_curves(systems, tested):
    rows = (
        [pile["id"], name, *(held_out_f(pile, system(pile, n)) for n in N_LABELS)]
        for pile in tested
        for name, system in systems.items()
    )
    print_table(["Pile", "Labelled texts", *map(str, N_LABELS)], rows)


def labels():
    """Macro F on the texts after the first 300, when the first few have labels."""

    def ngrams(pile):
        sizes = (1, 2) if pile["lang"] == "zh" else (3, 5)
        return TfidfVectorizer(analyzer="char_wb", ngram_range=sizes, sublinear_tf=True)

    peer = partial(regression, vectorizer=ngrams)
    print_curves({"ThemeExtractor": taught, "N-grams": peer}, unforeseen())
    print_curves({"ThemeExtractor": taught}, piles("en", *OTHERS))


def neural_labels():
    """As `labels`, with the encoder, and logistic regression on its vectors."""
    peer = partial(
        regression, vectorizer=lambda _: make_pipeline(encoder(), Normalizer())
    )
    systems = {"With the encoder": partial(taught, encoder=encoder()), "MiniLM": peer}
    print_curves(systems, unforeseen())


def complaints_of(pile, row):
    return {theme for theme, side in pile["labels"][row] if side == "negative"}


def support():
    """Supporters of true complaints that complain about one of the same themes."""

    def row(pile):
        right = []
        starts = range(0, len(pile["texts"]), 200)
        topics = [Topic(pile["texts"][at : at + 200], lang="en") for at in starts]
        summarizer = OpinionSummarizer(polarity="negative", max_words=80).fit(topics)
        for at, info in zip(starts, summarizer.get_summary_info(topics), strict=True):
            for chosen, others in zip(info["sentences"], info["support"], strict=True):
                own = complaints_of(pile, at + chosen.document)
                documents = {other.document for other in others} - {chosen.document}
                right += [
                    bool(own & complaints_of(pile, at + d)) for d in documents if own
                ]
        return pile["id"], len(right), sum(right), np.mean(right)

    rows = [row(pile) for pile in piles("en") if "-" in pile["id"]]
    rows.append(["Mean", "", "", np.mean([share for *_, share in rows])])
    print_table(["Pile", "Supporters", "Right", "Share"], rows)


def quotes():
    """The share of the quotes for given names that have the right theme and side."""

    def shares(part):
        right = {side: [] for side in SIDES}
        for pile in [pile for pile in part if "-" in pile["id"]]:
            model = ThemeExtractor(themes=pile["themes"]).fit(reviews(pile))
            info = model.get_theme_info(reviews(pile))
            for quote in chain(*info["praise_quotes"], *info["complaint_quotes"]):
                label = [pile["themes"].index(quote.theme), quote.side]
                right[quote.side].append(label in pile["labels"][quote.document])
        return [np.mean(right[side]) for side in SIDES]

    rows = [["English", *shares(piles("en"))], ["Others", *shares(piles(*OTHERS))]]
    print_table(["", "Praise", "Complaints"], rows)


def speed():
    """CPU time on distinct reviews made from real ones: the best of three runs."""
    texts = [r["text"] for r in read("raw/rated_reviews.jsonl.gz") if r["text"].strip()]
    generator = random.Random(0)

    def distinct(text):
        """Swap a word of each sentence, so that nothing is a copy or is remembered."""
        words, others = text.split(), generator.choice(texts).split()
        for at in range(0, len(words), 5):
            words[at] = generator.choice([words[at], generator.choice(others)])
        return " ".join(words)

    def seconds(work, X):
        times = []
        for _ in range(3):
            start = time.process_time()
            work(X)
            times.append(time.process_time() - start)
        return min(times)

    X = [distinct(text) for text in generator.choices(texts, k=20_000)]
    peer = seconds(TfidfVectorizer().fit_transform, X)
    works = {
        "fit_transform": ThemeExtractor().fit_transform,
        "fit and get_theme_info": lambda X: ThemeExtractor().fit(X).get_theme_info(X),
    }

    def row(name, work):
        whole, tenth = seconds(work, X), seconds(work, X[:2000])
        return name, whole, whole / peer, whole / tenth

    header = ["20,000 reviews", "Seconds", "x TfidfVectorizer", "x 2,000 reviews"]
    print_table(header, (row(*work) for work in works.items()), 1)


if __name__ == "__main__":
    parts = [quality, neural, discovery, labels, neural_labels, support, quotes, speed]
    run_parts(__doc__, parts)
