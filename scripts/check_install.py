"""Install the package into a new environment, and use it from a folder outside the checkout.

    python scripts/check_install.py [wheel|sdist|git] [--python PYTHON] [--lowest] [--extras]

The wheel is built from the source distribution, so it checks what both of them hold.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

ROOT = Path(__file__).parents[1].resolve()
EXTRAS = "semantic,scrapy,langchain,spark"
NOT_IN_THE_BASE_INSTALL = {
    "onnxruntime",
    "pyspark",
    "pytest",
    "hypothesis",
    "playwright",
    "ruff",
    "pyright",
}
USE_THE_API = """
from pathlib import Path
from genrefacet import api
from genrefacet.api import Index, enrich
assert Path(api.__file__).with_name("py.typed").exists()
assert enrich("http://example.org/", "<p>禽流感</p>")["genre"]
with Index() as index:
    assert index.search("禽流感")["total"]
"""


USE_THE_INTEGRATIONS = """
from genrefacet.api import Index
from genrefacet.integrations.langchain import GenrefacetRetriever
from genrefacet.integrations.scrapy import IndexPipeline
assert GenrefacetRetriever(index=Index()).invoke("禽流感")
"""


def run(*command: object, cwd: Path) -> str:
    plain = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        env=plain | {"LANG": "C", "LC_ALL": "C"},
        capture_output=True,
        encoding="utf-8",
        timeout=900,
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def distribution(kind: str, python: str, scratch: Path) -> str:
    """What to give pip, made from the last commit."""
    if kind == "git":
        return f"git+{ROOT.as_uri()}"
    run("git", "clone", ROOT, "clone", cwd=scratch)
    run(python, "-m", "venv", "builder", cwd=scratch)
    run(scratch / "builder/bin/pip", "install", "build", cwd=scratch)
    only = ["--sdist"] if kind == "sdist" else []
    run(scratch / "builder/bin/python", "-m", "build", *only, "clone", cwd=scratch)
    return str(next(scratch.glob("clone/dist/*.tar.gz" if only else "clone/dist/*.whl")))


def install_lowest_versions(programs: Path, scratch: Path) -> None:
    """pip cannot choose these, but keeps them when it installs the package."""
    run(programs / "pip", "install", "uv", cwd=scratch)
    lowest = ("--resolution", "lowest-direct", "--requirement", ROOT / "pyproject.toml")
    run(programs / "uv", "pip", "install", "--python", programs / "python", *lowest, cwd=scratch)


def use(programs: Path, folder: Path) -> None:
    shutil.copytree(ROOT / "examples", folder / "例子")
    (folder / "indexer").mkdir()
    for rival in ("cli.py", "api.py", "indexer/__init__.py"):
        (folder / rival).write_text("raise SystemExit('the wrong module')")
    command = programs / "genrefacet"
    counts = json.loads(run(command, "index", "例子/crawl", "--workers", 2, "--json", cwd=folder))
    assert counts["indexed"] == counts["read"] > 0, counts
    assert "禽流感" in run(command, "search", "禽流感", cwd=folder)
    assert run(command, "--version", cwd=folder).startswith("genrefacet ")
    assert "search" in run(command, "--help", cwd=folder)
    for upkeep in (["backup", "copy"], ["restore", "copy", "--yes"], ["check"]):
        run(command, *upkeep, cwd=folder)
    run(programs / "python", "-c", USE_THE_API, cwd=folder)
    labelled = ("例子/startup/labels.tsv", "例子/startup/pages", "--facet", "kind", "--folds", 2)
    for method in ("default", "genre-svm", "jfc"):
        run(command, "evaluate", *labelled, "--method", method, "--report", "r.html", cwd=folder)
    run(command, "cluster", "例子/crawl", "--report", "map.html", cwd=folder)
    serve = [command, "serve", "--port", "0"]
    with subprocess.Popen(serve, cwd=folder, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            greeting = server.stderr.readline()
            assert greeting.startswith("Serving"), greeting
            address = re.findall(r"http://127.0.0.1:\d+", greeting)[0]
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            page = opener.open(f"{address}/?q=bird+flu", timeout=60).read().decode()
            assert "<mark>" in page
            assert opener.open(f"{address}/static/icon.svg", timeout=60).read()
        finally:
            server.terminate()


def use_extras(programs: Path, folder: Path) -> None:
    """After `use`. It downloads the two neural models, and needs Java for Spark."""
    command = programs / "genrefacet"
    run(command, "index", "--semantic", cwd=folder)
    neural = ("--neural", "--neural-budget", 60, "--json")
    found = json.loads(run(command, "search", "sick chickens", *neural, cwd=folder))
    assert found["by_meaning"] and found["neural"] == "applied", found
    run(programs / "python", "-c", USE_THE_INTEGRATIONS, cwd=folder)
    run(command, "classify", "例子/crawl", "--spark", "local[1]", "--out", "labels", cwd=folder)
    assert any(part.stat().st_size for part in (folder / "labels").glob("part*"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", nargs="?", default="wheel", choices=["wheel", "sdist", "git"])
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument(
        "--lowest", action="store_true", help="with each dependency at its lowest allowed version"
    )
    parser.add_argument("--extras", action="store_true", help="then add the extras and use them")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        package = distribution(arguments.kind, arguments.python, scratch)
        run(arguments.python, "-m", "venv", "environment", cwd=scratch)
        programs = scratch / "environment/bin"
        if arguments.lowest:
            install_lowest_versions(programs, scratch)
        run(programs / "pip", "install", package, cwd=scratch)
        listed = json.loads(run(programs / "pip", "list", "--format=json", cwd=scratch))
        assert not NOT_IN_THE_BASE_INSTALL & {each["name"].lower() for each in listed}
        use(programs, folder := scratch / "我的 文件夹")
        if arguments.extras:
            # The installed package satisfies this, so pip adds what its metadata asks for.
            run(programs / "pip", "install", f"genrefacet[{EXTRAS}]", cwd=scratch)
            use_extras(programs, folder)
        version = run(programs / "python", "--version", cwd=scratch).strip()
    print(f"Installed from {arguments.kind} on {version}: it indexes, searches, trains and serves.")


if __name__ == "__main__":
    main()
