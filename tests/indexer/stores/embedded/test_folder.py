"""The embedded store on folders that are foreign, newer, damaged, read-only or full."""

import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from genrefacet.indexer.core.errors import FormatVersionError, StoreError
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.stores.embedded import facet_counts
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.protocol import SearchRequest, page_count
from released import FOLDER
from released.fixtures import restore
from support.documents import filled_store, make_document, put_all
from support.paths import ROOT

PAGE = make_document("http://example.org/", "Otters", "They swim")
PRELUDE = """
import os, sys
from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.stores.embedded import store
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.protocol import SearchRequest
location = Location(sys.argv[1])
"""


def child(code, folder):
    command = [sys.executable, "-c", PRELUDE + code, str(folder)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen(command, cwd=ROOT / "tests", text=True, **pipes)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("name", "content", "kind", "message"),
    [
        ("notes.txt", "mine", StoreError, "not a genrefacet index"),
        ("genrefacet.json", '{"format": 99}', FormatVersionError, "format version 99"),
        ("genrefacet.json", "[", StoreError, "genrefacet.json is garbled"),
    ],
)
def test_a_foreign_or_newer_folder_is_refused_untouched(tmp_path, name, content, kind, message):
    (tmp_path / name).write_text(content)
    before = contents(tmp_path)
    with pytest.raises(kind, match=message) as refused:
        open_store(Location(str(tmp_path)), create=True)
    assert str(tmp_path) in str(refused.value)
    assert contents(tmp_path) == before


def test_a_file_is_no_index(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match="is a file"):
        open_store(Location(str(tmp_path / "file")), create=True)
    with pytest.raises(StoreError, match="Cannot create"):
        open_store(Location(str(tmp_path / "file" / "index")), create=True)


def test_a_server_s_address_without_its_scheme_makes_no_folder(tmp_path):
    with pytest.raises(StoreError, match="Write it as http://localhost:9200/pages"):
        open_store(Location(str(tmp_path / "localhost:9200/pages")), create=True)
    assert contents(tmp_path) == {}


def test_looking_for_an_index_makes_nothing(tmp_path):
    with pytest.raises(StoreError, match="There is no index"):
        open_store(Location(str(tmp_path / "index")))
    assert contents(tmp_path) == {}


@pytest.mark.parametrize("left", [[".genrefacet-0a"], ["genrefacet.json", ".genrefacet-0b/x"]])
def test_what_a_killed_creator_left_is_finished(tmp_path, left):
    for name in left:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text('{"format": 1}')
    with filled_store(Location(str(tmp_path)), [PAGE]) as store:
        assert page_count(store) == 1


@pytest.mark.parametrize("pattern", ["meta.json", "*.store", "*.term", "*.fast"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_index_is_named(tmp_path, pattern, kept):
    with filled_store(Location(str(tmp_path)), [PAGE]):
        pass
    damaged = next((tmp_path / "pages").glob(pattern))
    damaged.write_bytes(damaged.read_bytes()[: int(damaged.stat().st_size * kept)])
    location = Location(str(tmp_path))
    with open_store(location) as store, pytest.raises(StoreError, match=damaged.name):
        page_count(store)


def test_counts_stay_exact_past_the_engines_limit_on_buckets(tmp_path, monkeypatch):
    monkeypatch.setattr(facet_counts, "_MOST_BUCKETS", 4)
    pages = [make_document(f"http://a.example/{n}", facets={"n": str(n % 15)}) for n in range(30)]
    with filled_store(Location(str(tmp_path)), pages) as store:
        facets = store.search([SearchRequest(Selection(), count=True)])[0].facets
    assert (facets["genre"], facets["n"]) == ({"news": 30}, {str(n): 2 for n in range(15)})


def test_a_reader_that_may_not_write_follows_a_migration_and_the_commits():
    reading = """
print(sorted({"urllib3", "sqlite3"} & set(sys.modules)), flush=True)
if os.getuid() == 0:  # no permission stops root
    import resource  # now, since the next user may be unable to read Python's own files
    os.setuid(65534)
with open_store(location) as store:
    for _ in sys.stdin:
        print(store.search([SearchRequest(Selection())])[0].total, flush=True)
"""

    def set_modes(folders, files):
        for path in (folder, *folder.rglob("*")):
            owned_mode = path.stat().st_mode
            path.chmod(folders if path.is_dir() else owned_mode & 0o444 | files)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        restore(FOLDER / "index-1", Location(name))
        set_modes(0o555, 0)  # before the child opens the index
        with child(reading, folder) as reader:
            assert reader.stdout.readline() == "[]\n"
            for expected in (19, 20, 21):
                set_modes(0o555, 0)
                print(file=reader.stdin, flush=True)
                assert reader.stdout.readline() == f"{expected}\n"
                set_modes(0o755, 0o200)
                with open_store(Location(name)) as store:
                    put_all(store, [make_document(f"http://example.org/{expected}")])


def test_a_full_disk_stops_the_writer_and_keeps_the_last_commit(tmp_path):
    filling = """
import resource
from genrefacet.indexer.core.errors import StoreError
from support.documents import make_document, put_all
pages = [make_document(f"page:{n}", extra={"x": os.urandom(9000).hex()}) for n in range(99)]
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
with open_store(location) as store:
    for write in (
        lambda: put_all(store, pages),
        lambda: store.shelf.save("model", bytes(200_000)),
        lambda: store.log.append({"x": "x" * 200_000}),
    ):
        try:
            write()
        except StoreError as error:
            print(error)
"""
    with filled_store(Location(str(tmp_path)), [PAGE]) as store:
        store.shelf.save("model", b"old")
        lines = child(filling, tmp_path).communicate()[0].splitlines()
        assert ["Cannot write to" in line and "free space" in line for line in lines] == [True] * 3
        assert (page_count(store), store.shelf.load("model")) == (1, b"old")
        put_all(store, [make_document("http://example.org/more")])
        assert (page_count(store), store.log.append({})) == (2, 1)
