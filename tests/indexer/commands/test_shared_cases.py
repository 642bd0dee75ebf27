"""Each folder of ../shared/cases/reading and search holds an input, and what must come of it."""

import json

import pytest

from support.cli import invoke
from support.paths import SHARED, needs_shared

CASES = SHARED / "cases"
NAMES = sorted(str(path.parent.relative_to(CASES)) for path in CASES.glob("*/*/case.json"))


@needs_shared
@pytest.mark.parametrize("name", NAMES)
def test_the_case_holds(name, tmp_path):
    case = json.loads((CASES / name / "case.json").read_bytes())
    expect, at = case["expect"], ("--index", tmp_path / "index")
    invoke("index", CASES / name / case["input"], *case.get("options", ()), "--workers", 1, *at)
    if "query" in case:
        results = json.loads(
            invoke("search", case["query"], "--view", "flat", "--json", *at).stdout
        )
        urls = {hit["url"] for hit in results["hits"]}
        assert urls.issuperset(expect.get("found", ()))
        assert urls.isdisjoint(expect.get("not_found", ()))
        assert len(urls) == expect.get("hits", len(urls))
    exported = map(json.loads, invoke("export", *at).stdout.splitlines())
    documents = {document["url"]: document for document in exported}
    assert len(documents) == expect.get("total_documents", len(documents))
    for url, fields in expect.get("fields", {}).items():
        assert {field: documents[url][field] for field in fields} == fields
    for url, fields in expect.get("contains", {}).items():
        assert all(part in documents[url][field] for field, part in fields.items())
