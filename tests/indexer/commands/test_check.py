"""Every command on a damaged index gives the right answer or names the damage."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from genrefacet.indexer.core.errors import DamagedIndexError
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.runs.check import check_index
from genrefacet.indexer.stores.factory import open_store
from support.cli import COMMAND, refusal, run
from support.documents import filled_store, make_document
from support.kept_index import URLS, all_of, kept_index
from support.relabelling import Admin
from support.servers import ask

BLOCK = 4096
COMMANDS = [
    ("search", "heron"),
    ("show", URLS[0]),
    ("export",),
    ("stats",),
    ("unblock",),
    ("relabel", "export", "--rules"),
    ("relabel", "rule", "list"),
    ("relabel", "set", URLS[2], "--genre", "shop"),
    ("delete", URLS[4], "--block", "--yes"),
    ("relabel", "undo", "1", "--yes"),
    ("export",),
    ("unblock",),
]


def cut(path, draw):
    os.truncate(path, draw.randrange(path.stat().st_size))


def zero_a_block(path, draw):
    size = path.stat().st_size
    with path.open("r+b") as file:
        start = file.seek(draw.randrange(0, size, BLOCK))
        file.write(bytes(min(BLOCK, size - start)))


def remove(path, draw):
    path.unlink()


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """Restored, so that its pages are in one segment and there are few files to try."""
    folder = tmp_path_factory.mktemp("sound")
    kept_index(Location(str(folder / "made"))).run("backup", folder / "backup")
    admin = Admin(Location(str(folder / "index")))
    admin.run("restore", folder / "backup")
    admin.run("tune", "pin", "heron", URLS[7])
    admin.relabel("set", URLS[5], "--genre", "faq")  # which leaves a file of deletions
    return folder / "index"


@pytest.fixture
def folder(sound, tmp_path):
    return shutil.copytree(sound, tmp_path / "index")


@pytest.fixture
def admin(folder):
    return Admin(Location(str(folder)))


def answers(admin):
    """What each command prints, until one that writes is refused."""
    for command in COMMANDS:
        try:
            lines = admin.run(*command, "--json").stdout.splitlines()
        except DamagedIndexError as damage:
            yield damage
            if URLS[2] in command or "--yes" in command:
                return
        else:
            yield [without_times(json.loads(line)) for line in lines]


def without_times(value):
    if isinstance(value, dict):
        passing = ("took_ms", "when", "time")
        return {key: without_times(one) for key, one in value.items() if key not in passing}
    return list(map(without_times, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("harm", [remove, cut, zero_a_block])
def test_damage_to_each_file_is_named_or_harmless(sound, folder, admin, harm):
    expected, draw, named = list(answers(admin)), random.Random(19), set()
    assert not any(isinstance(answer, Exception) for answer in expected)
    files = [path for path in sound.rglob("*") if path.is_file() and path.stat().st_size]
    for path in sorted(files, key=lambda path: (path.suffix, path.name)):
        shutil.rmtree(folder)
        shutil.copytree(sound, folder)
        harm(folder / path.relative_to(sound), draw)
        with open_store(admin.location) as store:
            verdict = " ".join(map(str, check_index(store).damage))
        for command, answer, right in zip(COMMANDS, answers(admin), expected, strict=False):
            if isinstance(answer, Exception):
                assert path.name in str(answer), (path, command)
                assert path.name in verdict
                named.add(path.suffix or path.name)
            else:
                assert answer == right, (path, command)
    assert named >= {".idx", ".term", ".store", ".del", ".json", ".sqlite", "applied-change"}


def test_check_finds_decay_that_left_a_files_size_and_time(folder, admin):
    assert admin.json("check") == {
        "sound": True, "pages": 7, "changes": 5, "damage": [], "repaired": [],
    }  # fmt: skip
    path = next(folder.glob("pages*/*.idx"))
    before = path.stat()
    zero_a_block(path, random.Random(0))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    [line] = run("check", "--index", folder, status=1).stdout.splitlines()
    assert line.startswith(f"{path} does not match its checksum. Restore a backup")
    assert str(path) in refusal("search", "heron", "--index", folder)


@pytest.mark.parametrize("older", [True, False])
def test_an_older_or_missing_log_is_refused_until_it_is_given_up(folder, admin, older):
    log = folder / "log.sqlite"
    saved = log.read_bytes()
    admin.run("tune", "pin", "egret", URLS[7])
    admin.relabel("set", URLS[2], "--genre", "shop")
    log.write_bytes(saved) if older else log.unlink()
    for command in (["set", URLS[6], "--genre", "faq"], ["export"]):
        assert "log.sqlite" in admin.refusal("relabel", *command)
    assert "log.sqlite" in admin.refusal("backup", folder.parent / "backup")
    assert not (folder.parent / "backup").exists()
    assert admin.json("check", "--repair")["repaired"][0]["part"] == str(log)
    assert admin.json("search", "egret")["total"] == 0
    admin.relabel("set", URLS[6], "--genre", "faq")
    labels = admin.labels()
    assert [labels[URLS[n]][0] for n in (0, 2, 6)] == ["faq" if older else "news", "news", "faq"]


def test_a_garbled_change_is_named_and_given_up_alone(location):
    admin = kept_index(location)
    if location.is_server:
        ask("PUT", f"{location.index}-genrefacet-state/_doc/log:1", {"data": "e30="})
    else:
        with closing(sqlite3.connect(Path(location.index, "log.sqlite"))) as log, log:
            log.execute("UPDATE log SET entry = '{\"ver' WHERE number = 1")
    assert "holds change 1, which cannot be read" in admin.refusal("relabel", "export")
    assert admin.json("check", status=1)["sound"] is False
    assert admin.json("check", "--repair")["sound"] is True
    labels = admin.all_labels()
    assert (labels[URLS[0]]["genre"][0], labels[URLS[1]]["topic"][0]) == ("news", "health")


def test_the_corrections_outlive_the_pages(folder, admin, tmp_path):
    corrections = all_of(admin)[0][1]
    next(folder.glob("pages*/*.term")).unlink()
    exported = admin.run("relabel", "export", "--rules", "--json").stdout.splitlines()
    assert [json.loads(line) for line in sorted(exported)] == corrections
    pages = next(folder.glob("pages*"))
    assert f"remove the folder {pages} and run `genrefacet index`" in admin.refusal("stats")
    shutil.rmtree(pages)
    crawl = tmp_path / "crawl.jsonl"
    crawl.write_text("".join(json.dumps({"url": url, "text": url}) + "\n" for url in URLS))
    admin.run("index", crawl, "--workers", 1)
    labels = admin.labels()
    assert (labels[URLS[0]][0], labels[URLS[7]][0], URLS[3] in labels) == ("faq", "blog", False)


def test_a_change_that_a_full_disk_interrupts_is_said_to_be_saved(tmp_path):
    page = make_document(URLS[0], extra={"filler": os.urandom(200_000).hex()})
    with filled_store(Location(str(tmp_path)), [page]):
        pass
    limited = "import os, resource, sys; resource.setrlimit(resource.RLIMIT_FSIZE, (99_000,) * 2); "
    limited += "os.execv(sys.argv[1], sys.argv[1:])"
    command = [*COMMAND, "relabel", "set", URLS[0], "--genre", "faq", "--index", tmp_path]
    done = subprocess.run(
        [sys.executable, "-c", limited, *command], capture_output=True, text=True, timeout=240
    )
    assert done.returncode == 2
    assert done.stderr.startswith("Error: Change 1 is saved, and the next command")
    assert Admin(Location(str(tmp_path))).json("search", "", "--genre", "faq")["total"] == 1


def test_the_next_writer_removes_what_a_killed_one_left_on_the_shelf(folder, admin):
    (left := folder / "shelf" / ".genrefacet-0a1b").write_text("half")
    admin.relabel("set", URLS[2], "--genre", "shop")
    assert not left.exists()


def test_export_sends_a_terminal_no_control_character(tmp_path):
    with filled_store(Location(str(tmp_path)), [make_document(URLS[0], "a\x9b2Jb")]):
        pass
    screen, terminal = os.openpty()
    with subprocess.Popen([*COMMAND, "export", "--index", tmp_path], stdout=terminal):
        os.close(terminal)
        with open(screen, encoding="utf-8") as shown:  # noqa: PTH123
            line = shown.readline()
    assert "\x9b" not in line
    assert json.loads(line)["title"] == "a\x9b2Jb"
