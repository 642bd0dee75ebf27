import os
import subprocess
import sys

import pytest

from support.cli import COMMAND, refusal, run
from support.paths import EXAMPLES


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["serch"], "search"),
        (["index"], "PATH"),
        (["index", "x", "--workers", "0"], "--workers"),
        (["stats", "--jsn"], "--json"),
    ],
)
def test_a_mistyped_command_gets_one_line(arguments, said):
    line = refusal(*arguments)
    assert said in line
    assert "--help" in line


def test_version():
    assert run("--version").stdout.startswith("genrefacet 1.")


def test_help_loads_neither_models_nor_dictionary():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "rjieba", "sklearn", "tantivy", "fastapi"}


def test_a_reader_that_stops_early_ends_the_command_quietly():
    command = [*COMMAND, "classify", EXAMPLES / "crawl", "--json", "--workers", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.read(1) == b"{"
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


def test_it_works_in_a_folder_with_rival_modules_odd_names_and_the_c_locale(tmp_path):
    folder = tmp_path / "我的 网站"
    (folder / "indexer").mkdir(parents=True)
    for rival in ("cli.py", "api.py", "indexer/__init__.py"):
        (folder / rival).write_text("raise SystemExit('the wrong module')")
    (folder / "新闻 1.html").write_text("<title>禽流感</title><p>疫苗研究", encoding="utf-8")
    there = {"cwd": folder, "env": os.environ | {"LANG": "C", "LC_ALL": "C"}}
    run("index", "新闻 1.html", "--workers", 2, **there)
    assert "疫苗研究" in run("search", "禽流感", **there).stdout
