from matplotlib.figure import Figure

from sknlpsim.plot import plot_sentence_scores
from sknlpsim.summarization import OpinionSummarizer, PolyUScorer, Topic


def plot(topic, **parameters):
    summarizer = OpinionSummarizer(**parameters).fit([topic])
    ax = Figure().subplots()
    assert plot_sentence_scores(summarizer, topic, ax=ax) is ax
    ax.figure.draw_without_rendering()
    return ax


def test_chosen_sentence_is_marked_at_its_score_and_named():
    topic = Topic(["It is green. It is old.", "The fan costs $5^ or $6_."], "fan")
    ax = plot(topic, max_sentences=1)
    heights = [segment[1, 1] for segment in ax.collections[0].get_segments()]
    assert len(heights) == 3
    assert [line.get_xydata().tolist() for line in ax.lines] == [[[2, max(heights)]]]
    assert ax.get_legend().texts[0].get_text().startswith("1. The fan costs")


def test_long_summary_is_marked_without_a_legend():
    ax = plot(Topic([f"Part {number} broke." for number in range(50)]), max_words=30)
    assert len(ax.lines) == 10
    assert ax.get_legend() is None


def test_ruled_out_sentences_and_empty_topics_can_be_drawn():
    topic = Topic(["Avoid it. The fan is far too loud."])
    assert len(plot(topic, scorer=PolyUScorer()).lines) == 1
    assert not plot(Topic([])).lines
