"""Add to what is promised. Needs `make servers`; docs/development.md says when to run it."""

import json
import shutil
import tempfile
import time
from pathlib import Path

from genrefacet import api
from genrefacet.indexer.classify import model_file
from genrefacet.indexer.classify.methods import METHOD_NAMES
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.urls import page_id
from genrefacet.indexer.stores import versions
from genrefacet.indexer.stores.backup_file import BACKUP_VERSION
from genrefacet.indexer.stores.factory import open_store
from genrefacet.reranker.admin.query_log import Click, QueryLog, Search
from released import FOLDER, NAMES, STARTUP, UNRELEASED
from released.fixtures import RECORD, answers
from released.interface import LABELLED, PAGE, public_names
from support.cli import run, run_lines
from support.relabelling import Admin
from support.servers import ask, fresh_name, started_server

SETTINGS = ("hidden=8", "layers=2", "number_units=4", "terms=500")  # small, but with every part
SMALL = {"default": [word for setting in SETTINGS for word in ("--param", setting)]}


def write_json(path, value):
    path.write_text(json.dumps(value, ensure_ascii=False, indent=0) + "\n", encoding="utf-8")


def write_models(folder):
    folder.mkdir()
    said = {}
    for method in METHOD_NAMES:
        model = folder / f"{method}.model"
        how = ("--facet", "kind", "--method", method, *SMALL.get(method, ()))
        run("train", *LABELLED, *how, "--out", model)
        documents = run_lines("classify", STARTUP / "pages", "--model", model)
        said[method] = {document["url"]: document["kind"] for document in documents}
    write_json(folder / "predictions.json", said)


def fill(location, model, scratch):
    """An index with something of every kind that an index keeps."""
    admin = Admin(location)
    (scratch / "words.txt").write_text("创业孵化器\n", encoding="utf-8")
    # A relative path, since a document names its file.
    pages = ("examples/startup/pages", "--dictionary", scratch / "words.txt", "--model", model)
    kept = ("--search-fields", "author", "--filter-fields", "author", "--ignore-selector", ".ad")
    vectors = ("--semantic", "--encoder", "word-table")
    run("index", *pages, *kept, *vectors, "--index", location.index, cwd=STARTUP.parents[1])
    with api.Index(location.index) as index:
        index.add([RECORD])
    admin.relabel("rule", "add", "www.qinghe.example/*", "--topic", "jobs", "--yes")
    admin.relabel("set", PAGE, "--genre", "official", "--topic", "autos")
    admin.relabel("set", PAGE, "--genre", "faq")
    admin.relabel("undo", "--yes")
    admin.run("delete", "http://www.qinghe.example/canteen.html", "--block", "--yes")
    [group, *_] = admin.relabel("groups", "--site", "www.xinghuo.example")["groups"]
    admin.relabel("group", group["key"], "--topic", "science", "--yes")
    tune(admin, scratch)
    with open_store(location) as store:
        log = QueryLog(store.shelf, days=100_000)  # so that the fixture does not expire
        log.add(Search("1", int(time.time()), "食堂", 0, False, 1, []))
        log.add(Search("2", int(time.time()), "简介", 1, False, 1, [page_id(PAGE)]))
        log.add(Click("2", int(time.time()), page_id(PAGE), "official", 1))
        log.flush()
    return admin


def tune(admin, scratch):
    (scratch / "synonyms.txt").write_text("otter, lutra\n")
    admin.run("tune", "synonyms", scratch / "synonyms.txt")
    admin.run("tune", "pin", "opening hours", PAGE)
    admin.run("tune", "boost", "www.haitang.example/*", 2)
    admin.run("tune", "hide", "shop")
    admin.run("tune", "rename", "official", "Notices")


def dump(server_url, name):
    indexes = ask("GET", f"{server_url}/{name}-*")
    for index, body in indexes.items():
        ask("POST", f"{server_url}/{index}/_refresh")
        hits = ask("GET", f"{server_url}/{index}/_search?size=1000")["hits"]["hits"]
        body["documents"] = {hit["_id"]: hit["_source"] for hit in hits if hit["_id"] != "lease"}
        own = body["settings"]["index"]
        body["settings"] = {key: own[key] for key in ("analysis", "similarity") if key in own}
    return json.loads(json.dumps(indexes).replace(name, "NAME-OF-THE-INDEX"))


def write_indexes(folder, model, scratch):
    folder.mkdir()
    embedded = scratch / "embedded"
    admin = fill(Location(str(embedded)), model, scratch)
    exported = admin.run("export").stdout.splitlines()
    write_json(folder / "documents.json", list(map(json.loads, exported)))
    write_json(folder / "answers.json", answers(admin))
    admin.run("backup", folder / f"version-{BACKUP_VERSION}.backup")
    shutil.make_archive(folder / "embedded", "zip", embedded)
    server_url = started_server("plain")["url"]
    with fresh_name(server_url) as name:
        fill(Location(f"{server_url}/{name}"), model, scratch)
        write_json(folder / "server.json", dump(server_url, name))


def main():
    models = FOLDER / f"models-{model_file.FORMAT_VERSION}"
    indexes = FOLDER / f"index-{versions.FORMAT_VERSION}"
    with tempfile.TemporaryDirectory() as scratch:
        promised = set(NAMES.read_text().splitlines()) if NAMES.exists() else set()
        names = promised | public_names(Path(scratch))
        NAMES.write_text("".join(f"{name}\n" for name in sorted(names)))
        if not models.exists():
            write_models(models)
        if not indexes.exists():
            write_indexes(indexes, models / "sfc.model", Path(scratch))
    UNRELEASED.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
