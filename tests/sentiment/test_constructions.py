"""Kinds of construction, in each language that has them; model-written."""

import numpy as np
import pytest

from sknlpsim import PolarityClassifier
from sknlpsim.sentiment._judge import load_lexicons
from sknlpsim.sentiment._language_file import bundled_sources, language
from sknlpsim.sentiment._phrases import Forms, split_words
from sknlpsim.sentiment._question import read_question

SIGNS = {"+": "positive", "-": "negative", "0": "neutral"}
KINDS = {
    "a quality that depends on its thing": {
        "en": [
            "-The speaker is not very loud.",
            "+The fan is not very loud.",
            "-The battery drains fast.",
            "-The coffee was not very hot.",
        ],
        "es": ["-El altavoz no es muy fuerte.", "-El precio es alto."],
        "fr": ["-Le haut-parleur n'est pas très fort.", "-Le prix est élevé."],
        "de": ["-Der Lautsprecher ist nicht sehr laut.", "-Der Preis ist hoch."],
        "pt": ["-O som não é muito alto.", "-O preço é alto."],
        "nl": ["-De speaker is niet erg hard.", "-De prijs is hoog."],
        "ru": ["-Динамик не очень громкий.", "-Цены высокие."],
        "tr": ["-Hoparlörün sesi çok yüksek değil.", "-Fiyatı yüksek."],
        "zh": ["-扬声器声音不是很大。", "-价格很高。"],
    },
    "a shortfall": {
        "en": ["-The battery only lasts two hours.", "+Delivery only took two days."],
        "es": ["-La batería solo dura dos horas."],
        "fr": ["-La batterie ne tient que deux heures."],
        "de": ["-Der Akku hält nur zwei Stunden."],
        "pt": ["-A bateria só dura duas horas."],
        "nl": ["-De accu gaat maar twee uur mee."],
        "ru": ["-Батареи хватает только на два часа."],
        "tr": ["-Şarjı sadece iki saat gidiyor."],
        "zh": ["-电池只能用两个小时。"],
    },
    "a wish": {
        "en": [
            "-Could have a better speaker.",
            "-Needs more padding.",
            "-A handle would be nice.",
            "0It could be worse.",
            "+Better than expected.",
        ],
        "es": ["-Podría tener un mejor altavoz.", "-Sería genial tener un asa."],
        "fr": ["-Le son pourrait être meilleur."],
        "de": ["-Der Klang könnte besser sein.", "-Ein Griff wäre schön."],
        "pt": ["-Poderia ter um som melhor."],
        "nl": ["-Het geluid kan beter.", "+Ik zou het zeker aanraden."],
        "ru": ["-Звук мог бы быть лучше."],
        "tr": ["-Ses daha iyi olabilirdi."],
        "zh": ["-音质可以更好。"],
    },
    "what nothing surpasses": {
        "en": [
            "+My knees have never felt better.",
            "-The service has never been worse.",
            "+I couldn't be happier.",
            "+You won't find a better pizza.",
            "-It never works.",
        ],
        "es": ["+Nunca he comido mejor.", "-El servicio nunca ha sido peor."],
        "fr": ["+Je n'ai jamais mieux dormi.", "-Le service n'a jamais été pire."],
        "de": ["+Ich habe noch nie besser geschlafen.", "-Es war nie schlechter."],
        "pt": ["+Nunca comi melhor.", "-O serviço nunca foi pior."],
        "nl": ["+Ik heb nog nooit beter geslapen.", "+Het kan niet beter."],
        "ru": ["+Никогда не спал лучше.", "-Сервис никогда не был хуже."],
        "tr": ["+Daha iyisi olamazdı."],
        "zh": ["+再好不过了。"],
    },
    "a denied failure": {
        "en": ["+It has never let me down.", "-It let us down."],
        "es": ["+Nunca me falló."],
        "fr": ["+Il ne m'a jamais laissé tomber."],
        "de": ["+Es hat mich nie im Stich gelassen."],
        "pt": ["+Nunca me deixou na mão."],
        "nl": ["+Hij heeft me nooit in de steek gelaten."],
        "ru": ["+Ни разу не подвел."],
        "tr": ["+Hiç yarı yolda bırakmadı."],
        "zh": ["+从来没让我失望。"],
    },
    "a bad thing that stays": {
        "en": [
            "-The doctor did not treat my pain.",
            "-They were unable to stop the leak.",
            "-It does not remove stains.",
            "-It does little to reduce the glare.",
            "+It does not cause nausea.",
            "+We did not notice the noise.",
            "+It was not the worst.",
            "+None of the side effects.",
            "+I never had the problems that others had.",
            "-I have never had worse service.",
            "-I can't get the stain out.",
            "+It keeps the mosquitoes away.",
            "+My migraines have stopped.",
        ],
        "es": ["-No sirve para el dolor.", "+Ayuda con el dolor."],
        "fr": ["-Ça n'aide pas contre la douleur.", "+Ça aide contre la douleur."],
        "de": ["-Gegen den Lärm bringt es nichts.", "+Es hat gegen Husten geholfen."],
        "pt": ["-Não ajudou na dor.", "+Ajudou na dor."],
        "nl": ["-Het hielp niet tegen de pijn.", "+Het beschermt tegen muggen."],
        "ru": ["-Не спасает от шума.", "+Спасает от шума."],
        "tr": ["-Sorunu çözemediler.", "+Sorunu çözdüler."],
        "zh": ["-没能解决问题。", "+解决了问题。"],
    },
    "a distant opposite": {
        "en": ["-Far from perfect.", "+Far from disappointing."],
        "es": ["-Lejos de ser perfecto."],
        "de": ["-Alles andere als sauber."],
        "pt": ["-Longe de ser perfeito."],
        "nl": ["-Verre van schoon."],
    },
    "advice": {
        "en": ["+Everyone should have one.", "-It should have come with a charger."],
        "es": ["+Todo el mundo debería tener uno."],
        "fr": ["+Tout le monde devrait en avoir un."],
        "de": ["+Das sollte jeder haben."],
        "pt": ["+Todo mundo deveria ter um."],
        "nl": ["+Iedereen zou er een moeten hebben."],
        "ru": ["+Должен быть у каждого."],
        "tr": ["+Her evde olmalı."],
        "zh": ["+家家必备。"],
    },
    "emoji": {
        None: ["+Got the blender today 😍😍😍", "-👎👎", "-:(", "+👍🏽", "+❤️", "+:-)"],
        "en": ["0Steps:(1) open it", "0It weighs <3 kg."],
        "zh": ["+今天收到了😍"],
    },
    "stretched words": {
        "en": ["+The soup was sooo goooood", "-Delivery was slooooow", "+LOOOVE it"],
        "es": ["-La entrega fue lentaaaa"],
        "de": ["+Sehr guuuut"],
        "ru": ["+Очень вкуууусно"],
    },
    "a negation that is no complaint": {
        "en": [
            "0We did not use the pool.",
            "0Don't you think?",
            "+We did not have any problems.",
            "-I don't think it is good.",
            "-I don't like it.",
        ],
    },
    "a word that only shares a stem": {
        "en": ["0I use it at home.", "0Please call.", "0We came on business."],
    },
}


