import pytest

from genrefacet.indexer.page.features.dates import date_in_fields
from genrefacet.indexer.text.dates import parse_date
from support.modern_pages import DATES
from support.pages import CHINESE, ENGLISH, parse


@pytest.mark.parametrize(
    "text",
    [
        "2021-03-14T08:00:00Z",
        "2021年3月14日 08:00",
        "2021/03/1408:00",
        "20210314",
        "March 14th, 2021",
        "Sun, 14 Mar 2021 08:00:00 GMT",
        "14.03.2021",
        "3/14/2021",
    ],
)
def test_ways_to_write_a_day(text):
    assert parse_date(text) == "2021-03-14"


@pytest.mark.parametrize(
    "text", ["2021-02-30", "0001-01-01", "2099-01-01", "3/4/2021", "2021", "12021-03-14", ""]
)
def test_impossible_and_doubtful_days_are_unknown(text):
    assert parse_date(text) is None


@pytest.mark.parametrize(
    "markup",
    [
        "<meta property=article:published_time content=2021-03-14T01:00>",
        '<script type=application/ld+json>{"datePublished": "2021-03-14"}</script>',
        "<time datetime=2021-03-14>Sunday</time>",
        "<meta name=pubdate content=0000-00-00><p>发布时间：2021年03月14日</p>",
        "<p>Posted on 14 March 2021</p>",
    ],
)
def test_where_a_page_gives_its_day(markup):
    assert (
        parse(f"{markup}<p>{ENGLISH}", "http://example.org/2020/01/02/a").published == "2021-03-14"
    )


def test_the_url_is_the_last_resort():
    assert parse(CHINESE, "http://example.org/2021/0314/1.html").published == "2021-03-14"


def test_a_day_in_a_sentence_or_a_list_does_not_date_the_page():
    assert parse(f"<p>会议定于2021年3月14日举行，请准时参加。<p>{CHINESE}").published is None
    assert parse("".join(f"<li>Notice 2021-03-{n}" for n in range(10, 20))).published is None


@pytest.mark.parametrize("value", [1615700000, "1615700000000", "2021-03-14 09:00"])
def test_a_records_own_field(value):
    assert date_in_fields({"Published_At": value, "date": None}) == "2021-03-14"


@pytest.mark.parametrize("text", DATES)
def test_other_languages_and_calendars(text):
    assert parse_date(text) == "2021-03-14"


def test_the_language_says_whether_the_day_comes_first():
    assert parse(f"<html lang=fr><p>Publié le 03/04/2021<p>{ENGLISH}").published == "2021-04-03"


ARTICLE = (
    f"<title>Pier shut</title>{{}}<div><h1>Pier shut</h1>{{}}<p>{ENGLISH}<p>{ENGLISH}</div>{{}}"
)


@pytest.mark.parametrize(
    "clock",
    [
        "<header><p>Monday, 3 June 2024</p></header>",
        "<div class=today>Monday, 3 June 2024</div>",
        "<div>今天是：2024年6月3日 星期一</div>",
        "<div class=topbar><time datetime=2024-06-03>Monday</time></div>",
        "<p>2024-06-03</p><nav><a href=/>Home</a></nav>",
    ],
)
def test_the_headers_clock_is_no_date(clock):
    assert parse(ARTICLE.format(clock, "<p>14 March 2021</p>", "")).published == "2021-03-14"
    assert parse(ARTICLE.format(clock, "", "")).published is None


@pytest.mark.parametrize("count", [1, 6])
@pytest.mark.parametrize("day", ["2024-06-0{}", "<time datetime=2024-06-0{}>Monday</time>"])
def test_teasers_do_not_date_the_page(count, day):
    items = (
        f"<li><a href=/{n}>Another story to read</a><p>{day.format(n + 1)}" for n in range(count)
    )
    teasers = f"<ul class=related>{''.join(items)}</ul>"
    assert parse(ARTICLE.format("", "<p>14 March 2021</p>", teasers)).published == "2021-03-14"
    assert parse(ARTICLE.format("", "", teasers)).published is None


@pytest.mark.parametrize(
    "kept",
    [
        "<meta property=article:modified_time content=2021-03-14T09:00>",
        '<script type=application/ld+json>{"dateCreated": "2021-03-14"}</script>',
        '<script>var publish_time = "2021-03-14 09:30";</script>',
        '<script>var DATA = {"pubTime":1615700000000}</script>',
        '<meta name="anything" content="2021-03-14 09:30"><!-- built 2024-01-02 10:00 -->',
        '<input type=hidden id="publishDate" value="2021-03-14">',
        '<span id="pubtime" style="display:none">2021-03-14 09:30</span>',
    ],
)
def test_a_date_out_of_sight(kept):
    assert parse(ARTICLE.format("", "<p>03-14 09:30</p>", kept)).published == "2021-03-14"


@pytest.mark.parametrize(
    "dateline",
    [
        '<p><i title="2021-03-14 09:30">3 days ago</i>',
        "<p><x-ago datetime=2021-03-14>Sunday</x-ago>",
    ],
)
def test_a_date_in_an_attribute_of_the_dateline(dateline):
    assert parse(ARTICLE.format("", dateline, ""), "http://a.org/pier").published == "2021-03-14"
