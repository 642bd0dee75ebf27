import pytest

from genrefacet.indexer.site.trails import address_parts, breadcrumb_trails, unpaged_title


@pytest.mark.parametrize(
    ("address", "steps"),
    [
        ("/", ()),
        ("/News/index.html", ("news",)),
        ("/index.php/news/flood", ("news", "flood")),
        ("/news.htm", ("news",)),
        ("/news_17.html", ("news",)),
        ("/news/page/2/", ("news",)),
        ("/news/2024/05/17/flood", ("news", "flood")),
        ("/2024-05/news/flood.html", ("news", "flood")),
        ("/news/2024/may/flood", ("news", "flood")),
        ("/info/1038/2919.htm", ("info", "1038", "2919")),
        ("/%E6%96%B0%E9%97%BB/a.html", ("新闻", "a")),
        ("/cakes/index.html%3FPAGEN_1=2.html", ("cakes",)),
    ],
)
def test_steps_leave_out_dates_and_page_numbers(address, steps):
    assert address_parts(f"http://example.org{address}") == (steps, ())


def test_parameters_that_choose_a_view_do_not_count():
    url = "http://example.org/list.php?cat=3&page=2&sort=price&utm_source=mail"
    assert address_parts(url) == (("list",), ("cat=3",))


def test_a_page_parameter_that_is_a_word_may_name_a_section():
    assert address_parts("http://example.org/?page=news")[1] == ("page=news",)


def test_breadcrumbs_lose_the_front_page_and_a_filler_at_the_end():
    trails = [("首页", "新闻", "正文"), ("网站首页", "公告", "正文"), ("首页", "公告"), ()]
    assert breadcrumb_trails(trails) == [("新闻",), ("公告",), ("公告",), ()]


def test_a_large_section_is_no_filler_because_another_has_a_part_of_that_name():
    trails = [("Home", "News")] * 3 + [("Home", "Students", "News"), ("Home", "Staff")]
    assert breadcrumb_trails(trails) == [trail[1:] for trail in trails]


def test_the_front_page_may_go_by_the_name_of_the_site():
    assert breadcrumb_trails([("Acme", "Tools"), ("Acme", "Paint")]) == [("Tools",), ("Paint",)]


@pytest.mark.parametrize(
    ("first", "later"), [("News | Acme", "News - Page 12 | Acme"), ("新闻_示例", "新闻_第3页_示例")]
)
def test_the_pages_of_a_list_have_one_title(first, later):
    assert unpaged_title(first) == unpaged_title(later) != ""
