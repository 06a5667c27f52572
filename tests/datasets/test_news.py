from collections import Counter

import numpy as np

from sknlpsim.datasets import load_news, make_news
from sknlpsim.text import detect_language


def test_sample_has_its_documented_stories_and_languages():
    news = load_news()
    assert np.bincount(news.target).tolist() == [6] * 6 + [1] * 4
    assert all(detect_language(item["text"]) == item["lang"] for item in news.data)


def test_generated_news_follows_its_seed():
    first, again, other = (make_news(5, random_state=seed).data for seed in (0, 0, 1))
    assert first == again != other


def test_generated_names_have_a_heavy_head_and_a_long_tail():
    news = make_news(400, random_state=0)
    words = " ".join(d["text"] for d in news.data if d["lang"] == "en").replace(".", "")
    counts = sorted(Counter(filter(str.istitle, words.split())).values())
    assert counts[-1] > 20 * np.median(counts)
