"""Add to what is promised. Needs `make servers`; docs/development.md says when to run it."""

import json
import shutil
import tempfile
from pathlib import Path

from genrefacet.indexer.classify import model_file
from genrefacet.indexer.classify.methods import METHOD_NAMES
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.stores import versions
from released import FOLDER, NAMES, STARTUP, UNRELEASED
from released.interface import LABELLED, PAGE, public_names
from support.cli import run, run_lines
from support.relabelling import Admin
from support.servers import ask, fresh_name, started_server

SMALL = {"default": ("--param", "hidden=2", "--param", "terms=500")}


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
    """An index with a dictionary, a model, a correction, a rule, an undone change and a block."""
    admin = Admin(location)
    (scratch / "words.txt").write_text("创业孵化器\n", encoding="utf-8")
    # A relative path, since a document names its file.
    pages = ("examples/startup/pages", "--dictionary", scratch / "words.txt", "--model", model)
    run("index", *pages, "--index", location.index, cwd=STARTUP.parents[1])
    admin.relabel("rule", "add", "www.qinghe.example/*", "--topic", "jobs", "--yes")
    admin.relabel("set", PAGE, "--genre", "official", "--topic", "autos")
    admin.relabel("set", PAGE, "--genre", "faq")
    admin.relabel("undo", "--yes")
    admin.run("delete", "http://www.qinghe.example/canteen.html", "--block", "--yes")
    return [json.loads(line) for line in admin.run("export").stdout.splitlines()]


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
    write_json(folder / "documents.json", fill(Location(str(embedded)), model, scratch))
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
