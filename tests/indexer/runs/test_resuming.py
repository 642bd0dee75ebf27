"""Real runs are stopped at seeded random moments, and must end as a clean run does."""

import random
import resource
import signal
import subprocess
import time

import pytest

from genrefacet.indexer.core.errors import StoreError
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.protocol import page_count
from support.cli import COMMAND, refusal, run_json
from support.crawls import html_page, response, revisit, warc_record, write_warc

PAGES = 400
WORDS = ["禽流感", "疫苗", "黄山", "汽车", "vaccine", "mountain", "battery", "school", "price"]


@pytest.fixture(scope="module")
def records():
    chance = random.Random(1)

    def capture(number):
        site = number % 5 if number % 8 else number  # a small site is not held back for long
        url = f"http://site{site}.example/{number}"
        date = f"2024-0{chance.randint(1, 9)}-01T00:00:00Z"
        if chance.random() < 0.05:
            return revisit(url, date)
        return response(url, html_page(number, " ".join(chance.choices(WORDS, k=200))), date)

    return [capture(chance.randrange(PAGES)) for _ in range(2 * PAGES)]


@pytest.fixture(scope="module")
def crawl(records, tmp_path_factory):
    return write_warc(tmp_path_factory.mktemp("crawl") / "crawl.warc", records)


@pytest.fixture(scope="module")
def clean(crawl, tmp_path_factory):
    location = Location(str(tmp_path_factory.mktemp("clean") / "index"))
    run_json("index", crawl, "--index", location.index, "--workers", 1)
    return contents(location)


def contents(location):
    """Every document, less its file, since a stopped run is fed through standard input."""
    with open_store(location) as store:
        return {one.card.id: one.to_json() | {"file": ""} for one in store.scan(Selection())}


def total(location):
    try:
        with open_store(location) as store:
            return page_count(store)
    except StoreError:
        return 0


def start(location, path):
    command = [*COMMAND, "index", str(path), "--index", location.index, "--workers", "2"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE)


def feed_until_a_commit(process, location, records):
    """Keep the run busy but unfinished, while searches look for what it has committed."""
    process.stdin.write(b"".join(records))
    padding = warc_record("http://example.org/logo", b"\x89PNG\r\n\x1a\n" + bytes(4000), "resource")
    deadline = time.monotonic() + 120
    while not total(location):
        assert time.monotonic() < deadline
        process.stdin.write(padding * 100)
        time.sleep(0.05)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT], ids=["kill", "ctrl-c"])
def test_a_stopped_run_keeps_its_commits_and_resumes(location, records, crawl, clean, stop):
    chance = random.Random(int(stop))
    with start(location, "-") as process:
        feed_until_a_commit(process, location, records[: chance.randrange(200, 600)])
        time.sleep(chance.random() / 2)
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate(timeout=60)[1]
        assert process.returncode != 0
    kept = total(location)
    assert 0 < kept < len(clean)
    assert run_json("index", crawl, "--index", location.index)["unchanged"] >= kept
    assert contents(location) == clean


def test_runs_killed_at_any_moment_end_as_a_clean_run(location, crawl, clean):
    chance = random.Random(3)
    for _ in range(4):
        with start(location, crawl) as process:
            time.sleep(chance.uniform(0.2, 2.5))
            process.kill()
    run_json("index", crawl, "--index", location.index)
    assert contents(location) == clean


def test_a_full_disk_stops_the_run_in_one_line_and_loses_nothing(records, crawl, clean, tmp_path):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))

    location = Location(str(tmp_path / "index"))
    run_json("index", write_warc(tmp_path / "start.warc", records[:9]), "--index", location.index)
    before = total(location)
    assert location.index in refusal("index", crawl, "--index", location.index, preexec_fn=no_room)
    assert total(location) >= before > 0
    run_json("index", crawl, "--index", location.index)
    assert contents(location) == clean
