"""An index of an earlier release is searchable at once, and migrates without its crawl."""

import json
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from genrefacet import api
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.versions import FORMAT_1, FORMAT_VERSION
from released import FOLDER
from released.fixtures import restore
from released.interface import PAGE
from support.documents import filled_store
from support.manual import code_blocks
from support.relabelling import Admin
from support.servers import ask, fresh_name

QUERIES = [("创业",), ("孵化器", "--topic", "jobs"), ("首页", "--everywhere")]
# Dies by SIGKILL before or after the given call of one step of the migration.
KILLED = """
import os, pkgutil, signal, sys
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.stores import migration
from genrefacet.indexer.stores.factory import open_store

index, step, when, calls = sys.argv[1:]
migration._BATCH, migration._COMMIT_SECONDS = 5, 0
path, _, name = step.rpartition(".")
owner = pkgutil.resolve_name(f"genrefacet.indexer.stores.{path}")
real, made = getattr(owner, name), []

def deadly(*arguments):
    made.append(1)
    last = len(made) == int(calls)
    result = None if last and when == "before" else real(*arguments)
    if last:
        os.kill(os.getpid(), signal.SIGKILL)
    return result

setattr(owner, name, deadly)
with open_store(Location(index)) as store:
    store.migrate()
"""


@pytest.fixture
def old(location):
    restore(FOLDER / "index-1", location)
    return location


def seen(location):
    """What a user gets from export and search."""
    admin = Admin(location)
    found = [admin.json("search", *query) for query in QUERIES]
    assert all(results["total"] for results in found)
    for results in found:
        results.pop("took_ms", None)
        # A server counts replaced documents in a word's rarity until it merges them away.
        for group in results["groups"] if location.is_server else ():
            for hit in group["hits"]:
                del hit["score"]
    return [json.loads(line) for line in admin.run("export").stdout.splitlines()], found


def state(location):
    with open_store(location) as store:
        shelf = [
            store.shelf.load(name) for name in ("dictionary.txt", "blocked.json", "models.json")
        ]
        assert all(shelf)
        cards = [replace(card, group="") for card in store.scan_cards(Selection())]
        return cards, list(store.log.after(0)), shelf


def copies_of_the_pages(location):
    if location.is_server:
        return len(ask("GET", f"{location.index}-genrefacet-pages*"))
    return len(list(Path(location.index).glob("pages*")))


def test_searching_leaves_an_old_index_as_it_is(old):
    seen(old)
    with open_store(old) as store:
        assert store.format == FORMAT_1


def test_a_migrated_index_equals_a_fresh_one(old, server_url, tmp_path_factory):
    before = state(old)
    done = Admin(old).json("migrate")
    pages = len(before[0])
    assert done == {"migrated": True, "format": FORMAT_VERSION, "pages": pages, "written": pages}
    assert (state(old), copies_of_the_pages(old)) == (before, 1)
    with open_store(old) as migrated:
        assert any(one.card.group and one.context for one in migrated.scan(Selection()))
    assert Admin(old).json("migrate") == done | {"migrated": False, "written": 0}

    with fresh_name(server_url) as name, open_store(old) as migrated:
        place = f"{server_url}/{name}" if old.is_server else tmp_path_factory.mktemp("fresh")
        with filled_store(Location(str(place)), migrated.scan(Selection())) as fresh:
            fresh.shelf.save("dictionary.txt", migrated.shelf.load("dictionary.txt"))
            assert fresh.format == migrated.format
        exported, found = seen(old)
        assert seen(Location(str(place))) == (exported, found)
    then = json.loads((FOLDER / "index-1" / "documents.json").read_bytes())
    assert [
        {name: now[name] for name in one} for now, one in zip(exported, then, strict=True)
    ] == then


def test_a_kill_at_each_step_loses_nothing_and_the_work_goes_on(old):
    before = state(old)
    switch = "server.spare_index:SpareIndex.switch" if old.is_server else "embedded.store.switch_to"
    for step, when, calls, version in [
        ("migration.upgraded", "before", 1, 1),
        ("migration.upgraded", "after", 8, 1),
        (switch, "before", 1, 1),
        (switch, "after", 1, FORMAT_VERSION),
    ]:
        command = [sys.executable, "-P", "-c", KILLED, old.index, step, when, str(calls)]
        assert subprocess.run(command, check=False).returncode == -signal.SIGKILL
        assert (state(old), copies_of_the_pages(old)) == (before, 2)
        with open_store(old) as store:
            assert store.format.version == version
    assert Admin(old).json("migrate")["written"] == 0
    assert (state(old), copies_of_the_pages(old)) == (before, 1)


def test_an_open_index_follows_the_switch(old):
    with api.Index(old.index) as index:
        total = index.search("创业")["total"]
        Admin(old).run("migrate")
        assert index.search("创业")["total"] == total
        Admin(old).run("delete", PAGE, "--yes")
        assert index.search("创业")["total"] == total - 1


def test_a_writer_migrates_first_and_says_so(old, caplog):
    Admin(old).relabel("set", PAGE, "--genre", "faq")
    assert caplog.text.count("is migrated first") == 1
    assert Admin(old).labels()[PAGE] == ("faq", "manual")
    with open_store(old) as store:
        assert store.format.is_current


def test_the_manual_s_steps_upgrade_an_index_and_keep_its_corrections(old, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    admin = Admin(old)
    for command in code_blocks("upgrading.md", "sh"):
        admin.run(*command.split()[1:])
    admin.run("check")
    page = admin.json("show", PAGE)
    assert (page["genre"], page["genre_source"]) == ("official", "manual")
    with open_store(old) as store:
        assert store.format.version == FORMAT_VERSION
