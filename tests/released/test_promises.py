"""Programs keep working, and stored data opens. Mend the product, never these fixtures."""

import json

import pytest

from genrefacet import api
from genrefacet.indexer.classify import model_file
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.sources.inputs import read_paths
from genrefacet.indexer.stores import versions
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.shelved import stored_analyzer
from released import FOLDER, NAMES, STARTUP, UNRELEASED
from released.fixtures import answers, restore
from released.interface import PAGE, public_names
from support.relabelling import Admin


def by_name(path):
    return f"{path.parent.name}/{path.name}"


def holds(now, then):
    """A later release may add fields."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def assert_whole(admin, folder, but=()):
    now = {one["id"]: one for one in map(json.loads, admin.run("export").stdout.splitlines())}
    for then in json.loads((folder / "documents.json").read_bytes()):
        assert {field: now[then["id"]][field] for field in then} == then
    if folder.name != "index-1":  # which had no tuning, log of searches or fields
        given, then = answers(admin), json.loads((folder / "answers.json").read_bytes())
        assert [name for name in then if not holds(given[name], then[name])] == list(but)


def test_every_promised_name_is_still_there(tmp_path):
    assert set(NAMES.read_text().splitlines()) - public_names(tmp_path) == set()


@pytest.mark.parametrize(
    ("kind", "current"), [("index", versions.FORMAT_VERSION), ("models", model_file.FORMAT_VERSION)]
)
def test_every_format_has_a_fixture_but_one_that_is_declared_unreleased(kind, current):
    unreleased = UNRELEASED.read_text().split() if UNRELEASED.exists() else []
    released = current - (f"{kind}-{current}" in unreleased)
    pinned = {path.name for path in FOLDER.glob(f"{kind}-*")}
    assert pinned == {f"{kind}-{version}" for version in range(1, released + 1)}


@pytest.mark.parametrize("folder", sorted(FOLDER.glob("index-*")), ids=by_name)
def test_a_released_format_changes_only_with_its_version(folder, tmp_path):
    restore(folder, Location(str(tmp_path)))
    with open_store(Location(str(tmp_path))) as store:
        assert store.format.is_current == (folder.name == f"index-{versions.FORMAT_VERSION}")


@pytest.mark.parametrize("model", sorted(FOLDER.glob("models-*/*.model")), ids=by_name)
def test_a_released_model_predicts_as_it_did(model):
    then = json.loads((model.parent / "predictions.json").read_bytes())[model.stem]
    pages = [page for page in read_paths([str(STARTUP / "pages")]) if isinstance(page, RawPage)]
    now = {page.url: api.enrich(page.url, page.html, models=[model])["kind"] for page in pages}
    # A better parser may move a doubtful page.
    assert sum(now[url] == label for url, label in then.items()) >= 0.9 * len(then) > 0


@pytest.mark.parametrize("folder", sorted(FOLDER.glob("index-*")), ids=by_name)
def test_a_released_index_opens_whole_and_can_be_written(folder, location):
    restore(folder, location)
    admin = Admin(location)
    assert_whole(admin, folder)
    assert admin.json("search", "创业", "--genre", "official", "--topic", "autos")["total"] == 1
    with open_store(location) as store:
        assert stored_analyzer(store).words("创业孵化器") == ["创业孵化器"]

    admin.relabel("unset", PAGE, "--facet", "topic")
    counts = admin.json("index", STARTUP / "pages", STARTUP / "new-pages", "--workers", 1)
    assert counts["skipped"] == 1, "the blocked page"
    labels = admin.all_labels()
    assert labels[PAGE]["genre"] == ("official", "manual")
    assert labels[PAGE]["topic"] == ("jobs", "rule")
    assert all("kind" in own for own in labels.values())


@pytest.mark.parametrize("backup", sorted(FOLDER.glob("index-*/*.backup")), ids=by_name)
def test_a_released_backup_is_restored_whole(backup, location):
    admin = Admin(location)
    admin.run("restore", backup, "--yes")
    assert_whole(admin, backup.parent, but=["queries"])  # no backup keeps visitors' searches