@pytest.mark.parametrize(
    ("lang", "case"),
    [
        pytest.param(lang, case, id=f"{kind}-{lang}-{number}")
        for kind, languages in KINDS.items()
        for lang, cases in languages.items()
        for number, case in enumerate(cases)
    ],
)
def test_a_construction_takes_its_side(lang, case):
    [side] = PolarityClassifier().predict([{"text": case[1:], "lang": lang}])
    assert side == SIGNS[case[0]]


def found(entries, text, lang="en", **options):
    phrases = Forms(lang, **options).index((entry, entry) for entry in entries)
    return [entry for *_, entry in phrases.find(text.split())]


def test_a_word_finds_its_derivations_but_they_do_not_find_it():
    options = {"derivations": ["ful fully", "ed ing"]}
    text = "use usefully using care careful"
    assert found(["useful", "care"], text, **options) == ["useful", "care", "care"]
    assert found(["useful", "use"], text, **options) == ["use", "useful", "use"]


def test_a_gap_takes_any_word_even_one_that_continues_another_entry():
    entries = ["let _ down", "let me know"]
    assert found(entries, "let me down let me know let , down") == entries


def test_the_most_particular_entry_finds_a_word():
    entries = ["leak", "lea*", "leaki*", "=leaks", "good"]
    text = "leak leaking leaks goooood"
    assert found(entries, text) == ["lea*", "leaki*", "=leaks", "good"]


