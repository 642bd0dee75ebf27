"""Programs keep working, and stored data opens. Mend the product, never these fixtures."""

import json
import shutil

import pytest

from genrefacet import api
from genrefacet.indexer.classify import model_file
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.sources.inputs import read_paths
from genrefacet.indexer.stores import versions
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.shelved import stored_analyzer
from released import FOLDER, NAMES, STARTUP
from released.interface import PAGE, public_names
from support.relabelling import Admin
from support.servers import ask


def by_name(path):
    return f"{path.parent.name}/{path.name}"


def test_every_promised_name_is_still_there(tmp_path):
    assert set(NAMES.read_text().splitlines()) - public_names(tmp_path) == set()


def test_the_current_formats_have_fixtures():
    assert (FOLDER / f"index-{versions.FORMAT_VERSION}").is_dir()
    assert (FOLDER / f"models-{model_file.FORMAT_VERSION}").is_dir()


@pytest.mark.parametrize("model", sorted(FOLDER.glob("models-*/*.model")), ids=by_name)
def test_a_released_model_predicts_as_it_did(model):
    then = json.loads((model.parent / "predictions.json").read_bytes())[model.stem]
    pages = [page for page in read_paths([str(STARTUP / "pages")]) if isinstance(page, RawPage)]
    now = {page.url: api.enrich(page.url, page.html, models=[model])["kind"] for page in pages}
    # A better parser may move a doubtful page.
    assert sum(now[url] == label for url, label in then.items()) >= 0.9 * len(then) > 0


def restore(folder, location):
    if not location.is_server:
        shutil.unpack_archive(folder / "embedded.zip", location.index)
        return
    server_url, _, name = location.index.rpartition("/")
    dumped = (folder / "server.json").read_text(encoding="utf-8")
    for index, body in json.loads(dumped.replace("NAME-OF-THE-INDEX", name)).items():
        documents = body.pop("documents")
        assert ask("PUT", f"{server_url}/{index}", body).get("acknowledged")
        for key, source in documents.items():
            ask("PUT", f"{server_url}/{index}/_doc/{key}", source)
        ask("POST", f"{server_url}/{index}/_refresh")


@pytest.mark.parametrize("folder", sorted(FOLDER.glob("index-*")), ids=by_name)
def test_a_released_index_opens_whole_and_can_be_written(folder, location):
    restore(folder, location)
    admin = Admin(location)
    now = {one["id"]: one for one in map(json.loads, admin.run("export").stdout.splitlines())}
    for then in json.loads((folder / "documents.json").read_bytes()):
        assert {field: now[then["id"]][field] for field in then} == then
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
