"""The jobs for which the project has set itself a speed."""

import signal
import subprocess
import sys
import time
from collections import Counter
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from babel import Locale
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks import passages
from benchmarks.measure import print_table
from benchmarks.news_sets import three_feeds
from benchmarks.opinions import Vader
from benchmarks.scale import news
from benchmarks.scale.checks import real_articles
from benchmarks.speed import inputs
from benchmarks.speed.timing import COMMAND, python, race, shell, slices
from sknlpsim import PolarityClassifier, StoryClusterer, ThemeExtractor


def targets():
    """CPU time over the peer's, the median of several rounds; then two mishaps."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        jobs = [start(), themes(folder), polarity(), markdown(), feeds(), stories()]
        rows = (
            (job, peer, f"{1000 * seconds:,.1f}", ratio, target)
            for rows in jobs
            for job, peer, target, (seconds, ratio) in rows
        )
        print_table(["Job", "Against", "ms", "Ratio", "Target"], rows, 2)
        mishaps = (mishap(folder) for mishap in (interrupted, without_room))
        print_table(["Mishap", "Result", "Target"], mishaps)


def start():
    peer = python("import sklearn.base")
    for arguments, status in ("--help", 0), ("cluster --help", 0), ("split --no", 2):
        ours = shell(*arguments.split(), status=status)
        yield f"`sknlpsim {arguments}`", "`import sklearn.base`", 0.25, race(ours, peer)


def themes(folder):
    reviews = inputs.reviews()
    ours, peer = (m.fit(reviews[:2000]) for m in (ThemeExtractor(), TfidfVectorizer()))
    result = race(ours.transform, peer.transform, slices(1, reviews[2000:]))
    yield "Themes of one review, after a fit", "TF-IDF of one", 5, result

    records = ({"text": text, "shop": n % 200} for n, text in enumerate(reviews[:2000]))
    command = "themes", inputs.jsonl(folder / "reviews.jsonl", records)
    result = race(
        shell(*command, "--group-by", "shop"), shell(*command), max_seconds=20
    )
    yield "`themes --group-by`, 200 groups of ten", "No groups", 2, result

    counts = Counter(word for text in reviews for word in text.lower().split())
    words = [w for w, _ in counts.most_common() if w.isalpha() and len(w) > 5][:400]
    listed, mapped = (
        ThemeExtractor(themes=own).fit_transform
        for own in (words, {word: [word] for word in words})
    )
    result = race(listed, mapped, slices(100, reviews), max_seconds=20)
    yield "A list of 400 themes, on 100 reviews", "A mapping of them", "About 1", result


def polarity():
    texts = inputs.opinions()[0]
    documents, model = inputs.in_english(texts), PolarityClassifier()
    model.predict(documents[:10])
    runners = lambda *_: model.predict(documents), lambda *_: Vader().predict(texts)
    yield "Polarity, language given, on new words", "VADER", 0.5, race(*runners)
    again = race(*runners, [(number,) for number in range(5)])
    yield "Polarity, language given, on words it has met", "VADER", 0.5, again


def markdown():
    jobs = [*product(inputs.texts_of("raw/markdown"), passages.SIZES)]
    ours, peer = (
        lambda split=split: [split(*job) for job in jobs]
        for split in (passages.ours, passages.langchain)
    )
    ours(), peer()
    against = "LangChain's recursive splitter"
    yield "Passages of Markdown, by words", against, 5, race(ours, peer)


def feeds():
    articles = inputs.shuffled(news.articles(10_050))
    model = StoryClusterer().fit(articles[:10_000])
    rounds = [([article],) for article in articles[10_000:]]
    result = race(model.partial_fit, model.predict, rounds, max_seconds=20)
    yield "`partial_fit` of one article after 10,000", "`predict` of it", 10, result

    days, model = inputs.days(24, 300), StoryClusterer(window=14)
    for day in days[:17]:
        model.partial_fit(day)
    rounds = [(day,) for day in days[17:]]
    result = race(model.partial_fit, StoryClusterer().fit, rounds, max_seconds=20)
    yield "A day of 300 articles, `window=14`", "A `fit` on that day", 3, result


def stories():
    articles, fit = real_articles(), StoryClusterer().fit
    fit(articles[::10])
    result = race(fit, news.tfidf, [(articles,)] * 5, max_seconds=30)
    yield "`StoryClusterer.fit`, real articles", "`TfidfVectorizer`", 2.5, result

    articles = three_feeds()["allsides"].documents
    tags = ["en", *(tag for tag in Locale("en").languages if len(tag) == 2)]
    many, one = (
        [article | {"lang": tags[row % n]} for row, article in enumerate(articles)]
        for n in (100, 1)
    )
    result = race(lambda: fit(many), lambda: fit(one), max_seconds=20)
    yield "100 language tags on 740 articles", "One tag", "About 1", result


def interrupted(folder):
    """Press Ctrl-C ever later, for as long as the command lasts."""
    # A shell's background job would ignore it.
    heeding = "import signal as s; s.signal(s.SIGINT, s.default_int_handler)"
    command = [sys.executable, "-c", f"{heeding}; {COMMAND}", "segment"]
    command += ["--n-segments", "5000", inputs.recording(folder / "long.json", 10)]
    waits, quiet = [], {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    for seconds in 1, 2, 3, 5, 8:
        with subprocess.Popen(command, **quiet) as process:
            time.sleep(seconds)
            if process.poll() is not None:
                assert process.returncode == 0
                break
            process.send_signal(signal.SIGINT)
            pressed = time.perf_counter()
        waits.append(time.perf_counter() - pressed)
    mishap = "Ctrl-C in `segment --n-segments 5000` on ten hours"
    return mishap, f"It stops within {max(waits):.1f} s", "Within a second"


def without_room(folder):
    (path := folder / "article.txt").write_text("El puerto de Vigo sigue cerrado hoy.")
    limit = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (2**20, 2**20))"
    command = [sys.executable, "-c", f"{limit}; {COMMAND}", "cluster", path]
    done = subprocess.run(command, capture_output=True, text=True)
    result = done.stderr.strip() if done.returncode else "It needs none"
    target = "It needs none, or names the folder and `--lang`"
    return "No room for a temporary file, to detect a language", result, target
