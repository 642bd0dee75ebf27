"""Whole example pages, with all that a reader would say of them."""

import pytest

from support.pages import parse
from support.paths import EXAMPLES

GOLDEN = {
    "news.daily.example/local/2025/03/11/bird-flu-confirmed-at-turkey-farm.html": {
        "title": "Bird flu confirmed at turkey farm near Eastmere | The Example Daily",
        "lang": "en",
        "published": "2025-03-11",
        "main": ("Bird flu confirmed at turkey farm near Eastmere", 7, "a spokesman said."),
        "menus": ["Motoring", "Council approves new footbridge"],
        "images": ("http://news.daily.example/photos/2025-03-11.jpg",),
        "keywords": {"Eastmere", "flu", "turkey"},
    },
    "www.county.example/health/bird-flu-faq.html": {
        "title": "Bird flu: frequently asked questions | Example County",
        "lang": "en",
        "published": "2025-03-13",
        "main": ("Bird flu: frequently asked questions", 16, "wash your hands afterwards."),
        "menus": ["Residents", "© Example County Council. A fictional site."],
        "questions": 7,
        "keywords": {"poultry", "flu"},
    },
    "www.nongye.example/zwgk/tzgg/2025-18.html": {
        "title": "关于做好2025年春季高致病性禽流感强制免疫工作的通知_示例市农业农村局",
        "lang": "zh",
        "published": "2025-03-05",
        "main": ("关于做好2025年春季高致病性禽流感强制免疫工作的通知", 13, "2025年3月5日"),
        "menus": ["政务公开", "互动交流"],
        "keywords": {"免疫", "禽流感"},
    },
    "www.haiwan.example/news/local/20250118/7702.html": {
        "title": "濕地候鳥驗出禽流感病毒 周邊禽場加強監測_範例海灣時報",
        "lang": "zh",
        "published": "2025-01-18",
        "main": ("濕地候鳥驗出禽流感病毒 周邊禽場加強監測", 5, "並主動告知接觸史。"),
        "menus": ["要聞", "南灣步道整修完工"],
        "keywords": {"濕地", "候鳥"},
    },
}


@pytest.mark.parametrize("name", GOLDEN)
def test_an_example_page(name):
    golden = GOLDEN[name]
    page = parse((EXAMPLES / "crawl" / name).read_bytes(), f"http://{name}")
    assert page.title == golden["title"]
    assert (page.lang, page.published) == (golden["lang"], golden["published"])
    first, count, ending = golden["main"]
    main = page.main_text.split("\n")
    assert (main[0], len(main), main[-1][-len(ending) :]) == (first, count, ending)
    assert page.side_text == ""
    assert set(golden["menus"]) <= set(page.text.split("\n")) - set(main)
    assert page.images == golden.get("images", ())
    assert len(page.questions) == golden.get("questions", 0)
    assert golden["keywords"] <= set(page.keywords)


def test_an_inner_page_in_gbk():
    lines = [
        "图书馆暑假开放通知",
        "发布日期：2024年7月1日",
        "暑假期间，图书馆每周一至周五上午开放，周末闭馆。所借图书的归还日期顺延至开学后第一周。",
        "电子资源照常提供，校外读者请先登录统一身份认证系统，遇到问题可以联系总服务台。",
    ]
    html = (
        '<meta charset="gb2312"><title>图书馆暑假开放通知-示例大学</title><base href="/lib/">'
        '<meta name="description" content="暑假开放时间"><nav><a href="/">首页</a></nav>'
        '<div class="breadcrumb"><a href="/">首页</a> &gt; <a href="/lib/">图书馆</a> &gt; '
        f'<a href="tzgg/">通知公告</a></div><article><h1>{lines[0]}</h1><p>{"<p>".join(lines[1:])}'
        "</article><footer>示例大学 版权所有</footer>"
    )
    page = parse(html.encode("gbk"), "http://www.daxue.example/info/17.htm")
    assert (page.title, page.description) == ("图书馆暑假开放通知-示例大学", "暑假开放时间")
    assert (page.lang, page.published) == ("zh", "2024-07-01")
    assert page.main_text.split("\n") == lines
    assert page.breadcrumbs == ("首页", "图书馆", "通知公告")
    assert (page.base_url, page.links) == ("http://www.daxue.example/lib/", ("/", "/lib/", "tzgg/"))
