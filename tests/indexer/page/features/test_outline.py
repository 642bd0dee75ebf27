"""What a page calls itself, and what stands under that name."""

import pytest

from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.core.urls import plain_url
from genrefacet.indexer.page.parser import parse_page
from genrefacet.indexer.text.analyzer import Analyzer


def inner_page(name, content):
    html = f"""<title>{name}_江城学院</title><nav><a href="/">首页</a><a href="/a">概况</a></nav>
    <div class="breadcrumb"><a href="/">首页</a> &gt; <a href="/tz/">通知公告</a></div>
    <div><h1>{name}</h1>{content}</div><footer>版权所有 © 江城学院</footer>"""
    return parse_page(RawPage("http://a.example/tz/1.html", html=html), Analyzer())


def test_a_page_is_named_without_its_site_and_filed_under_its_section():
    page = inner_page("关于放假的通知", "<p>下周一起放假三天。</p>")
    assert page.words["headline"].replace(" ", "") == "关于放假的通知"
    assert page.words["section"].replace(" ", "") == "通知公告"
    assert page.signals["headline_notice_cue"] == page.signals["section_notice_cue"] == 1
    assert page.signals["headline_news_cue"] == 0


def test_a_dated_list_a_priced_list_and_an_empty_one_differ():
    item = '<li><a href="{0}.html">第{0}周的教学安排和考试通知</a> {1}</li>'
    dated, priced = (
        inner_page("列表", "".join(item.format(n, mark) for n in range(6))).signals
        for mark in ("2024-05-01", "￥30")
    )
    empty = inner_page("列表", "<p>暂无内容</p>").signals
    for name, page in (("under_dates_total", dated), ("under_prices_total", priced)):
        assert [one[name] > 0 for one in (dated, priced, empty)] == [
            one is page for one in (dated, priced, empty)
        ]
    assert [one["says_empty"] for one in (dated, priced, empty)] == [0, 0, 1]


@pytest.mark.parametrize(
    ("path", "plain"),
    [("/a/index.html", "/a/"), ("/a/b.JPG", "/a/b"), ("/a/reindex.html", "/a/reindex.html")],
)
def test_an_ending_that_says_nothing_is_dropped(path, plain):
    assert plain_url(f"http://a.example{path}") == f"http://a.example{plain}"
