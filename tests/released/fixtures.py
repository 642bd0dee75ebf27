"""Putting a released index where a test can use it, and asking it for what it keeps."""

import json
import shutil

from support.servers import ask

RECORD = {
    "url": "http://zoo.example/1",
    "title": "Otters",
    "text": "Swimming",
    "author": "keeper",
}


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


def answers(admin):
    """Only what no better ranking or model would change."""

    def found(*asked):
        return [hit["url"] for hit in admin.json("search", *asked, "--view", "flat")["hits"]]

    return {
        "rules": admin.relabel("rule", "list"),
        "tuning": admin.json("tune", "list"),
        "queries": admin.json("queries"),
        "synonym": found("lutra")[0],
        "pin": found("opening hours")[0],
        "fields": found("keeper", "--filter", "author=keeper"),
    }
