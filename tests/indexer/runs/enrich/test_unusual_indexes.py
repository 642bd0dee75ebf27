"""Indexes whose settings, mappings or documents are allowed but uncommon."""

import json

import pytest
import urllib3

from support.foreign import Application, article
from support.servers import ask, only_on_elasticsearch

TWO = {"1": article(1), "2": article(2, "engine")}
LABELS = {"1": "news", "2": "shop"}
JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize("block", ["blocks.write", "blocks.read_only"])
def test_a_read_only_index_behind_an_alias_fails_alone(application, admin, block):
    alias = application.url.rpartition("/")[2]
    old, live = (Application(f"{application.url}-{n}").create(aliases=[alias]) for n in range(2))
    old.put({"0": article(0)})
    live.put(TWO)
    ask("PUT", f"{old.url}/_settings", {block: True})
    try:
        for options in (["--dry-run"], []):
            counts = admin.enrich("--only-missing", *options, status=1)
            assert (counts["indexed"], counts["failed"]) == (2, 1)
        admin.relabel("set", article(1)["link"], "--genre", "faq")
        ask("PUT", f"{live.url}/_settings", {"blocks.write": True})
        assert "Lift the block" in admin.refusal("enrich")
    finally:
        ask("PUT", f"{old.url}/_settings", {block: None})
    assert application.labels() == {"0": None, "1": "faq", "2": "shop"}


def test_a_comment_in_a_source_is_passed_over(application, admin):
    commented = (
        '{"link": "https://a.example/1", /* "x" */ "body": "river /* \\" // ", // a\n"n": 1}'
    )
    application.create().put({"2": TWO["2"]})
    sent = urllib3.request(
        "PUT", f"{application.url}/_doc/1?refresh", body=commented, headers=JSON, timeout=120
    )
    assert sent.status == 201
    assert admin.enrich()["indexed"] == 2
    assert application.labels() == LABELS
    assert application.own_fields()["1"]["body"] == 'river /* " // '


def test_an_index_without_subobjects(application, admin, server_url):
    only_on_elasticsearch(server_url, "subobjects")
    fields = {name: {"type": "text"} for name in article(1)}
    application.create({"subobjects": False, "dynamic": "strict", "properties": fields}).put(TWO)
    assert (admin.enrich()["indexed"], admin.enrich()["unchanged"]) == (2, 2)
    admin.relabel("set", article(1)["link"], "--label", "kind=tale", "--new")
    found = ask(
        "POST", f"{application.url}/_count", {"query": {"term": {"genrefacet.kind": "tale"}}}
    )
    assert (found["count"], application.labels()) == (1, LABELS)


def test_a_small_result_window(application, admin):
    application.create(max_result_window=1).put(TWO)
    assert admin.enrich()["indexed"] == 2
    assert admin.relabel("set", "--pattern", "a.example/*", "--genre", "faq", "-y")["changed"] == 2


def test_inference_that_a_whole_write_repeats_is_warned_of(
    application, faults, unlucky_admin, caplog
):
    def as_semantic_text(exchange):  # the type needs a licence and a model
        status, body = exchange.forward()
        about = json.loads(body)
        about[name]["mappings"]["properties"]["body"] = {"type": "semantic_text"}
        return status, json.dumps(about).encode()

    name = application.create().put(TWO).url.rpartition("/")[2]
    unlucky_admin.enrich("--dry-run")
    assert not caplog.text
    faults.inject(as_semantic_text, on=f"GET /{name}?")
    unlucky_admin.enrich("--dry-run")
    assert "runs inference on body" in caplog.text
