"""Summaries of manuals and of answers about code. All texts are model-written."""

from types import SimpleNamespace

import numpy as np
import pytest
from markdown_it import MarkdownIt

from sknlpsim import OpinionSummarizer, Topic
from sknlpsim.summarization.selection._opinions import _around
from sknlpsim.text import Document


def summary(texts, query="", **parameters):
    topics = [Topic(texts, query, lang="en")]
    return OpinionSummarizer(**parameters).fit(topics).predict(topics)[0]


@pytest.mark.parametrize("write", [str, MarkdownIt().render])
@pytest.mark.parametrize(
    ("lead", "code"),
    [
        ("To undo the last commit, run:", "git reset --soft HEAD~1"),
        ("Stage it all:", "git add ."),
        ("Use the following loop.", "for a in b:\n    if a:\n\n        go(a)\nend()"),
        ("The page needs this:", "<div>&amp;</div>"),
        ("Then type", "ls -l"),
        ("Count the rows.", "select count(*) from t ;"),
    ],
)
def test_code_comes_with_its_lead_in(lead, code, write):
    assert summary([write(f"{lead}\n\n```\n{code}\n```\n")]) == f"{lead}\n{code}"


@pytest.mark.parametrize("format", ["text", "markdown"])
@pytest.mark.parametrize(
    "text",
    [
        "npm install adds it.",
        "kubectl apply starts the pod.",
        "git stash hides the changes.",
        "Wrap it in a `<div>` tag.",
        "List the crate in the\n`Cargo.toml` file.",
        "Run `git add .` to stage it.",
        "Escape it as `&amp;` in links.",
        "Call `a. B()` on the list.",
    ],
)
def test_code_in_a_sentence_is_as_written(text, format):
    assert summary([Document(text, format=format)]) == text.replace("\n", " ")


def test_links_comments_and_struck_words_leave_no_scraps():
    text = "# Plans\n\nIt allows ~~100~~ 500 [requests][r]<!-- x -->.\n\n[r]: a.md"
    assert summary([text]) == "It allows 500 requests."


@pytest.mark.parametrize(
    ("query", "answers"),
    [
        (
            "What is the difference between == and is?",
            [
                "== compares the values of two objects.",
                "The is operator tests identity.",
            ],
        ),
        (
            "What are the differences between a list and a tuple?",
            ["A list can grow.", "A tuple is fixed."],
        ),
        (
            "Espresso vs filter: any difference?",
            ["Espresso uses pressure.", "Filter coffee drips."],
        ),
        *[
            (query, ["Butter browns and adds flavour.", "Oil stands more heat."])
            for query in [
                "Should I use butter or oil?",
                "Which is better, butter or oil?",
                "Is butter better than oil?",
                "When should I use butter instead of oil?",
                "What distinguishes butter from oil?",
                "How is butter different than oil?",
            ]
        ],
        (
            "How does a lease differ from a loan?",
            ["A lease ends in a return.", "A loan ends in ownership."],
        ),
    ],
)
def test_a_comparing_question_gets_the_answers(query, answers):
    texts = [*answers, "Try both and you will notice the difference."]
    assert {*answers} <= {*summary(texts, query).splitlines()}


@pytest.mark.parametrize(
    "leader", [" ........ ", " . . . . . . ", "……", " ______ ", " ····· p. ", ".....2-"]
)
def test_a_table_of_contents_is_no_sentence(leader):
    text = f"Choosing hens{leader}3\nFeeding hens{leader}9\n\nCalm hens suit a garden."
    assert summary([text]) == "Calm hens suit a garden."


@pytest.mark.parametrize(
    "contents",
    [
        "Contents\nChoosing hens      3\nFeeding hens      12",
        "Why hens? ...... 3\nChoosing hens for a small\ngarden ...... 5",
    ],
)
def test_contents_may_be_aligned_by_spaces_or_wrap(contents):
    assert summary([f"{contents}\n\nCalm hens suit us."]) == "Calm hens suit us."


def test_a_verdict_on_neither_thing_does_not_crowd_out_the_answers():
    answers = ["The Kindle has a larger shop.", "The Kobo reads library books."]
    texts = [*answers, "Use whichever is better for you.", "Each is better at times."]
    found = summary(texts, "Is a Kindle better than a Kobo?", max_words=12)
    assert {*found.splitlines()} == {*answers}


@pytest.mark.parametrize("code", ["{{#include a.rs:all}}", '--8<-- "a.py"', "{!a.py!}"])
def test_a_placeholder_for_a_file_is_no_code(code):
    text = f"# Loops\n\nA loop repeats its body.\n\n```\n{code}\n```\n"
    assert summary([text]) == "A loop repeats its body."


def test_a_rare_word_gets_the_capital_that_trimming_took():
    assert summary(["But mutability helps us."]) == "Mutability helps us."


def test_a_passage_ends_with_its_document():
    analysis = SimpleNamespace(documents=np.array([0] * 7 + [1] * 2))
    found = _around(np.array([1.0, 0, 0, 0, 0, 0, 0, 1, 0]), analysis)
    # The means are 1/6, five times 1/7, 0 and twice 1/2; the highest becomes 1.
    np.testing.assert_allclose(found, [1 / 3, *[2 / 7] * 5, 0, 1, 1])


MANUAL = """# Setup

To install the tool, run:

    pip install vault

## Plans

| Name | SSO |
|---|---|
| Pro | Yes |

## Encryption

Only your key opens a backup. Keep it in a password manager.

## Logs

They are deleted after thirty days.
"""


@pytest.mark.parametrize("write", [str, MarkdownIt().render])
@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("How do I install it?", ["pip"]),
        ("Who gets SSO?", ["Pro"]),
        ("What if I lose my key?", ["opens", "password"]),
        ("How long are logs stored?", ["thirty"]),
    ],
)
def test_only_the_sections_that_are_asked_about_answer(write, query, words):
    found = summary([write(MANUAL)], query)
    telling = ["pip", "Pro", "opens", "password", "thirty"]
    assert [word for word in telling if word in found] == words


def test_a_question_that_no_section_answers_is_warned_of():
    with pytest.warns(UserWarning, match="mentions 'export' or 'pdf'"):
        assert summary([MANUAL], "How do I export to PDF?") == summary([MANUAL])


def test_an_answer_without_sections_need_not_echo_the_question():
    answers = ["To undo a commit, run:\n\n```\ngit reset\n```", "Try `git revert` too."]
    assert "revert" in summary(answers, "How do I undo a commit?")
