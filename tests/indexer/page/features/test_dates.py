import pytest

from genrefacet.indexer.page.features.dates import date_in_fields
from genrefacet.indexer.text.dates import parse_date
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
