import os

import pytest

from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.sources.inputs import read_paths
from support.crawls import fill, html_page
from support.reading import Reading

PAGE = html_page("禽流感")


@pytest.mark.parametrize("path", ["nowhere.warc", "", "https://example.org/"])
def test_a_missing_path_is_refused_before_anything_is_read(tmp_path, path):
    with pytest.raises(InputError, match=r"does not exist|is a URL"):
        read_paths([str(tmp_path), path])


def test_each_file_is_read_once_under_its_true_name(tmp_path):
    fill(tmp_path, {"b/page.html": PAGE, "c.html": PAGE})
    (tmp_path / "a").symlink_to("b")
    (tmp_path / "b/loop").symlink_to("..")
    (tmp_path / "b/itself").symlink_to("itself")
    (tmp_path / "b/alias.html").symlink_to("../c.html")
    os.mkfifo(tmp_path / "pipe")

    got = Reading(tmp_path, tmp_path / "c.html")

    assert [page.url for page in got.records] == [
        (tmp_path / name).as_uri() for name in ("b/page.html", "c.html")
    ]


def test_the_lock_of_an_open_office_file_is_left_out_and_a_damaged_file_has_its_url(tmp_path):
    fill(tmp_path, dict.fromkeys(("~$plan.docx", ".~lock.plan.docx#", "plan.docx"), b"\5Ann\0\0"))
    got = Reading(tmp_path, base_url="http://example.org/")
    assert [record.url for record in got.records] == ["http://example.org/plan.docx"]
    assert got.failed == got.records


def test_a_gbk_file_name_is_decoded(tmp_path):
    fill(tmp_path, {os.fsdecode("通知公告.html".encode("gbk")): PAGE})
    [page] = Reading(tmp_path, base_url="http://example.org/").pages
    assert page.url == "http://example.org/通知公告.html"
    assert page.origin.file.endswith("通知公告.html")


def test_a_url_of_a_file_system_gets_a_remedy_that_fits():
    with pytest.raises(InputError, match="Copy or mount it"):
        read_paths(["hdfs://namenode/crawl"])
