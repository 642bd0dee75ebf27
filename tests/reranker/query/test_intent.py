import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrefacet.reranker.query.cues import load_cues
from genrefacet.reranker.query.intent import find_intent
from genrefacet.reranker.query.interpretation import read_query
from genrefacet.reranker.query.options import SearchOptions
from support.documents import ANALYZER


def read(query, **options):
    reading = read_query(query, ANALYZER, SearchOptions(**options))
    return reading.intent, " ".join(word for term in reading.selection.terms for word in term.words)


@pytest.mark.parametrize(
    ("query", "genre", "subject"),
    [
        ("禽流感图片", "images", "禽流感"),
        ("禽流感 圖片", "images", "禽流感"),
        ("图片 禽流感", "images", "禽流感"),
        ("我想看猫的图片", "images", "猫"),
        ("禽流感 图片 2024", "images", "禽流感 2024"),
        ("体育新闻", "news", "体育"),
        ("手机进水了怎么办？", "faq", "手机 进水"),
        ("手机价格是多少", "shop", "手机"),
        ("购买手机", "shop", "手机"),
        ("手机ＦＡＱ", "faq", "手机"),
        ("北京大学官网", "homepage", "北京大学"),
        ("耳机 体验", "blog", "耳机"),
        ("路由器 问题", "faq", "路由器"),
        ("如何评价这部电影", "blog", "这部 电影"),
        ("why is my router slow", "faq", "router slow"),
        ("election news this week", "news", "elect week"),
        ("C++教程", "knowledge", "c++"),
        ("show me Photos of cats", "images", "cat"),
        ("buy cheap laptops", "shop", "laptop"),
        ("how much does a bike cost?", "shop", "bike"),
        ("phone price in india", "shop", "phone india"),
        ("tent shop", "shop", "tent"),
        ("pet shop photos", "images", "pet shop"),
        ("mail sign-in", "form", "mail"),
        ("chess personal blog", "personal", "chess"),
        ('"bird flu" forum', "discussion", ""),
    ],
)
def test_a_cue_names_a_genre_and_need_not_be_on_the_page(query, genre, subject):
    assert read(query) == (genre, subject)


@pytest.mark.parametrize(
    "query",
    [
        *("新闻学院", "图片处理", "购买力平价", "地图集", "世界地图", "网吧", "博鳌亚洲论坛"),
        *("photo editing", "medical imaging", "price elasticity", "best buy", "fake news"),
        *("用户体验", "环境问题", "汽车导航", "电视频道", "ohm's law", "body mass index"),
        *("pet shop", "pet shops in leeds", "used book store", "funeral home", "martial law"),
        *("garage sale", "job interview", "marginal costs", "宠物商店", "生产资料", "伊藤博文"),
        *('"cat photos"', "the tea", "show me cats", "anti-spam-law"),
    ],
)
def test_a_query_that_merely_holds_a_cue_is_read_as_written(query):
    assert read(query) == read(query, intent="none")


def test_a_cue_alone_is_still_searched_for():
    assert read("图片") == ("images", "图片")
    assert read("the news") == ("news", "news")


def test_the_option_overrides_the_cue():
    assert read("cat photos", intent="shop") == ("shop", "cat")
    assert read("cat photos", intent="none") == (None, "cat photo")


PIECES = [*"圖买的猫 -?İ㎏1", "图片", "photos", "buy", "of", "the"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=8).map("".join))
def test_cues_and_subject_come_from_the_query(text):
    if intent := find_intent(text, load_cues(), ANALYZER):
        assert intent.cues
        assert all(word in text for part in (*intent.cues, intent.subject) for word in part.split())
