import math
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genrefacet.indexer.classify.labeller import Labeller
from genrefacet.indexer.core.errors import UnusablePageError
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.page.parser import parse_page, parse_pages
from genrefacet.indexer.runs.document_builder import DocumentBuilder
from genrefacet.indexer.text.analyzer import Analyzer
from support.documents import ANALYZER
from support.pages import parse, searched


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('<?xml version="1.0" encoding="gb2312"?><html><body>禽流感</body></html>', "禽流感"),
        ("<html><body>before</body></html>after<p>more", "beforeafter\nmore"),
        ("<body><form action=x><p>inside</p></form>", "inside"),
        ("<p>a</p><p>b</p>", "a\nb"),
        ("禽<b>流感</b>", "禽流感"),
        ("<table><tr><td>a<td>b</table>c<br>d", "a\nb\nc\nd"),
        ("<a href=1>Home</a><a href=2>About</a>", "Home About"),
        ("<b>one</b> <i>two</i>&nbsp;&amp;\n three", "one two & three"),
        ("<p>a<script>b</script><style>c</style><!-- d --><template>e</template></p>", "a"),
        ("<p hidden>a</p><p style='DISPLAY : none'>b<p style='visibility:hidden'>c<p>d", "d"),
        ("<body style='display:none'>shown by a script", "shown by a script"),
        ("<p style='overflow:hidden'>a</p><p hidden=until-found>b</p>", "a\nb"),
        ("<p>a</p><noscript>Turn scripts on</noscript>", "a"),
        ("<noscript><p>" + "post " * 200 + "</noscript>", " ".join(["post"] * 200)),
        ('<head><title>t</title><script src="a.js"/></head><p>XHTML</p>', "XHTML"),
        ("<head><TITLE /><style/></head><p>a</p><textarea/><p>b</p>", "a\nb"),
        ("<head><title>never closed<title></head><body>a</body>", "a"),
        ('<p>a</p><noscript><iframe src="count" /></noscript><p>b</p>', "a\nb"),
        ("<ruby>漢<rt>kan</rt></ruby>字", "漢字"),
    ],
    ids=lambda value: value[:30],
)
def test_visible_text_is_kept_and_searched(html, text):
    page = parse(html)
    assert page.text == text
    assert set(ANALYZER.words(text)) == searched(page)


def test_text_after_a_huge_script_is_kept():
    assert parse("<p>a</p><script>" + "x=1;" * 2_750_000 + "</script><p>b</p>").text == "a\nb"


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        (b"", "empty"),
        (b" \n", "empty"),
        (b"<!-- nothing -->", "no visible text"),
        (b"<script>go()</script>", "no visible text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "PNG"),
    ],
)
def test_a_record_without_a_page_is_refused_with_the_reason(html, reason):
    with pytest.raises(UnusablePageError, match=reason):
        parse(html)


@pytest.mark.parametrize(
    "html",
    [
        "<title> The\n name </title><h1>Other</h1>",
        "<meta property=og:title content='The name'><h1>Other</h1>",
        "<svg><title>Icon</title></svg><h1>The <b>name</b></h1>",
    ],
)
def test_the_title_falls_back(html):
    assert parse(html).title == "The name"


def test_a_stripped_record_is_all_main_text_and_has_every_feature():
    raw = RawPage("id-1", title="Flu\ud800", text="One  line\r\n\nTwo", extra={"Date": "2021/3/4"})
    page, with_html = parse_page(raw, ANALYZER), parse("<p>x")
    assert (page.title, page.main_text) == ("Flu?", "One line\nTwo")
    assert (page.published, page.has_html) == ("2021-03-04", False)
    assert tuple(page.features) == tuple(with_html.features)
    assert page.signals.keys() == with_html.signals.keys()


def test_a_user_dictionary_applies_to_pages():
    page = parse_page(RawPage("u", "<p>云上书屋开张</p>"), Analyzer("云上书屋"))
    assert "云上书屋" in page.words["main"].split()


