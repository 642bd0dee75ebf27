import pytest

from genrefacet.indexer.core.location import Location
from support.cli import refusal, run, run_json, run_lines
from support.crawls import html_page, response, revisit, write_warc
from support.relabelling import Admin

A1, A2, B1 = "http://a.example/1", "http://www.a.example/2", "http://b.example/1"
JULY = "2024-07-01T00:00:00Z"


def crawl(folder, *urls, more=()):
    records = [response(url, html_page(url)) for url in urls]
    return write_warc(folder / "crawl.warc", [*records, *more])


def index(path, at):
    return run_json("index", path, "--workers", 1, *at)


def urls(at):
    return {document["url"] for document in run_lines("export", *at)}


@pytest.fixture
def at(tmp_path):
    at = ("--index", tmp_path / "index")
    index(crawl(tmp_path, A1, A2, B1), at)
    return at


def test_delete_says_how_many_and_asks_first(at):
    declined = run("delete", "--site", "a.example", *at, stdin="n\n", status=2)
    assert "Delete 2 pages?" in declined.stderr
    assert run_json("delete", "--site", "a.example", "--dry-run", *at) == {"deleted": 2}
    assert run_json("delete", "--site", "a.example", *at, stdin="y\n") == {"deleted": 2}
    assert urls(at) == {B1}


def test_no_choice_of_pages_deletes_nothing(at):
    assert "Name pages" in refusal("delete", "--site", "", "--yes", *at)


def test_pages_seen_again_outlast_not_seen_since(location, tmp_path):
    at = ("--index", location.index)
    again = [revisit(A1, JULY), response(A2, html_page(A2), date=JULY)]
    assert index(crawl(tmp_path, A1, A2, B1, more=again), at)["unchanged"] == 2
    assert run_json("delete", "--not-seen-since", "2024-06-01", "--yes", *at) == {"deleted": 1}
    assert urls(at) == {A1, A2}


def test_blocked_pages_and_sites_stay_away_until_unblocked(at, tmp_path):
    run("delete", B1, "--block", "--yes", *at)
    run("delete", "--site", "a.example", "--block", "--yes", *at)
    later = crawl(tmp_path, A1, "http://a.example/new", f"{B1}#top", "http://b.example/2")
    assert index(later, at)["skipped"] == 3
    assert run_json("unblock", *at) == {"sites": ["a.example"], "pages": [B1]}
    assert run_json("unblock", "--site", "a.example", *at) == {"changed": 1}
    assert index(later, at)["indexed"] == 2


def test_not_seen_since_says_how_many_pages_it_cannot_judge(location, tmp_path):
    (tmp_path / "saved.html").write_text(html_page("undated"))
    crawl(tmp_path, A1)
    admin = Admin(location)
    admin.run("index", tmp_path, "--workers", 1)
    assert admin.json("delete", "--not-seen-since", "0001-01-01", "--yes") == {"deleted": 0}
    done = admin.run("delete", "--not-seen-since", "2024-06-01", "--yes")
    assert "Keeping 1 page " in done.stderr
    assert "Deleted 1 page." in done.stderr


@pytest.fixture
def admin(tmp_path):
    admin = Admin(Location(str(tmp_path / "index")))
    admin.run("index", crawl(tmp_path, A1, A2, B1), "--workers", 1)
    return admin


@pytest.mark.parametrize("site", ["a.example/old/", "https://a.example/1"])
def test_a_site_with_a_path_does_not_take_the_whole_site(admin, site):
    assert "has a path" in admin.refusal("delete", "--site", site, "--yes")
    assert admin.json("delete", "--site", "https://a.example/", "--yes") == {"deleted": 2}


def test_a_url_typed_in_another_encoding_can_be_blocked(admin):
    admin.run("delete", "http://a.example/\udcd0", "--block", "--yes")
    assert admin.json("unblock", "http://a.example/\udcd0") == {"changed": 1}


def test_an_index_inside_the_crawls_folder_is_not_read(admin, tmp_path):
    assert admin.json("index", tmp_path, "--workers", 1)["read"] == 3
