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


@pytest.mark.parametrize(
    ("title", "below", "gives_way"),
    [
        ("Quayside Voice", "By Ann Lee, 12 April 2021", True),
        ("Quayside Voice", f"12 April 2021<p>{ENGLISH}<h2>What to do</h2>", True),
        ("Quayside Voice", f"12 April 2021<p>{ENGLISH}<h2>Pier reopens</h2><p>2 May 2021", False),
        ("Quayside Voice", "By Ann Lee", False),
        ("Northern pier storm", "12 April 2021", False),
        ("Ferries are diverted until Friday", "12 April 2021", False),
    ],
)
def test_an_unknown_name_gives_way_to_a_headline_above_a_dateline(title, below, gives_way):
    assert title_of(title, f"<h2>{STORM}</h2><p>{below}") == (STORM if gives_way else title)


def test_windows_quotes_that_a_site_saved_as_control_characters_are_quotes_again():
    assert title_of("The pilot\x92s \x93last\x94 watch", "") == "The pilot’s “last” watch"
