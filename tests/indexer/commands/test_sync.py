"""index --include, --exclude and --sync, and delete by pattern."""

import json

import pytest

from support.cli import invoke, refused
from support.crawls import html_page, response, write_jsonl, write_warc

JUNE = "2024-06-01T00:00:00Z"


def url(name):
    return f"http://{name}" if "/" in name else f"http://a.example/{name}"


def page(name, **more):
    return response(url(name), html_page(name), **more)


class Site:
    def __init__(self, folder, index):
        self.folder, self.at = folder, ("--index", index)

    def write(self, records, file):
        return write_warc(
            self.folder / file, [page(one) if isinstance(one, str) else one for one in records]
        )

    def index(self, records, *options, file="crawl.warc"):
        path = self.write(records, file)
        return invoke("index", path, "--workers", 1, "--json", *self.at, *options)

    def refused(self, records):
        path = self.write(records, "crawl.warc")
        return refused("index", path, "--workers", 1, "--sync", *self.at)

    @property
    def documents(self):
        return list(map(json.loads, invoke("export", *self.at).stdout.splitlines()))

    @property
    def names(self):
        return "".join(sorted(document["url"][-1] for document in self.documents))


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path, tmp_path / "index")


def test_sync_removes_what_its_hosts_lack_and_corrections_outlast_that(tmp_path, location):
    site = Site(tmp_path, location.index)
    site.index([*"1234567", "b.example/8"], file="old.warc")
    invoke("relabel", "set", url("7"), "--genre", "faq", *site.at)
    answers = [
        page("4", status=503),
        page("5", status=301),
        page("6"),
        page("6", status=410, date=JUNE),
    ]
    done = site.index([*"123", *answers], "--sync")
    assert json.loads(done.stdout)["removed"] == 3
    assert "no longer holds 3 of 7 pages" in done.stderr
    assert site.names == "12348"
    site.index("7")
    assert [one["genre"] for one in site.documents if one["genre_source"] == "manual"] == ["faq"]


def test_sync_refuses_to_remove_most_pages_unless_forced(site):
    site.index("123")
    assert "2 of 3 pages would go" in site.refused("1")
    assert site.names == "123"
    site.index("1", "--sync", "--force")
    assert site.names == "1"


def test_one_page_of_another_site_does_not_empty_that_site(site):
    site.index([f"b.example/{name}" for name in "wxyz"], file="other.warc")
    site.index([*"1234", page("b.example/q", status=404)], "--sync")
    assert "most pages of b.example" in site.refused([*"1234", "b.example/w"])
    assert site.names == "1234wxyz"


def test_an_input_of_one_404_removes_that_page_alone(site):
    site.index("123", file="old.warc")
    site.index([page("2", status=404, date=JUNE)], "--sync")
    assert site.names == "13"


def test_sync_refuses_an_input_that_was_cut_short(site):
    site.index("1234")
    assert "not read whole" in site.refused([*"12", page("3")[:-30]])
    assert site.names == "1234"


def test_sync_keeps_pages_outside_its_patterns_and_newer_than_its_crawl(site):
    site.index(["a.example/blog/1", *"2345", page("6", date=JUNE)])
    site.index("234", "--sync", "--exclude", "/blog/*")
    assert site.names == "12346"


def test_sync_covers_pages_without_a_host_by_their_file(site):
    for name, ids in (("a", "123"), ("b", "4"), ("a", "12")):
        path = write_jsonl(
            site.folder / f"{name}.jsonl", [{"id": one, "text": "otter"} for one in ids]
        )
        invoke("index", path, "--sync", "--workers", 1, *site.at)
    assert site.names == "124"


def test_exclude_beats_include_and_delete_takes_patterns(site):
    names = ["a.example/x/1", "a.example/x/2", "a.example/x/*", "a.example/y/3", "b.example/x/4"]
    site.index(names, "--include", "a.example/*", "--exclude", "*/2")
    assert site.names == "*13"
    invoke("delete", "http://a.example/x/*", "-y", *site.at)  # that very page
    assert site.names == "13"
    invoke("delete", "http://a.example/x/*", "-y", *site.at)
    assert site.names == "3"
    invoke("delete", "--pattern", "*/y/*", "--site", "b.example", "-y", *site.at)
    assert site.names == "3"
