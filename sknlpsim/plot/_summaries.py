"""The scores of a topic's sentences, and which of them a summary took."""

from typing import Any

import numpy as np

from sknlpsim.plot._axes import Axes, axes_or_new
from sknlpsim.summarization.topics._topic import as_topics

# Beyond these, labels would run into each other.
_MAX_NAMED_SENTENCES = 8
_MAX_SHADED_DOCUMENTS = 40
_LABEL_CHARACTERS = 70


def plot_sentence_scores(
    summarizer: Any, topic: Any, *, ax: Axes | None = None
) -> Axes:
    """Draw each sentence's score, and mark the sentences of the summary.

    Every other document is shaded. A high score without a mark was passed over because
    it repeats a chosen sentence, does not fit, or has the wrong polarity.

    Parameters
    ----------
    summarizer : OpinionSummarizer
        A fitted summarizer.
    topic : Topic or mapping
        The topic to summarize.
    ax : matplotlib Axes, default=None
        Where to draw, and what is returned. None makes a new figure.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from sknlpsim.datasets import load_opinions
    >>> from sknlpsim.plot import plot_sentence_scores
    >>> from sknlpsim import OpinionSummarizer
    >>> topics = load_opinions().topics
    >>> summarizer = OpinionSummarizer(max_words=25).fit(topics)
    >>> ax = plot_sentence_scores(summarizer, topics[0], ax=Figure().subplots())
    """
    [sentences] = summarizer.score_sentences([topic])
    [summary] = summarizer.transform([topic])
    rows = {(s.document, s.start): row for row, s in enumerate(sentences)}
    scores = np.ma.masked_invalid([sentence.score for sentence in sentences])

    ax = axes_or_new(ax)
    _shade_documents(ax, [sentence.document for sentence in sentences])
    ax.vlines(np.arange(len(scores)), 0, scores, color="0.65")
    for number, sentence in enumerate(summary, start=1):
        row = rows[sentence.document, sentence.start]
        ax.vlines(row, 0, sentence.score, color="C1", linewidth=2.5)
        if len(summary) > _MAX_NAMED_SENTENCES:
            ax.plot(row, sentence.score, "o", color="C1")
            continue
        label = f"{number}. {_label(sentence.edited)}"
        ax.plot(row, sentence.score, "o", color="C1", markersize=13, label=label)
        ax.text(row, sentence.score, str(number), ha="center", va="center_baseline")
    if 0 < len(summary) <= _MAX_NAMED_SENTENCES:
        ax.legend(
            loc="upper left",
            bbox_to_anchor=(0, -0.15),
            frameon=False,
            handlelength=0,
            markerscale=0,
        )
    ax.set(xlabel="Sentence, in the order of the documents", ylabel="Score")
    ax.set_title(_label(as_topics([topic])[0].query))
    ax.locator_params(axis="x", integer=True)
    ax.margins(x=0, y=0.08)
    return ax


def _shade_documents(ax: Axes, documents: list[int]) -> None:
    _, starts, sizes = np.unique(documents, return_index=True, return_counts=True)
    if len(starts) <= _MAX_SHADED_DOCUMENTS:
        for number, (start, size) in enumerate(zip(starts, sizes, strict=True)):
            shade = "0.94" if number % 2 else "none"
            ax.axvspan(start - 0.5, start + size - 0.5, facecolor=shade, zorder=0)


def _label(text: str) -> str:
    if len(text) > _LABEL_CHARACTERS:
        text = text[: _LABEL_CHARACTERS - 1] + "…"
    return text.replace("$", r"\$")  # matplotlib reads "$5 or $6" as a formula.
