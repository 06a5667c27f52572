import pytest
import wordfreq

from sknlpsim.text._frequencies import word_frequency


@pytest.mark.parametrize(
    ("word", "lang", "key", "code"),
    [
        ("Straße", "de", "strasse", "de"),
        ("颱風", "zh", "台风", "zh"),
        ("Kuća", "hr", "kuća", "sh"),
        ("кућа", "sr", "kuća", "sh"),
        ("IŞIK", "tr", "ışık", "tr"),
        ("λόγος", "el", "λόγοσ", "el"),
        ("don’t", "en", "don't", "en"),
        ("Hus", "no", "hus", "nb"),
    ],
)
def test_a_word_is_found_under_its_folded_key(word, lang, key, code):
    assert word_frequency(word, lang) == wordfreq.get_frequency_dict(code, "small")[key]
