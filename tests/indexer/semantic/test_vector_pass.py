"""`index --semantic`, with the real encoder, on both stores."""

import subprocess
import sys
from pathlib import Path

import pytest

from genrefacet.api import Index
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.semantic import DEFAULT_CROSS_ENCODER, DEFAULT_ENCODER, vector_pass
from genrefacet.indexer.semantic.model_files import ModelFiles
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.server import writer
from support.relabelling import Admin
from support.semantic import found, index_pages, need_extra


@pytest.fixture(autouse=True)
def _extra():
    need_extra()


@pytest.fixture
def folder(tmp_path):
    return Location(str(tmp_path / "index"))


def first(location, query):
    with Index(location.index) as index:
        return found(index, query, correct=False)[:1]


def test_an_index_gains_vectors_without_its_crawl_and_keeps_them_current(location):
    index_pages(location)
    assert first(location, "doctor") == []
    assert "8 pages can be found by meaning" in Admin(location).run("index", "--semantic").output
    assert first(location, "doctor") == ["doctors"]
    with Index(location.index) as index:
        url = "https://clinic.example/doctors"
        index.relabel([url], genre="faq")
        assert found(index, "doctor", genre="faq") == ["doctors"]
        index.add([{"url": url, "title": "Bakery", "text": "Fresh loaves every morning."}])
        assert (found(index, "doctor", genre="faq"), found(index, "bread")[0]) == ([], "doctors")
        index.delete([url])
        assert "doctors" not in found(index, "bread")


def test_pages_that_a_stopped_run_left_without_vectors_are_told_of(location, monkeypatch, caplog):
    def warnings():
        caplog.clear()
        for command in (["check"], ["search", "car"], ["search", "car", "--no-semantic"]):
            Admin(location).run(*command)
        return sum("index --semantic" in message for message in caplog.messages)

    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(vector_pass, "with_vectors", lambda *_: 1 / 0)
        index_pages(location, "--encoder=word-table")
    assert warnings() == 2
    Admin(location).run("index", "--semantic")
    assert warnings() == 0


def test_a_backup_holds_the_vectors(location, folder, tmp_path):
    index_pages(folder, "--semantic")
    Admin(folder).run("backup", tmp_path / "copy")
    Admin(location).run("restore", tmp_path / "copy", "--yes")
    assert first(location, "doctor") == ["doctors"]
    Admin(location).run("check")


@pytest.mark.parametrize("damage", ["removed", "cut", "zeroed"])
def test_the_file_of_vectors_is_never_trusted_when_damaged(folder, damage):
    index_pages(folder, "--semantic")
    [file] = Path(folder.index).rglob("vectors.bin")
    sound = file.read_bytes()
    file.unlink()
    if damage != "removed":
        file.write_bytes(sound[:500] if damage == "cut" else bytes(6000) + sound[6000:])
    assert first(folder, "doctor") == ["doctors"]
    Admin(folder).run("index", "--semantic")
    assert file.read_bytes() == sound


def test_a_server_that_cannot_search_vectors_leaves_that_to_us(server_location, monkeypatch):
    monkeypatch.setattr(writer, "add_vector_field", lambda *_: False)
    index_pages(server_location, "--semantic")
    with Index(server_location.index) as index:
        assert found(index, "car", site="clinic.example") == ["parking"]


def test_another_encoder_is_refused_by_name_and_the_same_may_move(folder, tmp_path):
    index_pages(folder, "--semantic")
    refusal = Admin(folder).refusal("index", "--encoder=word-table")
    assert DEFAULT_ENCODER in refusal
    assert "word-table" in refusal
    assert "8 passages" in Admin(folder).refusal("index", "--max-passages=2")
    (moved := tmp_path / "model").symlink_to(ModelFiles(DEFAULT_ENCODER).need("config.json").parent)
    Admin(folder).run("index", "--encoder", moved)
    assert first(folder, "doctor") == ["doctors"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("./absent", "not a folder"), (DEFAULT_CROSS_ENCODER, "is a cross-encoder")],
)
def test_a_wrong_model_is_refused_before_an_index_is_made(folder, name, cause):
    assert cause in Admin(folder).refusal("index", "-", "--encoder", name)
    assert not Path(folder.index).exists()


def test_vectors_are_made_anew_if_the_record_of_their_encoder_is_lost(folder):
    index_pages(folder, "--semantic")
    with open_store(folder) as store:
        store.shelf.remove("encoder.json")
    Admin(folder).run("index", "--encoder=word-table")
    assert first(folder, "doctor") == ["doctors"]


def without_the_extra(*arguments):
    hidden = "sys.modules.update(onnxruntime=None, numkong=None)"
    program = f"import sys; {hidden}; from genrefacet.cli import main; sys.exit(main())"
    command = [sys.executable, "-P", "-c", program, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_a_missing_extra_is_one_line_with_the_remedy(folder):
    index_pages(folder, "--semantic")
    done = without_the_extra("search", "car", "--index", folder.index)
    [line] = done.stderr.splitlines()
    assert done.returncode == 2
    assert "pip install" in line
    assert "--no-semantic" in line


def test_the_word_table_needs_no_extra(folder):
    index_pages(folder, "--encoder=word-table")
    done = without_the_extra("search", "doctor", "--no-correct", "--index", folder.index)
    assert "clinic.example/doctors" in done.stdout
