import unicodedata

import pytest

from sknlpsim.text import content_stems, stem, stop_words, tokenize
from sknlpsim.text.names._skeleton import romanize, skeleton


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("It isn’t 2 o'clock_", ["it", "isn't", "2", "o", "clock"]),
        (unicodedata.normalize("NFD", "Café soft\u00adware"), ["café", "software"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("東京タワーは333m", ["東京", "京タ", "タワ", "ワー", "ーは", "333m"]),
        ("我，好", ["我", "好"]),
    ],
)
def test_tokenize(text, tokens):
    assert tokenize(text) == tokens


def test_stems_and_stop_words_follow_the_language():
    assert content_stems("Die Häuser und Häfen", "de") == ["haus", "haf"]
    assert stem(["running"], "und") == ["running"]


def test_skeletons_agree_across_scripts():
    spellings = ["Philippa, Moscow!", "FILIPA 😀 Moskov", "Филиппа Москов"]
    assert {skeleton(romanize(text)) for text in spellings} == {"filipa moskov"}


def test_a_regional_tag_counts_as_its_language():
    assert content_stems("The harbours were flooded.", "en-GB") == ["harbour", "flood"]
    assert "não" in stop_words("pt-BR")
    assert stem(["casas"], "ES_mx") == ["cas"]
