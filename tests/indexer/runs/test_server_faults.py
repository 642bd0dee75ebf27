"""Whole runs against the real server, through a proxy that fails, must end as a clean run does."""

import itertools
import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.elastic import bulk, connection
from genrefacet.indexer.stores.factory import open_store
from support import faults
from support.crawls import html_page, response, revisit, write_warc
from support.relabelling import Admin
from support.servers import fresh_name

PAGES = 80
BATCH = 8
JULY = "2024-07-01T00:00:00Z"
CLEAN = {"read": PAGES + 3, "indexed": PAGES + 1, "unchanged": 1, "skipped": 1, "failed": 0}
PASSING = [
    faults.error(429, "es_rejected_execution_exception"),
    faults.answer(502),
    faults.answer(504),
    faults.drop_request,
    faults.drop_answer,
]
# A process of its own, since the lease that it cannot give back is free only once it is dead.
IMPATIENT_COMMAND = f"""
from genrefacet import cli
from genrefacet.indexer.elastic import bulk, connection
bulk._BATCH_ACTIONS, connection.PATIENCE = {BATCH}, 0.2
cli.main()
"""


def url(number):
    return f"http://example.org/{number}/"


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    records = [response(url(n), html_page(f"page {n}")) for n in range(PAGES)]
    records += [
        response(url(0), html_page("rewritten"), JULY),
        revisit(url(1), JULY),
        response(url(2), "gone", JULY, status=404),
    ]
    folder = tmp_path_factory.mktemp("crawl")
    crawl = write_warc(folder / "crawl.warc", records)
    return "index", str(crawl), "--workers", "1", "--report", str(folder / "report.jsonl")


@pytest.fixture(scope="module")
def clean(command, server_url):
    with fresh_name(server_url) as name:
        location = Location(f"{server_url}/{name}")
        assert Admin(location).json(*command) == CLEAN
        return contents(location)


@pytest.fixture
def proxy(server_url, monkeypatch):
    monkeypatch.setattr(bulk, "_BATCH_ACTIONS", BATCH)
    monkeypatch.setattr(connection, "_FIRST_PAUSE", 0.002)
    with faults.faulty_proxy(server_url) as proxy:
        yield proxy


@pytest.fixture
def proxied(proxy, server_url, server_location):
    return Location(server_location.index.replace(server_url, proxy.url))


def contents(location):
    with open_store(location) as store:
        return [document.to_json() for document in store.scan(Selection())]


def test_passing_faults_on_any_request_change_nothing(command, clean, proxy, proxied):
    chance, injected = random.Random(1), []

    def flaky(exchange):
        if chance.random() < 0.6:
            return exchange.forward()
        injected.append(PASSING[len(injected) % len(PASSING)])
        return injected[-1](exchange)

    busy = faults.refuse_item(url(7), 429, "es_rejected_execution_exception")
    proxy.inject(busy, on="_bulk", holding=url(7))
    proxy.inject(flaky, times=None)
    assert Admin(proxied).json(*command) == CLEAN
    assert set(injected) == set(PASSING)
    proxy.heal()
    assert contents(proxied) == clean


def test_a_refused_page_is_counted_once_and_the_next_run_adds_it(command, clean, proxy, proxied):
    refuse = faults.refuse_item(url(7), 400, "document_parsing_exception")
    proxy.inject(refuse, on="_bulk", times=None)
    assert Admin(proxied).json(*command, status=1) == CLEAN | {"indexed": PAGES, "failed": 1}
    rows = map(json.loads, Path(command[-1]).read_text().splitlines())
    assert {row["url"]: row["outcome"] for row in rows} == {url(2): "skipped", url(7): "failed"}
    proxy.heal()
    assert Admin(proxied).json(*command)["indexed"] == 1
    assert contents(proxied) == clean


def test_after_an_outage_the_same_command_finishes_the_job(command, clean, proxy, proxied):
    bulks = itertools.count(1)

    def goes_down(exchange):
        if next(bulks) < 4:
            return exchange.forward()
        proxy.heal()
        proxy.inject(faults.drop_request, times=None)
        return faults.drop_answer(exchange)

    proxy.inject(goes_down, on="_bulk", times=None)
    stopped = subprocess.run(
        [sys.executable, "-P", "-c", IMPATIENT_COMMAND, *command, "--index", proxied.index],
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert stopped.returncode == 2
    assert stopped.stderr.splitlines()[-1].startswith(f"Error: Cannot reach {proxied.index}")

    proxy.heal()
    with open_store(proxied) as store:
        kept = len(store.cards([document["id"] for document in clean]))
    assert 0 < kept < PAGES
    proxy.inject(faults.error(503, "cluster_block_exception"), times=3)  # still starting up
    resumed = CLEAN | {"indexed": CLEAN["indexed"] - kept, "unchanged": CLEAN["unchanged"] + kept}
    assert Admin(proxied).json(*command) == resumed
    assert contents(proxied) == clean
