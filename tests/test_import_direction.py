"""Imports point one way, as docs/architecture.md draws them."""

import ast
import tomllib
from importlib.util import resolve_name

from support.paths import ROOT

# A module may import its own layer and those before it. The longest name that fits is its layer.
LAYERS = [
    "mappings",
    "indexer.core",
    "indexer.text",
    "indexer.sources",
    "indexer.page",
    "indexer.classify",
    "indexer.elastic",
    "indexer.stores",
    "indexer.semantic",
    "indexer.relabel",
    "indexer.site",
    "indexer.runs",
    "indexer.runs.spark",
    "indexer.commands",
    "reranker.query",
    "reranker.rank",
    "reranker.retrieve",
    "reranker.present",
    "reranker",
    "reranker.admin",
    "api_types",
    "reranker.server",
    "reranker.proxy",
    "reranker.commands",
    "api",
    "integrations",
    "cli",
]


def layer(module):
    fitting = [name for name in LAYERS if f"{module}.".startswith(f"genrefacet.{name}.")]
    return LAYERS.index(max(fitting, key=len))


def imports():
    """Each module of the package, with each of its own modules that it imports."""
    patterns = ("*.py", "indexer/**/*.py", "reranker/**/*.py", "integrations/*.py")
    sources = [path for pattern in patterns for path in ROOT.glob(pattern)]
    for path in sources:
        module = ".".join(("genrefacet", *path.relative_to(ROOT).with_suffix("").parts))
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = resolve_name(
                    "." * node.level + (node.module or ""), module.rpartition(".")[0]
                )
                yield from ((module, f"{base}.{alias.name}") for alias in node.names)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                assert "genrefacet" not in ast.unparse(node), f"{module} needs a relative import"


def test_no_module_imports_a_later_layer():
    pairs = list(imports())
    assert ("genrefacet.cli", "genrefacet.indexer.core.errors.GenrefacetError") in pairs
    assert [pair for pair in pairs if layer(pair[1]) > layer(pair[0])] == []


def test_the_wheel_lists_every_package():
    """An editable install finds one that is not listed, and a wheel does not."""
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert {module.rpartition(".")[0] for module, _ in imports()} <= set(listed)
