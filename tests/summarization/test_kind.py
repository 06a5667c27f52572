"""What the texts are decides how a question is read. All texts are model-written."""

import pytest
from sklearn.pipeline import make_pipeline

from sknlpsim import CoverageScorer, OpinionSummarizer, PolarityClassifier, Topic
from sknlpsim.datasets import load_opinions

DISLIKE = "What do people dislike?"
OPENINGS = [
    "I love it! The sound is excellent. The battery is awful.",
    "I love it! The sound is great. The strap broke.",
]
COMPLAINTS = {"The battery is awful.", "The strap broke."}


def reviews(n_sentences):
    filler = [f"We took it along on trip number {n}." for n in range(n_sentences - 3)]
    return [" ".join([opening, *filler]) for opening in OPENINGS]


def report(summarizer, documents, query):
    [info] = summarizer.get_summary_info([Topic(documents, query)])
    return info["kind"], {sentence.text for sentence in info["sentences"]}


def untrained(**parameters):
    return OpinionSummarizer(**parameters).fit([Topic([])])


@pytest.fixture(scope="module")
def summarizers():
    sample = load_opinions()
    return {
        "untrained": untrained(),
        "trained": OpinionSummarizer().fit(sample.topics, sample.references),
        "piped": untrained(
            scorer=make_pipeline(CoverageScorer()),
            sentiment=make_pipeline(PolarityClassifier()),
        ),
    }


@pytest.mark.parametrize("name", ["untrained", "trained", "piped"])
@pytest.mark.parametrize("n_sentences", [3, 29, 30, 60, 150])
def test_reviews_of_any_length_keep_to_side_and_subject(summarizers, name, n_sentences):
    summarizer, texts = summarizers[name], reviews(n_sentences)
    assert report(summarizer, texts, DISLIKE) == ("reviews", COMPLAINTS)
    assert report(summarizer, texts, "How is the battery?") == (
        "reviews",
        {"The battery is awful."},
    )


def test_a_long_text_is_a_review_if_it_is_full_of_opinions():
    text = " ".join(f"Track {n} sounds great." for n in range(300))
    found = report(untrained(), [f"{text} The strap broke."], DISLIKE)
    assert found == ("reviews", {"The strap broke."})


@pytest.mark.parametrize(
    ("filler", "kind"),
    [
        ("On day {} I charged my battery and took it along.", "reviews"),
        ("In week {} I had breakfast in my room upstairs.", "reviews"),
        ("On day {} I walked on with my dog at dawn.", "documents"),
        ("Plant {} makes the battery and screen for them.", "documents"),
    ],
)
def test_a_long_dry_text_is_a_review_if_it_tells_of_ones_own_use(filler, kind):
    text = " ".join([OPENINGS[0], *map(filler.format, range(120))])
    assert report(untrained(), [text], DISLIKE)[0] == kind


def test_the_problems_of_a_meeting_are_a_subject_and_no_side():
    minutes = [f"Then we went through item {n} of the agenda." for n in range(60)]
    minutes += ["Ann listed three problems for May.", "The coffee was awful."]
    texts, query = ["\n".join(minutes)], "What were the problems?"
    kind, found = report(untrained(), texts, query)
    assert kind == "documents"
    assert minutes[-2] in found
    kind, found = report(untrained(kind="reviews"), texts, query)
    assert kind == "reviews"
    assert minutes[-1] in found
    assert not any("agenda" in sentence for sentence in found)


@pytest.mark.parametrize(
    ("text", "query", "answer"),
    [
        (
            "Ann reported two issues with the release. The installer needs admin "
            "rights. The export takes ten minutes. Bob will look at both by Friday, "
            "before the next meeting.",
            "What were the issues?",
            "The export takes ten minutes.",
        ),
        (
            "The auditors visited the depot in May. They wrote down two problems. The "
            "ledger ends in March. The keys hang beside the door. A second visit is "
            "planned for the autumn.",
            "What problems were there?",
            "The keys hang beside the door.",
        ),
        (
            "Der Stadtrat tagte am Montag im Rathaus. Die Ingenieure nannten zwei "
            "Probleme. Unter dem Depot liegt eine Gasleitung. Die Kurve am Markt misst "
            "nur zwölf Meter. Im März wird abgestimmt.",
            "Was waren die Probleme?",
            "Unter dem Depot liegt eine Gasleitung.",
        ),
    ],
)
def test_a_brief_report_that_lists_problems_is_no_review(text, query, answer):
    kind, found = report(untrained(), [text], query)
    assert kind == "documents"
    assert answer in found


@pytest.mark.parametrize(
    "opening", ["I had one problem with it.", "Great, but for one problem."]
)
def test_a_brief_review_that_names_a_problem_stays_one(opening):
    rest = "The strap broke. It came on Monday in a brown box, with a cable, a leaflet "
    text = f"{opening} {rest}and two spare pins."
    kind, found = report(untrained(), [text], "What are the problems?")
    assert kind == "reviews"
    assert "The strap broke." in found
    assert not any("Monday" in sentence for sentence in found)


def test_a_given_kind_overrules_the_evidence():
    kind, found = report(untrained(kind="documents"), OPENINGS, "How is the battery?")
    assert kind == "documents"
    assert "The strap broke." in found


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "kind"),
    [("amazon", "reviews"), ("squality", "documents"), ("qmsum", "documents")],
)
def test_real_texts_are_taken_for_what_they_are(corpus, name, kind):
    topics = corpus(f"summaries/{name}.jsonl.gz")[::10]
    assert {info["kind"] for info in untrained().get_summary_info(topics)} == {kind}
