import pytest

from support.crawls import fill, html_page
from support.reading import Reading

PAGE = html_page("禽流感")


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("www.example.org/index.html", "http://www.example.org/"),
        ("example.org/news/a b.html", "http://example.org/news/a%20b.html"),
        ("example.org:8080/show.php?id=3.html", "http://example.org:8080/show.php?id=3"),
        ("may/example.com.cn/about", "http://example.com.cn/about"),
        ("example.org/www.example.org/a.html", "http://www.example.org/a.html"),
    ],
)
def test_a_wget_mirror_gives_back_its_urls(tmp_path, name, url):
    fill(tmp_path, {name: "<!-- saved from url=(0019)http://template.cn/ -->" + PAGE})
    for given in (tmp_path, (tmp_path / name).parent, tmp_path / name):
        assert Reading(given).urls == [url]


@pytest.mark.parametrize("folder", ["site.old", "v1.2", "pages.zip"])
def test_a_folder_with_a_dot_is_not_always_a_host(tmp_path, folder):
    fill(tmp_path, {f"{folder}/a.html": PAGE})
    assert Reading(tmp_path).urls == [(tmp_path / folder / "a.html").as_uri()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("comment", "url", "captured"),
    [
        (
            "Mirrored from example.org/a?b=1 by HTTrack Website Copier/3.x [XR&CO'2014], "
            "Wed, 01 May 2024 08:30:00 GMT",
            "http://example.org/a?b=1",
            "2024-05-01T08:30:00Z",
        ),
        ("saved from url=(0021)https://example.org/a", "https://example.org/a", None),
        ("saved from url=(0014)about:internet", "http://example.net/docs/a.html", None),
        ("saved from url=(0016)http://localhost", "http://example.net/docs/a.html", None),
    ],
)
def test_a_saved_page_says_where_it_came_from(read, comment, url, captured, encoding):
    body = f"<!DOCTYPE html>\n<!-- {comment} -->{PAGE}".encode(encoding)
    [page] = read(body, "a.html", base_url="http://example.net/docs/").records
    assert (page.url, page.captured, page.html) == (url, captured, body)
