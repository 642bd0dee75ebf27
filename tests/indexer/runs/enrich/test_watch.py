import shlex
import subprocess

import pytest

from genrefacet.indexer.core.fields import read_fields
from genrefacet.indexer.core.tally import Tally
from genrefacet.indexer.runs.enrich import EnrichOptions, watch_index
from support.cli import COMMAND
from support.foreign import FIELDS, GENRES, article
from support.manual import code_blocks
from support.relabelling import word_model
from support.servers import ask


@pytest.fixture
def watching(application, server_location):
    application.create(number_of_shards=3).put({str(n): article(n) for n in range(9)})
    options = EnrichOptions(read_fields(FIELDS), [word_model("genre", **GENRES)], workers=1)
    tally = Tally()
    rounds = watch_index(server_location, options, tally, seconds=0)
    assert (next(rounds), next(rounds)) == (9, 0)  # the second reads our own writes
    yield rounds, tally
    rounds.close()


def test_new_and_changed_documents_alone_are_read(watching, application, admin):
    rounds, tally = watching
    read = tally.read
    assert (next(rounds), tally.read) == (0, read)

    application.put({"new": article(99, "engine")})
    changed = {"doc": {"headline": "engine", "body": "engine engine"}}
    ask("POST", f"{application.url}/_update/4?refresh=true", changed)
    assert (next(rounds), tally.read) == (2, read + 2)
    shops = [id for id, genre in application.labels().items() if genre == "shop"]
    assert sorted(shops) == ["4", "new"]

    assert admin.json("relabel", "set", "https://a.example/1", "--genre", "faq")["applied"]
    application.put({"1": article(1)})
    assert (next(rounds), application.labels()["1"]) == (1, "faq")


def test_an_index_that_is_away_and_then_made_anew_is_followed(watching, application, caplog):
    rounds, _ = watching
    ask("DELETE", application.url)
    assert (next(rounds), next(rounds)) == (0, 0)
    assert caplog.text.count("Still watching") == 1
    application.create().put({"only": article(1, "engine")})
    assert (next(rounds), application.labels()) == (1, {"only": "shop"})


def test_the_manual_s_command_runs_until_it_is_stopped(application):
    [command] = (block for block in code_blocks("enrich.md", "sh") if "--watch" in block)
    more = ["--index", application.create().url, "--interval", "0.1", "--workers", "1"]
    arguments = [*COMMAND, *shlex.split(command)[1:], *more]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as watcher:
        try:
            assert "Labelled 0 documents. Watching" in watcher.stderr.readline()
            application.put({"1": article(1)})
            assert watcher.stderr.readline().endswith("Labelled 1 document.\n")
        finally:
            watcher.terminate()
        assert "1 labelled" in watcher.stderr.read()
    assert watcher.returncode == 0
