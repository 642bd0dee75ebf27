"""What a WARC's revisits, cut captures, segments and requests mean for the index."""

import base64
import hashlib
from functools import partial
from itertools import permutations

import pytest

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.core.tally import Tally
from genrefacet.indexer.runs.index import IndexOptions, index_records
from genrefacet.indexer.runs.revisits import NOT_AT_HAND
from genrefacet.indexer.sources.inputs import read_again, read_paths
from genrefacet.indexer.sources.read_options import ReadOptions
from genrefacet.indexer.stores.factory import open_store
from support.crawls import html_page, http_response, response, warc_record, write_warc

URL, OTHER = "http://example.org/a", "http://example.org/b"
MAY, JUNE, JULY = (f"2024-0{month}-01T00:00:00Z" for month in (5, 6, 7))
DIGEST = hashlib.sha1(html_page("otter").encode())
NAMES = {
    "base 32": {"WARC-Payload-Digest": f"sha1:{base64.b32encode(DIGEST.digest()).decode()}"},
    "hex": {"WARC-Payload-Digest": f"SHA-1:{DIGEST.hexdigest()}"},
    "id": {"WARC-Refers-To": "<urn:uuid:1>"},
    "date": {"WARC-Refers-To-Target-URI": f"<{URL}>", "WARC-Refers-To-Date": MAY},
}
OTTER = warc_record(
    URL, http_response(html_page("otter")), date=MAY, headers={"WARC-Record-ID": "<urn:uuid:1>"}
)
HERON = response(URL, html_page("heron"), JUNE)


def revisit(url, name="hex"):
    return warc_record(url, http_response(""), "revisit", JULY, NAMES[name])


class Crawled:
    def __init__(self, store, folder):
        self.store, self.folder, self.reasons = store, folder, []

    def index(self, *records, workers=1):
        paths = [str(write_warc(self.folder / "crawl.warc.gz", records))]
        options = IndexOptions(workers=workers, reread=partial(read_again, paths, ReadOptions()))
        tally = Tally(lambda record: self.reasons.append(record.reason))
        index_records(self.store, read_paths(paths), options, tally)
        assert tally.read == len(records)
        return tally

    @property
    def pages(self):
        documents = self.store.scan(Selection())
        return {one.card.url: (one.page.text, one.card.capture.last_seen) for one in documents}


@pytest.fixture
def crawled(tmp_path):
    with open_store(Location(str(tmp_path / "index")), create=True) as store:
        yield Crawled(store, tmp_path)


@pytest.mark.parametrize("name", NAMES)
def test_a_revisit_stands_for_the_capture_that_it_names(crawled, name):
    records = (revisit(OTHER, name), OTTER, HERON, revisit(URL, name))
    crawled.index(*records)
    assert crawled.pages == {URL: ("otter", JULY), OTHER: ("otter", JULY)}
    assert crawled.index(*records).indexed == 0


def test_a_revisit_in_a_later_run_copies_the_indexed_page(location, tmp_path):
    with open_store(location, create=True) as store:
        crawled = Crawled(store, tmp_path)
        crawled.index(OTTER)
        assert crawled.index(revisit(OTHER)).indexed == 1
        assert crawled.pages == {URL: ("otter", MAY), OTHER: ("otter", JULY)}


def test_a_revisit_of_lost_content_does_not_freshen_another_text(crawled):
    crawled.index(OTTER, HERON)
    crawled.index(revisit(URL))
    assert crawled.pages == {URL: ("heron", JUNE)}
    assert crawled.reasons == [NOT_AT_HAND]


def test_a_revisited_copy_outlasts_an_earlier_one_that_is_read_later(crawled):
    crawled.index(OTTER, revisit(URL))
    crawled.index(HERON)
    assert crawled.pages == {URL: ("otter", JULY)}


CUT = warc_record(URL, http_response("<p>her"), date=JULY, headers={"WARC-Truncated": "length"})


@pytest.mark.parametrize("records", list(permutations([OTTER, CUT, HERON])), ids=range(6))
def test_a_truncated_capture_never_replaces_a_whole_one(crawled, records):
    crawled.index(*records)
    assert crawled.pages == {URL: ("heron", JUNE)}


def test_a_truncated_capture_is_better_than_none(crawled):
    crawled.index(CUT)
    assert crawled.pages == {URL: ("her", JULY)}


def test_a_404_is_reported_for_an_indexed_page_unless_it_came_back(crawled):
    assert crawled.index(HERON, response(URL, "", MAY, status=404)).gone == 0
    assert crawled.index(response(URL, "", JULY, status=410)).gone == 1
    assert crawled.reasons == ["HTTP status 404", "HTTP status 410 for an indexed page"]
    assert list(crawled.pages) == [URL]