def test_a_text_without_punctuation_is_judged_to_its_end():
    text = "it is not good " * 2000
    assert PolarityClassifier().predict([text]).tolist() == ["negative"]


def test_a_scale_without_its_three_parts_is_refused(tmp_path):
    (tmp_path / "it.txt").write_text("[scales]\nprezzo | basso")
    with pytest.raises(ValueError, match=r"it.txt has the scale 'prezzo \| basso'"):
        PolarityClassifier(lexicon=tmp_path).fit([""])


@pytest.mark.parametrize("lang", bundled_sources())
def test_no_entry_is_shadowed_by_another_with_its_stem(lang):
    own = language(lang)
    for heading in ("0.8", "0.5", "0.2", "-0.2", "-0.5", "-0.8"):
        for entry in own.sections[heading]:
            words = split_words(entry.replace("_", "it"), lang)
            [(_, _, score), *_] = own.entries.find(words)
            assert np.sign(score) == np.sign(float(heading)), entry


@pytest.mark.parametrize(
    ("lang", "query", "sides"),
    [
        ("en", "Is it a good hotel?", ()),
        ("en", "would people recommend it", ()),
        ("en", "What is good about it?", ("positive",)),
        ("en", "Are there any complaints?", ("negative",)),
        ("de", "Gefällt es den Gästen?", ()),
        ("de", "Was gefällt den Gästen?", ("positive",)),
        ("es", "¿Les gusta el hotel?", ()),
        ("es", "¿Qué les gusta del hotel?", ("positive",)),
        ("ru", "Нравится ли отель?", ()),
        ("zh", "大家喜欢它吗？", ()),
        ("zh", "大家喜欢它什么？", ("positive",)),
    ],
)
def test_a_question_of_yes_or_no_does_not_ask_for_praise(lang, query, sides):
    assert read_question(query, [lang], load_lexicons(None)).sides == sides


@pytest.mark.parametrize(
    ("lang", "cases"),
    {
        "en": [
            *("+It eased my pain.", "+No side effects.", "+No pests."),
            *("+I no longer get cramps.", "+It got rid of the mould."),
            *("+The update fixed the crashes.", "+The rash is gone.", "+No mice."),
            *("+It stopped leaking.", "+It reduces the noise.", "+No more outages."),
            *("-It did nothing for my pain.", "-They fired him without warning."),
            *("-It did not ease my pain.", "-The pain has not gone."),
            *("-It does nothing for the stains.", "-It no longer charges."),
            *("-They closed my account without notice.", "-It stopped working."),
            *("-Kindly fix your app.", "+The driver kindly carried our bags."),
            *("-Please reduce the noise.", "-Please make it faster."),
            *(
                "-They should fix the leaks.",
                "-I tried to fix the leak.",
                "0No comment.",
            ),
        ],
        "de": [
            "+Es lindert die Schmerzen.",
            "+Keine Nebenwirkungen.",
            "-Ohne Vorwarnung gekündigt.",
        ],
        "es": [
            "+Me alivió el dolor.",
            "+Sin efectos secundarios.",
            "-Lo cerraron sin avisar.",
        ],
        "fr": [
            "+Il soulage la douleur.",
            "+Aucun effet secondaire.",
            "-Fermé sans préavis.",
        ],
        "nl": [
            "+De pijn is verdwenen.",
            "+Geen bijwerkingen.",
            "-Zonder waarschuwing ontslagen.",
        ],
        "pt": ["+Aliviou a dor.", "+Sem efeitos colaterais.", "-Fecharam sem aviso."],
        "ru": [
            "+Снимает боль.",
            "+Без побочных эффектов.",
            "-Уволили без предупреждения.",
        ],
        "tr": ["+Ağrım azaldı.", "+Yan etkisi yok.", "-Haber vermeden kapattılar."],
        "zh": ["+缓解了疼痛。", "+没有副作用。", "-请修复故障。"],
    }.items(),
)
def test_relief_praises_and_a_request_or_a_vain_remedy_complains(lang, cases):
    X = [{"text": case[1:], "lang": lang} for case in cases]
    signs = {side: sign for sign, side in SIGNS.items()}
    found = zip(PolarityClassifier().predict(X), cases, strict=True)
    assert [signs[side] + case[1:] for side, case in found] == cases
