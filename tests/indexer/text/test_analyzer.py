import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrefacet.indexer.text.analyzer import Analyzer, units

analyzer = Analyzer()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Running, runs!", "run run"),
        ("iPhone15", "iphon 15"),
        ("ＡＢＣ１２", "abc 12"),
        ("hy\u00adphen", "hyphen"),
        ("Café “crème”", "cafe creme"),
        ("C++ and C#, a+b", "c++ and c# a b"),
        ("the dog’s 'bone'", "the dog bone"),
        ("機器學習", "机器 学习"),
        ("禽流感（H5N1）疫苗", "禽流感 h 5 n 1 疫苗"),
        ("禽\u200b流感", "禽流感"),
        ("二〇二四\0年", "二 〇 二四 年"),
        ("Торты, пирожные", "торты пирожные"),
        ("?!，。", ""),
        ("C++20, F#8", "c++ 20 f# 8"),
        ("d'un œuf, don't", "d un oeuf don't"),
        ("Łódź Søren Diyarbakır", "lodz soren diyarbakir"),
        ("Gore-Tex™ Velcro®", "gore tex velcro"),
        ("Θεσσαλονίκης", "θεσσαλονικησ"),
        ("Зелёный за́мок, чай", "зеленый замок чай"),
        ("أَحْمَد كتــاب ١٢", "احمد كتاب 12"),
        ("שָׁלוֹם", "שלום"),
        ("⼤学⻓期", "大学 长期"),
        ("\u2e80", ""),
    ],
)
def test_words(text, words):
    assert analyzer.joined(text) == words


@pytest.mark.parametrize("written", ["ﾃﾞｼﾞﾀﾙ", "テ\u3099シ\u3099タル"])
def test_kana_keep_their_voicing_marks(written):
    assert units(analyzer.joined(written)) == "デ ジ タ ル"


def test_the_first_analysis_is_kept_for_indexes_that_it_made():
    assert Analyzer(version=1).joined("cœur ёлка l'or C++17") == "cœur ёлка l'or c 17"


def test_units_set_han_characters_apart():
    assert units("禽流感 h 5 vaccin") == "禽 流 感 h 5 vaccin"
    assert units("h 5 禽流感 的 疫苗 n 1 病") == "h 5 禽 流 感 的 疫 苗 n 1 病"


@pytest.mark.parametrize("opening", [0, 199, 200, 5000])
def test_chinese_is_segmented_however_late_it_starts(opening):
    assert analyzer.joined(f"{' ' * opening}禽 “flu”") == "禽 flu"


def test_spans_point_into_the_original_text():
    text = "機器 Run\u00adning ＡＢＣ用C++"
    found = [(text[start:end], unit) for start, end, unit in analyzer.spans(text)]
    assert found == [
        ("機", "机"), ("器", "器"), ("Run\u00adning", "run"), ("ＡＢＣ", "abc"), ("用", "用"),
        ("C++", "c++"),
    ]  # fmt: skip


def test_a_user_dictionary_joins_words_and_reaches_workers():
    own = pickle.loads(pickle.dumps(Analyzer("# ours\n量子糾纏態 3 n\n\n云计算平台\n")))
    assert own.joined("研究量子纠缠态的云计算平台") == "研究 量子纠缠态 的 云计算平台"
    assert "量子纠缠态" not in analyzer.words("研究量子纠缠态")
    assert own.fingerprint != analyzer.fingerprint


@given(st.text(st.one_of(st.characters(), st.sampled_from("禽流感〇 a\0\ud800"))))
def test_any_text_gives_words_that_can_be_stored(text):
    joined = analyzer.joined(text)
    assert "\0" not in joined
    assert joined.encode().decode() == joined
