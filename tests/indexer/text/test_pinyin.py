import pytest

from genrefacet.indexer.text.pinyin import blurred, pinyin_table, sound_texts


@pytest.mark.parametrize(
    ("word", "syllables"),
    [
        ("中国银行", "zhong guo yin hang"),
        ("行政", "xing zheng"),
        ("厦门市", "xia men shi"),
        ("大厦", "da sha"),
        ("绿色", "lv se"),
    ],
)
def test_a_character_is_read_as_its_word_has_it(word, syllables):
    assert pinyin_table().read(word) == syllables.split()


def test_near_sounds_meet_and_others_do_not():
    assert [blurred(one) for one in ("zhi", "ning", "shang")] == ["zi", "lin", "san"]
    assert blurred("hu") != blurred("gu")


def test_letters_are_divided_in_every_way_the_fewest_syllables_first():
    table = pinyin_table()
    assert table.divisions("xian")[:2] == [("xian",), ("xi", "an")]
    assert table.divisions("tongzh") == []
    assert table.divisions("tongzh", unfinished=True) == [("tong", "zh")]


def test_only_chinese_is_indexed_and_each_stretch_once():
    assert sound_texts(["2024 通知 公告 news", "通知 公告", "plain"]) == [
        "ton zi gon gao",
        "TZ ZG GG",
    ]