def test_the_classifiers_zones():
    words = parse(
        """<meta name=description content="Cakes"><meta property=og:type content=product>
        <script type="application/ld+json">{"@type": "Offer", broken}</script>
        <div class="productCard x1"><h2>Lemon tart</h2><img src=a.jpg alt=Slice>
        <input type=password name=pin><button>Buy</button></div>""",
        "https://example.org/shop/tarts",
    ).words
    assert (words["headings"], words["meta"], words["alts"]) == ("lemon tart", "cake", "slice")
    assert (words["url"], words["names"]) == ("exampl org shop tart", "product card x")
    assert {"type_offer", "og_product", "field_password", "name_pin"} <= {*words["markup"].split()}


TAGS = "a b p div li td table nav h1 img input select svg title script noscript time meta base"
ATTRIBUTES = "href src class id style width datetime content name type itemprop lang hidden"
VALUES = ["", "nav", "crumb", "http://[", "//", "2020-02-30", "²", "date", "9" * 5000]
TEXTS = ["禽流感？", "問：", "2020年1月2日", "How so?", " > ", "İ", "\ud800", "\0", "\x1c", "&#0;"]
tags = st.sampled_from(TAGS.split())
fragments = st.one_of(
    st.builds("<{} {}='{}'>".format, tags, *map(st.sampled_from, (ATTRIBUTES.split(), VALUES))),
    st.builds("<{} {}>".format, tags, st.sampled_from(ATTRIBUTES.split())),
    st.builds("</{}>".format, tags),
    st.sampled_from(TEXTS),
    st.text(max_size=8),
)
pages = st.lists(fragments, max_size=40).map("".join) | st.binary(max_size=200)
urls = st.sampled_from(["http://example.org/a/", "http://[", "file:///a", ""]) | st.text(max_size=9)


@settings(max_examples=300)
@given(pages, urls)
def test_any_input_gives_a_sound_page_or_a_reasoned_refusal(html, url):
    try:
        page = parse(html, url)
    except UnusablePageError as refusal:
        assert str(refusal)
        return
    zones = " ".join(page.words[zone] for zone in ("main", "side", "menus"))
    assert sorted(zones.split()) == sorted(ANALYZER.words(page.text))
    assert bool(page.main_text) == bool(page.text)
    assert all(map(math.isfinite, [*page.features.values(), *page.signals.values()]))
    assert all(0 <= value <= 1 for name, value in page.features.items() if name.endswith("ratio"))
    assert 0 <= page.signature < 2**64
    assert "\0" not in (page.title + page.text).encode().decode()
    assert pickle.loads(pickle.dumps(page)) == page


def test_a_batch_gives_each_page_what_it_gets_alone():
    raws = [
        RawPage("http://a.example/", "<nav><a href=/>Home</a></nav><p>Bird flu, 2024-05-01.</p>"),
        RawPage("http://b.example/", "<script>only()</script>"),
        RawPage("http://c.example/", text="禽流感的症状", title="问答"),
        RawPage("http://d.example/", "<base href=/x/><title>Tea</title><img src=cup.jpg>"),
    ]
    first, unusable, *rest = parse_pages(raws, ANALYZER)
    assert [first, *rest] == [parse_page(raws[at], ANALYZER) for at in (0, 2, 3)]
    assert isinstance(unusable, UnusablePageError)
    assert str(unusable) == "no visible text and no title"


def test_parsing_for_labels_alone_changes_no_prediction():
    html = (
        "<title>Bird flu</title><p>2024-05-01</p><p>Bird flu <a href=/a>spreads</a><img src=b.jpg>"
    )
    raws = [RawPage("http://a.example/news", html)]
    whole, lean = parse_pages(raws, ANALYZER), parse_pages(raws, ANALYZER, "labels")
    assert whole[0].keywords
    assert not lean[0].keywords
    assert Labeller().predict(lean) == Labeller().predict(whole)


def test_parsing_for_json_alone_gives_the_same_json():
    html = (
        "<title>Bird flu</title><meta name=robots content=noindex><p>2024-05-01</p>"
        "<p>Bird flu <a href=/a>spreads</a><img src=b.jpg>"
    )
    raws = [RawPage("http://a.example/news", html)]
    [whole], [lean] = DocumentBuilder()(raws), DocumentBuilder(purpose="json")(raws)
    assert whole.page.links
    assert not lean.page.links
    assert lean.to_json() == whole.to_json()
