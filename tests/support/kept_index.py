"""A small index with one of everything that cannot be made again from the crawl."""

import json

from support.documents import filled_store, make_document
from support.relabelling import Admin

URLS = [f"http://marsh.example/{part}/{n}" for part in ("birds", "notes") for n in range(4)]


def kept_index(location):
    """Its admin, who has made two corrections and a rule, and blocked a page."""
    pages = [make_document(url, f"Heron {url[-1]}", f"A heron nests at {url}.") for url in URLS]
    with filled_store(location, pages):
        pass
    admin = Admin(location)
    admin.run("delete", URLS[3], "--block", "--yes")
    admin.relabel("set", URLS[0], "--genre", "faq")
    admin.relabel("set", URLS[1], "--topic", "health")
    admin.relabel("rule", "add", "marsh.example/notes/*", "--genre", "blog", "--yes")
    return admin


def all_of(admin):
    """What its users can see, in any order."""
    commands = (["export"], ["relabel", "export", "--rules"], ["unblock"])
    printed = [admin.run(*command, "--json").stdout.splitlines() for command in commands]
    found = admin.json("search", "heron")
    return [[json.loads(line) for line in sorted(lines)] for lines in printed], found["facets"]
