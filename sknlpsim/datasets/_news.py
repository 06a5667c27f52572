"""A small sample of news, and a generator of large corpora."""

import json
from importlib.resources import files
from itertools import product
from typing import Any

import numpy as np
from sklearn.utils import Bunch, check_random_state

from sknlpsim._core.arrays import Array, IntArray
from sknlpsim._core.checks import check_count

_LANGUAGES = ("en", "es", "de", "fr", "ru")
_SYLLABLES = np.array(
    [
        "".join(s)
        for s in product("bdfgklmnprstvz", "aeiou", ["", "", "l", "n", "r", "s"])
    ]
)
_CYRILLIC = str.maketrans("abdefgiklmnoprstuvz", "абдефгиклмнопрстувз")
# How each language inflects a name or adapts a borrowed word.
_ENDINGS = {"en": "", "es": "o", "de": "s", "fr": "e", "ru": "a"}
_WORDS_PER_LANGUAGE, _SUBJECT_WORDS = 20_000, 5_000
_NAMES_PER_STORY, _SUBJECTS_PER_STORY = 6, 12
_WORDS_PER_SENTENCE = 16


def load_news() -> Bunch:
    """Load 40 short, fictional, model-written news items.

    They are in English, Spanish, German, French and Russian: six stories of six items,
    and four items that stand alone.

    Returns
    -------
    news : Bunch
        ``data``, mappings with ``id``, ``text`` and ``lang``; ``target``, an array of
        story numbers; and ``target_names``.

    Examples
    --------
    >>> from sknlpsim.datasets import load_news
    >>> news = load_news()
    >>> len(news.data), news.target_names[news.target[0]]
    (40, 'ferry')
    """
    lines = files(__package__).joinpath("data/news.jsonl").read_text("utf-8")
    documents = [json.loads(line) for line in lines.splitlines()]
    stories = [document.pop("story") for document in documents]
    names = list(dict.fromkeys(stories))
    target = np.array([names.index(story) for story in stories])
    return Bunch(data=documents, target=target, target_names=names)


def make_news(
    n_documents: int = 1000,
    *,
    n_stories: int | None = None,
    n_words: int = 250,
    random_state: Any = None,
) -> Bunch:
    """Generate articles of made-up words in five languages, for tests of scale.

    Each story has its own names, subject words and numbers. Its articles also mention
    names drawn from the whole corpus by Zipf's law. Each language spells names its own
    way, and Russian in Cyrillic.

    Parameters
    ----------
    n_documents : int, default=1000
        The number of articles.
    n_stories : int, default=None
        The number of stories; None is one for every eight articles.
    n_words : int, default=250
        The length of an article.
    random_state : int, RandomState or None, default=None
        The seed.

    Returns
    -------
    news : Bunch
        ``data``, mappings with ``text`` and ``lang``, and ``target``, an array of story
        numbers.

    Examples
    --------
    >>> from sknlpsim.datasets import make_news
    >>> news = make_news(16, random_state=0)
    >>> len(news.data), sorted(set(news.target.tolist()))
    (16, [0, 1])
    """
    check_count(n_documents, "n_documents")
    check_count(n_stories, "n_stories", optional=True)
    check_count(n_words, "n_words")
    rng = check_random_state(random_state)
    n_stories = n_stories or max(1, n_documents // 8)
    target = rng.permutation(np.arange(n_documents) % n_stories)
    n_names = _NAMES_PER_STORY * n_stories + 1000
    names, subjects = _words(rng, n_names, 3), _words(rng, _SUBJECT_WORDS, 3)
    story_names = rng.randint(n_names, size=(n_stories, _NAMES_PER_STORY))
    story_subjects = rng.randint(_SUBJECT_WORDS, size=(n_stories, _SUBJECTS_PER_STORY))
    story_numbers = rng.randint(2000, size=(n_stories, 3)).astype(str)
    spelled = {
        lang: (
            _spell(_words(rng, _WORDS_PER_LANGUAGE, 2), lang, rng),
            _spell(subjects, lang, rng),
            np.array([name.title() for name in _spell(names, lang, rng)], object),
        )
        for lang in _LANGUAGES
    }
    documents = []
    for story in target:
        lang = _LANGUAGES[rng.randint(len(_LANGUAGES))]
        ordinary, local_subjects, local_names = spelled[lang]
        words = ordinary[_zipf(rng, _WORDS_PER_LANGUAGE, n_words)]
        for share, choices in [
            (0.05, local_subjects[story_subjects[story]]),
            (0.04, local_names[story_names[story]]),
            (0.04, local_names[_zipf(rng, n_names, n_words)]),
            (0.01, story_numbers[story]),
        ]:
            places = rng.random_sample(n_words) < share
            words[places] = choices[rng.randint(len(choices), size=places.sum())]
        words[_WORDS_PER_SENTENCE - 1 :: _WORDS_PER_SENTENCE] += "."
        documents.append({"text": " ".join(words), "lang": lang})
    return Bunch(data=documents, target=target)


def _words(rng: np.random.RandomState, count: int, n_syllables: int) -> list[str]:
    return list(map("".join, rng.choice(_SYLLABLES, (count, n_syllables)).tolist()))


def _spell(words: list[str], lang: str, rng: np.random.RandomState) -> Array:
    endings = np.where(rng.random_sample(len(words)) < 0.5, _ENDINGS[lang], "")
    spelled = [word + ending for word, ending in zip(words, endings, strict=True)]
    if lang == "ru":
        spelled = [word.translate(_CYRILLIC) for word in spelled]
    return np.array(spelled, object)


def _zipf(rng: np.random.RandomState, n_ranks: int, count: int) -> IntArray:
    """Draw ranks with a probability that falls as 1 / rank."""
    return (n_ranks ** rng.random_sample(count)).astype(int) - 1
