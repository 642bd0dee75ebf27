import pytest

from support.pages import CHINESE, ENGLISH, parse

MENU = '<nav><a href="/">Home</a> <a href="/diary/">Diary</a> <a href="/xw/">校园快讯</a></nav>'
STORM = "Storm closes the northern pier"


def title_of(title, heading, url="http://port.example/diary/17.html", text=ENGLISH):
    footer = "<footer>© 2020 Eastmere Harbour</footer>"
    return parse(f"<title>{title}</title>{MENU}{heading}<p>{text}<p>{text}{footer}", url).title


@pytest.mark.parametrize(
    "title",
    [
        "Eastmere Harbour",
        "Diary | Eastmere Harbour",
        "Untitled Document",
        "port.example",
        "Blog - Acme",
        "Welcome to Acme",
        "Eastmere Wildlife Trust",
    ],
)
@pytest.mark.parametrize("markup", ["<h1>{}</h1>", "<h2>{}</h2>", '<div class="title">{}</div>'])
def test_a_title_that_only_names_the_site_or_section_gives_way(title, markup):
    assert title_of(title, markup.format(STORM)) == STORM


@pytest.mark.parametrize(
    "title", ["校园快讯-东湖大学", "东湖大学_文章详情", "东湖新闻网", "学院动态 | 东湖水务"]
)
def test_in_chinese(title):
    heading = "<h3>校园快讯</h3><h2>台风过后北侧码头暂停使用</h2>"
    assert title_of(title, heading, text=CHINESE) == "台风过后北侧码头暂停使用"


@pytest.mark.parametrize(
    ("title", "heading", "url"),
    [
        ("Ferries diverted | Eastmere Harbour", f"<h1>{STORM}</h1>", "/diary/17.html"),
        (f"{STORM} | Eastmere Harbour", f"<h1>{STORM}</h1>", "/diary/17.html"),
        ("Eastmere Harbour", "<h1>Your gateway to the islands</h1>", "/"),
        ("Diary | Eastmere Harbour", "<h1>All that happens at the quay</h1>", "/diary/"),
        ("Diary | Eastmere Harbour", f'<h2><a href="/1">{STORM}</a></h2>', "/diary/page/2"),
    ],
    ids=["its own words", "the headline", "front page", "the section itself", "a teaser"],
)
def test_any_other_title_stays(title, heading, url):
    assert title_of(title, heading, f"http://port.example{url}") == title
