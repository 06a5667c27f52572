import unicodedata

import pytest

from sknlpsim.text import (
    Document,
    content_stems,
    detect_language,
    stem,
    stop_words,
    tokenize,
)
from sknlpsim.text.names._skeleton import as_strings, romanized, skeleton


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
    assert set(as_strings(skeleton(romanized(spellings)))) == {"filipa moskov"}


def test_a_regional_tag_counts_as_its_language():
    assert content_stems("The harbours were flooded.", "en-GB") == ["harbour", "flood"]
    assert "não" in stop_words("pt-BR")
    assert stem(["casas"], "ES_mx") == ["cas"]


@pytest.mark.parametrize("hyphen", ["-\n", "-\r\n  ", "\u00ad\n"])
def test_a_word_broken_at_a_line_end_is_one_token(hyphen):
    assert tokenize(f"The har{hyphen}bour of Port-\nRoyal") == [
        "the",
        "harbour",
        "of",
        "port",
        "royal",
    ]


@pytest.mark.parametrize(
    ("upper", "lower"), [("İzmir", "izmir"), ("IŞIKLAR", "ışıklar")]
)
def test_turkish_capitals(upper, lower):
    assert content_stems(upper, "tr") == content_stems(lower, "tr")


@pytest.mark.parametrize(
    ("code", "lang"),
    [
        ("eng", "en"),
        ("deu", "de"),
        ("GER", "de"),
        ("zho", "zh"),
        ("cmn-Hans", "zh"),
        ("nob", "no"),
        ("fil", "tl"),
        ("tgl", "tl"),
        ("und", "und"),
    ],
)
def test_three_letter_codes_count_as_their_language(code, lang):
    assert Document("", lang=code).lang == lang
    assert stop_words(code) == stop_words(lang)


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("EL PUERTO SEGUIRÁ CERRADO HASTA EL LUNES POR LOS VIENTOS DE 90 km/h.", "es"),
        ("DER HAFEN BLEIBT WEGEN DES STURMS GESCHLOSSEN", "de"),
        ("ПОРТ БУДЕТ ЗАКРЫТ ДО ПОНЕДЕЛЬНИКА ИЗ-ЗА ВЕТРА", "ru"),
    ],
)
def test_the_language_of_capitals(text, lang):
    assert detect_language(text) == lang
