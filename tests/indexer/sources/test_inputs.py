import csv
import os
import pickle

from genrefacet.indexer.core.errors import UnusablePageError
from genrefacet.indexer.page.parser import parse_page
from genrefacet.indexer.sources.folders import input_files
from genrefacet.indexer.sources.inputs import read_file
from genrefacet.indexer.text.analyzer import Analyzer
from support.crawls import fill, html_page, zip_file
from support.paths import SHARED, needs_shared
from support.reading import Reading

PAGE = html_page("禽流感")


def test_files_can_be_read_apart_and_one_that_vanishes_fails_alone(tmp_path):
    files = pickle.loads(pickle.dumps([*input_files([fill(tmp_path, {"a": PAGE, "b": PAGE})])]))
    (tmp_path / "a").unlink()
    [failed], [page] = (list(read_file(file)) for file in files)
    assert (failed.reason, page.html) == (
        "cannot be read: No such file or directory",
        PAGE.encode(),
    )


@needs_shared
def test_real_crawls_give_their_pages_and_phrases():
    analyzer = Analyzer()
    with (SHARED / "crawls/expected.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert len(rows) >= 28
    for row in rows:
        got = Reading(SHARED / "crawls" / row["file"])
        texts = {}
        # The table counts HTML pages. One file holds a PDF beside its page, which is read too.
        for raw in (raw for raw in got.pages if raw.media_type == "text/html"):
            try:
                texts[raw.url] = " ".join(parse_page(raw, analyzer).text.split())
            except UnusablePageError:
                continue
        assert (len(texts), got.failed) == (int(row["html_pages"]), []), row["file"]
        assert row["phrase"] in texts[row["url"]], row["file"]


def test_an_undated_record_was_last_seen_when_its_file_was_written(tmp_path):
    inputs = {
        "a.csv": b"url,text,crawled_at\nu,a,\nv,a,2020-01-01\n",
        "b.zip": zip_file({"page.html": html_page("a")}),
        "c.html": html_page("wget dates this one by the server").encode(),
    }
    for name, content in inputs.items():
        (tmp_path / name).write_bytes(content)
        os.utime(tmp_path / name, (1714552200, 1714552200))
    written, stated = "2024-05-01T08:30:00Z", "2020-01-01T00:00:00Z"
    times = [(page.captured, page.last_seen) for page in Reading(tmp_path).pages]
    assert times == [(None, written), (stated, stated), (None, written), (None, None)]
