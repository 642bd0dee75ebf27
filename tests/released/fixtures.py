"""Putting a released index where a test can use it."""

import json
import shutil

from support.servers import ask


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
