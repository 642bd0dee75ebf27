"""A backup holds a whole index, and a restore brings all of it back or changes nothing."""

import shutil

import pytest

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.relabel.labelled_writer import labelled_writer
from genrefacet.indexer.relabel.transactions import correct
from genrefacet.indexer.stores.embedded.log import SqliteLog
from genrefacet.indexer.stores.factory import open_store
from released import FOLDER
from released.fixtures import restore
from support.documents import make_document
from support.kept_index import URLS, all_of, kept_index
from support.relabelling import Admin
from support.servers import ask


@pytest.fixture
def admin(tmp_path):
    return kept_index(Location(str(tmp_path / "index")))


def test_a_restore_takes_back_all_that_came_after_the_backup(location, tmp_path):
    admin, file = kept_index(location), tmp_path / "backup"
    before = all_of(admin)
    summary = admin.json("backup", file)
    assert (summary["pages"], summary["changes"]) == (7, 3)
    admin.relabel("set", URLS[2], "--genre", "shop")
    admin.run("delete", URLS[0], "--block", "--yes")
    for restored in (admin, Admin(Location(str(tmp_path / "elsewhere")))):
        restored.run("restore", file, "--yes")
        assert all_of(restored) == before
        assert restored.json("check")["sound"]
    assert admin.relabel("set", URLS[6], "--genre", "shop")["change"] == 4
    assert admin.labels()[URLS[6]][0] == "shop"
    if location.is_server:
        assert len(ask("GET", f"{location.index}-genrefacet-pages*")) == 1


def test_a_folder_is_restored_to_a_server(admin, server_location, tmp_path):
    admin.run("backup", tmp_path / "backup")
    Admin(server_location).run("restore", tmp_path / "backup")
    assert all_of(Admin(server_location)) == all_of(admin)


def test_a_backup_during_a_run_holds_a_change_that_the_run_has_yet_to_apply(admin, tmp_path):
    with open_store(admin.location) as store, labelled_writer(store) as run:
        run.put([make_document("http://marsh.example/uncommitted")])
        assert not correct(store, [URLS[2]], {"genre": "shop"}, wait=0).applied
        assert admin.json("backup", tmp_path / "backup")["pages"] == 7
        assert "Another process is writing" in admin.refusal("restore", tmp_path / "backup", "-y")
    copy = Admin(Location(str(tmp_path / "copy")))
    copy.run("restore", tmp_path / "backup")
    assert copy.labels()[URLS[2]][0] == "shop"


def test_the_backup_of_a_released_index_is_restored_in_the_current_format(tmp_path):
    old, new = (Admin(Location(str(tmp_path / name))) for name in ("old", "new"))
    restore(FOLDER / "index-1", old.location)
    old.run("backup", tmp_path / "backup")
    new.run("restore", tmp_path / "backup")
    assert new.json("check")["pages"] == 19
    assert all_of(new)[0][1:] == all_of(old)[0][1:]


@pytest.mark.parametrize("lost", ["pages/*.idx", "genrefacet.json", "log.sqlite", "shelf/*.json"])
def test_a_restore_mends_a_damaged_index(admin, tmp_path, lost):
    before = all_of(admin)
    admin.run("backup", tmp_path / "backup")
    next((tmp_path / "index").glob(lost)).write_bytes(b"garbled" * 99)
    assert "damaged" in admin.refusal("backup", tmp_path / "backup")  # and the sound one stays
    admin.run("restore", tmp_path / "backup", "--yes")
    assert all_of(admin) == before


def test_a_bad_backup_changes_nothing(admin, tmp_path):
    before, file = all_of(admin), tmp_path / "backup"
    admin.run("backup", file)
    whole = file.read_bytes()
    other_zip = (FOLDER / "index-1" / "embedded.zip").read_bytes()
    for content in (b"", whole[:-30], whole[:300] + bytes(99) + whole[399:], other_zip):
        file.write_bytes(content)
        assert "Nothing was changed" in admin.refusal("restore", file, "--yes")
    assert "Nothing was changed" in admin.refusal("restore", tmp_path / "absent", "--yes")
    assert all_of(admin) == before


def test_a_restore_that_stops_halfway_is_named_until_it_is_run_again(admin, tmp_path, monkeypatch):
    before = all_of(admin)
    admin.run("backup", tmp_path / "backup")
    admin.run("delete", URLS[0], "--yes")
    with monkeypatch.context() as patch:
        patch.setattr(SqliteLog, "replace", lambda *_: shutil.copy(tmp_path / "absent", tmp_path))
        with pytest.raises(Exception, match="Cannot write"):
            admin.run("restore", tmp_path / "backup", "--yes")
    assert admin.json("check", status=1)["damage"][0]["fault"] == "is only partly restored"
    assert "partly restored" in admin.refusal("delete", URLS[1], "--yes")
    admin.run("restore", tmp_path / "backup", "--yes")
    assert all_of(admin) == before
