import pytest

from genrefacet.indexer.page.features.language import detect_language
from support.pages import CHINESE, ENGLISH

TEXTS = {
    "en": ENGLISH,
    "zh": "颱風過後，港口的 Ferry Terminal 已經關閉。",
    "ja": "台風のため、港は月曜日から閉鎖されています。",
    "ko": "태풍으로 항구가 월요일부터 폐쇄되었습니다.",
    "ru": "Порт закрыт в понедельник, и это не первый раз, как его закрывают из-за шторма.",
    "de": "Der Hafen ist seit Montag geschlossen, und die Fähren werden nicht mehr fahren.",
    "fr": "Le port est fermé depuis lundi et les bateaux ne sont pas dans la rade.",
    "es": "El puerto está cerrado desde el lunes y los barcos no salen por la tormenta.",
    "it": "Il porto è chiuso e le navi non sono partite per la forza del vento.",
    "sr": "Лука је затворена од понедељка због олује, а трајекти неће пловити до краја недеље.",
    "bg": "Пристанището е затворено от понеделник и фериботите няма да пътуват до края на месеца.",
    "sw": "Bandari imefungwa tangu Jumatatu kwa sababu ya dhoruba, na meli hazitasafiri wiki hii.",
    "he": "הנמל סגור מאז יום שני בגלל הסערה, והמעבורות לא יפליגו עד סוף השבוע.",
}


@pytest.mark.parametrize("declared", ["", "en-US", "zh-CN"])
@pytest.mark.parametrize("language", TEXTS)
def test_the_text_beats_the_declaration(language, declared):
    assert detect_language(TEXTS[language], declared) == language


def test_code_does_not_make_a_chinese_page_english():
    assert detect_language(CHINESE + " import numpy as np" * 15) == "zh"


@pytest.mark.parametrize("title", ["新闻", "通知公告", "微博“益”起来", "Python 教程", "關於我們"])
def test_a_short_chinese_title_is_chinese(title):
    assert detect_language(title, "en") == "zh"


def test_a_link_to_a_translation_does_not_name_the_language():
    assert (
        detect_language("Atlas\n繁體中文\n© Jonas Brötzel/Offset by Picturestock\n", "en") == "en"
    )


def test_control_characters_are_passed_over():
    assert detect_language(TEXTS["de"] + "\x01\x85\ufffe\ud800") == "de"


def test_the_declaration_settles_what_the_text_cannot():
    assert detect_language("Kontakt", "de") == "de"
    assert detect_language("404") == "und"


def test_kanji_alone_are_japanese_only_if_declared_and_not_plainly_chinese():
    assert detect_language("営業時間 午前九時 定休日 水曜日", "ja-JP") == "ja"
    assert detect_language("営業時間 午前九時 定休日 水曜日") == "zh"
    assert detect_language("营业时间为上午九点，周三休息", "ja") == "zh"
