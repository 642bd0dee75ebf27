"""The real command under a cap of 1 GB on its address space."""

import gzip
import resource
import subprocess
import sys

import pytest

from support.cli import run_json
from support.crawls import html_page, response, write_warc

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the cap holds only on Linux")

THREADS_THEN_A_LARGE_PAGE = """
import sys, threading
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.stores.factory import open_store

with open_store(Location(sys.argv[1]), create=True) as store, store.writer():
    together = threading.Barrier(9)
    for _ in range(8):
        threading.Thread(target=lambda: (bytes(4096), together.wait())).start()
    together.wait()
    bytes(400 * 2**20)
"""


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


def test_threads_leave_the_room_to_pages(tmp_path):
    command = [sys.executable, "-P", "-c", THREADS_THEN_A_LARGE_PAGE, tmp_path / "index"]
    done = subprocess.run(command, preexec_fn=capped, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_bomb_fails_alone(tmp_path):
    bomb = gzip.compress(b"<p>" * 2**22) * 170  # 2 GB
    records = [
        response("http://example.org/bomb", bomb, headers={"Content-Encoding": "gzip"}),
        response("http://example.org/good", html_page("good")),
    ]
    crawl = write_warc(tmp_path / "crawl.warc", records)
    tally = run_json("index", crawl, "--index", tmp_path / "index", status=1, preexec_fn=capped)
    assert (tally["indexed"], tally["failed"]) == (1, 1)
