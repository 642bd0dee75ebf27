"""The public names of the product as it is now, a line each."""

import inspect
import json

from typing_extensions import is_typeddict

from genrefacet import api, api_types
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.stores.factory import open_store
from genrefacet.integrations import langchain, scrapy
from genrefacet.reranker.server.app import create_app
from genrefacet.reranker.server.server_settings import ServerSettings
from released import STARTUP
from scripts.command_reference import commands, options
from support.relabelling import Admin

PAGE = "http://www.qinghe.example/about.html"
LABELLED = (STARTUP / "labels.tsv", STARTUP / "pages")
HITS = json.dumps([{"url": PAGE, "title": "创业", "genre": "news", "topic": "finance"}])
# Their keys are labels or other values, not field names.
KEYED_BY_DATA = {"facets", "genres", "per_class", "classes", "left_out", "parameters", "highlights"}
KEYED_BY_DATA |= {"genre_counts", "groups.labels"}


def public_names(scratch):
    admin = Admin(Location(str(scratch / "index")))
    return {*_flags(), *_python(), *_json_fields(admin, scratch), *_routes(admin.location)}


def _flags():
    for name, command in commands():
        for option in options(command):
            yield from (f"flag {name} {flag}" for flag in option.opts + option.secondary_opts)
            if option.envvar:
                yield f"variable {name} {option.envvar}"


def _python():
    yield from (f"python {name}" for name in api.__all__)
    for module in (langchain, scrapy):
        yield from (f"python {module.__name__}.{name}" for name in module.__all__)
    for name, kind in vars(api_types).items():
        if is_typeddict(kind) and not name.startswith("_"):
            yield from (f"python {name} key {key}" for key in kind.__annotations__)
    methods = [one for name, one in vars(api.Index).items() if not name.startswith("_")]
    for function in (api.enrich, api.rerank, api.Index, *methods):
        for place, each in enumerate(inspect.signature(function).parameters.values()):
            position = f" at {place}" if each.kind is each.POSITIONAL_OR_KEYWORD else ""
            need = "required" if each.default is each.empty else "optional"
            yield f"python {function.__qualname__} {each.name}{position} {need}"


def _routes(location):
    with open_store(location) as store:
        described = create_app(store, ServerSettings(admin_token="a-token-long-enough")).openapi()
    schemas = described["components"]["schemas"]
    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            yield f"route {method} {path}"
            for parameter in operation.get("parameters", ()):
                yield f"route {method} {path} {parameter['name']}"
            gives = operation["responses"].get("200", {})
            for way, body in {"takes": operation.get("requestBody", {}), "gives": gives}.items():
                if as_json := body.get("content", {}).get("application/json"):
                    schema = as_json["schema"]
                    yield from _properties(f"route {method} {path} {way} ", schema, schemas)


def _properties(prefix, schema, schemas):
    if "$ref" in schema:
        schema = schemas[schema["$ref"].rpartition("/")[2]]
    for name, inner in schema.get("properties", {}).items():
        yield f"{prefix}{name}"
        yield from _properties(f"{prefix}{name}.", inner, schemas)
    for inner in (*schema.get("anyOf", ()), *filter(None, [schema.get("items")])):
        yield from _properties(prefix, inner, schemas)


def _json_fields(admin, scratch):
    model = scratch / "kind.model"
    queries, backup = scratch / "queries.jsonl", scratch / "copy.backup"
    queries.write_text(json.dumps({"query": "创业", "relevant": [PAGE]}))
    runs = {
        "index": (STARTUP / "pages", "--workers", 1),
        "show": (PAGE,),
        "stats": (),
        "search": ("创业", "--explain"),
        "search --view flat": ("创业",),
        "explain": (PAGE,),
        "relabel set": (PAGE, "--genre", "other"),
        "relabel rule add": ("www.qinghe.example/*", "--topic", "jobs", "--yes"),
        "relabel rule list": (),
        "relabel history": (),
        "relabel review": (),
        "relabel undo": ("--yes",),
        "relabel predict": (),
        "relabel groups": (),
        "tune pin": ("创业", PAGE),
        "tune list": (),
        "tune history": (),
        "judge": (queries, "--against", "tuned=false"),
        "tune undo": (),
        "queries": (),
        "check": (),
        "migrate": (),
        "backup": (backup,),
        "restore": (backup, "--yes"),
        "delete": (PAGE, "--block", "--yes"),
        "unblock": (),
    }
    for name, arguments in runs.items():
        yield from _fields(f"json {name} ", admin.json(*name.split(), *arguments))
    without_index = {
        "rerank": ("创业",),
        "train": (*LABELLED, "--facet", "kind", "--method", "sfc", "--out", model, "--workers", 1),
        "evaluate": (*LABELLED, "--model", model, "--workers", 1),
        "cluster": (STARTUP / "pages", "--workers", 1),
    }
    for name, arguments in without_index.items():
        printed = Admin(None).json(name, *arguments, stdin=HITS)
        yield from _fields(f"json {name} ", printed)


def _fields(prefix, value):
    if isinstance(value, list):
        for item in value:
            yield from _fields(prefix, item)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield f"{prefix}{key}"
            if KEYED_BY_DATA.isdisjoint({key, f"{prefix}{key}".rpartition(" ")[2]}):
                yield from _fields(f"{prefix}{key}.", inner)
